//! Collects what a VM prints.

use conure::{Options, Vm};
use std::io::{self, Write};
use std::sync::{Arc, Mutex};

#[derive(Clone, Default)]
pub struct Capture(Arc<Mutex<Vec<u8>>>);

impl Capture {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.0.lock().unwrap()).into_owned()
    }
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A VM whose standard output and error both go to the capture.
pub fn captured(options: Options) -> (Vm, Capture) {
    let (mut vm, capture) = (Vm::new(options), Capture::default());
    vm.redirect_stdout(Box::new(capture.clone()));
    vm.redirect_stderr(Box::new(capture.clone()));
    (vm, capture)
}
