//! Counting the Rust values that an op holds outside the heap. Each count also checks the time.

use crate::heap::Element;
use crate::prelude::*;
use std::ops::Range;

/// Less than this is not worth counting on its own.
const LEAST_COUNTED: usize = 64 << 10;

/// Claims many small amounts in bulk.
#[derive(Default)]
pub(crate) struct Tally(usize);

impl Tally {
    #[inline(always)]
    pub fn add(&mut self, vm: &mut Vm, bytes: usize) -> Result<()> {
        self.0 = self.0.saturating_add(bytes);
        if self.0 < LEAST_COUNTED { Ok(()) } else { vm.claim(std::mem::take(&mut self.0)) }
    }
}

impl Vm {
    /// Call this before making one temporary of a size that a program chose.
    #[inline(always)]
    pub(crate) fn hold(&mut self, bytes: usize) -> Result<()> {
        Tally::default().add(self, bytes)
    }

    /// The elements of an array, for work that needs the VM too.
    pub(crate) fn copy_items<E: Element + Into<T>, T>(
        &mut self,
        array: Array<E>,
    ) -> Result<Vec<T>> {
        self.copy_range(array, 0..array.len())
    }

    /// Like `copy_items`, for a range that lies inside the array.
    pub(crate) fn copy_range<E: Element + Into<T>, T>(
        &mut self,
        array: Array<E>,
        range: Range<usize>,
    ) -> Result<Vec<T>> {
        let (mut copy, len) = (Vec::new(), range.len());
        if copy.try_reserve_exact(len).is_err() {
            raise!(self, ErrorKind::AllocationError, "cannot copy an array of {len} elements");
        }
        while copy.len() < len {
            let count = (len - copy.len()).min(LEAST_COUNTED);
            self.hold(count * size_of::<T>())?;
            let items = &array.items(self)[range.start + copy.len()..][..count];
            copy.extend(items.iter().map(|&item| item.into()));
        }
        Ok(copy)
    }
}
