//! The body of every built-in array: a run of elements with room to grow at both ends.

use super::cell::{Cell, Header, Layout};
use super::{Pmc, Shape, Str};
use crate::Vm;
use crate::pmc::Kind;
use crate::prelude::{ErrorKind, Result, raise};
use std::marker::PhantomData;

#[repr(C)]
pub(crate) struct ArrayCell {
    header: Header,
    pub items: *mut u8,
    pub len: u32,
    /// How many elements fit from `items` on.
    pub capacity: u32,
    /// The cell that `items` points into; none while they follow this struct in its own cell.
    pub buffer: Option<Cell>,
}

/// What an array can hold.
///
/// # Safety
/// All zero bits are a valid value, and `LAYOUT` is traced if and only if it is a reference.
pub(crate) unsafe trait Element: Copy + Default + 'static {
    const LAYOUT: Layout;
}

macro_rules! elements {
    ($($type:ty => $layout:ident),*) => {$(
        // SAFETY: zero is 0, false or null, and the layout is the one made for this type.
        unsafe impl Element for $type {
            const LAYOUT: Layout = Layout::$layout;
        }
    )*};
}
elements!(i64 => IntArray, f64 => NumArray, bool => BoolArray, u8 => ByteArray, Str => StrArray, Pmc => PmcArray);

impl Layout {
    #[inline(always)]
    pub fn is_array(self) -> bool {
        (Layout::IntArray as u8..=Layout::PmcArray as u8).contains(&(self as u8))
    }
}

const BUFFER_START: usize = size_of::<Header>();

/// A handle to an array's elements. If its PMC turns into something else, it appears empty.
#[derive(Clone, Copy)]
pub(crate) struct Array<E>(Cell, PhantomData<E>);

impl Pmc {
    /// The elements of a built-in array that is neither read-only nor forwarded.
    #[inline(always)]
    pub fn plain_array<E: Element>(self) -> Option<Array<E>> {
        self.0
            .filter(|cell| Shape(cell.shape()).has_layout(E::LAYOUT))
            .map(|cell| Array(cell, PhantomData))
    }

    /// The body, if it is an array of `E`.
    #[inline(always)]
    pub fn array<E: Element>(self) -> Option<Array<E>> {
        self.body_with(E::LAYOUT).map(|body| Array(body, PhantomData))
    }
}

impl ArrayCell {
    /// Elements of up to this many bytes start out in the array's own cell.
    pub const INLINE_BYTES: usize = 96;
}

impl<E: Element> Array<E> {
    pub const MAX_LEN: usize = u32::MAX as usize;

    /// A new array PMC whose own cell has room for `capacity` elements, or for none if that is many.
    #[inline(always)]
    pub fn empty(vm: &mut Vm, kind: Kind, capacity: usize) -> (Pmc, Array<E>) {
        let wanted = capacity.saturating_mul(size_of::<E>());
        let inline =
            if wanted <= ArrayCell::INLINE_BYTES { wanted.next_multiple_of(16) } else { 0 };
        let cell = vm.heap.allocate(Header::pmc(kind, E::LAYOUT), size_of::<ArrayCell>() + inline);
        let array = Array(cell, PhantomData);
        // SAFETY: the cell has room for the struct and for `inline` bytes after it.
        unsafe {
            let raw = array.raw();
            (*raw).items = raw.add(1).cast();
            ((*raw).len, (*raw).capacity) = (0, (inline / size_of::<E>()) as u32);
            (*raw).buffer = None;
        }
        (Pmc(Some(cell)), array)
    }

    /// A new array PMC with `len` zero elements, and room for `capacity`.
    #[inline]
    pub fn new(vm: &mut Vm, kind: Kind, len: usize, capacity: usize) -> Result<(Pmc, Array<E>)> {
        let capacity = len.max(capacity);
        let (pmc, array) = Array::empty(vm, kind, capacity);
        if array.capacity() < capacity {
            array.reallocate(vm, 0, capacity)?;
            // SAFETY: a new buffer is zeroed and has this room.
            unsafe { (*array.raw()).len = len as u32 };
        } else {
            array.resize(vm, len)?;
        }
        Ok((pmc, array))
    }

    /// A new array PMC with a copy of `items`.
    pub fn from_slice(vm: &mut Vm, kind: Kind, items: &[E]) -> Result<Pmc> {
        let (pmc, array) = Array::new(vm, kind, items.len(), 0)?;
        array.items_mut(vm).copy_from_slice(items);
        Ok(pmc)
    }

    #[inline(always)]
    fn raw(self) -> *mut ArrayCell {
        self.0.word(0)
    }

    #[inline(always)]
    fn first(self) -> *mut E {
        // SAFETY: the cell is, or was, an array.
        unsafe { (*self.raw()).items.cast() }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        // SAFETY: the cell is, or was, an array.
        unsafe { (*self.raw()).len as usize }
    }

    #[inline(always)]
    fn capacity(self) -> usize {
        // SAFETY: the cell is, or was, an array.
        unsafe { (*self.raw()).capacity as usize }
    }

    #[inline(always)]
    fn note_store(self, vm: &mut Vm) {
        if matches!(E::LAYOUT, Layout::StrArray | Layout::PmcArray) {
            vm.heap.note_store(self.0);
        }
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Option<E> {
        // SAFETY: the first `len` elements are initialised.
        (index < self.len()).then(|| unsafe { self.first().add(index).read() })
    }

    #[inline(always)]
    pub fn items(self, _vm: &Vm) -> &[E] {
        let first = if self.len() == 0 { std::ptr::dangling() } else { self.first().cast_const() };
        // SAFETY: the first `len` elements are initialised, and changing them needs a `&mut Vm`.
        unsafe { std::slice::from_raw_parts(first, self.len()) }
    }

    #[inline(always)]
    pub fn items_mut(self, vm: &mut Vm) -> &mut [E] {
        self.note_store(vm);
        let first = if self.len() == 0 { std::ptr::dangling_mut() } else { self.first() };
        // SAFETY: as in `items`; the borrow of the VM excludes every other view.
        unsafe { std::slice::from_raw_parts_mut(first, self.len()) }
    }

    /// New elements are zero. Growing one at a time takes amortised constant time.
    #[inline]
    pub fn resize(self, vm: &mut Vm, len: usize) -> Result<()> {
        let old = self.len();
        // SAFETY: there is room for `len` elements, and those past `old` are zeroed before use.
        unsafe {
            if len > self.capacity() {
                self.reallocate(vm, 0, len.max(old.saturating_mul(2).clamp(4, Self::MAX_LEN)))?;
            } else {
                (old..len).for_each(|index| self.first().add(index).write(E::default()));
            }
            (*self.raw()).len = len as u32;
        }
        Ok(())
    }

    /// Stores an element that exists.
    #[inline(always)]
    pub fn set(self, vm: &mut Vm, index: usize, item: E) -> Option<()> {
        (index < self.len()).then(|| {
            self.note_store(vm);
            // SAFETY: the index is in range.
            unsafe { self.first().add(index).write(item) }
        })
    }

    #[inline(always)]
    pub fn push_if_room(self, vm: &mut Vm, item: E) -> Option<()> {
        let len = self.len();
        // SAFETY: `len` is below the capacity, and the element is written at once.
        (len < self.capacity()).then(|| unsafe { (*self.raw()).len += 1 })?;
        self.set(vm, len, item)
    }

    /// Makes room for more elements.
    pub fn grow(self, vm: &mut Vm) -> Result<()> {
        self.reallocate(vm, 0, (self.len() + 1).max((self.len() * 2).clamp(5, Self::MAX_LEN)))
    }

    #[inline(always)]
    pub fn push(self, vm: &mut Vm, item: E) -> Result<()> {
        if self.len() == self.capacity() {
            self.grow(vm)?;
        }
        self.push_if_room(vm, item);
        Ok(())
    }

    #[inline(always)]
    pub fn pop(self, _vm: &mut Vm) -> Option<E> {
        let item = self.get(self.len().checked_sub(1)?);
        // SAFETY: the array is not empty.
        unsafe { (*self.raw()).len -= 1 };
        item
    }

    #[inline]
    pub fn shift(self, _vm: &mut Vm) -> Option<E> {
        let item = self.get(0)?;
        // SAFETY: the array is not empty, so the next element is inside its storage or at its end.
        unsafe {
            let raw = self.raw();
            (*raw).items = self.first().add(1).cast();
            (*raw).len -= 1;
            (*raw).capacity -= 1;
        }
        Some(item)
    }

    /// Takes amortised constant time.
    pub fn unshift(self, vm: &mut Vm, item: E) -> Result<()> {
        let len = self.len();
        // SAFETY: the storage starts after the buffer's header or after this struct; once there is
        // room before `items`, it can move back by one.
        unsafe {
            let raw = self.raw();
            let is_array = self.0.layout() == E::LAYOUT;
            let start = (*raw).buffer.map_or(raw.add(1).cast(), |buffer| buffer.word::<u8>(1));
            if !is_array || (*raw).items == start || self.capacity() == Self::MAX_LEN {
                let room = (len / 2).max(2);
                self.reallocate(vm, room, len + room)?;
            }
            self.note_store(vm);
            (*raw).items = self.first().sub(1).cast();
            self.first().write(item);
            (*raw).len += 1;
            (*raw).capacity += 1;
        }
        Ok(())
    }

    /// Moves the elements to a zeroed buffer with `front` free places before them.
    #[cold]
    fn reallocate(self, vm: &mut Vm, front: usize, capacity: usize) -> Result<()> {
        if self.0.layout() != E::LAYOUT {
            raise!(
                vm,
                ErrorKind::InvalidOperation,
                "an array changed its type while it was in use"
            );
        }
        let total = front.saturating_add(capacity);
        let buffer = (total <= Self::MAX_LEN).then(|| {
            let header = Header::new(0, 0, Layout::Buffer);
            let bytes = BUFFER_START + total * size_of::<E>();
            vm.admit(bytes)?;
            vm.heap.try_allocate_zeroed(header, bytes)
        });
        let Some(buffer) = buffer.flatten() else {
            raise!(
                vm,
                ErrorKind::AllocationError,
                "cannot allocate an array of {capacity} elements"
            );
        };
        vm.heap.note_store(self.0);
        // SAFETY: the buffer is new and has room for `front + capacity` elements, at least `len`.
        unsafe {
            let first = buffer.word::<E>(1).add(front);
            vm.in_steps(self.len(), |_, range| {
                let (from, to) = (self.first().add(range.start), first.add(range.start));
                to.copy_from_nonoverlapping(from, range.len());
            })?;
            let raw = self.raw();
            ((*raw).items, (*raw).capacity, (*raw).buffer) =
                (first.cast(), capacity as u32, Some(buffer));
        }
        Ok(())
    }
}
