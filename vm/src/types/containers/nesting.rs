//! The bound on built-in operations that recurse into the elements of a container.

use crate::call::with_stack_room;
use crate::prelude::*;

const MAX_NESTING: u32 = 10_000;

#[derive(Default)]
struct Nesting(u32);

impl Trace for Nesting {
    fn trace(&self, _: &mut Tracer) {}
}

impl Vm {
    /// Runs `work` on an element, which may lead back here. Throws if that does not end.
    pub(crate) fn descend<T>(&mut self, work: impl FnOnce(&mut Vm) -> Result<T>) -> Result<T> {
        self.spend(1)?;
        let nesting = self.state::<Nesting>();
        if self[nesting].0 == MAX_NESTING {
            raise!(
                self,
                ErrorKind::InvalidOperation,
                "data is nested more than {MAX_NESTING} deep"
            );
        }
        self[nesting].0 += 1;
        let outcome = with_stack_room(|| work(self));
        self[nesting].0 -= 1;
        outcome
    }
}
