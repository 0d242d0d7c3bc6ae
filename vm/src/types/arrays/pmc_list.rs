//! PMCList: a queue of PMCs with two ends.

use super::array_type::listing;
use super::methods::{pop, push, shift, unshift};
use super::{ArrayType, array_of, out_of_bounds, splice};
use crate::prelude::*;

const ARRAY: ArrayType<Pmc> = ArrayType::RESIZABLE;

pub(crate) struct PmcListType;

impl PmcType for PmcListType {
    fn methods(&self) -> &'static [Method] {
        methods![push, pop, unshift, shift, insert_by_number]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, _: Option<Value>) -> Result<Pmc> {
        ARRAY.instantiate(vm, kind, None)
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        ARRAY.clone_pmc(vm, this)
    }

    fn get_integer(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        ARRAY.elements(vm, this)
    }

    fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        self.get_repr(vm, this)
    }

    fn get_repr(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        listing::<Pmc>(vm, this, ["[ ", " ", " ]"])
    }

    fn elements(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        ARRAY.elements(vm, this)
    }

    fn push(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        ARRAY.push(vm, this, value)
    }

    fn pop(&self, vm: &mut Vm, this: Pmc, _: Type) -> Result<Value> {
        let item = array_of::<Pmc>(vm, this)?.pop(vm).map(Value::Pmc);
        item.map_or_else(|| out_of_bounds(vm, "Can't pop from an empty list"), Ok)
    }

    fn unshift(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        ARRAY.unshift(vm, this, value)
    }

    fn shift(&self, vm: &mut Vm, this: Pmc, _: Type) -> Result<Value> {
        let item = array_of::<Pmc>(vm, this)?.shift(vm).map(Value::Pmc);
        item.map_or_else(|| out_of_bounds(vm, "Can't shift from an empty list"), Ok)
    }

    fn frozen_fields(&self, vm: &mut Vm, this: Pmc) -> Result<Vec<Value>> {
        ARRAY.frozen_fields(vm, this)
    }

    fn thaw(&self, vm: &mut Vm, kind: Kind, fields: &mut Fields) -> Result<Pmc> {
        ARRAY.thaw(vm, kind, fields)
    }
}

/// Inserts `item` before the first element that is a larger number.
fn insert_by_number(vm: &mut Vm, this: Pmc, item: Pmc) -> Result<()> {
    vm.check_writable(this, "insert_by_number")?;
    let (number, list) = (vm.get_number(item)?, array_of::<Pmc>(vm, this)?);
    let mut index = 0;
    while let Some(element) = list.get(index) {
        if vm.get_number(element)? > number {
            break;
        }
        index += 1;
    }
    let index = index.min(list.len());
    splice::reshape(vm, list, index..index, 1)?;
    list.items_mut(vm)[index] = item;
    Ok(())
}
