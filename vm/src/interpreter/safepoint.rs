//! Collecting garbage between ops, when every live value is in a window or another root.

use crate::call::HEADER_SLOTS;
use crate::heap::NURSERY_BYTES;
use crate::prelude::*;

impl Vm {
    /// Runs the collection that is due, unless waiting for a short call from Rust to end is cheaper.
    #[cold]
    pub(crate) fn safepoint(&mut self) {
        let (allocated, is_stressed) = (self.heap.bytes_allocated(), self.heap.is_stressed());
        let should_wait = self.doors.innermost_unrooted().is_some_and(|door| {
            !is_stressed
                && door.pins.is_unused()
                && allocated - door.allocated_before < NURSERY_BYTES
        });
        if should_wait {
            self.doors.collection_postponed = true;
            self.heap.postpone_collection();
        } else {
            self.collect_garbage(false);
        }
    }

    /// Only for safepoints, and for ops that hold no handle.
    pub(crate) fn collect_garbage(&mut self, is_full: bool) {
        if self.collection_blocks > 0 {
            self.heap.postpone_collection();
            return self.check_memory(0, 0);
        }
        let is_full = is_full || self.heap.is_near_budget(self.memory_in_use());
        // A result can lie just past the frame, on its way back into an op.
        let top_size = self.top_frame_size() + HEADER_SLOTS + 1;
        let pins = self.doors.innermost_unrooted().map(|door| &mut door.pins);
        let mut collection = self.heap.begin_collection(is_full, pins);
        collection.tracer.scan(self.stack.used(top_size));
        self.trace_roots(&mut collection.tracer);
        self.heap.finish_marking(&mut collection);
        self.release_unreached_regions(&mut collection);
        self.release_unreached_homes(&collection.tracer);
        self.with_filled_caches.retain(|routine| collection.tracer.has_reached(routine.cell()));
        let was_full = collection.is_full();
        self.recent.forget();
        self.heap.sweep(collection);
        if was_full {
            self.age_native_code();
            self.signatures.sweep();
            self.heap.plan_within_budget(self.memory_in_use());
            self.check_memory(0, 0);
        }
    }
}
