//! Where cells live: blocks of one size class each, and large cells on their own.
//!
//! Allocation bumps through the unmarked cells of a block, in address order. So a cell is live if
//! it is marked, or if it lies below the point that allocation has reached since the last collection.

use super::cell::{Cell, GRANULE, Header};
use foldhash::{HashMap, HashMapExt};
use memmap2::MmapMut;
use std::alloc;
use std::ptr::NonNull;

const BLOCK_SIZE: usize = 16 * 1024;
const FIRST_CHUNK_SIZE: usize = 32 * BLOCK_SIZE;
const LARGEST_CHUNK_SIZE: usize = 32 << 20;
/// Large cells in this range are reused; the system allocator does as well with smaller ones.
const SPARE_SIZES: std::ops::Range<usize> = 32 << 10..2 << 20;
const MOST_SPARES: usize = 8;
/// Chunks and cells from this size on ask for huge pages. Smaller ones would waste too much of one.
const HUGE_PAGES_FROM: usize = 8 << 20;
const FIRST_CELL: usize = size_of::<BlockHeader>().next_multiple_of(64);

const CELL_SIZES: [u16; 20] = [
    16, 32, 48, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384, 512, 640, 768, 1008, 1344, 2016,
];
pub(crate) const LARGEST_SMALL_CELL: usize = CELL_SIZES[CELL_SIZES.len() - 1] as usize;

const CLASS_OF_GRANULES: [u8; LARGEST_SMALL_CELL / GRANULE + 1] = {
    let mut table = [0; LARGEST_SMALL_CELL / GRANULE + 1];
    let (mut granules, mut class) = (0, 0);
    while granules < table.len() {
        if granules * GRANULE > CELL_SIZES[class] as usize {
            class += 1;
        }
        table[granules] = class as u8;
        granules += 1;
    }
    table
};

const MARK_WORDS: usize = BLOCK_SIZE / GRANULE / 64;

/// For each size class, a bit for each granule of a block at which a cell starts.
static CELL_STARTS: [[u64; MARK_WORDS]; CELL_SIZES.len()] = {
    let (mut starts, mut class) = ([[0; MARK_WORDS]; CELL_SIZES.len()], 0);
    while class < CELL_SIZES.len() {
        let (mut offset, size) = (FIRST_CELL, CELL_SIZES[class] as usize);
        while offset + size <= BLOCK_SIZE {
            starts[class][offset / GRANULE / 64] |= 1 << (offset / GRANULE % 64);
            offset += size;
        }
        class += 1;
    }
    starts
};

/// The size class for `bytes`, at most `LARGEST_SMALL_CELL`, and the size of its cells.
#[inline(always)]
pub(crate) const fn size_class(bytes: usize) -> (usize, usize) {
    let class = CLASS_OF_GRANULES[bytes.div_ceil(GRANULE)] as usize;
    (class, CELL_SIZES[class] as usize)
}

#[repr(C)]
struct BlockHeader {
    /// 0 while the block is free.
    cell_size: u32,
    /// The offset that allocation has reached since the last collection.
    allocated_to: u32,
    /// One bit a granule, set for the first granule of each old cell.
    marks: [u64; MARK_WORDS],
    /// During a full collection, the marks from before it; else zero.
    earlier_marks: [u64; MARK_WORDS],
}

#[derive(Clone, Copy)]
struct Block(usize);

impl Block {
    #[inline(always)]
    fn containing(address: usize) -> Block {
        Block(address & !(BLOCK_SIZE - 1))
    }

    #[allow(clippy::mut_from_ref)]
    #[inline(always)]
    fn header(&self) -> &mut BlockHeader {
        // SAFETY: blocks lie in chunks that are mapped until the space is dropped, zero is a valid
        // header, and callers never keep the reference across another call.
        unsafe { &mut *(self.0 as *mut BlockHeader) }
    }

    #[inline(always)]
    fn is_marked(self, offset: usize) -> bool {
        self.header().marks[offset / GRANULE / 64] >> (offset / GRANULE % 64) & 1 != 0
    }

    fn end(self) -> usize {
        BLOCK_SIZE - (BLOCK_SIZE - FIRST_CELL) % self.header().cell_size as usize
    }

    /// Lists the offsets at which its runs of unmarked cells start and end, in order.
    fn list_holes(self, class: usize, edges: &mut Vec<u16>) {
        const PADDING: usize = LARGEST_SMALL_CELL / GRANULE / 64 + 1;
        let mut free = [0; PADDING + MARK_WORDS + 1];
        for (word, marks) in self.header().marks.iter().enumerate() {
            free[PADDING + word] = CELL_STARTS[class][word] & !marks;
        }
        let granules = CELL_SIZES[class] as usize / GRANULE;
        for word in 0..=MARK_WORDS {
            // An edge is where a cell differs from the one before it.
            let before = PADDING + word - granules / 64;
            let pair = u128::from(free[before]) << 64 | u128::from(free[before - 1]);
            let mut bits = free[PADDING + word] ^ (pair << (granules % 64) >> 64) as u64;
            while bits != 0 {
                edges.push(((word * 64 + bits.trailing_zeros() as usize) * GRANULE) as u16);
                bits &= bits - 1;
            }
        }
    }

    fn is_live(self, offset: usize) -> bool {
        let BlockHeader { cell_size, allocated_to, .. } = *self.header();
        let was_marked =
            self.header().earlier_marks[offset / GRANULE / 64] >> (offset / GRANULE % 64) & 1 != 0;
        cell_size != 0
            && offset >= FIRST_CELL
            && (self.is_marked(offset)
                || was_marked
                || offset < allocated_to as usize
                    && (offset - FIRST_CELL).is_multiple_of(cell_size as usize))
    }

    fn live_cells(self) -> impl Iterator<Item = Cell> {
        let offsets = (FIRST_CELL..self.end()).step_by(self.header().cell_size as usize);
        // SAFETY: `is_live` has just said that a cell is there.
        offsets
            .filter(move |&at| self.is_live(at))
            .flat_map(move |at| unsafe { Cell::from_address(self.0 + at) })
    }
}

/// The run of free cells that a size class is allocating from. Native code bumps it too.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Region {
    pub cursor: usize,
    pub end: usize,
}

impl Region {
    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.cursor == self.end
    }

    /// # Safety
    /// The region is not empty, and its cells have this size.
    #[inline(always)]
    pub(super) unsafe fn take(&mut self, header: Header, size: usize) -> Cell {
        // SAFETY: a region is a whole number of free cells, none at address 0.
        unsafe {
            let cell = Cell::from_address(self.cursor).unwrap_unchecked();
            self.cursor += size;
            cell.0.write(header);
            cell
        }
    }
}

/// The runs of free cells in the block that a size class is allocating from.
#[derive(Default)]
struct Holes {
    block: usize,
    /// The offsets of each run's start and end.
    edges: Vec<u16>,
    /// How many edges have been used.
    used: usize,
}

impl Holes {
    fn bytes_left(&self) -> usize {
        let (runs, _) = self.edges[self.used..].as_chunks();
        runs.iter().map(|[start, end]| usize::from(end - start)).sum()
    }
}

#[derive(Default)]
pub(super) struct Space {
    pub regions: [Region; CELL_SIZES.len()],
    holes: [Holes; CELL_SIZES.len()],
    /// Blocks with old cells and room for more, by size class.
    partial: [Vec<Block>; CELL_SIZES.len()],
    /// Blocks allocated from since the last collection.
    young: Vec<Block>,
    full: Vec<Block>,
    free: Vec<Block>,
    /// Free blocks whose memory has gone back to the system.
    released: Vec<Block>,
    blocks_made: usize,
    large_bytes: usize,
    /// Sorted by address.
    chunks: Vec<MmapMut>,
    /// The part of the newest chunk that has never been used.
    fresh: Region,
    /// The size of each large cell.
    large: Option<HashMap<Cell, usize>>,
    young_large: Vec<Cell>,
    /// The bytes of all holes so far, by size class.
    handed_out: [usize; CELL_SIZES.len()],
    large_handed_out: usize,
    /// Large cells that the last collection freed, kept so that their pages need not be mapped again.
    spare_large: Vec<(Cell, usize)>,
    /// Whether free blocks go back to the system, which huge pages would undo.
    pub releases_blocks: bool,
}

impl Space {
    /// Moves a size class's region on to the next hole of its block, if there is one.
    #[inline(always)]
    pub fn next_hole(&mut self, class: usize) -> bool {
        let Holes { block, ref edges, ref mut used } = self.holes[class];
        let Some(&[start, end]) = edges.get(*used..*used + 2) else { return false };
        *used += 2;
        self.regions[class] =
            Region { cursor: block + usize::from(start), end: block + usize::from(end) };
        true
    }

    /// Gives a size class whose block is used up another, and returns the bytes free in it.
    #[inline(never)]
    pub fn next_block(&mut self, class: usize) -> usize {
        self.note_cursor(class);
        let block = self.partial[class].pop().unwrap_or_else(|| self.empty_block());
        block.header().cell_size = CELL_SIZES[class].into();
        self.young.push(block);
        let holes = &mut self.holes[class];
        (holes.block, holes.used) = (block.0, 0);
        holes.edges.clear();
        block.list_holes(class, &mut holes.edges);
        let bytes = holes.bytes_left();
        self.handed_out[class] += bytes;
        let has_room = self.next_hole(class);
        assert!(has_room, "the sweep lists no full block as partial");
        bytes
    }

    fn empty_block(&mut self) -> Block {
        if let Some(block) = self.free.pop().or_else(|| self.released.pop()) {
            return block;
        }
        if self.fresh.cursor + BLOCK_SIZE > self.fresh.end {
            let size = (FIRST_CHUNK_SIZE << self.chunks.len().min(16)).min(LARGEST_CHUNK_SIZE);
            let chunk = MmapMut::map_anon(size)
                .unwrap_or_else(|_| alloc::handle_alloc_error(large_layout(size)));
            let start = chunk.as_ptr() as usize;
            self.prefer_huge_pages(start, size);
            self.fresh = Region { cursor: start.next_multiple_of(BLOCK_SIZE), end: start + size };
            let place = self.chunks.partition_point(|other| other.as_ptr() < chunk.as_ptr());
            self.chunks.insert(place, chunk);
        }
        self.blocks_made += 1;
        self.fresh.cursor += BLOCK_SIZE;
        Block(self.fresh.cursor - BLOCK_SIZE)
    }

    /// Saves a fault for each small page of memory that is not yet touched.
    fn prefer_huge_pages(&self, start: usize, bytes: usize) {
        #[cfg(target_os = "linux")]
        if bytes >= HUGE_PAGES_FROM && !self.releases_blocks {
            let skipped = start.next_multiple_of(rustix::param::page_size()) - start;
            // SAFETY: this advice changes no contents.
            unsafe {
                libc::madvise((start + skipped) as *mut _, bytes - skipped, libc::MADV_HUGEPAGE)
            };
        }
    }

    /// A cell of its own, with its size in the word before it. Its header is not yet written.
    pub fn allocate_large(&mut self, bytes: usize, zeroed: bool) -> Option<Cell> {
        let wanted = bytes.checked_next_multiple_of(GRANULE).filter(|&b| b < 1 << 46)?;
        // Rounding up lets a slightly larger request reuse the cell.
        let bytes = if SPARE_SIZES.contains(&wanted) {
            wanted.next_multiple_of(1 << (wanted.ilog2() - 3))
        } else {
            wanted
        };
        let spare = self.spare_large.iter().rposition(|&(_, size)| size == bytes);
        // SAFETY: the layout is not empty, and the prefix and the cell lie inside it.
        let cell = unsafe {
            if let Some((cell, _)) = spare.map(|index| self.spare_large.swap_remove(index)) {
                cell.word::<u8>(0).write_bytes(0, if zeroed { bytes } else { 0 });
                cell
            } else {
                let layout = large_layout(bytes);
                let start = if zeroed { alloc::alloc_zeroed(layout) } else { alloc::alloc(layout) };
                let cell = Cell(NonNull::new(start)?.add(GRANULE).cast());
                self.prefer_huge_pages(start as usize, bytes);
                cell.word::<usize>(0).sub(1).write(bytes);
                cell
            }
        };
        self.large.get_or_insert_with(HashMap::new).insert(cell, bytes);
        self.young_large.push(cell);
        self.large_bytes += bytes;
        self.large_handed_out += 1;
        Some(cell)
    }

    pub fn footprint(&self) -> usize {
        (self.blocks_made - self.free.len() - self.released.len()) * BLOCK_SIZE + self.large_bytes
    }

    /// Gives the system the memory of all free blocks but `kept_bytes` of them.
    pub fn release_free_blocks(&mut self, kept_bytes: usize) {
        let surplus = self.free.len().saturating_sub(kept_bytes / BLOCK_SIZE);
        for block in self.free.drain(..surplus) {
            if rustix::param::page_size() <= BLOCK_SIZE {
                // SAFETY: the block is whole pages with no cell in them, and zero is a free header.
                unsafe { libc::madvise(block.0 as *mut _, BLOCK_SIZE, libc::MADV_DONTNEED) };
            }
            self.released.push(block);
        }
    }

    /// The part of `handed_out` that allocation has not reached.
    fn unused_bytes(&self, class: usize) -> usize {
        self.regions[class].end - self.regions[class].cursor + self.holes[class].bytes_left()
    }

    pub fn cells_allocated(&self) -> u64 {
        let small = CELL_SIZES.iter().enumerate().map(|(class, &size)| {
            (self.handed_out[class] - self.unused_bytes(class)) / size as usize
        });
        (small.sum::<usize>() + self.large_handed_out) as u64
    }

    /// Takes back the unused rest of each block, so that `find` and `live_cells` are exact.
    pub fn stop_allocating(&mut self) {
        self.note_cursors();
        for class in 0..CELL_SIZES.len() {
            self.handed_out[class] -= self.unused_bytes(class);
            self.holes[class].used = self.holes[class].edges.len();
        }
        self.regions = Default::default();
    }

    /// Tells each block that is being allocated from how far that has got.
    pub fn note_cursors(&mut self) {
        (0..CELL_SIZES.len()).for_each(|class| self.note_cursor(class));
    }

    fn note_cursor(&mut self, class: usize) {
        let (Region { cursor, end }, block) = (self.regions[class], self.holes[class].block);
        if end != 0 {
            Block(block).header().allocated_to = (cursor - block) as u32;
        }
    }

    /// The live cell at `address`, if there is one.
    pub fn find(&self, address: usize) -> Option<Cell> {
        if !address.is_multiple_of(GRANULE) || address < BLOCK_SIZE {
            return None;
        }
        let cell = Cell(NonNull::new(address as *mut Header)?);
        let block = Block::containing(address);
        let after = self.chunks.partition_point(|chunk| chunk.as_ptr() as usize <= block.0);
        let is_live = match self.chunks[..after].last() {
            Some(chunk) if block.0 <= chunk.as_ptr_range().end as usize - BLOCK_SIZE => {
                block.is_live(address - block.0)
            }
            _ => self.large.as_ref().is_some_and(|large| large.contains_key(&cell)),
        };
        is_live.then_some(cell)
    }

    /// Every live cell, or at least every young one.
    pub fn live_cells(&self, include_old: bool) -> Vec<Cell> {
        let mut cells: Vec<Cell> = self.young.iter().flat_map(|block| block.live_cells()).collect();
        if include_old {
            let blocks = self.partial.iter().flatten().chain(&self.full);
            cells.extend(blocks.flat_map(|block| block.live_cells()));
            cells.extend(self.large.iter().flat_map(|large| large.keys()));
        } else {
            cells.extend(&self.young_large);
        }
        cells
    }

    /// Makes every cell young, for a full collection.
    pub fn clear_marks(&mut self) {
        for blocks in self.partial.iter_mut().chain([&mut self.full]) {
            self.young.append(blocks);
        }
        for header in self.young.iter().map(Block::header) {
            header.earlier_marks = std::mem::take(&mut header.marks);
        }
        self.young_large = self.large.iter().flat_map(|large| large.keys().copied()).collect();
    }

    /// Sorts the young blocks by what survived in them, and frees the large cells that did not.
    pub fn sweep(&mut self, survived: impl Fn(Cell) -> bool) {
        for block in self.young.drain(..).rev() {
            let header = block.header();
            header.allocated_to = 0;
            header.earlier_marks.fill(0);
            let cells: u32 = header.marks.iter().map(|word| word.count_ones()).sum();
            if cells == 0 {
                header.cell_size = 0;
                self.free.push(block);
            } else if (cells * header.cell_size) as usize > BLOCK_SIZE * 3 / 4 {
                self.full.push(block);
            } else {
                self.partial[size_class(header.cell_size as usize).0].push(block);
            }
        }
        let mut unused = std::mem::take(&mut self.spare_large);
        for cell in self.young_large.drain(..).filter(|&cell| !survived(cell)) {
            if let Some(bytes) = self.large.as_mut().and_then(|large| large.remove(&cell)) {
                self.large_bytes -= bytes;
                let is_kept = SPARE_SIZES.contains(&bytes) && self.spare_large.len() < MOST_SPARES;
                if is_kept { &mut self.spare_large } else { &mut unused }.push((cell, bytes));
            }
        }
        // SAFETY: these cells are unreachable, and in no table.
        unused.into_iter().for_each(|(cell, bytes)| unsafe { free_large(cell, bytes) });
    }
}

impl Drop for Space {
    fn drop(&mut self) {
        for (cell, bytes) in
            self.large.take().into_iter().flatten().chain(self.spare_large.drain(..))
        {
            // SAFETY: the whole heap is going away.
            unsafe { free_large(cell, bytes) };
        }
    }
}

fn large_layout(bytes: usize) -> alloc::Layout {
    alloc::Layout::from_size_align(bytes + GRANULE, GRANULE)
        .expect("sizes are bounded by the caller")
}

/// # Safety
/// `cell` came from `allocate_large` with this size, and is never used again.
unsafe fn free_large(cell: Cell, bytes: usize) {
    // SAFETY: this is the pointer and layout that `allocate_large` used.
    unsafe { alloc::dealloc(cell.word::<u8>(0).sub(GRANULE), large_layout(bytes)) }
}

impl Cell {
    /// The size in bytes, header included.
    #[inline]
    pub fn size(self) -> usize {
        if self.flags() & Header::LARGE != 0 {
            // SAFETY: `allocate_large` put the size in the word before the cell.
            unsafe { self.word::<usize>(0).sub(1).read() }
        } else {
            Block::containing(self.address()).header().cell_size as usize
        }
    }

    /// Records in its block that the cell is old.
    #[inline]
    pub(super) fn set_mark(self) {
        if self.flags() & Header::LARGE == 0 {
            let granule = self.address() % BLOCK_SIZE / GRANULE;
            Block::containing(self.address()).header().marks[granule / 64] |= 1 << (granule % 64);
        }
    }
}
