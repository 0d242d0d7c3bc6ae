//! Coroutines. A yield copies the frame to a home, and the next call copies it back.

use super::{Frame, Home, Place};
use crate::code::{Instruction, Sub};
use crate::prelude::*;
use crate::types::control::CallContext;

#[derive(Default)]
pub(crate) struct CoroutineState {
    /// The frame as it was at the last yield.
    suspended: Option<Gc<Home>>,
    /// That home again, unless continuations may refer to it too.
    private: Option<Gc<Home>>,
    is_finished: bool,
    /// Whether a call after the last return starts again.
    pub restarts: bool,
}

impl_trace!(CoroutineState { suspended } ignoring { private, is_finished, restarts });

impl CoroutineState {
    #[cfg(feature = "jit")]
    pub const PRIVATE_HOME: usize = std::mem::offset_of!(CoroutineState, private);

    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    pub fn reset(&mut self) {
        *self = CoroutineState { restarts: self.restarts, ..CoroutineState::default() };
    }
}

impl Vm {
    /// The frame that a call resumes, if `sub` is a coroutine that has yielded.
    #[inline(always)]
    pub(super) fn suspended_frame(&mut self, sub: Sub) -> Result<Option<Gc<Home>>> {
        let Some(extras) = sub.existing_extras() else { return Ok(None) };
        let state = &self[extras].coroutine;
        if state.is_finished && !state.restarts {
            raise!(self, ErrorKind::InvalidOperation, "Cannot resume dead coroutine");
        }
        Ok(state.suspended.filter(|&home| self[home].window().is_none()))
    }

    /// The home of a coroutine that has yielded, if nothing else can refer to it.
    #[inline(always)]
    fn private_home(&self, sub: Sub) -> Option<Gc<Home>> {
        let state = &self[sub.existing_extras()?].coroutine;
        state.private.filter(|&home| self[home].routine == sub.routine())
    }

    /// Resumes a coroutine if that takes nothing but copying its registers. Gives its next instruction.
    #[inline(always)]
    pub(crate) fn resume_plainly(&mut self, sub: Sub, place: Place) -> Option<*const Instruction> {
        let home = self
            .private_home(sub)
            .filter(|_| self.stack.fuel > 0 && !self[sub.routine()].keeps_arguments())?;
        // SAFETY: with fuel left, the stack has room for any frame.
        let pc = unsafe { self[home].copy_plain_frame_to(place.window)? };
        self.push_frame(place, sub, pc).ok().map(|()| pc)
    }

    /// Saves the frame of a yielding coroutine, if that takes nothing but copying its registers.
    #[inline(always)]
    pub(crate) fn suspend_plainly(&mut self, frame: Frame) -> Option<()> {
        let home = self.private_home(frame.sub()?).filter(|_| !self.has_handlers(frame.window))?;
        // SAFETY: the home has been saved to before, from a frame of this routine.
        unsafe { self[home].copy_plain_frame_from(frame) };
        Some(())
    }

    /// Whether this is a coroutine that has yielded, and not returned since.
    pub(crate) fn is_suspended(&self, callee: Pmc) -> bool {
        let extras = callee.as_sub().and_then(Sub::existing_extras);
        extras.is_some_and(|extras| self[extras].coroutine.suspended.is_some())
    }

    #[inline]
    pub(super) fn resume_coroutine(
        &mut self,
        sub: Sub,
        home: Gc<Home>,
        place: Place,
        arguments: Option<&mut Arguments>,
    ) -> Result<()> {
        self.restore_frame(home, place)?;
        if sub.existing_extras().is_some_and(|extras| self[extras].coroutine.private.is_none()) {
            self.attach(home, self.stack.top);
        }
        if let Some(arguments) = arguments
            && self[self[home].routine].keeps_arguments()
            // SAFETY: such a routine keeps its arguments in slot 0.
            && let Some(kept) = unsafe { place.window.cast::<Pmc>().read() }.data::<CallContext>()
        {
            self[kept].arguments.copy_from(arguments);
        }
        Ok(())
    }

    /// Suspends the running frame, to carry on at `next`, and takes it off the stack.
    #[inline]
    pub(crate) fn suspend(&mut self, next: *const Instruction) -> Place {
        let sub = self.stack.top.sub().expect("a yield runs in a frame");
        let extras = sub.extras(self);
        self.stack.top.pc = next;
        let is_shared = self.stack.top.is_captured();
        let CoroutineState { suspended, private, .. } = self[extras].coroutine;
        let home = if is_shared {
            self.save_captured_frame()
        } else {
            let own = private.filter(|&home| self[home].routine == sub.routine());
            let home = own.unwrap_or_else(|| self.manage(Home::new(sub)));
            self.save_top_frame(home);
            home
        };
        if suspended != Some(home) {
            let state = &mut self[extras].coroutine;
            (state.suspended, state.is_finished) = (Some(home), false);
            state.private = (!is_shared).then_some(home);
        }
        self.pop_frame()
    }

    /// Notes that the running frame, if it is a coroutine's, is leaving other than by a yield.
    /// Only a continuation can bring it back.
    #[inline]
    pub(crate) fn finish_coroutine(&mut self) {
        if let Some(sub) = self.stack.top.sub().filter(|sub| sub.pmc().kind() == Kind::Coroutine) {
            let extras = sub.extras(self);
            let state = &mut self[extras].coroutine;
            state.reset();
            state.is_finished = true;
        }
    }

    /// Gives `clone` a copy of the state of the coroutine `original`.
    pub(crate) fn copy_coroutine_state(&mut self, original: Sub, clone: Sub) {
        let Some(from) = original.existing_extras() else { return };
        let CoroutineState { suspended, is_finished, restarts, .. } = self[from].coroutine;
        let copy = suspended.map(|home| self[home].copy_for(clone));
        let suspended = copy.map(|home| self.manage(home));
        let to = clone.extras(self);
        self[to].coroutine =
            CoroutineState { suspended, private: suspended, is_finished, restarts };
    }
}
