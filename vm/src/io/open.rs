//! Opening a handle on a file, a pipe or a descriptor.

use super::device::Device;
use super::{Handle, Mode, Stream};
use crate::constants::Standard;
use crate::outside::Grant;
use crate::prelude::*;
use flate2::{Compression, read::MultiGzDecoder, write::GzEncoder};
use rustix::io::Errno;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::os::fd::{FromRawFd, OwnedFd};
use std::path::Path;
use std::process::{Command, Stdio};

impl Gc<Handle> {
    /// Opens a file, or with `p` in the mode a pipe to or from a shell command.
    pub fn open(self, vm: &mut Vm, path: Str, letters: Str) -> Result<()> {
        if vm[self].stream.is_some() {
            raise!(vm, ErrorKind::PioError, "Cannot reopen already open FileHandle");
        }
        let mode = Mode::require(vm, letters)?;
        if path.is_null() {
            raise!(vm, ErrorKind::PioError, "Cannot open FileHandle, no path");
        }
        let name = message!("'{path}'");
        let opened = if !mode.is_pipe {
            open_file(&vm.reach_path(path)?, mode).map(|file| Stream::new(Device::of(file), name))
        } else if mode.reads && mode.writes {
            raise!(vm, ErrorKind::PioError, "Invalid pipe mode: '{letters}'");
        } else {
            open_pipe(vm.shell_command(path)?, mode, name)
        };
        let stream = opened.map_err(|error| {
            let reason = vm.record_failure(&error);
            let code = error.raw_os_error().map(|code| format!("({code})")).unwrap_or_default();
            let message = message!("Unable to open filehandle from path '{path}': {reason}{code}");
            vm.error(ErrorKind::PioError, message)
        })?;
        let stream = vm.manage(stream);
        vm[self].path = path;
        self.open_stream(vm, stream, letters, mode);
        Ok(())
    }

    /// Opens a gzip file, for either reading or writing.
    pub fn open_gzip(self, vm: &mut Vm, path: Str, letters: Str) -> Result<()> {
        let mode = Mode::require(vm, letters)?;
        if vm[self].stream.is_some() || mode.reads && mode.writes {
            raise!(vm, ErrorKind::PioError, "gzopen fails: one file at a time, in one direction");
        }
        let device = open_file(&vm.reach_path(path)?, mode).and_then(|file| {
            if mode.reads {
                return Ok(Device::Reader(Box::new(MultiGzDecoder::new(file))));
            }
            // Even a file that is given nothing must be valid.
            let mut members = GzipMembers(file);
            members.write(&[]).map(|_| Device::Writer(Box::new(members)))
        });
        let device = device.map_err(|error| {
            let reason = vm.record_failure(&error);
            vm.error(ErrorKind::PioError, message!("gzopen fails: {reason}: '{path}'"))
        })?;
        let stream = vm.manage(Stream::new(device, format!("'{path}'")));
        vm[self].buffer_size = GZIP_MEMBER_SIZE;
        self.open_stream(vm, stream, letters, mode);
        Ok(())
    }

    /// Opens a copy of a descriptor, so that closing the handle takes nothing from the host.
    pub fn open_descriptor(self, vm: &mut Vm, number: i64, letters: Str, mode: Mode) -> Result<()> {
        let stream = match Standard::from_int(number) {
            Some(which) => vm.standard_stream(which),
            None => {
                vm.require(Grant::Files)?;
                let copy = duplicate(number).map_err(|error| {
                    let reason = vm.record_failure(&error);
                    let message = format!("Unable to open descriptor {number}: {reason}");
                    vm.error(ErrorKind::PioError, message)
                })?;
                vm.manage(Stream::new(Device::of(copy), format!("descriptor {number}")))
            }
        };
        self.open_stream(vm, stream, letters, mode);
        Ok(())
    }

    fn open_stream(self, vm: &mut Vm, stream: Gc<Stream>, letters: Str, mode: Mode) {
        self.attach(vm, stream);
        let usual = vm[stream].usual_buffering().filter(|_| mode.writes);
        let handle = &mut vm[self];
        (handle.mode, handle.reads, handle.writes) = (letters, mode.reads, mode.writes);
        handle.buffering = usual.unwrap_or(handle.buffering);
        if mode.is_binary {
            handle.encoding = Some(Encoding::Binary);
        }
    }
}

/// Large enough that starting each member afresh costs little compression.
const GZIP_MEMBER_SIZE: usize = 1 << 20;

/// Makes each write a whole gzip member, so that the file is valid even if it is never closed.
struct GzipMembers(File);

impl Write for GzipMembers {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut member = GzEncoder::new(&self.0, Compression::default());
        member.write_all(bytes)?;
        member.finish().map(|_| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn open_file(path: &Path, mode: Mode) -> io::Result<File> {
    let mut file = File::options()
        .read(mode.reads)
        .write(mode.writes)
        .append(mode.appends)
        .create(mode.writes)
        .truncate(mode.writes && !mode.appends)
        .open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_dir() {
        return Err(Errno::ISDIR.into());
    }
    if mode.appends && !mode.reads && metadata.is_file() {
        file.seek(SeekFrom::End(0))?;
    }
    Ok(file)
}

fn open_pipe(mut command: Command, mode: Mode, name: String) -> io::Result<Stream> {
    let (reader, writer) = io::pipe()?;
    let device = if mode.writes {
        command.stdin(Stdio::from(reader));
        Device::of(writer)
    } else {
        command.stdout(Stdio::from(writer));
        Device::of(reader)
    };
    let mut stream = Stream::new(device, name);
    stream.child = Some((command.spawn()?, mode.writes));
    Ok(stream)
}

fn duplicate(number: i64) -> io::Result<OwnedFd> {
    let number = i32::try_from(number).map_err(|_| Errno::BADF)?;
    // SAFETY: this command reads no memory, and fails if the number is not an open descriptor.
    let copy = unsafe { libc::fcntl(number, libc::F_DUPFD_CLOEXEC, 3) };
    if copy < 0 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the descriptor is new, so nothing else owns it.
    Ok(unsafe { OwnedFd::from_raw_fd(copy) })
}
