//! One collection, from its roots to its sweep, and the choice of when the next is due.

use super::cell::{Cell, Header};
use super::{Heap, NURSERY_BYTES, Trace, Tracer, data};

pub(super) const FIRST_FULL_COLLECTION: usize = 4 << 20;
const STRESS_FULL_INTERVAL: u64 = 64;

/// Keeps alive everything that Rust code may hold while it waits for PIR that it called.
///
/// Such code roots nothing. Instead the first young collection above it promotes every young cell,
/// and the first full one lists every cell as a root until the call returns.
#[derive(Default)]
pub(crate) struct Pins {
    promoted: bool,
    everything: Option<Vec<Cell>>,
}

impl Pins {
    pub fn is_unused(&self) -> bool {
        !self.promoted
    }
}

impl Trace for Pins {
    fn trace(&self, tracer: &mut Tracer) {
        if tracer.is_full {
            self.everything.trace(tracer);
        }
    }
}

/// A collection in progress. The VM traces its roots, then calls `finish_marking` and `sweep`.
pub(crate) struct Collection {
    pub tracer: Tracer,
}

impl Collection {
    pub fn is_full(&self) -> bool {
        self.tracer.is_full
    }
}

impl Heap {
    /// Lets the program allocate another nursery before a collection is due.
    pub fn postpone_collection(&mut self) {
        self.next_collection = self.allocated + NURSERY_BYTES;
        self.collection_due = false;
    }

    pub fn request_full_collection(&mut self) {
        (self.next_full_collection, self.collection_due) = (0, true);
    }

    /// How many cells have not been freed. This visits them all.
    pub fn count_cells(&mut self) -> usize {
        self.space.note_cursors();
        self.space.live_cells(true).len()
    }

    pub fn is_stressed(&self) -> bool {
        self.stress
    }

    pub fn begin_collection(&mut self, force_full: bool, pins: Option<&mut Pins>) -> Collection {
        self.collections += 1;
        let is_full = force_full
            || self.old_bytes >= self.next_full_collection
            || self.stress && self.collections.is_multiple_of(STRESS_FULL_INTERVAL);
        self.space.stop_allocating();
        let mut roots = Vec::new();
        if let Some(pins) = pins {
            if is_full && pins.everything.is_none() {
                pins.everything = Some(self.space.live_cells(true));
            } else if !pins.promoted {
                roots = self.space.live_cells(false);
            }
            pins.promoted = true;
        }
        let mut pending = std::mem::take(&mut self.remembered);
        if is_full {
            pending.clear();
            self.colour ^= 3;
            self.space.clear_marks();
            (self.old_bytes, self.old_destructibles) = (0, 0);
        }
        pending.iter().for_each(|cell| cell.edit_header(|header| header.age |= Header::WATCHED));
        let mut tracer = Tracer {
            colour: self.colour,
            is_full,
            pending,
            space: &self.space,
            arriving: Default::default(),
            marked_bytes: 0,
            work: 0,
        };
        roots.trace(&mut tracer);
        Collection { tracer }
    }

    pub fn finish_marking(&self, collection: &mut Collection) {
        collection.tracer.drain(&self.properties);
    }

    pub fn sweep(&mut self, Collection { tracer }: Collection) {
        if tracer.is_full {
            self.properties.retain(|&cell, _| tracer.has_reached(cell));
        }
        for cell in self.young_properties.drain(..).filter(|&cell| !tracer.has_reached(cell)) {
            self.properties.remove(&cell);
        }
        self.old_bytes += tracer.marked_bytes;
        let marked_bytes = self.old_bytes;
        let young = self.destructible.split_off(self.old_destructibles);
        for cell in young {
            // SAFETY: only data cells are listed, once each; an unreached one is never used again.
            unsafe {
                if tracer.has_reached(cell) {
                    self.old_bytes += data::outside_bytes(cell);
                    self.destructible.push(cell);
                } else {
                    data::destroy(cell);
                }
            }
        }
        self.old_destructibles = self.destructible.len();
        if tracer.is_full {
            self.outside_bytes = self.old_bytes - marked_bytes;
        }
        self.space.sweep(|cell| tracer.has_reached(cell));

        let mut nursery = NURSERY_BYTES;
        if tracer.is_full {
            self.next_full_collection = FIRST_FULL_COLLECTION.max(self.old_bytes * 2);
        } else {
            // A deep stack or a huge remembered array is scanned every time: keep that linear.
            nursery = nursery.max(tracer.work * 8).min(self.largest_nursery());
        }
        self.next_collection = if self.stress { 0 } else { self.allocated + nursery };
        self.collection_due = false;
        self.remembered = tracer.pending;
    }
}
