//! What the rest of the VM asks of the JIT, in a build without one.

use crate::call::Frame;
use crate::code::{Instruction, Lowered};
use crate::prelude::*;

#[derive(Default)]
pub(crate) struct Jit {}

impl_trace!(Jit {});

#[derive(Default)]
pub(crate) struct Profile {}

impl_trace!(Profile {});

impl Lowered {
    pub(crate) fn start_profile(&mut self) {}
}

// Lowering emits no instruction that calls the unsafe functions.
impl Vm {
    pub(crate) fn may_compile(&self) -> bool {
        false
    }

    pub(crate) fn leave_native_code(&mut self) {}

    pub(crate) fn leave_native_code_at(&mut self, _: *mut u64) {}

    pub(crate) fn note_lowered(&mut self, _: usize) {}

    pub(crate) fn release_unreached_regions(&mut self, _: &mut crate::heap::Collection) {}

    pub(crate) fn age_native_code(&mut self) {}

    pub(crate) fn discard_native_code(&mut self) {}

    pub(crate) unsafe fn observe(&mut self) {}

    pub(crate) unsafe fn warm_up(&mut self, _: *mut Instruction) -> bool {
        false
    }

    pub(crate) unsafe fn run_leaf(&mut self, frame: Frame) -> *const Instruction {
        frame.pc.wrapping_add(1)
    }

    pub(crate) unsafe fn enter_native_code(&mut self) -> Result<()> {
        Ok(())
    }
}
