//! A list of fixed capacity whose items lie in the heap, so that its owner needs no destructor.

use super::cell::{Cell, Header, Layout};
use super::{Trace, Tracer};
use crate::Vm;
use crate::prelude::{ErrorKind, Result, raise};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

/// The only handle to its items. Like any handle, it must be traced to outlive the op.
pub(crate) struct Slab<T> {
    buffer: Option<Cell>,
    len: u32,
    capacity: u32,
    items: PhantomData<T>,
}

impl<T> Default for Slab<T> {
    #[inline(always)]
    fn default() -> Slab<T> {
        Slab { buffer: None, len: 0, capacity: 0, items: PhantomData }
    }
}

impl<T: Copy> Slab<T> {
    /// A copy of `items`, with room for `capacity` in all.
    #[inline(always)]
    pub fn new(vm: &mut Vm, items: &[T], capacity: usize) -> Result<Slab<T>> {
        const { assert!(align_of::<T>() <= size_of::<Header>()) };
        let capacity = capacity.max(items.len());
        if capacity == 0 {
            return Ok(Slab::default());
        }
        let buffer = (capacity <= u32::MAX as usize).then(|| {
            let bytes = size_of::<Header>() + capacity * size_of::<T>();
            vm.try_allocate(Header::new(0, 0, Layout::Buffer), bytes)
        });
        let Some(buffer) = buffer.flatten() else {
            raise!(vm, ErrorKind::AllocationError, "cannot allocate a table of {capacity} entries");
        };
        if !items.is_empty() {
            // SAFETY: the buffer is new, aligned for `T`, and has room for these items.
            unsafe { buffer.word::<T>(1).copy_from_nonoverlapping(items.as_ptr(), items.len()) };
        }
        let (len, capacity) = (items.len() as u32, capacity as u32);
        Ok(Slab { buffer: Some(buffer), len, capacity, items: PhantomData })
    }

    /// `len` copies of `item`.
    pub fn filled(vm: &mut Vm, item: T, len: usize) -> Result<Slab<T>> {
        let mut slab = Slab::<T>::new(vm, &[], len)?;
        // SAFETY: the slab has room for `len` items.
        let write = |index| unsafe { slab.first().add(index).write(item) };
        vm.in_steps(len, |_, range| range.for_each(write))?;
        slab.len = slab.capacity;
        Ok(slab)
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.len == self.capacity
    }

    /// The slab must not be full.
    #[inline(always)]
    pub fn push(&mut self, item: T) {
        assert!(!self.is_full());
        // SAFETY: `len` is below the capacity.
        unsafe { self.first().add(self.len as usize).write(item) };
        self.len += 1;
    }
}

impl<T> Slab<T> {
    /// Aligned and not null, even without a buffer.
    #[inline(always)]
    fn first(&self) -> *mut T {
        (self.buffer.map_or(0, Cell::address) + size_of::<Header>()) as *mut T
    }
}

impl<T> Deref for Slab<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the first `len` items are initialised, and only this slab refers to them.
        unsafe { std::slice::from_raw_parts(self.first(), self.len as usize) }
    }
}

impl<T> DerefMut for Slab<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`.
        unsafe { std::slice::from_raw_parts_mut(self.first(), self.len as usize) }
    }
}

impl<T: Trace> Trace for Slab<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.buffer.trace(tracer);
        (**self).trace(tracer);
    }
}
