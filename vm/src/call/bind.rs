//! Writes passed values into the slots that receive them.
//!
//! Converting a value may run PIR. Its frames go above the current one, which holds the slots.

use super::plan::{Mismatch, match_values};
use super::{Plan, Signature, Source};
use crate::constants::Check;
use crate::prelude::*;
use crate::types::control::CallContext;
use std::mem::MaybeUninit;

/// Up to this many values wait on the machine stack while their slots are written.
const FEW_VALUES: usize = 12;

/// The values that are being bound: the positional ones, and then the named ones.
trait Passed {
    fn positionals(&self) -> usize;
    fn len(&self) -> usize;
    fn get(&self, index: usize) -> Value;
    /// `index` counts the positional values too.
    fn name(&self, index: usize) -> Str;
}

impl Passed for Arguments {
    #[inline(always)]
    fn positionals(&self) -> usize {
        self.positional.len()
    }

    #[inline(always)]
    fn get(&self, index: usize) -> Value {
        let named = || self.named[index - self.positional.len()].1;
        self.positional.get(index).copied().unwrap_or_else(named)
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.positional.len() + self.named.len()
    }

    #[inline(always)]
    fn name(&self, index: usize) -> Str {
        self.named[index - self.positional.len()].0
    }
}

/// The values that a plan moves, taken out of their slots.
struct Lifted<'a> {
    plan: &'a Plan,
    /// Those from `plan.settled` on.
    bits: &'a [u64],
}

impl Passed for Lifted<'_> {
    #[inline(always)]
    fn positionals(&self) -> usize {
        self.plan.positionals
    }

    #[inline(always)]
    fn get(&self, index: usize) -> Value {
        let bits = self.bits[index - self.plan.settled];
        // SAFETY: the bits came from the slot that this entry describes.
        unsafe { Value::from_bits(self.plan.passed.entries[index].ty, bits) }
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.plan.passed.entries.len()
    }

    #[inline(always)]
    fn name(&self, index: usize) -> Str {
        self.plan.passed.entries[index].name.unwrap_or_default()
    }
}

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
            && (values.positional.len() == wanted.entries.len()
                || values.positional.len() > wanted.entries.len() && !self.checks(check))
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
            .and_then(|()| unsafe { self.fill(values, wanted, &sources, 0, first) });
        self.spare_sources = sources;
        filled
    }

    /// Rearranges the values in the slots from `first` on, as a plan says.
    ///
    /// # Safety
    /// The slots hold what `plan.passed` describes, and the current frame has those of `plan.wanted`.
    #[inline(always)]
    pub(crate) unsafe fn bind_in_place(
        &mut self,
        plan: &Plan,
        first: *mut u64,
        check: Check,
    ) -> Result<()> {
        self.check_count(plan.mismatch, check)?;
        self.counters.argument_copies += plan.sources.len() as u64;
        let moved = plan.settled..plan.passed.entries.len();
        let (mut few, many) = ([const { MaybeUninit::uninit() }; FEW_VALUES], &mut Vec::new());
        // SAFETY: the caller's promise. Reading one by one is quicker than calling `memcpy`.
        let read = |index| unsafe { first.add(index).read_volatile() };
        let bits = match few.get_mut(..moved.len()) {
            Some(few) => {
                few.iter_mut().zip(moved).for_each(|(bits, index)| _ = bits.write(read(index)));
                // SAFETY: each has just been written.
                unsafe { few.assume_init_ref() }
            }
            None => {
                many.extend(moved.map(read));
                &many[..]
            }
        };
        // SAFETY: the caller's promise.
        unsafe {
            self.fill(&Lifted { plan, bits }, plan.wanted, &plan.sources, plan.settled, first)
        }
    }

    #[inline]
    fn check_count(&mut self, mismatch: Option<Mismatch>, check: Check) -> Result<()> {
        match mismatch {
            Some(mismatch) if self.checks(check) => Err(self.mismatch_error(mismatch)),
            _ => Ok(()),
        }
    }

    /// Writes the slots from number `start` on.
    ///
    /// # Safety
    /// As for `bind`.
    #[inline(always)]
    unsafe fn fill(
        &mut self,
        values: &impl Passed,
        wanted: Signature,
        sources: &[Source],
        start: usize,
        first: *mut u64,
    ) -> Result<()> {
        let entries = &wanted.entries[..sources.len()];
        for index in start..sources.len() {
            let bits = match sources[index] {
                Source::Passed(at) => {
                    values.get(at as usize).convert(self, entries[index].ty)?.bits()
                }
                Source::Constant(bits) => bits.into(),
                several => self.aggregate_for(values, wanted, several)?.address() as u64,
            };
            // SAFETY: the caller's promise.
            unsafe { first.add(index).write(bits) };
        }
        Ok(())
    }

    /// The aggregate for a source that takes several values.
    #[inline(never)]
    fn aggregate_for(
        &mut self,
        values: &impl Passed,
        wanted: Signature,
        source: Source,
    ) -> Result<Pmc> {
        let from = |start| (start..values.positionals()).map(|index| values.get(index));
        match source {
            Source::Slurp(start) => self.slurp(from(start as usize)),
            Source::SlurpNamed => self.slurp_named(values, wanted),
            _ => {
                let named = (values.positionals()..values.len())
                    .map(|index| (values.name(index), values.get(index)));
                let (positional, named) = (from(0).collect(), named.collect());
                Ok(CallContext::with_arguments(self, Arguments { positional, named }))
            }
        }
    }

    /// The current HLL's ResizablePMCArray, with these values boxed.
    #[inline]
    pub(crate) fn slurp(&mut self, values: impl ExactSizeIterator<Item = Value>) -> Result<Pmc> {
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

    /// The current HLL's Hash, with the named values that no entry of `wanted` takes.
    #[inline(always)]
    fn slurp_named(&mut self, values: &impl Passed, wanted: Signature) -> Result<Pmc> {
        let (pmc, plain) = if self.has_hll_maps {
            (self.new_for_hll(Kind::Hash)?, None)
        } else {
            let (pmc, hash) = self.new_hash();
            (pmc, Some(hash))
        };
        for index in values.positionals()..values.len() {
            let (name, value) = (values.name(index), values.get(index));
            if wanted.entries.iter().any(|entry| entry.name == Some(name)) {
                continue;
            }
            if let Some(hash) = plain {
                if hash.len(self) == 0 {
                    hash.reserve(self, values.len() - index)?;
                }
                hash.set(self, name.into(), value)?;
            } else {
                let item = value.to_pmc(self)?;
                self.set_keyed(pmc, name.into(), item.into())?;
            }
        }
        Ok(pmc)
    }
}
