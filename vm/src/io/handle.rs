//! The body of a handle PMC: its settings, and its stream while it is open.

use super::stream::{BUFFER_SIZE, Stream};
use crate::prelude::*;
use std::io::{self, SeekFrom};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Buffering {
    None,
    Line,
    Full,
}

impl Buffering {
    pub const ALL: [Buffering; 3] = [Buffering::None, Buffering::Line, Buffering::Full];

    pub fn name(self) -> &'static str {
        ["unbuffered", "line-buffered", "full-buffered"][self as usize]
    }
}

#[derive(Clone)]
pub(crate) struct Handle {
    pub stream: Option<Gc<Stream>>,
    pub reads: bool,
    pub writes: bool,
    /// Without one, a string is written in its own encoding, and input is UTF-8.
    pub encoding: Option<Encoding>,
    /// Null means a newline.
    pub separator: Str,
    pub buffering: Buffering,
    pub buffer_size: usize,
    /// What it was last opened with.
    pub path: Str,
    pub mode: Str,
    pub exit_status: i64,
}

impl_trace!(Handle { stream, separator, path, mode }
    ignoring { reads, writes, encoding, buffering, buffer_size, exit_status });

impl Default for Handle {
    fn default() -> Handle {
        Handle {
            stream: None,
            reads: false,
            writes: false,
            encoding: None,
            separator: Str::NULL,
            buffering: Buffering::Full,
            buffer_size: BUFFER_SIZE,
            path: Str::NULL,
            mode: Str::NULL,
            exit_status: 0,
        }
    }
}

/// The bytes in one unit of an encoding.
#[inline(always)]
pub(super) fn unit_size(encoding: Encoding) -> usize {
    match encoding {
        Encoding::Utf16 | Encoding::Ucs2 => 2,
        Encoding::Ucs4 => 4,
        _ => 1,
    }
}

#[inline(always)]
pub(super) fn newline(encoding: Encoding) -> &'static [u8] {
    &b"\n\0\0\0"[..unit_size(encoding)]
}

impl Handle {
    /// The body of a handle PMC.
    #[inline(always)]
    pub fn of(vm: &mut Vm, pmc: Pmc) -> Result<Gc<Handle>> {
        pmc.data().map_or_else(|| Handle::of_other(vm, pmc), Ok)
    }

    #[cold]
    fn of_other(vm: &mut Vm, pmc: Pmc) -> Result<Gc<Handle>> {
        if pmc.is_null() {
            raise!(vm, ErrorKind::PioError, "Attempt to use a null or invalid PMC as a handle");
        }
        if let Some(handle) = vm.built_in_instance(pmc).data() {
            return Ok(handle);
        }
        let name = vm.type_name(pmc)?;
        raise!(vm, ErrorKind::PioError, "Attempt to use a PMC of class '{name}' as a handle")
    }
}

impl Gc<Handle> {
    pub fn attach(self, vm: &mut Vm, stream: Gc<Stream>) {
        vm[stream].users += 1;
        vm[self].stream = Some(stream);
    }

    /// The stream, if the handle is open and `is_allowed` to do this.
    #[inline(always)]
    pub(super) fn stream_for(
        self,
        vm: &mut Vm,
        what: &str,
        is_allowed: bool,
    ) -> Result<Gc<Stream>> {
        vm[self].stream.filter(|_| is_allowed).ok_or_else(|| self.refuse(vm, what))
    }

    #[cold]
    fn refuse(self, vm: &mut Vm, what: &str) -> Unwind {
        let message = match vm[self].stream {
            Some(stream) => {
                format!("IO PMC FileHandle is not in a mode for {what} {}", vm[stream].name)
            }
            None => "IO PMC FileHandle is not open".into(),
        };
        vm.error(ErrorKind::PioError, message)
    }

    /// True of a closed handle too.
    pub fn is_at_end(self, vm: &Vm) -> bool {
        vm[self].stream.is_none_or(|stream| vm[stream].is_at_end)
    }

    /// -1 if it is closed or has no positions.
    pub fn tell(self, vm: &Vm) -> i64 {
        let position = vm[self].stream.and_then(|stream| vm[stream].position().ok());
        position.map_or(-1, |position| position as i64)
    }

    /// `whence` is 0, 1 or 2 for the start, the position or the end. `label` begins an error's message.
    pub fn seek(self, vm: &mut Vm, label: &str, whence: i64, offset: i64) -> Result<()> {
        let to = match whence {
            0 => u64::try_from(offset).ok().map(SeekFrom::Start),
            1 => Some(SeekFrom::Current(offset)),
            2 => Some(SeekFrom::End(offset)),
            _ => None,
        };
        let outcome = match (vm[self].stream, to) {
            (Some(stream), Some(to)) => {
                stream.flush(vm)?;
                vm[stream].seek(to)
            }
            (None, _) => Err(io::Error::other("the handle is not open")),
            (_, None) => Err(rustix::io::Errno::INVAL.into()),
        };
        outcome.map_err(|error| {
            let reason = vm.record_failure(&error);
            vm.error(ErrorKind::PioError, format!("{label}: {reason}"))
        })
    }

    /// False if it was not open. A standard stream is only flushed: it belongs to the host.
    pub fn close(self, vm: &mut Vm) -> Result<bool> {
        let Some(stream) = vm[self].stream else { return Ok(false) };
        let flushed = if vm[stream].child.is_some() { vm.flush_all() } else { stream.flush(vm) };
        if vm[stream].is_in_memory() {
            (vm[stream].consumed, vm[stream].is_at_end) = (0, false);
        } else if vm[stream].standard.is_none() {
            vm[self].stream = None;
            vm[stream].users -= 1;
            if vm[stream].users == 0 {
                let status =
                    vm[stream].close().map_err(|error| stream.fail(vm, "close", &error))?;
                vm[self].exit_status = status.unwrap_or(0);
            }
        }
        flushed.map(|()| true)
    }
}

impl Gc<Stream> {
    #[cold]
    pub(super) fn fail(self, vm: &mut Vm, action: &str, error: &io::Error) -> Unwind {
        let reason = vm.record_failure(error);
        vm.error(ErrorKind::PioError, format!("cannot {action} {}: {reason}", vm[self].name))
    }
}
