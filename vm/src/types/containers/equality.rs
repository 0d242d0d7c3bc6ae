//! Equality of PMC arrays and hashes, at any depth and in the presence of cycles.

use super::{Hash, provides};
use crate::prelude::*;
use foldhash::HashSet;

#[derive(Default)]
struct Comparison {
    /// Pairs of containers whose contents are still to be compared.
    pending: Vec<(Pmc, Pmc)>,
    seen: HashSet<(Pmc, Pmc)>,
}

/// `this` is a Hash or an array of PMCs.
pub(crate) fn deeply_equal(vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
    let mut comparison = Comparison::default();
    let mut next = Some((this, other));
    while let Some((a, b)) = next {
        let equal = match a.hash() {
            Some(hash) => comparison.hashes(vm, hash, b)?,
            None => comparison.arrays(vm, a, b)?,
        };
        if !equal {
            return Ok(false);
        }
        next = comparison.pending.pop();
    }
    Ok(true)
}

impl Comparison {
    fn arrays(&mut self, vm: &mut Vm, a: Pmc, b: Pmc) -> Result<bool> {
        let (Some(left), Some(right)) = (a.array::<Pmc>(), b.array::<Pmc>()) else {
            return Ok(false);
        };
        if a.kind() != b.kind() || left.len() != right.len() {
            return Ok(false);
        }
        for index in 0..left.len() {
            let [a, b] = [left, right].map(|array| array.get(index).unwrap_or_default());
            if !self.elements(vm, a, b)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn hashes(&mut self, vm: &mut Vm, hash: Hash, other: Pmc) -> Result<bool> {
        let is_hash = other.hash().is_some() || provides(vm, other, "hash")?;
        if !is_hash || vm.elements(other)? != hash.len(vm) as i64 {
            return Ok(false);
        }
        let mut cursor = 0;
        while let Some((key, value)) = hash.next_entry(vm, &mut cursor) {
            let key = hash.visible_key(vm, key)?;
            if !vm.descend(|vm| vm.exists_keyed(other, key))? {
                return Ok(false);
            }
            let theirs = vm.descend(|vm| vm.get_keyed(other, key, Type::Pmc))?;
            let (ours, theirs) = (value.to_core_pmc(vm), theirs.to_core_pmc(vm));
            if !self.elements(vm, ours, theirs)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// False if they differ; containers are only noted for later.
    fn elements(&mut self, vm: &mut Vm, a: Pmc, b: Pmc) -> Result<bool> {
        vm.spend(1)?;
        match a.kind() {
            _ if a == b => Ok(true),
            _ if a.is_null() || b.is_null() => Ok(false),
            _ if let (Some(a), Some(b)) = (a.plain_int(), b.plain_int()) => Ok(a == b),
            Kind::Hash | Kind::FixedPMCArray | Kind::ResizablePMCArray => {
                if self.seen.insert((a, b)) {
                    vm.claim(3 * size_of::<(Pmc, Pmc)>())?;
                    self.pending.push((a, b));
                }
                Ok(true)
            }
            _ => vm.descend(|vm| vm.is_equal(a, b)),
        }
    }
}
