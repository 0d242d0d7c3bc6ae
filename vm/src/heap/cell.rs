//! The header that starts every heap cell, and the raw pointer to one.

use std::ptr::NonNull;

/// What a cell holds after its header. It tells the collector where the references are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Layout {
    /// A PMC with no body.
    Empty = 1,
    Int,
    Num,
    /// A PMC that holds a string.
    Str,
    /// A PMC that holds a [`super::Gc`].
    Boxed,
    /// A PMC that was turned into one too large for its cell, and points to it.
    Forward,
    /// A routine, a scope and a [`super::Gc`].
    Sub,
    /// A class and the attributes.
    Object,
    /// A PMC that holds two others.
    Pair,
    IntArray,
    NumArray,
    BoolArray,
    ByteArray,
    StrArray,
    PmcArray,
    InlineString,
    /// A string whose characters lie in another cell.
    SharedString,
    /// Bytes that their owner interprets.
    Buffer,
    /// As many references as the header's `shape` says, then plain words.
    Record,
    /// A Rust value, after its descriptor.
    Data,
}

impl Layout {
    #[inline(always)]
    pub(super) fn has_references(self) -> bool {
        use Layout::{Buffer, Empty, InlineString, Int, Num};
        !matches!(self, Empty | Int | Num | InlineString | Buffer)
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Header {
    /// For a PMC, what inline caches and guards compare. A string keeps its hash here.
    pub shape: u32,
    /// For a PMC, its `Kind`. A string keeps its encoding here.
    pub kind: u8,
    pub layout: Layout,
    pub flags: u8,
    /// 0 while young; else the colour of the collection that marked it, and `WATCHED`.
    pub age: u8,
}

impl Header {
    /// Old and not remembered, so that a store into it must tell the collector.
    pub const WATCHED: u8 = 0x80;

    pub const LARGE: u8 = 1;
    pub const HAS_PROPERTIES: u8 = 2;
    pub const WIDE: u8 = 4;
    /// A string that is known not to be all ASCII.
    pub const BEYOND_ASCII: u8 = 0x40;

    #[inline(always)]
    pub const fn new(shape: u32, kind: u8, layout: Layout) -> Header {
        Header { shape, kind, layout, flags: 0, age: 0 }
    }

    /// The header as native code stores it.
    pub const fn bits(self) -> u64 {
        // SAFETY: the fields fill all eight bytes, with no padding.
        unsafe { std::mem::transmute(self) }
    }
}

/// Cell sizes and addresses are multiples of this.
pub(crate) const GRANULE: usize = 16;

/// The word in which arrays and shared strings keep the cell that holds their contents.
pub(crate) const OWNER_WORD: usize = 3;

/// A pointer to a live cell.
///
/// The collector frees nothing during an op, or that existed when Rust called PIR and has not got
/// control back. So a handle in a Rust local is always valid; one kept longer must be traced.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub(crate) struct Cell(pub(super) NonNull<Header>);

// SAFETY: cells belong to one `Vm`, which moves between threads whole and never shares them.
unsafe impl Send for Cell {}

/// Reads one field alone: a load of the whole header would stall on a recent store to part of it.
macro_rules! header_fields {
    ($($field:ident: $type:ty),*) => {$(
        #[inline(always)]
        pub fn $field(self) -> $type {
            // SAFETY: a live cell starts with its header.
            unsafe { (*self.0.as_ptr()).$field }
        }
    )*};
}

impl Cell {
    header_fields!(shape: u32, kind: u8, layout: Layout, flags: u8, age: u8);

    /// # Safety
    /// `address` is 0 or that of a live cell.
    #[inline(always)]
    pub unsafe fn from_address(address: usize) -> Option<Cell> {
        NonNull::new(address as *mut Header).map(Cell)
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0.as_ptr() as usize
    }

    #[inline(always)]
    pub fn header(self) -> Header {
        // SAFETY: a live cell starts with its header.
        unsafe { self.0.read() }
    }

    #[inline(always)]
    pub(super) fn edit_header(self, edit: impl FnOnce(&mut Header)) {
        // SAFETY: as in `header`; no other reference to a header is ever held.
        edit(unsafe { &mut *self.0.as_ptr() });
    }

    /// The address of word `index`, where word 0 is the header.
    #[inline(always)]
    pub fn word<T>(self, index: usize) -> *mut T {
        self.0.as_ptr().wrapping_add(index).cast()
    }
}
