//! Where a stream's bytes come from and go to.

use rustix::buffer::spare_capacity;
use rustix::io::{Errno, retry_on_intr};
use std::io::{self, IsTerminal, Read, SeekFrom, Write};
use std::os::fd::{AsFd, BorrowedFd};

pub(super) enum Device {
    /// The stream's input buffer holds everything.
    Memory,
    Descriptor(Box<dyn AsFd + Send>),
    Reader(Box<dyn Read + Send>),
    Writer(Box<dyn Write + Send>),
    Closed,
}

impl Device {
    pub fn of(descriptor: impl AsFd + Send + 'static) -> Device {
        Device::Descriptor(Box::new(descriptor))
    }

    pub fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        match self {
            Device::Descriptor(descriptor) => Some(descriptor.as_fd()),
            _ => None,
        }
    }

    pub fn is_terminal(&self) -> bool {
        self.descriptor().is_some_and(|descriptor| descriptor.is_terminal())
    }

    /// Appends what one read gives, making room for at least `wanted` bytes. Returns the count.
    pub fn read(&mut self, buffer: &mut Vec<u8>, wanted: usize) -> io::Result<usize> {
        match self {
            Device::Memory => Ok(0),
            Device::Descriptor(source) => {
                buffer.try_reserve(wanted)?;
                Ok(retry_on_intr(|| rustix::io::read(&*source, spare_capacity(buffer)))?)
            }
            Device::Reader(source) => {
                let start = buffer.len();
                buffer.try_reserve(wanted)?;
                buffer.resize(start + wanted, 0);
                let count = loop {
                    match source.read(&mut buffer[start..]) {
                        Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                        outcome => break outcome,
                    }
                };
                buffer.truncate(start + count.as_ref().unwrap_or(&0));
                count
            }
            Device::Writer(_) | Device::Closed => Err(Errno::BADF.into()),
        }
    }

    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Device::Descriptor(target) => Unbuffered(target.as_fd()).write_all(bytes),
            Device::Writer(target) => target.write_all(bytes).and_then(|()| target.flush()),
            _ => Err(Errno::BADF.into()),
        }
    }

    pub fn seek(&self, to: SeekFrom) -> io::Result<u64> {
        let to = match to {
            SeekFrom::Start(offset) => rustix::fs::SeekFrom::Start(offset),
            SeekFrom::Current(offset) => rustix::fs::SeekFrom::Current(offset),
            SeekFrom::End(offset) => rustix::fs::SeekFrom::End(offset),
        };
        Ok(rustix::fs::seek(self.descriptor().ok_or(Errno::SPIPE)?, to)?)
    }
}

struct Unbuffered<'a>(BorrowedFd<'a>);

impl Write for Unbuffered<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(rustix::io::write(self.0, bytes)?)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
