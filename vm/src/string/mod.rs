//! What strings can do, on top of the representation in `heap`.

mod byte_length;
pub(crate) mod class;
mod concat;
pub(crate) mod encoding;
pub(crate) mod escape;
mod letters;
pub(crate) mod number;
mod pieces;
mod search;
pub(crate) mod sprintf;
pub(crate) mod unicode;

pub(crate) use letters::Letters;
pub(crate) use pieces::{PIECE, Pieces};

use crate::prelude::*;
use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};

impl Vm {
    /// A string with this text: ASCII if it can be, else UTF-8.
    pub(crate) fn str(&mut self, text: &str) -> Str {
        self.str_in(text, encoding_for(text))
    }

    /// Like `str`, for a length that a program chose.
    pub(crate) fn try_str(&mut self, text: &str) -> Result<Str> {
        self.try_str_in(text, encoding_for(text))
    }

    /// A string with these characters, which the encoding must be able to hold.
    pub(crate) fn str_in(&mut self, text: &str, encoding: Encoding) -> Str {
        if text.is_ascii() {
            return self.str_from_chars(Chars::Narrow(text.as_bytes()), encoding);
        }
        let codes: Vec<u32> = text.chars().map(u32::from).collect();
        self.str_from_chars(Chars::Wide(&codes), encoding)
    }

    /// Like `str_in`, for a length that a program chose.
    pub(crate) fn try_str_in(&mut self, text: &str, encoding: Encoding) -> Result<Str> {
        if text.is_ascii() {
            return self.try_str_from_chars(Chars::Narrow(text.as_bytes()), encoding);
        }
        let wide = text.chars().any(|c| c > '\u{FF}');
        let mut writer = self.string_writer(text.chars().count(), wide, encoding)?;
        text.chars().for_each(|c| writer.push(Chars::Wide(&[c.into()])));
        Ok(writer.finish())
    }

    /// Like `to_string`, for a length that a program chose. It allows for one more copy.
    pub(crate) fn text_of(&mut self, text: Str) -> Result<String> {
        self.hold(text.len())?;
        let bytes = self.encode_owned(text, Encoding::Utf8)?;
        Ok(String::from_utf8(bytes).expect("it was just encoded"))
    }

    #[inline]
    pub(crate) fn empty_str(&mut self) -> Str {
        self.str_from_chars(Chars::Narrow(&[]), Encoding::Ascii)
    }
}

fn encoding_for(text: &str) -> Encoding {
    if text.is_ascii() { Encoding::Ascii } else { Encoding::Utf8 }
}

impl<'a> Chars<'a> {
    pub fn scalars(self) -> impl Iterator<Item = char> + 'a {
        self.iter().map(|code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
    }
}

impl PartialEq for Chars<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            // Most unequal strings differ at once, which saves calling `memcmp`.
            (Chars::Narrow(a), Chars::Narrow(b)) => {
                a.first() == b.first() && (a.len() == 1 && b.len() == 1 || a == b)
            }
            (Chars::Wide(a), Chars::Wide(b)) => a == b,
            _ => self.len() == other.len() && self.iter().eq(other.iter()),
        }
    }
}

impl PartialEq for Str {
    #[inline]
    fn eq(&self, other: &Str) -> bool {
        self.address() == other.address()
            || self.len() == other.len() && self.chars() == other.chars()
    }
}

impl Eq for Str {}

impl PartialEq<&str> for Str {
    // Against a literal, all but a comparison of a few bytes folds away.
    #[inline(always)]
    fn eq(&self, other: &&str) -> bool {
        if self.len() > other.len() {
            false
        } else if other.is_ascii() {
            self.chars() == Chars::Narrow(other.as_bytes())
        } else {
            self.chars().iter().eq(other.chars().map(u32::from))
        }
    }
}

impl Ord for Str {
    fn cmp(&self, other: &Str) -> Ordering {
        match (self.chars(), other.chars()) {
            (Chars::Narrow(a), Chars::Narrow(b)) => a.cmp(b),
            (a, b) => a.iter().cmp(b.iter()),
        }
    }
}

impl PartialOrd for Str {
    fn partial_cmp(&self, other: &Str) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Str {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.hash_code());
    }
}

impl fmt::Display for Str {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.chars().scalars().try_for_each(|c| formatter.write_char(c))
    }
}
