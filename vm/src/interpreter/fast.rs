//! Fast paths for common operands. Each gives `None`, having done nothing, where the op's own
//! function must decide.

use crate::heap::{Element, Layout, Shape};
use crate::prelude::*;
use conure_pbc::Op;

/// The elements of a built-in array that is neither read-only nor forwarded.
#[inline(always)]
fn plain_array<E: Element>(pmc: Pmc) -> Option<Array<E>> {
    pmc.guard_shape().has_layout(E::LAYOUT).then(|| pmc.array())?
}

#[inline(always)]
pub(super) fn element<E: Element>(array: Pmc, index: i64) -> Option<E> {
    plain_array::<E>(array)?.get(index as usize)
}

#[inline(always)]
pub(super) fn int_element(array: Pmc, index: i64) -> Option<i64> {
    let boxed = || element::<Pmc>(array, index)?.plain_int();
    element::<i64>(array, index)
        .or_else(boxed)
        .or_else(|| element::<bool>(array, index).map(i64::from))
}

#[inline(always)]
pub(super) fn set_element<E: Element>(vm: &mut Vm, array: Pmc, index: i64, value: E) -> Option<()> {
    plain_array::<E>(array)?.set(vm, index as usize, value)
}

#[inline(always)]
pub(super) fn set_int_element(vm: &mut Vm, array: Pmc, index: i64, value: i64) -> Option<()> {
    set_element(vm, array, index, value).or_else(|| set_element(vm, array, index, value != 0))
}

#[inline(always)]
pub(super) fn elements(array: Pmc) -> Option<i64> {
    let len = plain_array::<Pmc>(array)
        .map(Array::len)
        .or_else(|| plain_array::<i64>(array).map(Array::len));
    len.map(|len| len as i64)
}

#[inline(always)]
pub(super) fn push<E: Element>(vm: &mut Vm, kind: Kind, array: Pmc, value: E) -> Option<()> {
    (array.guard_shape() == Shape::built_in(kind, E::LAYOUT))
        .then(|| array.array::<E>()?.push_if_room(vm, value))?
}

#[inline(always)]
pub(super) fn string(pmc: Pmc) -> Option<Str> {
    (pmc.guard_shape() == Shape::STRING).then(|| pmc.str()?.non_null())?
}

#[inline(always)]
pub(super) fn set_integer(pmc: Pmc, value: i64) -> Option<()> {
    (pmc.guard_shape() == Shape::INTEGER).then(|| pmc.become_int(Kind::Integer, value))
}

#[inline(always)]
pub(super) fn box_int(vm: &mut Vm, value: i64) -> Option<Pmc> {
    if vm.has_hll_maps { None } else { vm.new_if_room(Kind::Integer, Layout::Int, value as u64) }
}

#[inline(always)]
pub(super) fn compare(op: u16, a: i64, b: i64) -> bool {
    match op {
        op if op == Op::eq_pmc as u16 => a == b,
        op if op == Op::ne_pmc as u16 => a != b,
        op if op == Op::lt_pmc as u16 => a < b,
        op if op == Op::le_pmc as u16 => a <= b,
        op if op == Op::gt_pmc as u16 => a > b,
        _ => a >= b,
    }
}
