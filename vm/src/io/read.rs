//! Reading: each way finds how many unread bytes it wants, and then takes them.

use super::handle::{newline, unit_size};
use super::stream::BUFFER_SIZE;
use super::{Handle, Stream};
use crate::prelude::*;
use crate::string::encoding::{is_single_byte, prefix_len};
use std::os::fd::AsRawFd;

impl Gc<Stream> {
    /// Reads more. Output goes first, because what is awaited may be the answer to it.
    #[cold]
    fn fill(self, vm: &mut Vm) -> Result<bool> {
        if vm[self].is_in_memory() {
            return Ok(false);
        }
        vm.flush_all()?;
        if let Some(descriptor) = vm[self].device.descriptor() {
            vm.await_input(descriptor.as_raw_fd())?;
        }
        vm.afford(BUFFER_SIZE)?;
        let before = vm[self].input.capacity();
        let outcome = vm[self].fill();
        vm.heap.note_allocation(vm[self].input.capacity() - before);
        outcome.map_err(|error| self.fail(vm, "read", &error))
    }

    /// Reads until `find` says where the wanted bytes end, or there are no more; gives their count.
    #[inline(always)]
    fn gather(self, vm: &mut Vm, mut find: impl FnMut(&[u8]) -> Option<usize>) -> Result<usize> {
        loop {
            if let Some(count) = find(vm[self].unread()) {
                vm[self].is_at_end &= count == 0;
                return Ok(count);
            }
            if !self.fill(vm)? {
                // A file is at its end only once a read has given nothing.
                let count = vm[self].unread().len();
                vm[self].is_at_end = count == 0 || vm[self].ends_with_last_byte();
                return Ok(count);
            }
        }
    }

    /// The next `count` bytes as text; they stay unread.
    #[inline]
    fn decode(self, vm: &mut Vm, count: usize, encoding: Option<Encoding>) -> Result<Str> {
        let input = std::mem::take(&mut vm[self].input);
        let bytes = &input[vm[self].consumed..][..count];
        let text = match encoding {
            None if bytes.is_ascii() => {
                vm.try_str_from_chars(Chars::Narrow(bytes), Encoding::Ascii)
            }
            _ => vm.str_from_bytes(bytes, encoding.unwrap_or(Encoding::Utf8)),
        };
        vm[self].input = input;
        text
    }

    /// Bytes that are not valid stay unread, so that they can be read in another encoding.
    #[inline]
    fn take(self, vm: &mut Vm, count: usize, encoding: Option<Encoding>) -> Result<Str> {
        let text = self.decode(vm, count, encoding)?;
        vm[self].consume(count);
        Ok(text)
    }

    /// The bytes in the next `count` characters, or in all if it is negative. A terminal gives what
    /// has been typed so far.
    fn gather_chars(self, vm: &mut Vm, count: i64, encoding: Encoding) -> Result<usize> {
        let mut chars_left = usize::try_from(count).unwrap_or(usize::MAX);
        let mut end = 0;
        let mut advance = |bytes: &[u8]| {
            if is_single_byte(encoding) {
                let chars = chars_left.min(bytes.len() - end);
                (end, chars_left) = (end + chars, chars_left - chars);
            }
            while chars_left > 0
                && let Some(size) = prefix_len(&bytes[end..], 1, encoding)
                && end + size <= bytes.len()
            {
                (end, chars_left) = (end + size, chars_left - 1);
            }
            (end, chars_left == 0)
        };
        let (_, is_buffered) = advance(vm[self].unread());
        let is_typed = !is_buffered && count > 0 && vm[self].is_terminal();
        self.gather(vm, |unread| {
            let (end, is_whole) = advance(unread);
            (is_whole || is_typed && end > 0).then_some(end)
        })
    }
}

impl Gc<Handle> {
    #[inline(always)]
    fn input(self, vm: &mut Vm) -> Result<(Gc<Stream>, Option<Encoding>)> {
        Ok((self.stream_for(vm, "reading", vm[self].reads)?, vm[self].encoding))
    }

    /// Up to `count` characters; all the rest if it is negative.
    pub fn read(self, vm: &mut Vm, count: i64) -> Result<Str> {
        let (stream, encoding) = self.input(vm)?;
        let bytes = stream.gather_chars(vm, count, encoding.unwrap_or(Encoding::Utf8))?;
        stream.take(vm, bytes, encoding)
    }

    /// Like `read`, as a binary string whatever the encoding.
    pub fn read_bytes(self, vm: &mut Vm, count: i64) -> Result<Str> {
        let (stream, _) = self.input(vm)?;
        let bytes = stream.gather_chars(vm, count, Encoding::Binary)?;
        stream.take(vm, bytes, Some(Encoding::Binary))
    }

    pub fn read_all(self, vm: &mut Vm) -> Result<Str> {
        let (stream, encoding) = self.input(vm)?;
        let bytes = stream.gather(vm, |_| None)?;
        stream.take(vm, bytes, encoding)
    }

    /// The next character, which stays unread. Null at the end, or if the handle is closed.
    pub fn peek(self, vm: &mut Vm) -> Result<Str> {
        if vm[self].stream.is_none() {
            return Ok(Str::NULL);
        }
        let (stream, encoding) = self.input(vm)?;
        let was_at_end = vm[stream].is_at_end;
        let bytes = stream.gather_chars(vm, 1, encoding.unwrap_or(Encoding::Utf8))?;
        vm[stream].is_at_end &= was_at_end;
        if bytes == 0 { Ok(Str::NULL) } else { stream.decode(vm, bytes, encoding) }
    }

    /// A line with its separator, which is the handle's own if `separator` is null. Empty at the end.
    #[inline]
    pub fn read_line(self, vm: &mut Vm, separator: Str) -> Result<Str> {
        let (stream, encoding) = self.input(vm)?;
        let stored = encoding.unwrap_or(Encoding::Utf8);
        let bytes = match separator.non_null().or(vm[self].separator.non_null()) {
            None => stream.gather(vm, find_end_of(newline(stored), unit_size(stored)))?,
            Some(separator) if separator.is_empty() => stream.gather(vm, |_| None)?,
            Some(separator) => {
                let separator = super::write::encode(vm, &separator, Some(stored))?;
                stream.gather(vm, find_end_of(&separator, unit_size(stored)))?
            }
        };
        stream.take(vm, bytes, encoding)
    }
}

/// A search of growing bytes for a separator that starts at a multiple of `unit`.
#[inline(always)]
fn find_end_of(separator: &[u8], unit: usize) -> impl FnMut(&[u8]) -> Option<usize> {
    let mut from = 0;
    move |bytes| loop {
        let found = match *separator {
            [byte] => memchr::memchr(byte, &bytes[from..]),
            _ => memchr::memmem::find(&bytes[from..], separator),
        };
        let Some(start) = found.map(|found| from + found) else {
            from = from.max((bytes.len() + 1).saturating_sub(separator.len()));
            return None;
        };
        if start & (unit - 1) == 0 {
            return Some(start + separator.len());
        }
        from = start + 1;
    }
}
