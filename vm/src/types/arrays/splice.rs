//! Replacing a range of an array's elements.

use super::item::Item;
use super::{array_of, copy_of, out_of_bounds};
use crate::prelude::*;
use std::ops::Range;

/// Makes `range`, which lies inside the array, `len` long. The caller then fills it.
pub(super) fn reshape<E: Item>(
    vm: &mut Vm,
    array: Array<E>,
    range: Range<usize>,
    len: usize,
) -> Result<()> {
    let old_len = array.len();
    let new_len = old_len - range.len() + len;
    if len < range.len() && range.start < old_len - range.end {
        // The front is the shorter side to move.
        array.items_mut(vm).copy_within(..range.start, old_len - new_len);
        (new_len..old_len).for_each(|_| _ = array.shift(vm));
    } else if len > range.len() && range.start == 0 && len < old_len {
        (old_len..new_len).try_for_each(|_| array.unshift(vm, E::default()))?;
    } else if len != range.len() {
        array.resize(vm, old_len.max(new_len))?;
        array.items_mut(vm).copy_within(range.end..old_len, range.start + len);
        array.resize(vm, new_len)?;
    }
    Ok(())
}

/// The elements of any aggregate, in an array that changing `target` does not affect.
fn elements_of<E: Item>(vm: &mut Vm, source: Pmc, target: Pmc) -> Result<Array<E>> {
    match source.array::<E>() {
        Some(array) if source != target => return Ok(array),
        Some(array) => return Ok(copy_of(vm, E::FIXED, array)?.1),
        None => {}
    }
    let len = usize::try_from(vm.elements(source)?).unwrap_or(0);
    let (_, copy) = Array::new(vm, E::FIXED, 0, len)?;
    for index in 0..len as i64 {
        vm.spend(0)?;
        let value = vm.get_keyed(source, index.into(), E::default().into().ty())?;
        let item = E::from_value(vm, value)?;
        copy.push(vm, item)?;
    }
    Ok(copy)
}

/// Puts the elements of `source` in place of as much of `range` as exists.
pub(super) fn replace<E: Item>(
    vm: &mut Vm,
    this: Pmc,
    source: Pmc,
    range: Range<usize>,
) -> Result<()> {
    let (items, array) = (elements_of::<E>(vm, source, this)?, array_of::<E>(vm, this)?);
    let (start, end) = (range.start.min(array.len()), range.end.min(array.len()));
    reshape(vm, array, start..end, items.len())?;
    for (index, place) in array.items_mut(vm)[start..][..items.len()].iter_mut().enumerate() {
        *place = items.get(index).unwrap_or_default();
    }
    Ok(())
}

pub(super) fn splice<E: Item>(
    vm: &mut Vm,
    this: Pmc,
    items: Pmc,
    start: i64,
    count: i64,
) -> Result<()> {
    if E::FIXED != Kind::FixedPMCArray && vm.built_in_instance(items).array::<E>().is_none() {
        raise!(vm, ErrorKind::InvalidOperation, "{}: illegal type for splice!", this.kind().name());
    }
    let len = array_of::<E>(vm, this)?.len() as i64;
    let Ok(start) = usize::try_from(if start < 0 { start + len } else { start }) else {
        return out_of_bounds(vm, "splice: index out of bounds");
    };
    let Ok(count) = usize::try_from(count) else { return out_of_bounds(vm, "illegal argument") };
    replace::<E>(vm, this, items, start..start + count)
}

/// What `splice` does to a fixed array: it stores one value in each place of the range.
pub(super) fn fill_range<E: Item>(
    vm: &mut Vm,
    this: Pmc,
    value: Pmc,
    start: i64,
    count: i64,
) -> Result<()> {
    let (item, array) = (E::from_value(vm, value.into())?, array_of::<E>(vm, this)?);
    let range = usize::try_from(start).ok().zip(usize::try_from(count).ok());
    match range.and_then(|(start, count)| array.items_mut(vm).get_mut(start..start + count)) {
        Some(places) => places.fill(item),
        None => return out_of_bounds(vm, "index out of bounds"),
    }
    Ok(())
}
