//! Waits that a timeout or an interrupt can cut short.

use crate::prelude::*;
use std::os::fd::RawFd;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// How often a wait that the alarm cannot end looks at it.
const LOOK_INTERVAL: Duration = Duration::from_millis(5);

impl Vm {
    pub(crate) fn sleep(&mut self, time: Duration) -> Result<()> {
        if !self.meter.is_on() {
            std::thread::sleep(time);
            return Ok(());
        }
        let started = Instant::now();
        while let Some(left) = time.checked_sub(started.elapsed()) {
            self.meter.alarm().doze(left);
            self.spend(0)?;
        }
        Ok(())
    }

    /// Call this before a read that may block.
    pub(crate) fn await_input(&mut self, descriptor: RawFd) -> Result<()> {
        let mut watched = libc::pollfd { fd: descriptor, events: libc::POLLIN, revents: 0 };
        let milliseconds = LOOK_INTERVAL.as_millis() as i32;
        // SAFETY: the pointer is to one `pollfd`, as the count says.
        while self.meter.is_on() && unsafe { libc::poll(&mut watched, 1, milliseconds) } == 0 {
            self.spend(0)?;
        }
        Ok(())
    }

    /// Runs a long computation that cannot look at the alarm, on a thread of its own. If the call
    /// is stopped meanwhile, that thread finishes unheard.
    pub(crate) fn await_work<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let (sender, receiver) = mpsc::channel();
        // A thread that fails to start drops the sender, which is reported below.
        drop(std::thread::Builder::new().spawn(move || sender.send(work())));
        loop {
            match receiver.recv_timeout(LOOK_INTERVAL) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => self.spend(0)?,
                Err(RecvTimeoutError::Disconnected) => {
                    raise!(self, ErrorKind::AllocationError, "cannot start a thread");
                }
            }
        }
    }
}
