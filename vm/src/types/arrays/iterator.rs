//! ArrayIterator, which works on anything that has `elements` and takes int keys.

use crate::constants::Iteration;
use crate::heap::{Layout, Shape};
use crate::pmc::Access;
use crate::prelude::*;
use crate::types::containers::{body_of, iterator_entries, stop_iteration, unsupported};

/// The length is taken at the start, so a loop that adds elements ends.
#[derive(Clone, Copy)]
pub(crate) struct ArrayIterator {
    pub array: Pmc,
    pub position: i64,
    pub len: i64,
    pub is_reversed: bool,
}
impl_trace!(ArrayIterator { array } ignoring { position, len, is_reversed });

impl ArrayIterator {
    pub const SHAPE: Shape = Shape::built_in(Kind::ArrayIterator, Layout::Boxed);

    #[inline]
    fn remaining(&self) -> i64 {
        if self.is_reversed { self.position } else { self.len.saturating_sub(self.position) }
    }
}

pub(super) fn iterate(vm: &mut Vm, array: Pmc, len: i64) -> Pmc {
    vm.new_data(Kind::ArrayIterator, ArrayIterator { array, position: 0, len, is_reversed: false })
}

#[inline]
fn state(vm: &mut Vm, this: Pmc) -> Result<ArrayIterator> {
    body_of(vm, this).map(|iterator| vm[iterator])
}

/// An iterator's keys count from its position.
fn absolute_key(vm: &mut Vm, this: Pmc, key: Value) -> Result<Value> {
    Ok(key.to_int(vm)?.saturating_add(state(vm, this)?.position).into())
}

/// Moves one place forward or back, and gives the element passed.
#[inline(always)]
fn step(vm: &mut Vm, this: Pmc, by: i64, want: Type) -> Result<Value> {
    const PMC_ARRAY: Shape = Shape::built_in(Kind::ResizablePMCArray, Layout::PmcArray);
    let iterator = body_of::<ArrayIterator>(vm, this)?;
    let ArrayIterator { array, position, .. } = vm[iterator];
    if vm[iterator].remaining() <= 0 {
        return stop_iteration(vm);
    }
    let moved = position.saturating_add(by);
    vm[iterator].position = moved;
    let index = position.min(moved);
    if want == Type::Pmc
        && array.guard_shape() == PMC_ARRAY
        && let Some(item) = array.array::<Pmc>().and_then(|array| array.get(index as usize))
    {
        return Ok(item.into());
    }
    vm.get_keyed(array, index.into(), want)
}

pub(crate) struct ArrayIteratorType;

impl PmcType for ArrayIteratorType {
    iterator_entries!(absolute_key);

    fn instantiate(&self, vm: &mut Vm, _: Kind, initializer: Option<Value>) -> Result<Pmc> {
        let Some(Value::Pmc(array)) = initializer else {
            raise!(vm, ErrorKind::InvalidOperation, "ArrayIterator init without aggregate");
        };
        let len = vm.elements(array)?;
        Ok(iterate(vm, array, len))
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let iterator = state(vm, this)?;
        Ok(vm.new_data(Kind::ArrayIterator, iterator))
    }

    fn get_bool(&self, vm: &mut Vm, this: Pmc) -> Result<bool> {
        Ok(state(vm, this)?.remaining() > 0)
    }

    fn get_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        Ok(state(vm, this)?.array)
    }

    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let Value::Int(start) = value else {
            return unsupported(vm, this, Access::SetNative(value.ty()));
        };
        let is_reversed = match Iteration::from_int(start) {
            Some(Iteration::FromStart) => false,
            Some(Iteration::FromEnd) => true,
            _ => raise!(vm, ErrorKind::InvalidOperation, "Wrong direction for ArrayIterator"),
        };
        let iterator = body_of::<ArrayIterator>(vm, this)?;
        let array = vm[iterator].array;
        let len = vm.elements(array)?;
        let position = if is_reversed { len } else { 0 };
        vm[iterator] = ArrayIterator { array, position, len, is_reversed };
        Ok(())
    }

    fn elements(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        Ok(state(vm, this)?.remaining())
    }

    fn shift(&self, vm: &mut Vm, this: Pmc, want: Type) -> Result<Value> {
        step(vm, this, 1, want)
    }

    fn pop(&self, vm: &mut Vm, this: Pmc, want: Type) -> Result<Value> {
        step(vm, this, -1, want)
    }
}
