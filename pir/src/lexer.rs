//! Splits source bytes into tokens, dropping comments and POD.

use crate::names::Names;
use crate::sources::Place;
use crate::token::{Directive, Kind, Operator, Quoted, Token};
use crate::{Syntax, string_literal};
use conure_pbc::{Encoding, Type};

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// How far one source has been read.
pub struct Lexer {
    pub file: u32,
    origin: u32,
    syntax: Syntax,
    at: usize,
    line: u32,
    line_start: usize,
    /// Where the next line starts, and how many lines that skips, after a heredoc on this one.
    after_heredoc: Option<(usize, u32)>,
}

type Lexed = Result<Kind, String>;

fn starts_word(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_' || byte == b'@'
}

fn continues_word(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'@';
            byte += 1;
        }
        table
    };
    TABLE[byte as usize]
}

/// The byte at `at`, or 0 past the end.
fn byte(text: &[u8], at: usize) -> u8 {
    text.get(at).copied().unwrap_or(0)
}

fn skip(text: &[u8], from: usize, wanted: impl Fn(u8) -> bool) -> usize {
    text[from..].iter().position(|&byte| !wanted(byte)).map_or(text.len(), |count| from + count)
}

fn line_end(text: &[u8], from: usize) -> usize {
    memchr::memchr(b'\n', &text[from..]).map_or(text.len(), |count| from + count)
}

/// The line that starts at `from`, without its end, and the start of the next.
fn line_at(text: &[u8], from: usize) -> (&[u8], usize) {
    let end = line_end(text, from);
    let line = &text[from..end];
    (line.trim_suffix(b"\r"), text.len().min(end + 1))
}

fn ascii(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).expect("only ASCII bytes were taken")
}

/// The `utf8` of `utf8:"text"`, if such a string starts at `from`.
fn encoding_prefix(text: &[u8], from: usize) -> Option<&str> {
    let latin1 = Encoding::Latin1.name().as_bytes();
    let is_latin1 = text[from..].starts_with(latin1);
    let end = if is_latin1 { from + latin1.len() } else { skip(text, from, continues_word) };
    text[end..].starts_with(b":\"").then(|| ascii(&text[from..end]))
}

/// The type of a register such as `I0`.
pub fn register_type(word: &[u8]) -> Option<Type> {
    let (&letter, number) = word.split_first()?;
    let ty = Type::ALL.into_iter().find(|ty| ty.letter() == char::from(letter))?;
    (!number.is_empty() && number.iter().all(u8::is_ascii_digit)).then_some(ty)
}

/// The radix and digits of an unsigned integer that may start with `0x`, `0o` or `0b`.
pub fn split_radix(number: &str) -> (u32, &str) {
    match number.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &number[2..]),
        [b'0', b'o' | b'O', ..] => (8, &number[2..]),
        [b'0', b'b' | b'B', ..] => (2, &number[2..]),
        _ => (10, number),
    }
}

impl Lexer {
    pub fn new(file: u32, origin: u32, syntax: Syntax, text: &[u8]) -> Lexer {
        let at = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        Lexer { file, origin, syntax, at, line: 1, line_start: at, after_heredoc: None }
    }

    /// The next token of `text`, which is the same at every call. The last line always ends with
    /// a `Newline`, and `End` follows.
    #[inline]
    pub fn next(&mut self, text: &[u8], names: &mut Names) -> Token {
        while self.at == self.line_start && byte(text, self.at) == b'=' {
            self.skip_pod(text);
        }
        self.at = skip(text, self.at, |byte| matches!(byte, b' ' | b'\t' | b'\r' | 0x0C | 0x1A));
        let (start, line) = (self.at, self.line);
        let kind = self.token(text, names).unwrap_or_else(|why| Kind::Bad(names.intern(&why)));
        let end = if kind == Kind::Newline { start } else { self.at };
        let (file, origin) = (self.file, self.origin);
        Token { kind, place: Place { file, origin, line, start: start as u32, end: end as u32 } }
    }

    fn skip_pod(&mut self, text: &[u8]) {
        while self.at < text.len() {
            let (line, next) = line_at(text, self.at);
            (self.at, self.line_start) = (next, next);
            self.line += 1;
            if line.trim_ascii_end() == b"=cut" {
                break;
            }
        }
    }

    fn token(&mut self, text: &[u8], names: &mut Names) -> Lexed {
        let start = self.at;
        let Some(&first) = text.get(start) else {
            return Ok(if start == self.line_start { Kind::End } else { self.newline(text) });
        };
        let second = byte(text, start + 1);
        // A comment would swallow the whole of such a file.
        if self.line == 1
            && first == b'#'
            && line_end(text, start) == text.len()
            && text[start..].trim_ascii_end().contains(&b'\r')
        {
            self.at = text.len();
            return Err(
                "lines end in a carriage return alone; save the file with LF or CRLF line ends"
                    .into(),
            );
        }
        Ok(match first {
            b'\n' | b'#' => self.newline(text),
            _ if starts_word(first) => return self.word(text, names),
            b'$' => return self.dollar(text, names),
            b'"' | b'\'' => return self.string(text, Encoding::Ascii, names),
            b'0'..=b'9' => return self.number(text),
            b'+' | b'-' | b'.' if second.is_ascii_digit() => return self.number(text),
            b'+' | b'-' if second == b'.' && byte(text, start + 2).is_ascii_digit() => {
                return self.number(text);
            }
            b'.' if starts_word(second) && encoding_prefix(text, start + 1).is_none() => {
                let word = self.take_word(text, start + 1);
                Directive::from_text(word)
                    .map_or_else(|| Kind::Dotted(names.intern(ascii(word))), Kind::Directive)
            }
            b'.' if second == b'$' && self.is_unique_name(text) => {
                Kind::Unique(names.intern(ascii(self.take_word(text, start + 2))))
            }
            b':' if starts_word(second) => {
                Kind::Flag(names.intern(ascii(self.take_word(text, start + 1))))
            }
            b'<' if second == b'<' && matches!(byte(text, start + 2), b'"' | b'\'') => {
                return self.heredoc(text, names);
            }
            b'=' if second == b'>' => {
                self.at += 2;
                Kind::Arrow
            }
            b'=' | b'!' if second == b'=' => return self.operator(text),
            b',' | b';' | b':' | b'=' | b'!' | b'(' | b')' | b'[' | b']' | b'{' | b'}' => {
                self.at += 1;
                Kind::Mark(first)
            }
            _ => return self.operator(text),
        })
    }

    fn newline(&mut self, text: &[u8]) -> Kind {
        let (next, skipped) = self.after_heredoc.take().unwrap_or((line_at(text, self.at).1, 0));
        (self.at, self.line_start) = (next, next);
        self.line += 1 + skipped;
        Kind::Newline
    }

    fn take_word<'a>(&mut self, text: &'a [u8], from: usize) -> &'a [u8] {
        self.at = skip(text, from, continues_word);
        &text[from..self.at]
    }

    /// Tells a macro's `.$name` from the method call `.$P0`.
    fn is_unique_name(&self, text: &[u8]) -> bool {
        let word = &text[self.at + 2..skip(text, self.at + 2, continues_word)];
        !word.is_empty() && register_type(word).is_none()
    }

    fn word(&mut self, text: &[u8], names: &mut Names) -> Lexed {
        let start = self.at;
        let word = self.take_word(text, start);
        if matches!(byte(text, self.at), b':' | b'-')
            && let Some(prefix) = encoding_prefix(text, start)
        {
            let encoding = Encoding::from_name(prefix);
            self.at = start + prefix.len() + 1;
            let string = self.string(text, encoding.unwrap_or(Encoding::Utf8), names);
            return encoding
                .map_or_else(|| Err(format!("encoding '{prefix}' not found")), |_| string);
        }
        let name = names.intern(ascii(word));
        if byte(text, self.at) == b':' {
            self.at += 1;
            return Ok(Kind::Label(name));
        }
        let ty = if self.syntax == Syntax::Pasm { register_type(word) } else { None };
        Ok(ty.map_or(Kind::Word(name), |ty| Kind::Register(ty, name)))
    }

    fn dollar(&mut self, text: &[u8], names: &mut Names) -> Lexed {
        let start = self.at;
        let word = self.take_word(text, start + 1);
        let whole = ascii(&text[start..self.at]);
        match (register_type(word), self.syntax) {
            (Some(ty), Syntax::Pir) => Ok(Kind::Register(ty, names.intern(whole))),
            (Some(_), Syntax::Pasm) => {
                Err(format!("'{whole}' is not a valid register name in pasm mode; drop the '$'"))
            }
            (None, _) => Ok(Kind::Dollar(names.intern(&whole[1..]))),
        }
    }

    fn number(&mut self, text: &[u8]) -> Lexed {
        let start = self.at;
        let unsigned = start + usize::from(matches!(text[start], b'+' | b'-'));
        if text[unsigned] == b'0' && b"xXoObB".contains(&byte(text, unsigned + 1)) {
            let number = ascii(self.take_word(text, unsigned));
            let (radix, digits) = split_radix(number);
            let bits = u64::from_str_radix(digits, radix)
                .map_err(|_| format!("'{number}' is not a base {radix} integer of 64 bits"))?;
            return Ok(Kind::Int(
                if text[start] == b'-' { bits.wrapping_neg() } else { bits } as i64
            ));
        }
        let digits = |from| skip(text, from, |byte| byte.is_ascii_digit());
        self.at = digits(unsigned);
        if byte(text, self.at) == b'.' {
            self.at = digits(self.at + 1);
        }
        if matches!(byte(text, self.at), b'e' | b'E') {
            let exponent =
                self.at + 1 + usize::from(matches!(byte(text, self.at + 1), b'+' | b'-'));
            if byte(text, exponent).is_ascii_digit() {
                self.at = digits(exponent);
            }
        }
        // A decimal integer that is too large for an int is a num.
        let number = ascii(&text[start..self.at]);
        let kind = number.parse().map(Kind::Int).or_else(|_| number.parse().map(Kind::Num));
        kind.map_err(|_| format!("'{number}' is not a number"))
    }

    /// The inside of the quotes that open here, and whether they are double.
    fn quoted<'a>(&mut self, text: &'a [u8]) -> Result<(&'a [u8], bool), String> {
        let quote = text[self.at];
        let start = self.at + 1;
        self.at = start;
        loop {
            self.at = skip(text, self.at, |byte| byte != quote && byte != b'\\' && byte != b'\n');
            match text[self.at..] {
                [] | [b'\n', ..] => return Err("syntax error: this string is not closed".into()),
                [b'\\', b'\\' | b'"', ..] if quote == b'"' => self.at += 2,
                [b'\\', ..] => self.at += 1,
                _ => break,
            }
        }
        self.at += 1;
        Ok((&text[start..self.at - 1], quote == b'"'))
    }

    fn string(&mut self, text: &[u8], encoding: Encoding, names: &mut Names) -> Lexed {
        let (inside, escapes) = self.quoted(text)?;
        let chars = names.intern(&string_literal::decode(inside, encoding, escapes)?);
        Ok(Kind::Str(Quoted { encoding, chars }))
    }

    fn heredoc(&mut self, text: &[u8], names: &mut Names) -> Lexed {
        self.at += 2;
        let (terminator, escapes) = self.quoted(text)?;

        let (mut next, mut skipped) =
            self.after_heredoc.unwrap_or_else(|| (line_at(text, self.at).1, 0));
        let mut body = Vec::new();
        let mut closed = false;
        while next < text.len() && !closed {
            let line;
            (line, next) = line_at(text, next);
            skipped += 1;
            closed = line == terminator;
            if !closed {
                body.extend(line);
                body.push(b'\n');
            }
        }
        self.after_heredoc = Some((next, skipped));
        if !closed {
            let terminator = terminator.escape_ascii();
            return Err(format!("the heredoc never ends: no line is exactly '{terminator}'"));
        }
        let chars = names.intern(&string_literal::decode(&body, Encoding::Ascii, escapes)?);
        Ok(Kind::Str(Quoted { encoding: Encoding::Ascii, chars }))
    }

    fn operator(&mut self, text: &[u8]) -> Lexed {
        let rest = &text[self.at..];
        let longest = (1..=3).rev().find_map(|length| Operator::from_text(rest.get(..length)?));
        let Some(operator) = longest else {
            self.at = skip(text, self.at + 1, |byte| !rest[0].is_ascii() && !byte.is_ascii());
            let shown = String::from_utf8_lossy(&rest[..rest.len().min(4)]).chars().next();
            return Err(format!("syntax error: unexpected character {:?}", shown.unwrap_or('?')));
        };
        self.at += operator.text().len();
        if byte(text, self.at) == b'=' && operator.branches().is_none() {
            self.at += 1;
            return Ok(Kind::Update(operator));
        }
        Ok(Kind::Operator(operator))
    }
}
