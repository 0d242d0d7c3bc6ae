//! The `aggregates` family of ops.

use crate::prelude::*;
use crate::types::containers::{Hash, Path};

/// A Hash and key that need neither the vtable nor a look for further parts.
#[inline(always)]
fn direct(aggregate: Pmc, key: Value) -> Option<Hash> {
    aggregate.plain_hash().filter(|_| Path::of(key).is_none())
}

#[inline(always)]
pub(crate) fn get_keyed(vm: &mut Vm, aggregate: Pmc, key: Value, want: Type) -> Result<Value> {
    match direct(aggregate, key) {
        Some(hash) => hash.get(vm, key, want),
        None => vm.get_keyed(aggregate, key, want),
    }
}

#[inline(always)]
pub(crate) fn set_keyed(vm: &mut Vm, aggregate: Pmc, key: Value, value: Value) -> Result<()> {
    match direct(aggregate, key) {
        Some(hash) => hash.set(vm, key, value),
        None => vm.set_keyed(aggregate, key, value),
    }
}

#[inline(always)]
pub(crate) fn exists(vm: &mut Vm, aggregate: Pmc, key: Value) -> Result<bool> {
    match direct(aggregate, key) {
        Some(hash) => hash.exists(vm, key),
        None => Ok(!aggregate.is_null() && vm.exists_keyed(aggregate, key)?),
    }
}

pub(crate) fn defined_keyed(vm: &mut Vm, aggregate: Pmc, key: Value) -> Result<bool> {
    Ok(!aggregate.is_null() && vm.defined_keyed(aggregate, key)?)
}

#[inline(always)]
pub(crate) fn delete(vm: &mut Vm, aggregate: Pmc, key: Value) -> Result<()> {
    match direct(aggregate, key) {
        Some(hash) => hash.delete(vm, key),
        None => vm.delete_keyed(aggregate, key),
    }
}

pub(crate) fn elements(vm: &mut Vm, aggregate: Pmc) -> Result<i64> {
    vm.elements(aggregate)
}

pub(crate) fn push(vm: &mut Vm, aggregate: Pmc, value: Value) -> Result<()> {
    vm.push(aggregate, value)
}

pub(crate) fn pop(vm: &mut Vm, aggregate: Pmc, want: Type) -> Result<Value> {
    vm.pop(aggregate, want)
}

pub(crate) fn unshift(vm: &mut Vm, aggregate: Pmc, value: Value) -> Result<()> {
    vm.unshift(aggregate, value)
}

pub(crate) fn shift(vm: &mut Vm, aggregate: Pmc, want: Type) -> Result<Value> {
    vm.shift(aggregate, want)
}

pub(crate) fn splice(
    vm: &mut Vm,
    aggregate: Pmc,
    items: Pmc,
    start: i64,
    count: i64,
) -> Result<()> {
    vm.splice(aggregate, items, start, count)
}

pub(crate) fn iter(vm: &mut Vm, aggregate: Pmc) -> Result<Pmc> {
    vm.get_iter(aggregate)
}

pub(crate) fn fetch(vm: &mut Vm, aggregate: Pmc, key: Value, class: Pmc) -> Result<Pmc> {
    let element = vm.get_keyed(aggregate, key, Type::Pmc)?.to_pmc(vm)?;
    element.non_null().map_or_else(|| vm.instantiate(class.into(), None), Ok)
}

pub(crate) fn vivify(vm: &mut Vm, aggregate: Pmc, key: Value, class: Pmc) -> Result<Pmc> {
    let mut element = vm.get_keyed(aggregate, key, Type::Pmc)?.to_pmc(vm)?;
    if element.is_null() {
        element = vm.instantiate(class.into(), None)?;
        vm.set_keyed(aggregate, key, element.into())?;
    }
    Ok(element)
}
