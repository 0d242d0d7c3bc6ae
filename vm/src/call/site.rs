//! What one call site knows and caches.

use super::{Plan, Signature};
use crate::code::Routine;
use crate::heap::Shape;
use crate::prelude::*;
use arrayvec::ArrayVec;

/// A site that sees more classes, or combinations of them, looks the rest up elsewhere.
const METHOD_CACHE_SIZE: usize = 8;
const MULTI_CACHE_SIZE: usize = 32;
/// Multis with more arguments than this are not cached.
const MULTI_KEY_SIZE: usize = 4;
pub(crate) const CALLEES_NOTED: usize = 6;

#[derive(Clone, Copy)]
pub(crate) enum Location {
    Slot(u32),
    Constant(u64),
}

/// What a site calls.
#[derive(Clone, Copy)]
pub(crate) enum Target {
    /// The PMC in this slot.
    Slot(u32),
    Constant(Pmc),
    /// The method with this name.
    Method(Str),
    /// The method whose name is in this slot.
    MethodNamedIn(u32),
}

/// The shapes of a multi's PMC arguments; `Shape::NULL` for the others.
pub(crate) type MultiKey = [Shape; MULTI_KEY_SIZE];

pub(crate) struct CallSite {
    pub args: Signature,
    pub target: Target,
    /// The slot of the first argument.
    pub first: u32,
    pub is_tail: bool,
    /// For a closed call, which puts arguments where its callee wants them: where each one is.
    pub locations: Box<[Location]>,
    pub methods: ArrayVec<(Shape, Pmc), METHOD_CACHE_SIZE>,
    pub multi: Pmc,
    pub candidates: Vec<(MultiKey, Pmc)>,
    /// The routines that it has called, for the JIT to inline.
    pub callees: ArrayVec<Gc<Routine>, CALLEES_NOTED>,
    pub has_called_host: bool,
    plan: Option<&'static Plan>,
}

// SAFETY: a plan is immutable, and moves between threads with the VM that owns it and this site.
unsafe impl Send for CallSite {}

impl Trace for CallSite {
    fn trace(&self, tracer: &mut Tracer) {
        self.methods.iter().for_each(|(_, method)| method.trace(tracer));
        self.candidates.iter().for_each(|(_, candidate)| candidate.trace(tracer));
        self.multi.trace(tracer);
        self.callees.trace(tracer);
        self.plan.map(|plan| plan.wanted).trace(tracer);
    }
}

impl CallSite {
    pub fn new(args: Signature, target: Target, first: u32, is_tail: bool) -> CallSite {
        CallSite {
            args,
            target,
            first,
            is_tail,
            locations: Box::default(),
            methods: ArrayVec::new(),
            multi: Pmc::NULL,
            candidates: Vec::new(),
            callees: ArrayVec::new(),
            has_called_host: false,
            plan: None,
        }
    }

    pub fn clear_caches(&mut self) {
        self.methods.clear();
        self.candidates.clear();
    }

    #[inline(always)]
    pub fn cached_method(&self, shape: Shape) -> Option<Pmc> {
        self.methods.iter().find(|&&(cached, _)| cached == shape).map(|&(_, method)| method)
    }

    /// Whether `note_callee` would learn nothing from this routine.
    #[inline(always)]
    #[allow(clippy::manual_contains, reason = "`contains` is slower on so few")]
    pub fn has_noted(&self, routine: Gc<Routine>) -> bool {
        self.callees.iter().any(|&noted| noted == routine) || self.callees.is_full()
    }

    /// How its arguments were last bound, if that took more than comparing signatures.
    pub fn plan(&self) -> Option<&Plan> {
        self.plan
    }

    #[inline]
    pub(super) fn plan_for(&mut self, vm: &mut Vm, params: Signature) -> &'static Plan {
        match self.plan {
            Some(plan) if plan.wanted == params => plan,
            _ => self.plan.insert(vm.plan(self.args, params)),
        }
    }
}

impl Vm {
    /// What a site of the running frame calls this time.
    ///
    /// # Safety
    /// Its arguments are in place.
    #[inline]
    pub(crate) unsafe fn callee_of(&mut self, site: &mut CallSite) -> Result<Pmc> {
        let window = self.stack.top.window;
        // SAFETY: lowering gave the site these slots, with these types.
        unsafe {
            let invocant = || window.add(site.first as usize).cast::<Pmc>().read();
            match site.target {
                Target::Slot(slot) => Ok(window.add(slot as usize).cast::<Pmc>().read()),
                Target::Constant(callee) => Ok(callee),
                Target::Method(name) => self.method_for_site(invocant(), name, site),
                Target::MethodNamedIn(slot) => {
                    self.method_to_call(invocant(), window.add(slot as usize).cast::<Str>().read())
                }
            }
        }
    }

    #[inline]
    fn method_for_site(&mut self, invocant: Pmc, name: Str, site: &mut CallSite) -> Result<Pmc> {
        if let Some(method) = site.cached_method(invocant.shape()) {
            return Ok(method);
        }
        let question = (invocant.shape().0 as usize, name.address());
        if site.methods.is_full()
            && let Some(method) = self.recent.methods.get(question)
        {
            return Ok(method);
        }
        if self.options.optimize
            && !invocant.is_null()
            && let Some(method) = self.method_of_shape(invocant, name)
        {
            match site.methods.try_push((invocant.shape(), method)) {
                Ok(()) => self.note_filled_cache(),
                Err(_) => self.recent.methods.note(question, method),
            }
            return Ok(method);
        }
        self.method_to_call(invocant, name)
    }

    /// Records what a site of the running frame called.
    #[inline(never)]
    pub(crate) fn note_callee(&mut self, site: &mut CallSite, routine: Gc<Routine>) {
        if site.callees.try_push(routine).is_ok() {
            self.note_filled_cache();
        }
    }

    /// # Safety
    /// The site's arguments, which are static, are in the slots from `first` on.
    #[inline]
    pub(super) unsafe fn dispatch_multi(
        &mut self,
        multi: Pmc,
        site: &mut CallSite,
        first: *const u64,
    ) -> Result<Pmc> {
        let args = site.args;
        let mut key = [Shape::NULL; MULTI_KEY_SIZE];
        for (index, (shape, entry)) in key.iter_mut().zip(&args.entries).enumerate() {
            if entry.ty == Type::Pmc {
                // SAFETY: the caller's promise.
                *shape = unsafe { first.add(index).cast::<Pmc>().read() }.shape();
            }
        }
        if site.multi == multi
            && let Some(&(_, candidate)) = site.candidates.iter().find(|(cached, _)| *cached == key)
        {
            return Ok(candidate);
        }
        let candidate = self.with_arguments(|vm, arguments| {
            // SAFETY: the caller's promise.
            unsafe { vm.gather(args, first, arguments)? };
            vm.choose_candidate(multi, &arguments.positional)
        })?;
        let fits_key = args
            .entries
            .iter()
            .skip(MULTI_KEY_SIZE)
            .all(|entry| entry.ty != Type::Pmc || entry.name.is_some());
        if self.options.optimize && fits_key {
            if site.multi != multi || site.candidates.len() == MULTI_CACHE_SIZE {
                site.multi = multi;
                site.candidates.clear();
            }
            site.candidates.push((key, candidate));
            self.note_filled_cache();
        }
        Ok(candidate)
    }
}
