//! Lexicals. They live in a scope object that each call of their sub makes, apart from its frame,
//! so a closure keeps scopes alive and never frames.
//!
//! Lowering resolves names along the `:outer` chain. A sub that is given any other scope switches to
//! its routine's irregular twin, which looks every name up when it runs.

use super::{Routine, Sub};
use crate::heap::Record;
use crate::prelude::*;
use conure_pbc::Register;
use foldhash::HashMap;

#[derive(Clone, Copy)]
pub(crate) struct Lexical {
    pub ty: Type,
    /// Its word in the scope.
    pub word: u32,
}

/// The lexicals that a routine declares.
pub(crate) struct Pad {
    /// In the order of their declaration.
    pub names: Vec<Str>,
    by_name: HashMap<Str, Lexical>,
    /// A bit for the hash of each name, which spares most failing look-ups.
    filter: u64,
    pub(super) words_of_registers: HashMap<Register, u32>,
    /// How many words a scope has, and how many of them, at the start, are references.
    pub words: u32,
    pub references: u32,
}

impl_trace!(Pad { names } ignoring { by_name, filter, words_of_registers, words, references });

impl Pad {
    #[inline]
    pub fn find(&self, name: Str) -> Option<Lexical> {
        if self.filter & filter_bit(name) == 0 { None } else { self.by_name.get(&name).copied() }
    }
}

#[inline]
fn filter_bit(name: Str) -> u64 {
    1 << (name.hash_code() % 64)
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Scope(Record);

// The record was made by `Vm::new_scope` from its routine's pad.
impl Scope {
    pub const ROUTINE_WORD: usize = 0;
    pub const OUTER_WORD: usize = 1;
    const FIRST_LEXICAL: u32 = 2;

    #[inline(always)]
    pub fn record(self) -> Record {
        self.0
    }

    #[inline(always)]
    pub fn routine(self) -> Gc<Routine> {
        // SAFETY: see above.
        unsafe { self.0.get(Scope::ROUTINE_WORD) }
    }

    #[inline(always)]
    pub fn outer(self) -> Option<Scope> {
        // SAFETY: see above.
        unsafe { self.0.get(Scope::OUTER_WORD) }
    }

    /// This scope and those outside it.
    pub fn chain(self) -> impl Iterator<Item = Scope> {
        std::iter::successors(Some(self), |scope| scope.outer())
    }

    #[inline]
    pub fn pad(self, vm: &Vm) -> Gc<Pad> {
        vm[self.routine()].pad.expect("a routine with scopes has a pad")
    }

    /// The value of one of its own lexicals.
    #[inline]
    pub fn get(self, vm: &Vm, name: Str) -> Option<Value> {
        let lexical = vm[self.pad(vm)].find(name)?;
        // SAFETY: see above.
        Some(unsafe { Value::from_bits(lexical.ty, self.0.get(lexical.word as usize)) })
    }

    /// Sets one of its own lexicals. Says whether there is one of that name.
    pub fn set(self, vm: &mut Vm, name: Str, value: Value) -> Result<bool> {
        let Some(lexical) = vm[self.pad(vm)].find(name) else { return Ok(false) };
        let bits = vm.lexical_as(name, Some(value), lexical.ty)?.bits();
        // SAFETY: see above.
        unsafe { self.0.set(&mut vm.heap, lexical.word as usize, bits) };
        Ok(true)
    }
}

impl Trace for Scope {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }
}

/// What lowering knows about a name.
#[derive(Clone, Copy)]
pub(super) enum Resolved {
    /// It is this many scopes out from the frame's.
    At(u16, Lexical),
    Absent,
    Unknown,
}

impl Vm {
    /// The value of a lexical, which is never converted; zero or null if there is none.
    #[inline]
    pub(crate) fn lexical_as(
        &mut self,
        name: Str,
        value: Option<Value>,
        ty: Type,
    ) -> Result<Value> {
        match value {
            Some(value) if value.ty() != ty => raise!(
                self,
                ErrorKind::LexNotFound,
                "Lexical '{name}' is of wrong register type in lexical lookup"
            ),
            _ => Ok(value.unwrap_or(Value::zero(ty))),
        }
    }

    /// The lexicals that a routine declares; `None` if its calls make no scope.
    pub(crate) fn pad_of(&mut self, routine: Gc<Routine>) -> Result<Option<Gc<Pad>>> {
        let Routine { unit, id, pad, is_outer, is_irregular, .. } = self[routine];
        let module = self[unit].module.clone();
        let sub = module.sub(id);
        if pad.is_some() || sub.lexicals.is_empty() && !(is_outer || is_irregular || sub.flags.lex)
        {
            return Ok(pad);
        }
        let (by_name, words_of_registers) = (HashMap::default(), HashMap::default());
        let mut pad = Pad {
            names: Vec::new(),
            by_name,
            filter: 0,
            words_of_registers,
            words: Scope::FIRST_LEXICAL,
            references: 0,
        };
        for wants_references in [true, false] {
            for lexical in sub
                .lexicals
                .iter()
                .filter(|lexical| (lexical.register.ty >= Type::Str) == wants_references)
            {
                pad.words_of_registers.entry(lexical.register).or_insert_with(|| {
                    pad.words += 1;
                    pad.words - 1
                });
            }
            if wants_references {
                pad.references = pad.words;
            }
        }
        for lexical in &sub.lexicals {
            let name = self.constant(unit, lexical.name)?.to_str(self)?;
            pad.names.push(name);
            pad.filter |= filter_bit(name);
            pad.by_name.insert(
                name,
                Lexical {
                    ty: lexical.register.ty,
                    word: pad.words_of_registers[&lexical.register],
                },
            );
        }
        self[routine].pad = Some(self.manage(pad));
        Ok(self[routine].pad)
    }

    pub(super) fn resolve_lexical(&mut self, routine: Gc<Routine>, name: Str) -> Result<Resolved> {
        let (mut next, mut depth) = (Some(routine), 0_u16);
        while let Some(routine) = next {
            if let Some(pad) = self.pad_of(routine)? {
                if let Some(lexical) = self[pad].find(name) {
                    return Ok(Resolved::At(depth, lexical));
                }
                depth = depth.saturating_add(1);
            }
            if self[routine].is_irregular || depth == u16::MAX {
                return Ok(Resolved::Unknown);
            }
            next = self[routine].outer;
        }
        Ok(Resolved::Absent)
    }

    #[inline]
    fn new_scope(&mut self, routine: Gc<Routine>, outer: Option<Scope>) -> Scope {
        let pad = &self[self[routine].pad.expect("a routine with scopes has a pad")];
        let (references, words) = (pad.references as usize, pad.words as usize);
        let scope = Scope(Record::new(&mut self.heap, references, words));
        // SAFETY: every scope starts with these two references.
        unsafe {
            scope.0.set(&mut self.heap, Scope::ROUTINE_WORD, routine);
            scope.0.set(&mut self.heap, Scope::OUTER_WORD, outer);
        }
        if self[routine].is_outer || self[routine].is_irregular {
            self[routine].latest_scope = Some(scope);
        }
        scope
    }

    /// Makes the scope of a call of `sub`, whose routine has a pad.
    #[inline]
    pub(crate) fn enter_scope(&mut self, sub: Sub) -> Scope {
        let outer = self.outer_scope(sub);
        self.new_scope(sub.routine(), outer)
    }

    /// The scope outside a call of `sub`: the one it captured, or else that of its outer sub's most
    /// recent call.
    #[inline]
    pub(crate) fn outer_scope(&mut self, sub: Sub) -> Option<Scope> {
        let routine = &self[sub.routine()];
        match sub.scope() {
            None if routine.outer.is_some() || routine.is_irregular => self.uncaptured_scope(sub),
            captured => captured,
        }
    }

    fn uncaptured_scope(&mut self, sub: Sub) -> Option<Scope> {
        // Outer subs that have never run get a scope with nothing set, outermost first.
        let mut never_run: Vec<Gc<Routine>> = Vec::new();
        let (mut inner, mut inner_routine) = (Some(sub), sub.routine());
        let mut scope = loop {
            let given = inner
                .filter(|_| self[inner_routine].is_irregular)
                .and_then(|inner| inner.outer(self).as_sub());
            let Some(routine) = given.map(Sub::routine).or(self[inner_routine].outer) else {
                break None;
            };
            let running = || {
                self.frames()
                    .filter(|frame| frame.routine() == Some(routine))
                    .find_map(|frame| frame.scope(self))
            };
            if let Some(scope) =
                self[routine].latest_scope.or_else(|| given.and_then(|_| running()))
            {
                break Some(scope);
            }
            if never_run.contains(&routine) {
                break None;
            }
            never_run.push(routine);
            (inner, inner_routine) = (
                given.or(self[routine].own_sub.as_sub()).filter(|outer| outer.runs(routine)),
                routine,
            );
            if let Some(captured) = inner.and_then(Sub::scope) {
                break Some(captured);
            }
        };
        for routine in never_run.into_iter().rev() {
            // A pad's names are string constants, which cannot fail to link.
            if let Ok(Some(_)) = self.pad_of(routine) {
                scope = Some(self.new_scope(routine, scope));
            }
        }
        scope
    }

    /// Makes `scope` the one outside every later call of `sub`.
    #[inline]
    pub(crate) fn set_outer_scope(&mut self, sub: Sub, scope: Option<Scope>) {
        let mut routine = sub.routine();
        if scope.is_some_and(|scope| self[routine].outer != Some(scope.routine())) {
            routine = self.irregular_twin(routine);
        }
        sub.set_code(self, routine, scope);
    }

    /// Makes `outer` the sub whose lexicals `sub` sees when it has captured none.
    pub(crate) fn set_outer_sub(&mut self, sub: Sub, outer: Pmc) {
        let (extras, twin) = (sub.extras(self), self.irregular_twin(sub.routine()));
        self[extras].outer = outer;
        if let Some(routine) = outer.as_sub().map(Sub::routine)
            && let Ok(Some(_)) = self.pad_of(routine)
            && !std::mem::replace(&mut self[routine].is_outer, true)
        {
            // Its calls must now record their scopes.
            self.discard_native_code();
        }
        let frame = self.frames().find(|frame| frame.sub().map(Sub::pmc) == Some(outer));
        sub.set_code(self, twin, frame.and_then(|frame| frame.scope(self)));
    }

    #[cold]
    fn irregular_twin(&mut self, routine: Gc<Routine>) -> Gc<Routine> {
        if self[routine].is_irregular {
            return routine;
        }
        if let Some(twin) = self[routine].irregular_twin {
            return twin;
        }
        let twin = self.make_twin(routine);
        // Inner subs that are called without being captured must see the twin's scopes.
        let unit = self[routine].unit;
        let first_inner =
            if self[routine].is_outer { self[routine].id.0 as usize + 1 } else { usize::MAX };
        for index in first_inner..self[unit].subs.len() {
            if let Some(inner) = self[unit].subs[index].as_sub()
                && !self[inner.routine()].is_irregular
                && self[inner.routine()]
                    .outer
                    .is_some_and(|outer| self[outer].irregular_twin.is_some())
            {
                let inner_twin = self[inner.routine()]
                    .irregular_twin
                    .unwrap_or_else(|| self.make_twin(inner.routine()));
                inner.set_code(self, inner_twin, inner.scope());
            }
        }
        twin
    }

    fn make_twin(&mut self, routine: Gc<Routine>) -> Gc<Routine> {
        let Routine { unit, id, outer, own_sub, namespace, hll, is_outer, .. } = self[routine];
        let mut twin = Routine::new(unit, id, outer);
        (twin.own_sub, twin.namespace, twin.hll) = (own_sub, namespace, hll);
        (twin.is_outer, twin.is_irregular) = (is_outer, true);
        let twin = self.manage(twin);
        self[routine].irregular_twin = Some(twin);
        twin
    }
}
