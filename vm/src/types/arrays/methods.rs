//! The methods of arrays.

use super::item::Item;
use super::sort::sort;
use super::{array_of, splice};
use crate::prelude::*;

pub(super) const OF_BOOLEANS: &[Method] = methods![fill, reverse::<bool>];

pub(super) const fn ordering<E: Item>() -> &'static [Method] {
    methods![sort::<E>, reverse::<E>]
}

pub(super) const fn resizing<E: Item>() -> &'static [Method] {
    methods![push, pop, unshift, shift, append::<E>]
}

fn fill(vm: &mut Vm, this: Pmc, bit: bool) -> Result<()> {
    vm.check_writable(this, "fill")?;
    array_of(vm, this)?.items_mut(vm).fill(bit);
    Ok(())
}

fn reverse<E: Item>(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    vm.check_writable(this, "reverse")?;
    array_of::<E>(vm, this)?.items_mut(vm).reverse();
    Ok(this)
}

fn append<E: Item>(vm: &mut Vm, this: Pmc, items: Pmc) -> Result<()> {
    vm.check_writable(this, "append")?;
    splice::replace::<E>(vm, this, items, usize::MAX..usize::MAX)
}

pub(super) fn push(vm: &mut Vm, this: Pmc, value: Pmc) -> Result<()> {
    vm.push(this, value.into())
}

pub(super) fn pop(vm: &mut Vm, this: Pmc) -> Result<Value> {
    vm.pop(this, Type::Pmc)
}

pub(super) fn unshift(vm: &mut Vm, this: Pmc, value: Pmc) -> Result<()> {
    vm.unshift(this, value.into())
}

pub(super) fn shift(vm: &mut Vm, this: Pmc) -> Result<Value> {
    vm.shift(this, Type::Pmc)
}
