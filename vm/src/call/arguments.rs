//! Values on their way to or from a call, when they are not in a window.

use crate::prelude::*;

/// The arguments of a call, or its results.
#[derive(Default, Clone)]
pub(crate) struct Arguments {
    pub positional: Vec<Value>,
    pub named: Vec<(Str, Value)>,
}

impl_trace!(Arguments { positional, named });

impl Arguments {
    pub fn clear(&mut self) {
        self.positional.clear();
        self.named.clear();
    }
}

impl Vm {
    pub(crate) fn too_few_arguments(&mut self, passed: usize, expected: usize) -> Unwind {
        let message =
            format!("too few positional arguments: {passed} passed, {expected} (or more) expected");
        self.error(ErrorKind::InvalidOperation, message)
    }

    pub(crate) fn too_many_arguments(&mut self, passed: usize, expected: usize) -> Unwind {
        let message =
            format!("too many positional arguments: {passed} passed, {expected} expected");
        self.error(ErrorKind::InvalidOperation, message)
    }
}
