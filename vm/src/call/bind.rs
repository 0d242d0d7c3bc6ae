//! Writes passed values into the slots that receive them.
//!
//! Converting a value may run PIR. Its frames go above the current one, which holds the slots.

use super::plan::{Mismatch, match_values};
use super::{Plan, Signature, Source};
use crate::constants::Check;
use crate::prelude::*;
use crate::types::control::CallContext;
use arrayvec::ArrayVec;

/// Plans up to this long move their values through the machine stack.
const SHORT_PLAN: usize = 12;

impl Vm {
    /// Binds values to the slots from `first` on. `check` is what makes a wrong count an error.
    ///
    /// # Safety
    /// The current frame has a slot there for each entry of `wanted`.
    pub(crate) unsafe fn bind(
        &mut self,
        values: &Arguments,
        wanted: Signature,
        first: *mut u64,
        check: Check,
    ) -> Result<()> {
        if wanted.is_plain
            && values.named.is_empty()
            && values.positional.len() == wanted.entries.len()
        {
            for (index, (value, entry)) in values.positional.iter().zip(&wanted.entries).enumerate()
            {
                let bits = value.convert(self, entry.ty)?.bits();
                // SAFETY: the caller's promise.
                unsafe { first.add(index).write(bits) };
            }
            return Ok(());
        }
        let mut sources = std::mem::take(&mut self.spare_sources);
        sources.clear();
        let names = values.named.iter().map(|&(name, _)| name);
        let mismatch = match_values(&wanted.entries, values.positional.len(), names, &mut sources);
        // SAFETY: the caller's promise.
        let filled = self
            .check_count(mismatch, check)
            .and_then(|()| unsafe { self.fill(values, wanted, &sources, first) });
        self.spare_sources = sources;
        filled
    }

    /// Rearranges the values in the slots from `first` on, as a plan says.
    ///
    /// # Safety
    /// The slots hold what `plan.passed` describes, and the current frame has those of `plan.wanted`.
    #[inline]
    pub(crate) unsafe fn bind_in_place(
        &mut self,
        plan: &Plan,
        first: *mut u64,
        check: Check,
    ) -> Result<()> {
        self.check_count(plan.mismatch, check)?;
        self.counters.argument_copies += plan.sources.len() as u64;
        // SAFETY: the caller's promise; the plan's indexes are those of its two signatures.
        unsafe {
            if plan.only_moves && plan.sources.len() <= SHORT_PLAN {
                let moved = plan.sources.iter().map(|source| match *source {
                    Source::Passed(index) => first.add(index as usize).read(),
                    Source::Constant(bits) => bits.into(),
                    _ => 0,
                });
                let moved: ArrayVec<u64, SHORT_PLAN> = moved.collect();
                moved
                    .iter()
                    .enumerate()
                    .for_each(|(index, &bits)| first.add(index).write_volatile(bits));
                return Ok(());
            }
            self.with_arguments(|vm, values| {
                vm.gather(plan.passed, first, values)?;
                vm.fill(values, plan.wanted, &plan.sources, first)
            })
        }
    }

    #[inline]
    fn check_count(&mut self, mismatch: Option<Mismatch>, check: Check) -> Result<()> {
        match mismatch {
            Some(mismatch) if self.checks(check) => Err(self.mismatch_error(mismatch)),
            _ => Ok(()),
        }
    }

    /// # Safety
    /// As for `bind`.
    #[inline]
    unsafe fn fill(
        &mut self,
        values: &Arguments,
        wanted: Signature,
        sources: &[Source],
        first: *mut u64,
    ) -> Result<()> {
        for (index, (source, entry)) in sources.iter().zip(&wanted.entries).enumerate() {
            let bits = match *source {
                Source::Passed(at) => values.get(at as usize).convert(self, entry.ty)?.bits(),
                Source::Constant(bits) => bits.into(),
                Source::Slurp(from) => {
                    self.slurp(&values.positional[from as usize..])?.address() as u64
                }
                Source::SlurpNamed => self.slurp_named(values, wanted)?.address() as u64,
                Source::All => CallContext::with_arguments(self, values.clone()).address() as u64,
            };
            // SAFETY: the caller's promise.
            unsafe { first.add(index).write(bits) };
        }
        Ok(())
    }

    /// The current HLL's ResizablePMCArray, with these values boxed.
    pub(crate) fn slurp(&mut self, values: &[Value]) -> Result<Pmc> {
        if self.has_hll_maps {
            let array = self.new_for_hll(Kind::ResizablePMCArray)?;
            for value in values {
                let item = value.to_pmc(self)?;
                self.push(array, item.into())?;
            }
            return Ok(array);
        }
        let (pmc, array) = Array::new(self, Kind::ResizablePMCArray, 0, values.len().max(2))?;
        for value in values {
            let item = value.to_core_pmc(self);
            array.push(self, item)?;
        }
        Ok(pmc)
    }

    fn slurp_named(&mut self, values: &Arguments, wanted: Signature) -> Result<Pmc> {
        let hash = self.new_for_hll(Kind::Hash)?;
        for &(name, value) in &values.named {
            if wanted.entries.iter().all(|entry| entry.name != Some(name)) {
                let item = value.to_pmc(self)?;
                self.set_keyed(hash, name.into(), item.into())?;
            }
        }
        Ok(hash)
    }
}
