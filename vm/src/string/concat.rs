//! Joining strings, and the encoding that the result has.

use crate::prelude::*;

/// Copying a shorter string costs less than keeping room before it.
const SHORTEST_PREPENDED_TO: usize = 256;

/// The encoding that holds all of `parts`, if they have different ones. UTF-8 that is all ASCII
/// gives way to ASCII.
#[inline(never)]
fn mixed_encoding(mut parts: impl Iterator<Item = Str> + Clone) -> Encoding {
    let encodings = parts.clone().map(Str::encoding);
    let has_only = |two: [Encoding; 2]| encodings.clone().all(|encoding| two.contains(&encoding));
    match encodings.clone().max().unwrap_or(Encoding::Ascii) {
        Encoding::Utf8
            if has_only([Encoding::Ascii, Encoding::Utf8]) && parts.all(Str::is_ascii) =>
        {
            Encoding::Ascii
        }
        Encoding::Ucs2 => Encoding::Utf16,
        widest => widest,
    }
}

impl Vm {
    /// `a` followed by `b`; null only if both are. Adding to either end in a loop takes linear time.
    #[inline]
    pub(crate) fn concat(&mut self, a: Str, b: Str) -> Result<Str> {
        if a.is_empty() || b.is_empty() {
            return Ok(match (a.is_empty(), b.is_empty()) {
                (false, _) => a,
                (_, false) => b,
                _ if a.is_null() && b.is_null() => Str::NULL,
                _ => self.empty_str(),
            });
        }
        let encoding = match a.encoding() {
            same if same == b.encoding() => same,
            _ => mixed_encoding([a, b].into_iter()),
        };
        if b.len() > SHORTEST_PREPENDED_TO.max(a.len() * 4) {
            return self.prepend_chars(a.chars(), b, encoding);
        }
        self.append_chars(a, b.chars(), encoding)
    }

    /// All of `parts` as one string. Where encodings differ, UTF-8 stands in for the wider ones.
    #[inline]
    pub(crate) fn concat_all(&mut self, parts: impl Iterator<Item = Str> + Clone) -> Result<Str> {
        let parts = parts.filter(|part| !part.is_empty());
        let first = parts.clone().next().unwrap_or_default().encoding();
        let (mut len, mut wide, mut mixed) = (0usize, false, false);
        parts.clone().try_for_each(|part| {
            len = len.saturating_add(part.len());
            wide |= part.is_wide();
            mixed |= part.encoding() != first;
            self.spend(0)
        })?;
        self.check_string_length(len)?;
        let encoding =
            if mixed { mixed_encoding(parts.clone()).min(Encoding::Utf8) } else { first };
        let mut writer = self.string_writer(len, wide, encoding)?;
        for part in parts {
            self.spend(0)?;
            writer.push_long(self, part.chars())?;
        }
        Ok(writer.finish())
    }

    /// `chars`, `count` times over.
    pub(crate) fn repeat_chars(
        &mut self,
        chars: Chars<'_>,
        count: usize,
        encoding: Encoding,
    ) -> Result<Str> {
        let len = chars.len().saturating_mul(count);
        let mut writer = self.string_writer(len, chars.needs_width(), encoding)?;
        if len > 0 {
            writer.push_long(self, chars)?;
            writer.fill_by_repeating(self)?;
        }
        Ok(writer.finish())
    }
}
