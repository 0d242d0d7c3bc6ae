//! Marking: how values tell the collector what they refer to.

use super::cell::{Cell, Header, Layout, OWNER_WORD};
use super::space::Space;
use super::{ArrayCell, Properties, data};
use std::collections::VecDeque;

/// A Rust value that may hold heap handles. `impl_trace!` writes most implementations.
pub(crate) trait Trace {
    /// Must trace every handle in the value.
    fn trace(&self, tracer: &mut Tracer);

    /// The bytes that the value owns outside the heap, if they can be many.
    fn outside_bytes(&self) -> usize {
        0
    }
}

/// Implements [`Trace`] for a struct. Every field must be listed, so none can be forgotten:
/// `impl_trace!(Iterator { array } ignoring { position });`
macro_rules! impl_trace {
    ($type:ty { $($traced:ident),* $(,)? } $(ignoring { $($ignored:ident),* $(,)? })?) => {
        impl $crate::heap::Trace for $type {
            fn trace(&self, _tracer: &mut $crate::heap::Tracer) {
                let Self { $($traced,)* $($($ignored: _,)*)? } = self;
                $($crate::heap::Trace::trace($traced, _tracer);)*
            }

            fn outside_bytes(&self) -> usize {
                0 $(+ $crate::heap::Trace::outside_bytes(&self.$traced))*
            }
        }
    };
}
pub(crate) use impl_trace;

/// How many cells are on their way from memory while others are traced.
const LOOKAHEAD: usize = 16;

#[inline(always)]
fn prefetch(cell: Cell) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, which is only a hint.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(cell.word(0));
        // Most cells with references reach into a second cache line.
        _mm_prefetch::<_MM_HINT_T0>(cell.word(7));
    }
    let _ = cell;
}

pub(crate) struct Tracer {
    pub(super) colour: u8,
    pub(super) is_full: bool,
    pub(super) space: *const Space,
    /// Marked cells whose contents are still to be traced.
    pub(super) pending: Vec<Cell>,
    /// Cells that were found, but whose headers are not read yet.
    pub(super) arriving: [Option<Cell>; LOOKAHEAD],
    pub(super) marked_bytes: usize,
    /// References followed, as a measure of what the collection cost.
    pub(super) work: usize,
}

impl Tracer {
    #[inline]
    pub fn has_reached(&self, cell: Cell) -> bool {
        cell.age() & !Header::WATCHED == self.colour
    }

    /// The cell counts as reached only after `drain`.
    #[inline(always)]
    pub fn mark(&mut self, cell: Cell) {
        prefetch(cell);
        let oldest = self.arriving[self.work % LOOKAHEAD].replace(cell);
        self.work += 1;
        if let Some(cell) = oldest.filter(|&cell| !self.has_reached(cell)) {
            self.reach(cell);
        }
    }

    #[inline]
    fn reach(&mut self, cell: Cell) {
        let (layout, flags) = (cell.layout(), cell.flags());
        self.marked_bytes += cell.size();
        cell.set_mark();
        cell.edit_header(|header| header.age = self.colour | Header::WATCHED);
        if layout.has_references() || flags & Header::HAS_PROPERTIES != 0 {
            self.pending.push(cell);
        }
    }

    /// Marks the cell at each word that is a live cell's address. Slots carry no tags, and a dead
    /// register may hold anything.
    pub fn scan(&mut self, words: &[u64]) {
        self.work += words.len();
        for &word in words {
            // SAFETY: the heap is neither moved nor changed between `begin_collection` and `sweep`.
            unsafe { &*self.space }.find(word as usize).trace(self);
        }
    }

    /// Traces everything that the marked cells reach, without recursion.
    pub(super) fn drain(&mut self, properties: &Properties) {
        loop {
            while let Some(cell) = self.pending.pop() {
                self.trace_contents(cell);
                if cell.flags() & Header::HAS_PROPERTIES != 0 {
                    properties[&cell].trace(self);
                }
            }
            if !self.take_arrivals() {
                return;
            }
        }
    }

    /// Looks at the cells that are on their way, and says whether that left any to trace.
    fn take_arrivals(&mut self) -> bool {
        for place in 0..LOOKAHEAD {
            if let Some(cell) = self.arriving[place].take().filter(|&cell| !self.has_reached(cell))
            {
                self.reach(cell);
            }
        }
        !self.pending.is_empty()
    }

    fn trace_contents(&mut self, cell: Cell) {
        let header = cell.header();
        let (first, count): (*mut Option<Cell>, usize) = match header.layout {
            Layout::Empty | Layout::Int | Layout::Num | Layout::InlineString | Layout::Buffer => {
                return;
            }
            Layout::Str | Layout::Boxed | Layout::Forward => (cell.word(1), 1),
            Layout::Pair => (cell.word(1), 2),
            Layout::Sub | Layout::Object => (cell.word(1), cell.size() / 8 - 1),
            Layout::Record => (cell.word(1), header.shape as usize),
            Layout::IntArray
            | Layout::NumArray
            | Layout::BoolArray
            | Layout::ByteArray
            | Layout::SharedString => (cell.word(OWNER_WORD), 1),
            Layout::StrArray | Layout::PmcArray => {
                // SAFETY: the layout says that this is an array.
                let array = unsafe { cell.word::<ArrayCell>(0).read() };
                array.buffer.trace(self);
                (array.items.cast(), array.len as usize)
            }
            // SAFETY: the layout says that this is a data cell.
            Layout::Data => return unsafe { data::trace(cell, self) },
        };
        // SAFETY: by the cell's layout, these words are initialised references.
        unsafe { std::slice::from_raw_parts(first, count) }.trace(self);
    }
}

impl Trace for Cell {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(*self);
    }
}

impl<T: Trace> Trace for Option<T> {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        if let Some(value) = self {
            value.trace(tracer);
        }
    }

    fn outside_bytes(&self) -> usize {
        self.as_ref().map_or(0, T::outside_bytes)
    }
}

impl<T: Trace + ?Sized> Trace for Box<T> {
    fn trace(&self, tracer: &mut Tracer) {
        (**self).trace(tracer);
    }

    fn outside_bytes(&self) -> usize {
        (**self).outside_bytes()
    }
}

impl<A: Trace, B: Trace> Trace for (A, B) {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
        self.1.trace(tracer);
    }
}

macro_rules! trace_entries {
    ($($map:ty),*) => {$(
        impl<K: Trace, V: Trace, S> Trace for $map {
            fn trace(&self, tracer: &mut Tracer) {
                for (key, value) in self {
                    key.trace(tracer);
                    value.trace(tracer);
                }
            }

            fn outside_bytes(&self) -> usize {
                self.capacity() * size_of::<(K, V, [usize; 2])>()
            }
        }
    )*};
}
trace_entries!(std::collections::HashMap<K, V, S>, indexmap::IndexMap<K, V, S>);

macro_rules! trace_items {
    ($($list:ty),*) => {$(
        impl<T: Trace> Trace for $list {
            #[inline]
            fn trace(&self, tracer: &mut Tracer) {
                self.iter().for_each(|item| item.trace(tracer));
            }

            fn outside_bytes(&self) -> usize {
                self.len() * size_of::<T>()
            }
        }
    )*};
}
trace_items!([T], Vec<T>, VecDeque<T>);

macro_rules! trace_nothing {
    ($($plain:ty),*) => {$(
        impl Trace for $plain {
            fn trace(&self, _: &mut Tracer) {}
        }
    )*};
}
trace_nothing!((), bool, u8, u32, u64, usize, i64, f64, String);
