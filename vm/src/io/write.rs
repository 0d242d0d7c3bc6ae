//! Writing and flushing.

use super::handle::newline;
use super::{Buffering, Handle, Stream};
use crate::constants::Standard;
use crate::error::{Error, HostResult, Pending};
use crate::prelude::*;
use crate::string::PIECE;
use std::borrow::Cow;
use std::io;

/// The bytes of `text` in a handle's encoding. None, or binary, leaves them as they are.
#[inline(always)]
pub(super) fn encode<'a>(
    vm: &mut Vm,
    text: &'a Str,
    encoding: Option<Encoding>,
) -> Result<Cow<'a, [u8]>> {
    match encoding {
        None | Some(Encoding::Binary) => vm.encode(text, text.encoding()),
        Some(encoding) => vm.check_fits(*text, encoding).and_then(|()| vm.encode(text, encoding)),
    }
}

impl Gc<Handle> {
    /// Returns the number of bytes written.
    #[inline]
    pub fn write(self, vm: &mut Vm, text: Str, ends_line: bool) -> Result<usize> {
        let stream = self.stream_for(vm, "writing", vm[self].writes)?;
        // What is in memory will be read back, so it must all be in one encoding.
        let encoding = vm[self].encoding.or(vm[stream].is_in_memory().then_some(Encoding::Utf8));
        if text.len() > PIECE {
            return self.write_in_pieces(vm, text, encoding, ends_line);
        }
        let bytes = encode(vm, &text, encoding)?;
        let end = if ends_line { newline(encoding.unwrap_or(Encoding::Ascii)) } else { &[] };
        self.put(vm, stream, &bytes, end).map(|()| bytes.len() + end.len())
    }

    #[cold]
    fn write_in_pieces(
        self,
        vm: &mut Vm,
        text: Str,
        encoding: Option<Encoding>,
        ends_line: bool,
    ) -> Result<usize> {
        // Text that is refused must not be written in part.
        encoding
            .filter(|&it| it != Encoding::Binary)
            .map_or(Ok(()), |it| vm.check_fits(text, it))?;
        (0..text.len()).step_by(PIECE).try_fold(0, |written, start| {
            vm.spend(0)?;
            let end = text.len().min(start + PIECE);
            let piece = vm.substring(text, start..end, text.encoding());
            Ok(written + self.write(vm, piece, ends_line && end == text.len())?)
        })
    }

    pub fn write_bytes(self, vm: &mut Vm, bytes: &[u8]) -> Result<()> {
        let stream = self.stream_for(vm, "writing", vm[self].writes)?;
        bytes
            .chunks(PIECE)
            .try_for_each(|piece| vm.spend(0).and_then(|()| self.put(vm, stream, piece, &[])))
    }

    #[inline(always)]
    fn put(self, vm: &mut Vm, stream: Gc<Stream>, bytes: &[u8], end: &[u8]) -> Result<()> {
        let Handle { buffering, buffer_size, .. } = vm[self];
        let target = &mut vm[stream];
        if target.is_listed && target.output.capacity() - target.output.len() >= bytes.len() + 4 {
            target.output.extend_from_slice(bytes);
            end.iter().for_each(|&byte| target.output.push(byte));
        } else {
            stream.put_slowly(vm, bytes, end)?;
        }
        match buffering {
            _ if vm[stream].output.is_empty() => Ok(()),
            Buffering::None => vm.flush_all(),
            Buffering::Line if !end.is_empty() || bytes.contains(&b'\n') => vm.flush_all(),
            _ if vm[stream].output.len() >= buffer_size => stream.flush(vm),
            _ => Ok(()),
        }
    }

    pub fn flush(self, vm: &mut Vm) -> Result<()> {
        let Some(stream) = vm[self].stream else {
            raise!(vm, ErrorKind::PioError, "Cannot flush a closed handle");
        };
        stream.flush(vm)
    }
}

impl Gc<Stream> {
    #[inline(never)]
    fn put_slowly(self, vm: &mut Vm, bytes: &[u8], end: &[u8]) -> Result<()> {
        if !vm[self].is_in_memory() && !vm[self].is_listed {
            vm[self].unread_ahead();
            vm[self].is_listed = true;
            vm.streams.unflushed.push(self);
        }
        vm.afford(bytes.len())?;
        let stream = &mut vm[self];
        stream.is_at_end = false;
        let buffer = if stream.is_in_memory() { &mut stream.input } else { &mut stream.output };
        let before = buffer.capacity();
        if let Err(error) = buffer.try_reserve(bytes.len() + end.len()) {
            return Err(self.fail(vm, "write to", &error.into()));
        }
        buffer.extend_from_slice(bytes);
        buffer.extend_from_slice(end);
        let grown = buffer.capacity() - before;
        vm.heap.note_allocation(grown);
        Ok(())
    }

    pub(super) fn flush(self, vm: &mut Vm) -> Result<()> {
        vm[self].flush().map_err(|error| self.fail_to_write(vm, &error))
    }

    /// When nobody reads standard output any more, the program has no reason to go on.
    #[cold]
    fn fail_to_write(self, vm: &mut Vm, error: &io::Error) -> Unwind {
        if vm[self].standard == Some(Standard::Output) && error.kind() == io::ErrorKind::BrokenPipe
        {
            return vm.unwind(Pending::Exit(0));
        }
        self.fail(vm, "write to", error)
    }
}

impl Vm {
    #[inline(always)]
    pub(crate) fn has_waiting_output(&self) -> bool {
        !self.streams.unflushed.is_empty()
    }

    /// Flushes on the way back to the host. `outcome` is how its call ended.
    #[inline]
    pub(crate) fn flush_for_host<T>(&mut self, outcome: HostResult<T>) -> HostResult<T> {
        if !self.has_waiting_output() || self.flush_all().is_ok() {
            return outcome;
        }
        Err(match (outcome, self.take_host_error()) {
            (Err(ending), Error::Exit(_)) => ending,
            (Err(Error::Exception { message, backtrace }), failure) => {
                Error::Exception { message: format!("{message}\n{failure}"), backtrace }
            }
            (_, failure) => failure,
        })
    }

    /// Flushes every stream, in the order in which their output began, and reports one failure.
    pub(crate) fn flush_all(&mut self) -> Result<()> {
        let mut failure = None;
        for index in 0..self.streams.unflushed.len() {
            let stream = self.streams.unflushed[index];
            self[stream].is_listed = false;
            // A closed pipe on standard output is quiet, so it must not hide another failure.
            if let Err(error) = self[stream].flush()
                && (failure.is_none() || self[stream].standard.is_none())
            {
                failure = Some((stream, error));
            }
        }
        self.streams.unflushed.clear();
        failure.map_or(Ok(()), |(stream, error)| Err(stream.fail_to_write(self, &error)))
    }
}
