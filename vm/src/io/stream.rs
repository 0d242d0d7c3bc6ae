//! A device and its buffers. Of a device that can seek, only one of the two holds anything.

use super::device::Device;
use crate::constants::Standard;
use crate::prelude::*;
use rustix::io::Errno;
use std::io::{self, SeekFrom};
use std::os::fd::AsRawFd;
use std::os::unix::process::ExitStatusExt;
use std::process::Child;

/// The bytes that one read asks for, and that a buffer collects before it is written.
pub(super) const BUFFER_SIZE: usize = 32 << 10;

pub(crate) struct Stream {
    pub(super) device: Device,
    /// What error messages call it.
    pub(super) name: Box<str>,
    /// The process at the other end of a pipe, and whether it reads what is written here.
    pub(super) child: Option<(Child, bool)>,
    pub(super) standard: Option<Standard>,
    /// The open handles that share it.
    pub(super) users: usize,
    pub(super) input: Vec<u8>,
    /// The bytes of `input` that were taken.
    pub(super) consumed: usize,
    pub(super) output: Vec<u8>,
    /// Whether it is in the VM's list of streams to flush.
    pub(super) is_listed: bool,
    /// Whether a read found nothing more.
    pub(super) is_at_end: bool,
}

impl Trace for Stream {
    fn trace(&self, _: &mut Tracer) {}

    /// A descriptor is charged like a buffer, so that forgotten ones are collected before they run out.
    fn outside_bytes(&self) -> usize {
        let descriptor = if self.is_in_memory() { 0 } else { BUFFER_SIZE };
        descriptor + self.input.capacity() + self.output.capacity()
    }
}

impl Stream {
    pub(super) fn new(device: Device, name: impl Into<Box<str>>) -> Stream {
        Stream {
            device,
            name: name.into(),
            child: None,
            standard: None,
            users: 0,
            input: Vec::new(),
            consumed: 0,
            output: Vec::new(),
            is_listed: false,
            is_at_end: false,
        }
    }

    pub fn in_memory() -> Stream {
        Stream::new(Device::Memory, "a StringHandle")
    }

    pub fn copy_in_memory(&self) -> Stream {
        let mut copy = Stream::in_memory();
        (copy.input, copy.consumed) = (self.input.clone(), self.consumed);
        copy
    }

    pub(super) fn is_in_memory(&self) -> bool {
        matches!(self.device, Device::Memory)
    }

    /// Whether it is a pipe or a compressed file, whose end is seen by the read that empties it.
    pub(super) fn ends_with_last_byte(&self) -> bool {
        self.child.is_some() || self.standard.is_none() && matches!(self.device, Device::Reader(_))
    }

    pub fn is_terminal(&self) -> bool {
        self.device.is_terminal()
    }

    pub fn descriptor(&self) -> Option<i64> {
        let standard = self.standard.map(|which| which as i64);
        standard.or_else(|| Some(self.device.descriptor()?.as_raw_fd().into()))
    }

    #[inline(always)]
    pub(super) fn unread(&self) -> &[u8] {
        &self.input[self.consumed..]
    }

    /// Adds to the unread bytes. False if the device has no more.
    pub(super) fn fill(&mut self) -> io::Result<bool> {
        if self.is_in_memory() {
            return Ok(false);
        }
        if self.unread().len() > Str::MAX_LEN {
            return Err(io::Error::other("it is too long for one string"));
        }
        self.input.drain(..std::mem::take(&mut self.consumed));
        Ok(self.device.read(&mut self.input, BUFFER_SIZE)? > 0)
    }

    #[inline]
    pub(super) fn consume(&mut self, count: usize) {
        self.consumed += count;
        if self.unread().is_empty() && self.consumed > 4 * BUFFER_SIZE && !self.is_in_memory() {
            (self.input, self.consumed) = (Vec::new(), 0);
        }
    }

    /// Gives back what was read ahead, so that a write lands where the program thinks it is.
    pub(super) fn unread_ahead(&mut self) {
        let ahead = self.unread().len() as i64;
        if ahead == 0 || self.device.seek(SeekFrom::Current(-ahead)).is_ok() {
            self.discard_input();
        }
    }

    fn discard_input(&mut self) {
        self.input.clear();
        self.consumed = 0;
    }

    /// Output that fails is dropped, so each failure is reported once.
    pub(super) fn flush(&mut self) -> io::Result<()> {
        if self.output.is_empty() {
            return Ok(());
        }
        let outcome = self.device.write_all(&self.output);
        self.output.clear();
        self.output.shrink_to(4 * BUFFER_SIZE);
        outcome
    }

    pub fn position(&self) -> io::Result<u64> {
        if self.is_in_memory() {
            return Ok(self.consumed as u64);
        }
        let device = self.device.seek(SeekFrom::Current(0))?;
        Ok((device + self.output.len() as u64).saturating_sub(self.unread().len() as u64))
    }

    /// The output must have been flushed.
    pub fn seek(&mut self, to: SeekFrom) -> io::Result<()> {
        let position = self.position()?;
        let target = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(offset) => position.checked_add_signed(offset),
            SeekFrom::End(offset) if self.is_in_memory() => {
                (self.input.len() as u64).checked_add_signed(offset)
            }
            SeekFrom::End(_) => None,
        };
        let buffer_start = position.checked_sub(self.consumed as u64);
        let in_buffer = target.and_then(|target| target.checked_sub(buffer_start?));
        match in_buffer.filter(|&index| index <= self.input.len() as u64) {
            Some(index) => self.consumed = index as usize,
            None if self.is_in_memory() => return Err(io::Error::other("out of bounds")),
            None => {
                self.device.seek(match to {
                    SeekFrom::End(_) => to,
                    _ => SeekFrom::Start(target.ok_or(Errno::INVAL)?),
                })?;
                self.discard_input();
            }
        }
        self.is_at_end = false;
        Ok(())
    }

    /// Lets go of the device. For a pipe, waits for the process and gives its status as a shell would.
    pub(super) fn close(&mut self) -> io::Result<Option<i64>> {
        self.device = Device::Closed;
        (self.input, self.consumed, self.output) = (Vec::new(), 0, Vec::new());
        let Some((mut child, _)) = self.child.take() else { return Ok(None) };
        let status = child.wait()?;
        Ok(status.code().or(status.signal().map(|signal| 128 + signal)).map(i64::from))
    }
}

impl Drop for Stream {
    /// Only a VM that is dropped in mid-call has output left, and then nobody can be told of an error.
    fn drop(&mut self) {
        let _ = self.flush();
        self.device = Device::Closed;
        // A reader must finish its work; a writer that nobody listens to might never end.
        match &mut self.child {
            Some((reader, true)) => drop(reader.wait()),
            Some((writer, false)) => drop(writer.try_wait()),
            None => {}
        }
    }
}
