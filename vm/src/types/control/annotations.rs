//! What `.annotate` says about the place that a call has reached.

use crate::call::View;
use crate::prelude::*;
use conure_pbc::Annotation;

/// The annotations in force, in the order in which their keys first appear.
fn in_force(vm: &Vm, call: View) -> Vec<Annotation> {
    let routine = &vm[call.routine(vm)];
    let sub = vm[routine.unit].module.sub(routine.id);
    let mut latest: Vec<Annotation> = Vec::new();
    for note in sub.annotations_at(call.source(vm)) {
        let known = latest.iter().position(|later| later.key == note.key);
        let in_force = known.map_or(*note, |index| latest.remove(index));
        latest.insert(0, in_force);
    }
    latest
}

/// A Hash of them all.
pub(crate) fn annotations(vm: &mut Vm, call: Option<View>) -> Result<Pmc> {
    let (pmc, hash) = vm.new_hash();
    let Some(call) = call else { return Ok(pmc) };
    let unit = vm[call.routine(vm)].unit;
    for note in in_force(vm, call) {
        let key = vm.constant(unit, note.key)?;
        let value = vm.constant(unit, note.value)?.to_core_pmc(vm);
        hash.set(vm, key, value.into())?;
    }
    Ok(pmc)
}

/// The value of one, or null.
pub(crate) fn annotation(vm: &mut Vm, call: Option<View>, key: Str) -> Result<Pmc> {
    let all = annotations(vm, call)?;
    vm.get_keyed(all, key.into(), Type::Pmc)?.to_pmc(vm)
}

/// An array with a Hash of `sub` and `annotations` for a call and for each of its callers.
pub(super) fn backtrace(vm: &mut Vm, innermost: Option<View>) -> Result<Pmc> {
    let calls: Vec<View> = innermost.into_iter().flat_map(|call| call.with_callers(vm)).collect();
    let (sub_key, annotations_key) = (vm.str("sub"), vm.str("annotations"));
    let entries = calls.into_iter().map(|call| {
        let (entry, hash) = vm.new_hash();
        let (sub, notes) = (call.sub(vm), annotations(vm, Some(call))?);
        hash.set(vm, sub_key.into(), sub.into())?;
        hash.set(vm, annotations_key.into(), notes.into())?;
        Ok(entry)
    });
    let entries = entries.collect::<Result<Vec<Pmc>>>()?;
    Array::from_slice(vm, Kind::ResizablePMCArray, &entries)
}
