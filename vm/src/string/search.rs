//! Finding one string in another, in linear time. An empty needle is never found.

use crate::prelude::*;
use memchr::memmem;

/// After this many false starts, preparing a real searcher is worth its cost.
const QUICK_TRIES: usize = 8;

impl Str {
    /// The first place at or after `start` where `needle` begins.
    #[inline]
    pub fn find(self, needle: Str, start: usize) -> Option<usize> {
        let found = match (self.chars(), needle.chars()) {
            (Chars::Narrow(text), Chars::Narrow(needle)) => find_bytes(text.get(start..)?, needle),
            (text, _) if start > text.len() => None,
            (text, needle) => find_mixed(text.slice(start..text.len()), needle, Direction::Forward),
        };
        found.map(|offset| start + offset)
    }

    /// The last place at or before `start` where `needle` begins.
    pub fn rfind(self, needle: Str, start: usize) -> Option<usize> {
        let end = start.saturating_add(needle.len()).min(self.len());
        find_mixed(self.chars().slice(0..end), needle.chars(), Direction::Backward)
    }
}

impl Vm {
    /// Call this before searching for a needle that a program chose, which may have to be widened.
    #[inline(always)]
    pub(crate) fn hold_needle(&mut self, text: Str, needle: Str) -> Result<()> {
        let is_copied = text.is_wide() != needle.is_wide() && needle.len() <= text.len();
        self.hold(if is_copied { needle.len() * size_of::<u32>() } else { 0 })
    }
}

#[inline]
fn find_bytes(text: &[u8], needle: &[u8]) -> Option<usize> {
    let (&first, rest) = needle.split_first()?;
    let mut from = 0;
    for _ in 0..QUICK_TRIES {
        from += memchr::memchr(first, &text[from..])? + 1;
        if text.get(from..from + rest.len())?.iter().eq(rest) {
            return Some(from - 1);
        }
    }
    memmem::find(&text[from..], needle).map(|offset| from + offset)
}

#[derive(Clone, Copy)]
enum Direction {
    Forward,
    Backward,
}

/// Searches the bytes of `text` for the needle at the same width.
#[inline(never)]
fn find_mixed(text: Chars<'_>, needle: Chars<'_>, direction: Direction) -> Option<usize> {
    if needle.len() == 0 || needle.len() > text.len() {
        return None;
    }
    let search = |width: usize, needle: &[u8]| {
        let mut bytes = text.memory();
        let mut skipped = 0;
        // A match that straddles two characters is none.
        loop {
            let at = match direction {
                Direction::Forward => find_bytes(bytes, needle)?,
                Direction::Backward => memmem::rfind(bytes, needle)?,
            };
            let (index, is_aligned) = (at / width, at % width == 0);
            match direction {
                _ if is_aligned => return Some(skipped + index),
                Direction::Forward => {
                    (bytes, skipped) = (&bytes[(index + 1) * width..], skipped + index + 1)
                }
                Direction::Backward => bytes = &bytes[..index * width + needle.len()],
            }
        }
    };
    match (text, needle) {
        (Chars::Narrow(_), Chars::Narrow(needle)) => search(1, needle),
        (Chars::Wide(_), Chars::Wide(_)) => search(4, needle.memory()),
        (Chars::Wide(_), Chars::Narrow(&[code])) => search(4, &u32::from(code).to_ne_bytes()),
        (Chars::Wide(_), _) => {
            search(4, &needle.iter().flat_map(u32::to_ne_bytes).collect::<Vec<u8>>())
        }
        (Chars::Narrow(_), _) => {
            search(1, &needle.iter().map(|code| code.try_into().ok()).collect::<Option<Vec<u8>>>()?)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every string of up to `most` characters, over an alphabet whose bytes overlap when wide.
    fn all_strings(most: u32) -> impl Iterator<Item = Vec<u32>> {
        (1..=most).flat_map(|len| {
            (0..3u32.pow(len)).map(move |number| {
                (0..len).map(|at| [0, 1, 0x100][(number / 3u32.pow(at) % 3) as usize]).collect()
            })
        })
    }

    #[test]
    fn wide_search_agrees_with_trying_every_place() {
        for text in all_strings(6) {
            for needle in all_strings(3) {
                let find =
                    |direction| find_mixed(Chars::Wide(&text), Chars::Wide(&needle), direction);
                let places = || text.windows(needle.len());
                assert_eq!(find(Direction::Forward), places().position(|part| part == needle));
                assert_eq!(find(Direction::Backward), places().rposition(|part| part == needle));
            }
        }
    }

    #[test]
    fn a_match_is_found_after_any_number_of_false_starts() {
        for false_starts in 0..3 * QUICK_TRIES {
            let text = "a".repeat(false_starts) + "ab";
            assert_eq!(find_bytes(text.as_bytes(), b"ab"), Some(false_starts));
            assert_eq!(find_bytes(text.as_bytes(), b"abc"), None);
        }
    }
}
