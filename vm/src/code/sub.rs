//! The body of a Sub or Coroutine PMC: a routine, and the scope that it has captured.

use super::{Routine, Scope};
use crate::call::CoroutineState;
use crate::heap::{Cell, Layout, Shape};
use crate::prelude::*;

/// A handle to a sub's body. Get it afresh after running PIR, which may change what a PMC is.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Sub(Cell);

/// What few subs need.
#[derive(Default)]
pub(crate) struct SubExtras {
    /// A name that the program gave it.
    pub name: Str,
    /// An outer sub that the program gave it.
    pub outer: Pmc,
    pub coroutine: CoroutineState,
}

impl_trace!(SubExtras { name, outer, coroutine });

impl Pmc {
    /// The body of a Sub or Coroutine.
    #[inline(always)]
    pub fn as_sub(self) -> Option<Sub> {
        self.body_with(Layout::Sub).map(Sub)
    }

    /// The body of a Sub that a fast path can call.
    #[inline(always)]
    pub fn as_plain_sub(self) -> Option<Sub> {
        self.cell().filter(|cell| Shape(cell.shape()) == Shape::SUB).map(Sub)
    }
}

// The cell has the `Sub` layout, whose three words `Sub::new` wrote.
impl Sub {
    pub const ROUTINE_WORD: usize = 1;
    pub const SCOPE_WORD: usize = 2;
    pub const EXTRAS_WORD: usize = 3;

    #[inline]
    pub fn new(vm: &mut Vm, kind: Kind, routine: Gc<Routine>) -> Sub {
        let sub = Sub(vm.new_sub_cell(kind));
        sub.set(vm, Sub::ROUTINE_WORD, routine);
        sub
    }

    #[inline(always)]
    fn set<T>(self, vm: &mut Vm, word: usize, value: T) {
        vm.heap.note_store(self.0);
        // SAFETY: see above; each caller passes the type of its word.
        unsafe { self.0.word::<T>(word).write(value) }
    }

    #[inline(always)]
    pub fn pmc(self) -> Pmc {
        // SAFETY: see above.
        unsafe { Pmc::from_cell(self.0) }
    }

    #[inline(always)]
    pub fn routine(self) -> Gc<Routine> {
        // SAFETY: see above.
        unsafe { self.0.word::<Gc<Routine>>(Sub::ROUTINE_WORD).read() }
    }

    /// Whether this is still a sub with that routine.
    #[inline]
    pub fn runs(self, routine: Gc<Routine>) -> bool {
        self.0.layout() == Layout::Sub && self.routine() == routine
    }

    /// The scope that it has captured.
    #[inline(always)]
    pub fn scope(self) -> Option<Scope> {
        // SAFETY: see above.
        unsafe { self.0.word::<Option<Scope>>(Sub::SCOPE_WORD).read() }
    }

    /// The routine must suit the scope; `Vm::set_outer_scope` sees to that.
    #[inline]
    pub(super) fn set_code(self, vm: &mut Vm, routine: Gc<Routine>, scope: Option<Scope>) {
        if routine != self.routine() {
            vm.release_sub(self);
            self.set(vm, Sub::ROUTINE_WORD, routine);
        }
        self.set(vm, Sub::SCOPE_WORD, scope);
    }

    #[inline(always)]
    pub fn existing_extras(self) -> Option<Gc<SubExtras>> {
        // SAFETY: see above.
        unsafe { self.0.word::<Option<Gc<SubExtras>>>(Sub::EXTRAS_WORD).read() }
    }

    #[inline]
    pub fn extras(self, vm: &mut Vm) -> Gc<SubExtras> {
        self.existing_extras().unwrap_or_else(|| {
            let extras = vm.manage(SubExtras::default());
            self.set(vm, Sub::EXTRAS_WORD, extras);
            extras
        })
    }

    /// What `clone` makes.
    #[inline]
    pub fn duplicate(self, vm: &mut Vm) -> Sub {
        let copy = Sub::new(vm, self.pmc().kind(), self.routine());
        copy.set(vm, Sub::SCOPE_WORD, self.scope());
        if self.existing_extras().is_some() {
            copy.assign(vm, self);
        }
        copy
    }

    /// Makes this sub do what `other` does, at every call of it.
    pub fn assign(self, vm: &mut Vm, other: Sub) {
        self.set_code(vm, other.routine(), other.scope());
        match other.existing_extras() {
            Some(from) if self != other => {
                let to = self.extras(vm);
                (vm[to].name, vm[to].outer) = (vm[from].name, vm[from].outer);
                vm.copy_coroutine_state(other, self);
            }
            extras => self.set(vm, Sub::EXTRAS_WORD, extras),
        }
    }

    /// What `get_addr` gives: the same for all that run its code.
    pub fn address(self) -> i64 {
        self.routine().cell().address() as i64
    }

    pub fn name(self, vm: &mut Vm) -> Result<Str> {
        if let Some(given) = self.existing_extras().and_then(|extras| vm[extras].name.non_null()) {
            return Ok(given);
        }
        let Routine { unit, id, .. } = vm[self.routine()];
        vm.constant(unit, vm[unit].module.sub(id).name)?.to_str(vm)
    }

    /// The sub whose lexicals it sees next, or null.
    pub fn outer(self, vm: &Vm) -> Pmc {
        let given = self.existing_extras().and_then(|extras| vm[extras].outer.non_null());
        given
            .or_else(|| vm[self.routine()].outer.map(|outer| vm[outer].own_sub))
            .unwrap_or_default()
    }
}

impl Trace for Sub {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.mark(self.0);
    }
}
