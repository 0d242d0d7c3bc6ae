//! The heap: non-moving and generational, with sticky mark bits.
//!
//! Allocating never collects; it only makes a collection due, which runs between ops. The modules
//! here wrap raw cells in handles that the rest of the VM uses safely.

mod array;
mod budget;
mod cell;
mod collect;
mod data;
mod pair;
mod pmc;
mod properties;
mod record;
mod slab;
mod space;
mod string;
mod trace;

pub(crate) use array::{Array, ArrayCell, Element};
pub(crate) use cell::{Cell, Header, Layout};
pub(crate) use collect::{Collection, Pins};
pub(crate) use data::Gc;
pub(crate) use pair::Pair;
pub(crate) use pmc::{Pmc, Shape};
pub(crate) use record::Record;
pub(crate) use slab::Slab;
pub(crate) use space::{LARGEST_SMALL_CELL, Region, size_class};
pub(crate) use string::{Chars, Str, StringCell};
pub(crate) use trace::{Trace, Tracer, impl_trace};

use properties::Properties;
use space::Space;

/// Small enough to stay in cache, large enough that most cells die in it.
pub(crate) const NURSERY_BYTES: usize = 2 << 20;

pub(crate) struct Heap {
    space: Space,
    /// Old cells that were stored into since the last collection.
    remembered: Vec<Cell>,
    /// Cells whose Rust value has a destructor; the old ones come first.
    destructible: Vec<Cell>,
    old_destructibles: usize,
    /// The property hash of each PMC that has one. An entry lives as long as its key.
    properties: Properties,
    /// The keys of `properties` that a young collection may free.
    young_properties: Vec<Cell>,
    /// The `age` of cells that are known to be live.
    colour: u8,
    /// All bytes ever allocated, with those that cells own outside the heap.
    allocated: usize,
    /// The value of `allocated` at which a collection is due.
    next_collection: usize,
    old_bytes: usize,
    /// What cells own outside the heap. Only a full collection subtracts from it.
    outside_bytes: usize,
    budget: Option<budget::Budget>,
    next_full_collection: usize,
    /// Whether the next safepoint must collect.
    pub collection_due: bool,
    stress: bool,
    pub collections: u64,
}

impl Heap {
    pub fn new(stress: bool) -> Heap {
        Heap {
            space: Space::default(),
            remembered: Vec::new(),
            destructible: Vec::new(),
            old_destructibles: 0,
            properties: Properties::default(),
            young_properties: Vec::new(),
            colour: 1,
            allocated: 0,
            next_collection: if stress { 0 } else { NURSERY_BYTES },
            old_bytes: 0,
            outside_bytes: 0,
            budget: None,
            next_full_collection: collect::FIRST_FULL_COLLECTION,
            collection_due: false,
            stress,
            collections: 0,
        }
    }

    /// A small cell from the current region, if that has room. Only the header is written.
    #[inline(always)]
    pub fn bump(&mut self, header: Header, bytes: usize) -> Option<Cell> {
        let (class, size) = size_class(bytes);
        let region = &mut self.space.regions[class];
        // SAFETY: the region is not empty.
        (!region.is_empty()).then(|| unsafe { region.take(header, size) })
    }

    /// A cell of at least `bytes`, or `None` if the system refuses. Only the header is written.
    #[inline(always)]
    fn try_allocate(&mut self, header: Header, bytes: usize) -> Option<Cell> {
        if bytes > LARGEST_SMALL_CELL {
            return self.allocate_large(header, bytes, false);
        }
        let (class, size) = size_class(bytes);
        if self.space.regions[class].is_empty() {
            self.refill(class);
        }
        // SAFETY: the region was not empty, or has been refilled.
        Some(unsafe { self.space.regions[class].take(header, size) })
    }

    /// For cells no larger than data that is already in memory.
    #[inline(always)]
    fn allocate(&mut self, header: Header, bytes: usize) -> Cell {
        self.try_allocate(header, bytes).unwrap_or_else(|| out_of_memory())
    }

    /// Like `try_allocate`, with everything after the header zero.
    #[inline(always)]
    fn try_allocate_zeroed(&mut self, header: Header, bytes: usize) -> Option<Cell> {
        if bytes > LARGEST_SMALL_CELL {
            return self.allocate_large(header, bytes, true);
        }
        let cell = self.allocate(header, bytes);
        // SAFETY: the cell is as large as its size class says.
        unsafe { cell.word::<u8>(1).write_bytes(0, size_class(bytes).1 - size_of::<Header>()) };
        Some(cell)
    }

    #[inline(always)]
    fn allocate_zeroed(&mut self, header: Header, bytes: usize) -> Cell {
        self.try_allocate_zeroed(header, bytes).unwrap_or_else(|| out_of_memory())
    }

    #[cold]
    fn allocate_large(&mut self, header: Header, bytes: usize, zeroed: bool) -> Option<Cell> {
        let cell = self.space.allocate_large(bytes, zeroed)?;
        self.count_allocation(bytes);
        // SAFETY: the cell is new and has room for a header.
        unsafe { cell.0.write(Header { flags: header.flags | Header::LARGE, ..header }) };
        Some(cell)
    }

    /// Gives a size class whose region is used up a new one.
    #[cold]
    #[inline(never)]
    pub fn refill(&mut self, class: usize) {
        if !self.space.next_hole(class) {
            let bytes = self.space.next_block(class);
            self.count_allocation(bytes);
        }
    }

    /// The region of a size class, for native code to bump.
    pub fn region(&self, class: usize) -> &Region {
        &self.space.regions[class]
    }

    /// Counts memory toward the next collection. Call it when a cell's `Vec` or the like grows.
    #[inline]
    pub fn note_allocation(&mut self, bytes: usize) {
        self.outside_bytes += bytes;
        self.count_allocation(bytes);
    }

    #[inline]
    fn count_allocation(&mut self, bytes: usize) {
        self.allocated += bytes;
        self.collection_due |= self.allocated >= self.next_collection;
    }

    /// The write barrier: call it for every store of a reference into `cell`.
    #[inline(always)]
    pub fn note_store(&mut self, cell: Cell) {
        if cell.age() & Header::WATCHED != 0 {
            self.remember(cell);
        }
    }

    #[cold]
    fn remember(&mut self, cell: Cell) {
        cell.edit_header(|header| header.age &= !Header::WATCHED);
        self.remembered.push(cell);
    }

    pub fn cells_allocated(&self) -> u64 {
        self.space.cells_allocated()
    }

    #[inline]
    pub fn bytes_allocated(&self) -> usize {
        self.allocated
    }

    /// The size of what survived the collections so far.
    pub fn old_bytes(&self) -> usize {
        self.old_bytes
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        for &cell in &self.destructible {
            // SAFETY: each is listed once, and the heap is going away.
            unsafe { data::destroy(cell) };
        }
    }
}

#[cold]
fn out_of_memory() -> ! {
    std::alloc::handle_alloc_error(std::alloc::Layout::new::<Header>())
}
