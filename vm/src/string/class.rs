//! Which character classes a code point is in.

use crate::constants::CharClass;
use crate::prelude::*;
use unicode_general_category::{GeneralCategory, get_general_category};

macro_rules! set {
    ($($class:ident)|+) => { $(CharClass::$class as u16)|+ };
}

const VISIBLE: u16 = set!(Printing | Graphical);
const LETTER: u16 = VISIBLE | set!(Alphabetic | Alphanumeric | Word);
const DIGIT: u16 = VISIBLE | set!(Numeric | Hexadecimal | Alphanumeric | Word);

/// The classes of the first 256 code points, the same in every encoding.
pub(crate) static LATIN1: [u16; 256] = {
    let mut table = [0; 256];
    let mut code = 0;
    while code < table.len() {
        table[code] = latin1_classes(code as u8);
        code += 1;
    }
    table
};

const fn latin1_classes(code: u8) -> u16 {
    match code {
        b'\t' => set!(Control | Whitespace | Blank),
        b'\n'..=b'\r' | 0x85 => set!(Control | Whitespace | Newline),
        ..b' ' | 0x7F..0xA0 => set!(Control),
        b' ' => set!(Printing | Whitespace | Blank),
        b'0'..=b'9' => DIGIT,
        b'A'..=b'F' => LETTER | set!(Uppercase | Hexadecimal),
        b'a'..=b'f' => LETTER | set!(Lowercase | Hexadecimal),
        b'G'..=b'Z' | 0xC0..=0xD6 | 0xD8..=0xDE => LETTER | set!(Uppercase),
        b'g'..=b'z' | 0xAA | 0xB5 | 0xBA | 0xDF..=0xF6 | 0xF8.. => LETTER | set!(Lowercase),
        b'_' => VISIBLE | set!(Punctuation | Word),
        0xA0 => VISIBLE | set!(Punctuation | Whitespace),
        _ => VISIBLE | set!(Punctuation),
    }
}

/// Never empty, so that every character is in `Any`.
#[inline(never)]
fn unicode_classes(code: u32) -> u16 {
    use GeneralCategory::*;
    const OTHER: u16 = 0x8000;
    match char::from_u32(code).map_or(Unassigned, get_general_category) {
        UppercaseLetter => LETTER | set!(Uppercase),
        LowercaseLetter => LETTER | set!(Lowercase),
        TitlecaseLetter | ModifierLetter | OtherLetter => LETTER,
        DecimalNumber => DIGIT,
        SpaceSeparator => set!(Printing | Whitespace | Blank),
        LineSeparator | ParagraphSeparator => set!(Printing | Control | Whitespace | Newline),
        Control | Format => set!(Control),
        ConnectorPunctuation | DashPunctuation | OpenPunctuation | ClosePunctuation
        | InitialPunctuation | FinalPunctuation | OtherPunctuation => VISIBLE | set!(Punctuation),
        PrivateUse => set!(Graphical),
        Unassigned | Surrogate => OTHER,
        _ => VISIBLE,
    }
}

#[inline(always)]
pub(crate) fn is_in(classes: i64, code: u32) -> bool {
    let own = LATIN1.get(code as usize).copied().unwrap_or_else(|| unicode_classes(code));
    own & classes as u16 != 0
}

/// How many characters at the start are in one of the classes, or if not `inside`, in none.
#[inline(always)]
pub(crate) fn run_length(chars: Chars<'_>, classes: i64, inside: bool) -> usize {
    let ends_run = |code: u32| is_in(classes, code) != inside;
    match chars {
        Chars::Narrow(chars) => chars.iter().position(|&code| ends_run(code.into())),
        Chars::Wide(chars) => chars.iter().position(|&code| ends_run(code)),
    }
    .unwrap_or(chars.len())
}
