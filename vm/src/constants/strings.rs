//! The numbers that string ops take.

super::constants! {
    /// Kinds of character. A set of them is the sum of their values.
    CharClass in "cclass.pasm" {
        Any = CCLASS_ANY 0xFFFF,
        None = CCLASS_NONE 0,
        Uppercase = CCLASS_UPPERCASE 0x1,
        Lowercase = CCLASS_LOWERCASE 0x2,
        Alphabetic = CCLASS_ALPHABETIC 0x4,
        Numeric = CCLASS_NUMERIC 0x8,
        Hexadecimal = CCLASS_HEXADECIMAL 0x10,
        Whitespace = CCLASS_WHITESPACE 0x20,
        Printing = CCLASS_PRINTING 0x40,
        Graphical = CCLASS_GRAPHICAL 0x80,
        Blank = CCLASS_BLANK 0x100,
        Control = CCLASS_CONTROL 0x200,
        Punctuation = CCLASS_PUNCTUATION 0x400,
        Alphanumeric = CCLASS_ALPHANUMERIC 0x800,
        Newline = CCLASS_NEWLINE 0x1000,
        Word = CCLASS_WORD 0x2000,
    }
    /// What `stringinfo` can tell.
    StringInfo in "stringinfo.pasm" {
        Identity = STRINGINFO_HEADER 1,
        Start = STRINGINFO_STRSTART 2,
        Capacity = STRINGINFO_BUFLEN 3,
        Flags = STRINGINFO_FLAGS 4,
        Bytes = STRINGINFO_BUFUSED 5,
        Length = STRINGINFO_STRLEN 6,
    }
}
