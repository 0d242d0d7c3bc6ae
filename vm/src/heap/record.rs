//! A cell of untyped words, references first.

use super::cell::{Cell, Header, Layout};
use super::{Heap, Trace, Tracer};

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Record(Cell);

impl Record {
    #[inline(always)]
    pub const fn header(references: usize) -> Header {
        Header::new(references as u32, 0, Layout::Record)
    }

    /// A zeroed record of `words` words, of which the first `references` are traced.
    #[inline]
    pub fn new(heap: &mut Heap, references: usize, words: usize) -> Record {
        Record(heap.allocate_zeroed(Record::header(references), (1 + words.max(references)) * 8))
    }

    /// # Safety
    /// Word `index` exists and holds a `T`, which is one word long.
    #[inline(always)]
    pub unsafe fn get<T>(self, index: usize) -> T {
        // SAFETY: the caller's promise.
        unsafe { self.0.word::<T>(1 + index).read() }
    }

    /// # Safety
    /// Word `index` exists and is meant for a `T`, which is one word long.
    #[inline(always)]
    pub unsafe fn set<T>(self, heap: &mut Heap, index: usize, value: T) {
        heap.note_store(self.0);
        // SAFETY: the caller's promise.
        unsafe { self.0.word::<T>(1 + index).write(value) }
    }
}

impl Trace for Record {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(self.0);
    }
}
