//! Joining strings, and the encoding that the result has.

use crate::prelude::*;

/// The encoding of text that mixes two others.
pub(crate) fn common_encoding(a: Encoding, b: Encoding) -> Encoding {
    match a.max(b) {
        Encoding::Ucs2 if a != b => Encoding::Utf16,
        wider => wider,
    }
}

/// UTF-8 that is all ASCII stays ASCII when it meets ASCII.
#[inline(never)]
fn mixed_encoding(a: Str, b: Str) -> Encoding {
    match (a.encoding(), b.encoding()) {
        (Encoding::Ascii, Encoding::Utf8) if b.is_ascii() => Encoding::Ascii,
        (Encoding::Utf8, Encoding::Ascii) if a.is_ascii() => Encoding::Ascii,
        (a, b) => common_encoding(a, b),
    }
}

impl Vm {
    /// `a` followed by `b`; null only if both are. Appending in a loop takes linear time.
    #[inline]
    pub(crate) fn concat(&mut self, a: Str, b: Str) -> Result<Str> {
        if a.is_empty() || b.is_empty() {
            return Ok(if b.is_null() || !a.is_empty() { a } else { b });
        }
        let encoding =
            if a.encoding() == b.encoding() { a.encoding() } else { mixed_encoding(a, b) };
        self.append_chars(a, b.chars(), encoding)
    }
}
