//! Fast paths for common operands. Each gives `None`, having done nothing, where the op's own
//! function must decide.

use crate::call::SignatureId;
use crate::heap::{Element, Layout, Shape};
use crate::prelude::*;
use conure_pbc::Op;

#[inline(always)]
pub(super) fn element<E: Element>(array: Pmc, index: i64) -> Option<E> {
    array.plain_array::<E>()?.get(index as usize)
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
    array.plain_array::<E>()?.set(vm, index as usize, value)
}

#[inline(always)]
pub(super) fn set_int_element(vm: &mut Vm, array: Pmc, index: i64, value: i64) -> Option<()> {
    set_element(vm, array, index, value).or_else(|| set_element(vm, array, index, value != 0))
}

#[inline(always)]
pub(super) fn elements(array: Pmc) -> Option<i64> {
    let len = array
        .plain_array::<Pmc>()
        .map(Array::len)
        .or_else(|| array.plain_array::<i64>().map(Array::len));
    len.map(|len| len as i64)
}

#[inline(always)]
pub(super) fn push<E: Element>(vm: &mut Vm, kind: Kind, array: Pmc, value: E) -> Option<()> {
    exactly::<E>(kind, array)?.push_if_room(vm, value)
}

#[inline(always)]
pub(super) fn push_int(vm: &mut Vm, array: Pmc, value: i64) -> Option<()> {
    push(vm, Kind::ResizableIntegerArray, array, value).or_else(|| {
        let (array, boxed) = (exactly(Kind::ResizablePMCArray, array)?, box_int(vm, value)?);
        array.push_if_room(vm, boxed)
    })
}

#[inline(always)]
pub(super) fn pop_int(vm: &mut Vm, array: Pmc) -> Option<i64> {
    if let Some(array) = exactly(Kind::ResizableIntegerArray, array) {
        return array.pop(vm);
    }
    let array = exactly::<Pmc>(Kind::ResizablePMCArray, array)?;
    let last = array.get(array.len().wrapping_sub(1))?.plain_int()?;
    array.pop(vm).map(|_| last)
}

/// The elements of a writable array of just that type.
#[inline(always)]
fn exactly<E: Element>(kind: Kind, array: Pmc) -> Option<Array<E>> {
    (array.guard_shape() == Shape::built_in(kind, E::LAYOUT)).then(|| array.plain_array())?
}

/// # Safety
/// `object` is an object that has this slot.
#[inline(always)]
pub(super) unsafe fn attribute(object: Pmc, slot: u32) -> *mut Pmc {
    // SAFETY: the caller's promise.
    unsafe { object.cell().unwrap_unchecked() }.word(Pmc::FIRST_SLOT_WORD + slot as usize)
}

#[inline(always)]
pub(super) fn number(boxed: Pmc) -> Option<f64> {
    boxed.plain_num().or_else(|| boxed.plain_int().map(|int| int as f64))
}

#[inline(always)]
pub(super) fn box_int(vm: &mut Vm, value: i64) -> Option<Pmc> {
    if vm.has_hll_maps { None } else { vm.new_if_room(Kind::Integer, Layout::Int, value as u64) }
}

/// Whether a PMC comparison holds, given the bit for each ordering under which it does.
#[inline(always)]
pub(super) fn compare(op: Op, a: i64, b: i64) -> bool {
    static HOLDS: [u8; Op::ALL.len()] = {
        let mut table = [0; Op::ALL.len()];
        let (less, equal, greater) = (1, 2, 4);
        (table[Op::lt_pmc as usize], table[Op::le_pmc as usize]) = (less, less | equal);
        (table[Op::eq_pmc as usize], table[Op::ne_pmc as usize]) = (equal, less | greater);
        (table[Op::gt_pmc as usize], table[Op::ge_pmc as usize]) = (greater, greater | equal);
        table
    };
    HOLDS[op as usize] >> (a.cmp(&b) as i8 + 1) & 1 != 0
}

/// A result for a caller that wants one of another type.
#[inline(always)]
pub(super) fn convert_result(
    vm: &mut Vm,
    bits: u64,
    from: SignatureId,
    to: SignatureId,
) -> Option<u64> {
    const INT: SignatureId = SignatureId::single(Type::Int);
    const PMC: SignatureId = SignatureId::single(Type::Pmc);
    match (from, to) {
        (INT, PMC) => box_int(vm, bits as i64).map(|boxed| boxed.address() as u64),
        (PMC, INT) => {
            // SAFETY: the signature says that the bits are a PMC.
            unsafe { std::mem::transmute::<u64, Pmc>(bits) }.plain_int().map(|int| int as u64)
        }
        _ => None,
    }
}
