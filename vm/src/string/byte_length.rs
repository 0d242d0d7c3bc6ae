//! How many bytes a string takes in its encoding.

use crate::prelude::*;

/// Shorter strings are quicker to measure than to look up.
const SHORTEST_REMEMBERED: usize = 32;

/// The long strings measured last, so that asking again, or after an append, is cheap.
#[derive(Default)]
struct Measured {
    /// The addresses mean nothing after another collection, so they need no tracing.
    collections: u64,
    latest_first: [Measure; 4],
}
impl_trace!(Measured {} ignoring { collections, latest_first });

#[derive(Clone, Copy, Default)]
struct Measure {
    /// Where the characters lie, and the encoding.
    source: (usize, u8),
    chars: usize,
    bytes: usize,
}

impl Vm {
    /// The length of `text.to_bytes()`.
    pub(crate) fn byte_len(&mut self, text: Str) -> usize {
        let (chars, encoding) = (text.chars(), text.encoding());
        if chars.len() < SHORTEST_REMEMBERED
            || !matches!(encoding, Encoding::Utf8 | Encoding::Utf16)
        {
            return count_bytes(chars, encoding);
        }
        let (collections, measured) = (self.heap.collections, self.state::<Measured>());
        let measured = &mut self[measured];
        if measured.collections != collections {
            *measured = Measured { collections, ..Measured::default() };
        }
        let (source, known) =
            ((chars.memory().as_ptr().addr(), encoding as u8), &mut measured.latest_first);
        if known[0].source == source && known[0].chars == chars.len() {
            return known[0].bytes;
        }
        let found = known.iter().position(|it| it.source == source && it.chars <= chars.len());
        let start = found.map_or(Measure::default(), |place| known[place]);
        let bytes = start.bytes + count_bytes(chars.slice(start.chars..chars.len()), encoding);
        let place = found.unwrap_or(known.len() - 1);
        known[..=place].rotate_right(1);
        known[0] = Measure { source, chars: chars.len(), bytes };
        bytes
    }
}

fn count_bytes(chars: Chars<'_>, encoding: Encoding) -> usize {
    let at_least = |least: u32| match chars {
        Chars::Narrow(codes) => codes.iter().filter(|&&code| u32::from(code) >= least).count(),
        Chars::Wide(codes) => codes.iter().filter(|&&code| code >= least).count(),
    };
    match encoding {
        Encoding::Ascii | Encoding::Latin1 | Encoding::Binary => chars.len(),
        Encoding::Utf8 => chars.len() + at_least(0x80) + at_least(0x800) + at_least(0x10000),
        Encoding::Utf16 => (chars.len() + at_least(0x10000)) * 2,
        Encoding::Ucs2 => chars.len() * 2,
        Encoding::Ucs4 => chars.len() * 4,
    }
}
