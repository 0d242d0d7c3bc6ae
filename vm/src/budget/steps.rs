//! Long passes over memory, cut into steps so that a timeout or an interrupt can end them.

use crate::prelude::*;
use std::ops::Range;

/// Any work on so few items is over within milliseconds.
pub(crate) const STEP: usize = 32 << 10;

impl Vm {
    /// Gives `work` all of `0..len`, in order, unless the call must stop first.
    #[inline(always)]
    pub(crate) fn in_steps(
        &mut self,
        len: usize,
        mut work: impl FnMut(&mut Vm, Range<usize>),
    ) -> Result<()> {
        if len <= STEP {
            work(self, 0..len);
            return Ok(());
        }
        self.in_many_steps(len, work)
    }

    #[cold]
    #[inline(never)]
    fn in_many_steps(
        &mut self,
        len: usize,
        mut work: impl FnMut(&mut Vm, Range<usize>),
    ) -> Result<()> {
        (0..len)
            .step_by(STEP)
            .try_for_each(|start| self.spend(0).map(|()| work(self, start..len.min(start + STEP))))
    }
}
