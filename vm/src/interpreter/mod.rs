//! The interpreter. Calls between subs switch frames inside one loop; only a door nests another.

mod caches;
mod calls;
mod dispatch;
mod fast;
mod safepoint;

pub(crate) use caches::{ClassCache, ShapeCache, SubCache};

use crate::prelude::*;

impl Vm {
    /// Runs from `stack.top` until the frame at `floor` returns, after an attempt to start it.
    /// On `Err`, every frame from `floor` up has been unwound.
    #[inline]
    pub(crate) fn interpret(&mut self, floor: *mut u64, started: Result<()>) -> Result<()> {
        let mut outcome = started;
        loop {
            if outcome.is_err() {
                self.handle_pending(floor)?;
            }
            // SAFETY: the call, return or jump that set `stack.top` left it at an instruction of its
            // frame's routine, or at a return address.
            outcome = unsafe { self.dispatch() };
            if outcome.is_ok() {
                return Ok(());
            }
        }
    }
}
