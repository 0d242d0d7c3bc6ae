//! A stable sort that any comparator is safe with: one that fails, lies or changes the array.

use super::item::Item;
use super::{array_of, copy_of};
use crate::prelude::*;

/// Sorts the elements that the array has now. If the comparator throws, nothing is stored.
pub(super) fn sort<E: Item>(vm: &mut Vm, this: Pmc, comparator: Option<Pmc>) -> Result<Pmc> {
    vm.check_writable(this, "sort")?;
    let array = array_of::<E>(vm, this)?;
    let comparator = comparator.unwrap_or_default();
    // The standard sort cannot be interrupted.
    if comparator.is_null() && !vm.meter.is_on() && E::sort_alone(array.items_mut(vm)).is_some() {
        return Ok(this);
    }
    let buffers = [vm.copy_items::<E, E>(array)?, vm.copy_items::<E, E>(array)?];
    let sorted = if comparator.is_null() {
        merge_sort(buffers, |a: E, b| {
            vm.spend(1)?;
            Ok(a.compare(vm, b)?.is_gt())
        })?
    } else {
        let roots = [this, copy_of(vm, E::FIXED, array)?.0, comparator].map(Value::Pmc);
        merge_sort(buffers, |a: E, b| {
            // Only the call is covered: conversions and `compare` hold handles of their own.
            let order = vm.with_roots(&roots, |vm| vm.call(comparator, &[a.into(), b.into()]))?;
            Ok(order.map_or(Ok(0), |order| order.to_int(vm))? > 0)
        })?
    };
    let array = array_of::<E>(vm, this)?;
    array.resize(vm, sorted.len())?;
    array.items_mut(vm).copy_from_slice(&sorted);
    Ok(this)
}

/// The standard sorts cannot stop at an error, and may panic if the order is inconsistent.
fn merge_sort<T: Copy>(
    [mut items, mut merged]: [Vec<T>; 2],
    mut is_after: impl FnMut(T, T) -> Result<bool>,
) -> Result<Vec<T>> {
    let mut width = 1;
    while width < items.len() {
        for (runs, target) in items.chunks(width * 2).zip(merged.chunks_mut(width * 2)) {
            let (left, right) = runs.split_at(width.min(runs.len()));
            let (mut from_left, mut from_right) = (0, 0);
            while let (Some(&a), Some(&b)) = (left.get(from_left), right.get(from_right)) {
                let takes_right = is_after(a, b)?;
                target[from_left + from_right] = if takes_right { b } else { a };
                from_right += usize::from(takes_right);
                from_left += usize::from(!takes_right);
            }
            let rest =
                if from_left < left.len() { &left[from_left..] } else { &right[from_right..] };
            target[from_left + from_right..].copy_from_slice(rest);
        }
        std::mem::swap(&mut items, &mut merged);
        width *= 2;
    }
    Ok(items)
}
