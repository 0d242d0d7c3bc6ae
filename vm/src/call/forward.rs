//! Calls that pass `:flat` aggregates on to `:slurpy` parameters, which need only copies of them.

use super::{Role, Signature, SignatureId};
use crate::prelude::*;

impl Vm {
    /// Whether each argument goes whole to the parameter in its own position.
    ///
    /// # Safety
    /// The slots from `first` on hold values that `args` describes.
    #[inline]
    pub(super) unsafe fn is_forwarded(
        &self,
        args: Signature,
        params: Signature,
        first: *const u64,
    ) -> bool {
        let mut pairs = args.entries.iter().zip(&params.entries).enumerate();
        args.id != SignatureId::BUFFERED
            && args.entries.len() == params.entries.len()
            && !self.has_hll_maps
            && pairs.all(|(index, (arg, param))| {
                // SAFETY: the caller's promise; a flattened argument is a PMC.
                let aggregate = || unsafe { first.add(index).cast::<Pmc>().read() };
                match (arg.role, param.role) {
                    _ if arg.ty != param.ty || arg.name.or(param.name).is_some() => false,
                    (Role::Required, Role::Required) => true,
                    (Role::Flat, Role::Slurpy) => aggregate().array::<Pmc>().is_some(),
                    (Role::FlatNamed, Role::SlurpyNamed) => {
                        aggregate().plain_hash().is_some_and(|hash| hash.is_ordinary(self))
                    }
                    _ => false,
                }
            })
    }

    /// Replaces each flattened aggregate with a copy.
    ///
    /// # Safety
    /// The slots from `first` on hold the arguments that `is_forwarded` has just accepted.
    #[inline(never)]
    pub(super) unsafe fn bind_forwarded(&mut self, args: Signature, first: *mut u64) -> Result<()> {
        for (index, arg) in args.entries.iter().enumerate() {
            if arg.role == Role::Required {
                continue;
            }
            // SAFETY: the caller's promise.
            let slot = unsafe { &mut *first.add(index).cast::<Pmc>() };
            if let Some(array) = slot.array::<Pmc>() {
                let items = (0..array.len()).map(|index| array.get(index).unwrap_or_default());
                *slot = self.slurp(items.map(Value::Pmc))?;
            } else if let Some(hash) = slot.hash() {
                *slot = hash.share_values(self)?;
            }
        }
        Ok(())
    }
}
