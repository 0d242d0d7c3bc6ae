//! Rust values in the heap.

use super::cell::{Cell, Header, Layout};
use super::{Trace, Tracer};
use crate::Vm;
use std::any::TypeId;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// A handle to a Rust value in the heap.
///
/// Read it as `vm[handle].field`. Writing through the same syntax runs the write barrier, and the
/// borrow of the VM keeps a reference from outliving a call to PIR.
#[repr(transparent)]
pub(crate) struct Gc<T>(Cell, PhantomData<T>);

const VALUE_WORD: usize = 2;

struct Descriptor {
    type_id: TypeId,
    trace: unsafe fn(Cell, &mut Tracer),
    outside_bytes: unsafe fn(Cell) -> usize,
    destroy: unsafe fn(Cell),
}

impl<T: Trace + 'static> Gc<T> {
    // Each function needs a live cell that holds a `T`.
    const DESCRIPTOR: &Descriptor = &Descriptor {
        type_id: TypeId::of::<T>(),
        // SAFETY: the descriptor is only reached through a cell that `Vm::manage` filled with a `T`.
        trace: |cell, tracer| unsafe { (*cell.word::<T>(VALUE_WORD)).trace(tracer) },
        // SAFETY: as above.
        outside_bytes: |cell| unsafe { (*cell.word::<T>(VALUE_WORD)).outside_bytes() },
        // SAFETY: as above, and the heap destroys a cell once.
        destroy: |cell| unsafe { cell.word::<T>(VALUE_WORD).drop_in_place() },
    };

    /// The handle, if `cell` holds a `T`.
    #[inline]
    pub fn downcast(cell: Cell) -> Option<Gc<T>> {
        // SAFETY: the layout is checked first.
        let matches = cell.layout() == Layout::Data
            && unsafe { descriptor(cell) }.type_id == TypeId::of::<T>();
        matches.then_some(Gc(cell, PhantomData))
    }
}

impl<T> Gc<T> {
    /// The distance from the cell's address to the value's.
    pub const VALUE_OFFSET: usize = VALUE_WORD * 8;

    #[inline(always)]
    pub fn cell(self) -> Cell {
        self.0
    }

    /// The value's address, which never changes.
    #[inline(always)]
    pub fn as_ptr(self) -> *mut T {
        self.0.word(VALUE_WORD)
    }
}

impl Vm {
    /// Moves a value into the heap.
    #[inline(always)]
    pub(crate) fn manage<T: Trace + Send + 'static>(&mut self, value: T) -> Gc<T> {
        const { assert!(align_of::<T>() <= 16) };
        let cell =
            self.heap.allocate(Header::new(0, 0, Layout::Data), VALUE_WORD * 8 + size_of::<T>());
        if std::mem::needs_drop::<T>() {
            self.heap.destructible.push(cell);
            self.heap.note_allocation(value.outside_bytes());
        }
        // SAFETY: the cell is new, and has room for the descriptor and an aligned `T`.
        unsafe {
            cell.word::<&Descriptor>(1).write(Gc::<T>::DESCRIPTOR);
            cell.word::<T>(VALUE_WORD).write(value);
        }
        Gc(cell, PhantomData)
    }
}

impl<T> Index<Gc<T>> for Vm {
    type Output = T;

    #[inline(always)]
    fn index(&self, handle: Gc<T>) -> &T {
        // SAFETY: the cell is live, and a `&mut T` needs the `&mut Vm` that this borrow excludes.
        unsafe { &*handle.as_ptr() }
    }
}

impl<T> IndexMut<Gc<T>> for Vm {
    #[inline(always)]
    fn index_mut(&mut self, handle: Gc<T>) -> &mut T {
        self.heap.note_store(handle.0);
        // SAFETY: the cell is live, and any other reference would need a borrow of the VM.
        unsafe { &mut *handle.as_ptr() }
    }
}

// The functions below need a live cell with the `Data` layout.

#[inline(always)]
unsafe fn descriptor(cell: Cell) -> &'static Descriptor {
    // SAFETY: `Vm::manage` wrote it.
    unsafe { cell.word::<&Descriptor>(1).read() }
}

pub(super) unsafe fn trace(cell: Cell, tracer: &mut Tracer) {
    // SAFETY: the descriptor belongs to this cell's value.
    unsafe { (descriptor(cell).trace)(cell, tracer) }
}

pub(super) unsafe fn outside_bytes(cell: Cell) -> usize {
    // SAFETY: the descriptor belongs to this cell's value.
    unsafe { (descriptor(cell).outside_bytes)(cell) }
}

pub(super) unsafe fn destroy(cell: Cell) {
    // SAFETY: the descriptor belongs to this cell's value, which the caller never uses again.
    unsafe { (descriptor(cell).destroy)(cell) }
}

impl<T> Trace for Gc<T> {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(self.0);
    }
}

impl<T> Clone for Gc<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Gc<T> {}

impl<T> PartialEq for Gc<T> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Gc<T> {}

impl<T> std::hash::Hash for Gc<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}
