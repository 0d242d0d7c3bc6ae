//! The fixed and resizable arrays, PMCList, and the iterator over them.

mod array_type;
mod item;
mod iterator;
mod methods;
mod pmc_list;
mod sort;
mod splice;

pub(crate) use array_type::ArrayType;
pub(crate) use iterator::{ArrayIterator, ArrayIteratorType};
pub(crate) use pmc_list::PmcListType;

use crate::heap::Element;
use crate::prelude::*;
use crate::types::containers::wrong_body;

/// The body of an array, which PIR may have turned into something else.
#[inline]
fn array_of<E: Element>(vm: &mut Vm, this: Pmc) -> Result<Array<E>> {
    this.array().ok_or_else(|| wrong_body(vm, this))
}

#[cold]
fn out_of_bounds<T>(vm: &mut Vm, message: &str) -> Result<T> {
    Err(vm.error(ErrorKind::OutOfBounds, message))
}

/// A new array of `kind` with the elements of `array`.
fn copy_of<E: Element>(vm: &mut Vm, kind: Kind, array: Array<E>) -> Result<(Pmc, Array<E>)> {
    let (pmc, copy) = Array::new(vm, kind, array.len(), 0)?;
    vm.in_steps(array.len(), |vm, range| {
        for (item, index) in copy.items_mut(vm)[range.clone()].iter_mut().zip(range) {
            *item = array.get(index).unwrap_or_default();
        }
    })?;
    Ok((pmc, copy))
}
