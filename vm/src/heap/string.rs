//! Immutable strings. Characters have a fixed width, and the encoding is only a label.
//!
//! A string holds its characters inline or shares those of another cell. Appending shares a buffer
//! with spare room: the string that ends where the buffer's used part ends can grow in place. So can
//! the one that starts where that part starts, at its front.

use super::cell::{Cell, Header, Layout, OWNER_WORD};
use super::{Trace, Tracer};
use crate::Vm;
use crate::prelude::{ErrorKind, Result, Unwind};
use conure_pbc::Encoding;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::LazyLock;

#[repr(C)]
pub(crate) struct StringCell {
    header: Header,
    pub chars: *mut u8,
    pub len: u32,
}

const INLINE_START: usize = 20;
const SHARED_SIZE: usize = 32;
/// Up to this many bytes, copying costs no more than sharing.
const COPY_LIMIT: usize = 44;
/// A buffer's first two words are the offsets at which its used part ends and starts.
const BUFFER_START: usize = 24;
/// The room that a new buffer has at its end, if nothing says that it will need more.
const LEAST_SPARE: usize = 64;

/// A string, or the null string, which reads as empty. `==` compares characters.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub(crate) struct Str(Option<Cell>);

/// Code points. Wide ones may all be small.
#[derive(Clone, Copy)]
pub(crate) enum Chars<'a> {
    Narrow(&'a [u8]),
    Wide(&'a [u32]),
}

impl<'a> Chars<'a> {
    #[inline(always)]
    pub fn len(self) -> usize {
        match self {
            Chars::Narrow(chars) => chars.len(),
            Chars::Wide(chars) => chars.len(),
        }
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Option<u32> {
        match self {
            Chars::Narrow(chars) => chars.get(index).map(|&code| code.into()),
            Chars::Wide(chars) => chars.get(index).copied(),
        }
    }

    #[inline(always)]
    pub fn slice(self, range: Range<usize>) -> Chars<'a> {
        match self {
            Chars::Narrow(chars) => Chars::Narrow(&chars[range]),
            Chars::Wide(chars) => Chars::Wide(&chars[range]),
        }
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = u32> + ExactSizeIterator + Clone + 'a {
        (0..self.len()).map(move |index| self.get(index).unwrap_or_default())
    }

    /// The characters as they lie in memory.
    #[inline]
    pub fn memory(self) -> &'a [u8] {
        match self {
            Chars::Narrow(chars) => chars,
            // SAFETY: any initialised memory can be read as bytes.
            Chars::Wide(chars) => unsafe {
                std::slice::from_raw_parts(chars.as_ptr().cast(), size_of_val(chars))
            },
        }
    }

    #[inline]
    pub fn needs_width(self) -> bool {
        matches!(self, Chars::Wide(chars) if chars.iter().any(|&code| code > 0xFF))
    }

    /// # Safety
    /// `target` has room for these characters at the given width, aligned, and they fit it.
    #[inline(always)]
    unsafe fn write_to(self, target: *mut u8, wide: bool) {
        // SAFETY: the caller's promise; appending never writes over characters that are in use.
        unsafe {
            match (self, wide) {
                (Chars::Narrow(chars), false) => copy_bytes(chars, target),
                (Chars::Wide(chars), true) => {
                    target.cast::<u32>().copy_from_nonoverlapping(chars.as_ptr(), chars.len())
                }
                (_, true) => self
                    .iter()
                    .enumerate()
                    .for_each(|(at, code)| target.cast::<u32>().add(at).write(code)),
                (_, false) => {
                    self.iter().enumerate().for_each(|(at, code)| target.add(at).write(code as u8))
                }
            }
        }
    }
}

/// Copies a short run as two words that may overlap, which is faster than calling `memcpy`.
///
/// # Safety
/// `target` has room for `bytes`, apart from them.
#[inline(always)]
unsafe fn copy_bytes(bytes: &[u8], target: *mut u8) {
    // SAFETY: each copy lies within `bytes`, and at the same offset within the room at `target`.
    let copy = |start: usize, len: usize| unsafe {
        target.add(start).copy_from_nonoverlapping(bytes.as_ptr().add(start), len)
    };
    let copy_ends = |word: usize| {
        copy(0, word);
        copy(bytes.len() - word, word);
    };
    match bytes.len() {
        0 => {}
        len @ 1..4 => {
            copy_ends(1);
            copy(len / 2, 1);
        }
        4..8 => copy_ends(4),
        8..16 => copy_ends(8),
        16..=32 => copy_ends(16),
        len => copy(0, len),
    }
}

#[inline(always)]
const fn char_size(wide: bool) -> usize {
    if wide { 4 } else { 1 }
}

impl Str {
    pub const NULL: Str = Str(None);
    pub const MAX_LEN: usize = u32::MAX as usize;

    #[inline(always)]
    pub fn is_null(self) -> bool {
        self.0.is_none()
    }

    #[inline(always)]
    pub fn non_null(self) -> Option<Str> {
        self.0.map(|_| self)
    }

    /// The string's identity; 0 for null.
    #[inline(always)]
    pub fn address(self) -> usize {
        self.0.map_or(0, Cell::address)
    }

    /// The number of characters.
    #[inline(always)]
    pub fn len(self) -> usize {
        // SAFETY: the cell is a string.
        self.0.map_or(0, |cell| unsafe { (*cell.word::<StringCell>(0)).len as usize })
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn encoding(self) -> Encoding {
        // SAFETY: a string's header is only ever made from an `Encoding`.
        self.0.map_or(Encoding::Ascii, |cell| unsafe {
            std::mem::transmute::<u8, Encoding>(cell.kind())
        })
    }

    #[inline(always)]
    pub fn is_wide(self) -> bool {
        self.0.is_some_and(|cell| cell.flags() & Header::WIDE != 0)
    }

    #[inline(always)]
    pub fn chars(&self) -> Chars<'_> {
        let Some(cell) = self.0 else { return Chars::Narrow(&[]) };
        // SAFETY: a string's characters never change or move, and live as long as it does.
        unsafe {
            let first = (*cell.word::<StringCell>(0)).chars;
            if self.is_wide() {
                Chars::Wide(std::slice::from_raw_parts(first.cast(), self.len()))
            } else {
                Chars::Narrow(std::slice::from_raw_parts(first, self.len()))
            }
        }
    }

    /// Whether every character is below 128. A "no" is remembered, and survives appending.
    #[inline]
    pub fn is_ascii(self) -> bool {
        let Some(cell) = self.0.filter(|_| self.encoding() != Encoding::Ascii) else { return true };
        let is_ascii = cell.flags() & Header::BEYOND_ASCII == 0
            && match self.chars() {
                Chars::Narrow(chars) => chars.is_ascii(),
                Chars::Wide(chars) => chars.iter().all(|&code| code < 0x80),
            };
        if !is_ascii {
            cell.edit_header(|header| header.flags |= Header::BEYOND_ASCII);
        }
        is_ascii
    }

    /// Passes on what is known of `part`, which this string contains.
    #[inline(always)]
    fn containing(self, part: Str) -> Str {
        if let (Some(cell), Some(part)) = (self.0, part.0) {
            let known = part.flags() & Header::BEYOND_ASCII;
            cell.edit_header(|header| header.flags |= known);
        }
        self
    }

    /// Never 0, equal for equal strings, and unpredictable, so that keys cannot be chosen to collide.
    #[inline(always)]
    pub fn hash_code(self) -> u32 {
        match self.0.map(|cell| cell.shape()) {
            Some(0) | None => self.compute_hash(),
            Some(cached) => cached,
        }
    }

    fn compute_hash(self) -> u32 {
        static HASHER: LazyLock<foldhash::fast::RandomState> = LazyLock::new(Default::default);
        let hash_piece = |piece: Chars<'_>| match piece {
            Chars::Narrow(chars) => HASHER.hash_one(chars),
            Chars::Wide(wide) if piece.needs_width() => HASHER.hash_one(wide),
            _ => HASHER.hash_one(piece.iter().map(|code| code as u8).collect::<Vec<u8>>()),
        };
        let hash = match self.chars() {
            chars if chars.len() <= crate::string::PIECE => hash_piece(chars),
            long => long.pieces().fold(0, |hash, piece| HASHER.hash_one((hash, hash_piece(piece)))),
        };
        let hash = (hash as u32).max(1);
        self.0.into_iter().for_each(|cell| cell.edit_header(|header| header.shape = hash));
        hash
    }

    /// The cell that holds the characters.
    #[inline(always)]
    fn owner(cell: Cell) -> Cell {
        if cell.layout() == Layout::SharedString {
            // SAFETY: a shared string keeps its owner in that word.
            unsafe { cell.word::<Cell>(OWNER_WORD).read() }
        } else {
            cell
        }
    }
}

#[inline(always)]
fn string_header(layout: Layout, encoding: Encoding, wide: bool) -> Header {
    Header { flags: if wide { Header::WIDE } else { 0 }, ..Header::new(0, encoding as u8, layout) }
}

impl Vm {
    /// A string with a copy of `chars`, of which there are at most `Str::MAX_LEN`.
    #[inline]
    pub(crate) fn str_from_chars(&mut self, chars: Chars<'_>, encoding: Encoding) -> Str {
        self.inline_string([chars], encoding, chars.needs_width())
    }

    /// Like `str_from_chars`, for a length that a program chose.
    #[inline]
    pub(crate) fn try_str_from_chars(
        &mut self,
        chars: Chars<'_>,
        encoding: Encoding,
    ) -> Result<Str> {
        let mut writer = self.string_writer(chars.len(), chars.needs_width(), encoding)?;
        writer.push_long(self, chars)?;
        Ok(writer.finish())
    }

    /// Room for a string of `len` characters, which must all be below 256 unless it is `wide`.
    #[inline]
    pub(crate) fn string_writer(
        &mut self,
        len: usize,
        wide: bool,
        encoding: Encoding,
    ) -> Result<StringWriter> {
        self.check_string_length(len)?;
        let header = string_header(Layout::InlineString, encoding, wide);
        let Some(cell) = self.try_allocate(header, INLINE_START + len * char_size(wide)) else {
            return Err(self.string_too_long(len));
        };
        // SAFETY: the cell has room for these fields, which make it an empty string.
        unsafe {
            let string = cell.word::<StringCell>(0);
            ((*string).chars, (*string).len) = (cell.word::<u8>(0).add(INLINE_START), 0);
        }
        Ok(StringWriter { cell, room: len, wide })
    }

    #[inline(always)]
    fn inline_string<const N: usize>(
        &mut self,
        parts: [Chars<'_>; N],
        encoding: Encoding,
        wide: bool,
    ) -> Str {
        let len: usize = parts.iter().map(|part| part.len()).sum();
        let stored_len = u32::try_from(len).expect("callers check the length");
        let header = string_header(Layout::InlineString, encoding, wide);
        // A constant size spares the shortest strings the search for a size class.
        let cell = match INLINE_START + len * char_size(wide) {
            ..=SHARED_SIZE => self.heap.allocate(header, SHARED_SIZE),
            bytes => self.heap.allocate(header, bytes),
        };
        // SAFETY: the cell has room for every part at this width, starting four-byte aligned.
        unsafe {
            let (string, mut next) =
                (cell.word::<StringCell>(0), cell.word::<u8>(0).add(INLINE_START));
            ((*string).chars, (*string).len) = (next, stored_len);
            for part in parts {
                part.write_to(next, wide);
                next = next.add(part.len() * char_size(wide));
            }
        }
        Str(Some(cell))
    }

    /// # Safety
    /// `owner` holds `len` characters of this width at `first`, and they never change.
    #[inline]
    unsafe fn shared_string(
        &mut self,
        owner: Cell,
        first: *mut u8,
        len: usize,
        encoding: Encoding,
        wide: bool,
    ) -> Str {
        let cell =
            self.heap.allocate(string_header(Layout::SharedString, encoding, wide), SHARED_SIZE);
        // SAFETY: the cell has room for these three fields.
        unsafe {
            let string = cell.word::<StringCell>(0);
            ((*string).chars, (*string).len) = (first, len as u32);
            cell.word::<Cell>(OWNER_WORD).write(owner);
        }
        Str(Some(cell))
    }

    /// Part of a string with any encoding label, in constant time. The range must lie inside it.
    #[inline]
    pub(crate) fn substring(&mut self, text: Str, range: Range<usize>, encoding: Encoding) -> Str {
        let (chars, wide) = (text.chars().slice(range.clone()), text.is_wide());
        match (text.0, chars) {
            (_, Chars::Narrow(&[only])) => self.letter(only, encoding),
            // SAFETY: slicing checked the range, and the owner of `text` holds those characters.
            (Some(cell), _) if chars.len() > COPY_LIMIT => unsafe {
                let first = (*cell.word::<StringCell>(0)).chars.add(range.start * char_size(wide));
                self.shared_string(Str::owner(cell), first, chars.len(), encoding, wide)
            },
            _ => self.str_from_chars(chars, encoding),
        }
    }

    /// `text` followed by `tail`. Appending to the result again and again takes linear time in all.
    #[inline]
    pub(crate) fn append_chars(
        &mut self,
        text: Str,
        tail: Chars<'_>,
        encoding: Encoding,
    ) -> Result<Str> {
        let wide = text.is_wide() || tail.needs_width();
        let len = text.len() + tail.len();
        if len * char_size(wide) <= COPY_LIMIT {
            return Ok(self.inline_string([text.chars(), tail], encoding, wide));
        }
        self.check_string_length(len)?;
        let (head_bytes, tail_bytes) = (text.len() * char_size(wide), tail.len() * char_size(wide));
        // SAFETY: a buffer's bytes past its used count belong to no string. They are written only
        // after checking that they exist, and the count then covers them.
        unsafe {
            let mut was_appended_to = false;
            if let Some(cell) = text.0.filter(|&cell| Str::owner(cell).layout() == Layout::Buffer) {
                let (buffer, first) = (Str::owner(cell), (*cell.word::<StringCell>(0)).chars);
                let used = buffer.word::<usize>(1);
                was_appended_to = wide == text.is_wide()
                    && first.add(head_bytes) == buffer.word::<u8>(0).add(*used);
                if was_appended_to && *used + tail_bytes <= buffer.size() {
                    tail.write_to(first.add(head_bytes), wide);
                    *used += tail_bytes;
                    return Ok(self
                        .shared_string(buffer, first, len, encoding, wide)
                        .containing(text));
                }
            }
            let bytes = head_bytes + tail_bytes;
            let spare = if was_appended_to { bytes } else { bytes.min(LEAST_SPARE) };
            Ok(self
                .buffered_string([text.chars(), tail], [0, spare], encoding, wide)?
                .containing(text))
        }
    }

    /// `head` followed by `text`. Prepending to the result again and again takes linear time in all.
    pub(crate) fn prepend_chars(
        &mut self,
        head: Chars<'_>,
        text: Str,
        encoding: Encoding,
    ) -> Result<Str> {
        let (wide, len) = (text.is_wide() || head.needs_width(), head.len() + text.len());
        self.check_string_length(len)?;
        let (head_bytes, mut spare) = (head.len() * char_size(wide), 0);
        // SAFETY: as for appending, with the bytes before the used part.
        unsafe {
            if let Some(cell) = text.0.filter(|&cell| Str::owner(cell).layout() == Layout::Buffer)
                && let (buffer, first) = (Str::owner(cell), (*cell.word::<StringCell>(0)).chars)
                && let start = buffer.word::<usize>(2)
                && wide == text.is_wide()
                && first == buffer.word::<u8>(0).add(*start)
            {
                if *start >= BUFFER_START + head_bytes {
                    *start -= head_bytes;
                    let first = first.sub(head_bytes);
                    head.write_to(first, wide);
                    return Ok(self
                        .shared_string(buffer, first, len, encoding, wide)
                        .containing(text));
                }
                spare = len * char_size(wide);
            }
        }
        Ok(self
            .buffered_string([head, text.chars()], [spare, LEAST_SPARE], encoding, wide)?
            .containing(text))
    }

    /// Joins `parts`, which fit a string of this width, in a new buffer with room before and after.
    #[inline]
    fn buffered_string(
        &mut self,
        parts: [Chars<'_>; 2],
        [before, after]: [usize; 2],
        encoding: Encoding,
        wide: bool,
    ) -> Result<Str> {
        let (len, start) =
            (parts[0].len() + parts[1].len(), BUFFER_START + before.next_multiple_of(4));
        let end = start + len * char_size(wide);
        let Some(buffer) = self.try_allocate(Header::new(0, 0, Layout::Buffer), end + after) else {
            return Err(self.string_too_long(len));
        };
        // SAFETY: the buffer is new, and has room for both offsets and the parts, aligned.
        unsafe {
            buffer.word::<[usize; 2]>(1).write([end, start]);
            let first = buffer.word::<u8>(0).add(start);
            let mut next = first;
            for part in parts {
                self.in_pieces(part, |piece| {
                    piece.write_to(next, wide);
                    next = next.add(piece.len() * char_size(wide));
                })?;
            }
            Ok(self.shared_string(buffer, first, len, encoding, wide))
        }
    }

    /// Call this before building a string whose length a program chose.
    #[inline]
    pub(crate) fn check_string_length(&mut self, len: usize) -> Result<()> {
        if len > Str::MAX_LEN { Err(self.string_too_long(len)) } else { Ok(()) }
    }

    #[cold]
    pub(crate) fn string_too_long(&mut self, len: usize) -> Unwind {
        self.error(
            ErrorKind::AllocationError,
            format!("cannot allocate a string of {len} characters"),
        )
    }
}

/// A new string that is still being filled.
pub(crate) struct StringWriter {
    cell: Cell,
    room: usize,
    wide: bool,
}

impl StringWriter {
    #[inline(always)]
    pub fn push(&mut self, chars: Chars<'_>) {
        self.room = self.room.checked_sub(chars.len()).expect("the string was measured first");
        // SAFETY: there is room, and nothing else can see the string before `finish`.
        unsafe {
            let string = self.cell.word::<StringCell>(0);
            let end = (*string).chars.add((*string).len as usize * char_size(self.wide));
            chars.write_to(end, self.wide);
            (*string).len += chars.len() as u32;
        }
    }

    /// Like `push`, for a length that a program chose.
    #[inline(always)]
    pub fn push_long(&mut self, vm: &mut Vm, chars: Chars<'_>) -> Result<()> {
        vm.in_pieces(chars, |piece| self.push(piece))
    }

    /// Fills the remaining room with copies of what has been written, doubling at each step.
    pub fn fill_by_repeating(&mut self, vm: &mut Vm) -> Result<()> {
        let so_far = Str(Some(self.cell));
        while self.room > 0 && !so_far.is_empty() {
            self.push_long(vm, so_far.chars().slice(0..so_far.len().min(self.room)))?;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn finish(self) -> Str {
        Str(Some(self.cell))
    }
}

impl Trace for Str {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }
}
