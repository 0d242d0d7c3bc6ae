//! The heap under a memory budget: what it counts, and when it must collect in full.

use super::Heap;
use super::cell::{Cell, Header};
use crate::Vm;

/// How much may be allocated between two looks at the budget.
const STEP: usize = 4 << 20;

#[derive(Clone, Copy)]
pub(super) struct Budget {
    bytes: usize,
    /// The use at which a collection must be a full one.
    full_collection_at: usize,
}

impl Heap {
    pub fn set_budget(&mut self, bytes: Option<usize>) {
        self.budget = bytes.map(|bytes| Budget { bytes, full_collection_at: bytes / 4 });
        self.space.releases_blocks = bytes.is_some();
    }

    /// The memory that it holds, in whole blocks.
    pub fn footprint(&self) -> usize {
        let property_bytes = self.properties.capacity() * 2 * size_of::<Cell>();
        self.space.footprint() + self.outside_bytes + property_bytes
    }

    pub fn is_near_budget(&self, in_use: usize) -> bool {
        self.budget.is_some_and(|budget| in_use >= budget.full_collection_at)
    }

    /// After a full collection. An op cannot collect, so garbage must never take much of the room
    /// that a large allocation could need.
    pub fn plan_within_budget(&mut self, in_use: usize) {
        if let Some(budget) = &mut self.budget {
            let room = budget.bytes.saturating_sub(in_use);
            budget.full_collection_at = in_use + (room / 4).max(STEP);
            self.space.release_free_blocks(STEP);
        }
    }

    pub(super) fn largest_nursery(&self) -> usize {
        self.budget.map_or(usize::MAX, |_| STEP)
    }
}

impl Vm {
    /// A cell of a size that a program chose; `None` if the budget or the system refuses it.
    #[inline(always)]
    pub(super) fn try_allocate(&mut self, header: Header, bytes: usize) -> Option<Cell> {
        self.admit(bytes)?;
        self.heap.try_allocate(header, bytes)
    }

    /// The caller throws an ordinary error, which the stopped call's own then replaces.
    #[inline(always)]
    pub(super) fn admit(&mut self, bytes: usize) -> Option<()> {
        if bytes > super::LARGEST_SMALL_CELL { self.afford(bytes).ok() } else { Some(()) }
    }
}
