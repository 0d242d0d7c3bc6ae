//! The bound on built-in operations that recurse into the elements of a container.

use crate::prelude::*;

const MAX_NESTING: u32 = 250;

#[derive(Default)]
struct Nesting(u32);

impl Trace for Nesting {
    fn trace(&self, _: &mut Tracer) {}
}

impl Vm {
    /// Runs `work` on an element, which may lead back here. Throws before the Rust stack runs out.
    pub(crate) fn descend<T>(&mut self, work: impl FnOnce(&mut Vm) -> Result<T>) -> Result<T> {
        let nesting = self.state::<Nesting>();
        if self[nesting].0 == MAX_NESTING {
            raise!(
                self,
                ErrorKind::InvalidOperation,
                "data is nested more than {MAX_NESTING} deep"
            );
        }
        self[nesting].0 += 1;
        let outcome = work(self);
        self[nesting].0 -= 1;
        outcome
    }
}
