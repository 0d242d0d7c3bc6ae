//! The standard streams, and the handles that stand for them. Each is made on first use.

use super::device::Device;
use super::{Buffering, Handle, Stream};
use crate::constants::Standard;
use crate::prelude::*;
use std::io::{self, Read, Write};

#[derive(Default)]
pub(crate) struct Streams {
    /// What the host provides.
    original: [Option<Gc<Stream>>; 3],
    /// What the program uses, which it can replace with anything.
    handles: [Option<Pmc>; 3],
    pub(super) unflushed: Vec<Gc<Stream>>,
}

impl Trace for Streams {
    fn trace(&self, tracer: &mut Tracer) {
        let Streams { original, handles, unflushed } = self;
        original.trace(tracer);
        handles.trace(tracer);
        unflushed.trace(tracer);
    }
}

impl Stream {
    /// How output is buffered where a person may be waiting for it.
    pub(super) fn usual_buffering(&self) -> Option<Buffering> {
        match self.standard {
            Some(Standard::Error) => Some(Buffering::None),
            _ => self.is_terminal().then_some(Buffering::Line),
        }
    }
}

impl Vm {
    /// Sends the programs' standard output to `writer` from now on. It is buffered, and flushed
    /// before a call returns to the host. Commands that a program runs still use the process's own.
    pub fn redirect_stdout(&mut self, writer: Box<dyn Write + Send>) {
        self.redirect(Standard::Output, Device::Writer(writer));
    }

    /// Like [`Vm::redirect_stdout`], for standard error, which is not buffered.
    pub fn redirect_stderr(&mut self, writer: Box<dyn Write + Send>) {
        self.redirect(Standard::Error, Device::Writer(writer));
    }

    /// Takes the programs' standard input from `reader`, after what was already read ahead.
    pub fn redirect_stdin(&mut self, reader: Box<dyn Read + Send>) {
        self.redirect(Standard::Input, Device::Reader(reader));
    }

    fn redirect(&mut self, which: Standard, device: Device) {
        let stream = self.standard_stream(which);
        (self[stream].device, self[stream].is_at_end) = (device, false);
    }

    pub(super) fn standard_stream(&mut self, which: Standard) -> Gc<Stream> {
        if let Some(stream) = self.streams.original[which as usize] {
            return stream;
        }
        let mut stream = match which {
            Standard::Input => Stream::new(Device::of(io::stdin()), "standard input"),
            Standard::Output => Stream::new(Device::of(io::stdout()), "standard output"),
            Standard::Error => Stream::new(Device::of(io::stderr()), "standard error"),
        };
        stream.standard = Some(which);
        let stream = self.manage(stream);
        *self.streams.original[which as usize].insert(stream)
    }

    /// The handle that the program uses for a standard stream.
    #[inline]
    pub(crate) fn standard_handle(&mut self, which: Standard) -> Pmc {
        self.streams.handles[which as usize].unwrap_or_else(|| self.first_standard_handle(which))
    }

    pub(crate) fn set_standard_handle(&mut self, which: Standard, handle: Pmc) {
        self.streams.handles[which as usize] = Some(handle);
    }

    #[cold]
    fn first_standard_handle(&mut self, which: Standard) -> Pmc {
        let handle = self.new_standard_handle(which);
        let pmc = self.new_boxed(Kind::FileHandle, handle);
        self.set_standard_handle(which, pmc);
        pmc
    }

    fn new_standard_handle(&mut self, which: Standard) -> Gc<Handle> {
        let stream = self.standard_stream(which);
        let reads = which == Standard::Input;
        let buffering = self[stream].usual_buffering().unwrap_or(Buffering::Full);
        let handle = self.manage(Handle { reads, writes: !reads, buffering, ..Handle::default() });
        handle.attach(self, stream);
        handle
    }

    /// Writes a message of the VM's own to the program's standard error, after any waiting output.
    /// If the program has left that unusable, the host's gets it.
    pub(crate) fn write_stderr(&mut self, text: &str) -> Result<()> {
        let chosen = self.standard_handle(Standard::Error).data::<Handle>();
        let usable = chosen.filter(|&handle| self[handle].stream.is_some() && self[handle].writes);
        let handle = usable.unwrap_or_else(|| self.new_standard_handle(Standard::Error));
        let text = self.str(text);
        handle.write(self, text, false).map(drop)
    }
}
