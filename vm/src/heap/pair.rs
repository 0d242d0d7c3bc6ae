//! The body of a PMC that is two others, in its own cell.

use super::Pmc;
use super::cell::{Cell, Header, Layout};
use crate::Vm;
use crate::pmc::Kind;

/// Get it afresh after running PIR, which may change what a PMC is.
#[derive(Clone, Copy)]
pub(crate) struct Pair(Cell);

impl Pmc {
    #[inline(always)]
    pub fn pair(self) -> Option<Pair> {
        self.body_with(Layout::Pair).map(Pair)
    }
}

impl Vm {
    #[inline]
    pub(crate) fn new_pair(&mut self, kind: Kind, parts: [Pmc; 2]) -> Pmc {
        let bytes = size_of::<Header>() + size_of_val(&parts);
        let cell = self.heap.allocate(Header::pmc(kind, Layout::Pair), bytes);
        // SAFETY: the cell has room for the parts.
        unsafe { cell.word::<[Pmc; 2]>(1).write(parts) };
        Pmc(Some(cell))
    }
}

impl Pair {
    #[inline(always)]
    pub fn get(self) -> [Pmc; 2] {
        // SAFETY: the cell has the `Pair` layout.
        unsafe { self.0.word::<[Pmc; 2]>(1).read() }
    }

    #[inline]
    pub fn set(self, vm: &mut Vm, parts: [Pmc; 2]) {
        vm.heap.note_store(self.0);
        // SAFETY: the cell has the `Pair` layout.
        unsafe { self.0.word::<[Pmc; 2]>(1).write(parts) }
    }
}
