//! A sub's code and all that its closures share.

use super::{Code, Instruction, Lowered, Pad, Scope, Sub, Unit};
use crate::call::{Entry, HEADER_SLOTS, Role, Signature, SignatureId};
use crate::prelude::*;
use conure_pbc::{Constant, Op, Operand, SubId};
use std::cell::OnceCell;

#[derive(Clone, Copy)]
struct Interface {
    /// `None` if it has no parameters, and so accepts any arguments.
    params: Option<Signature>,
    /// Whether its only parameter is a CallContext, from which each `get_params` binds.
    keeps_arguments: bool,
}

pub(crate) struct Routine {
    /// Arguments with this signature need no binding. `NONE` until it is lowered.
    pub entry_signature: SignatureId,
    pub frame_size: u32,
    pub entry: *const Instruction,
    /// The slots that hold its registers.
    pub register_count: u32,
    scope_slot: Option<u32>,
    pub unit: Gc<Unit>,
    pub id: SubId,
    /// The Sub that constants refer to.
    pub own_sub: Pmc,
    pub namespace: Pmc,
    /// The root namespace of its HLL.
    pub hll: Pmc,
    pub outer: Option<Gc<Routine>>,
    /// Whether it is the `:outer` of some sub.
    pub is_outer: bool,
    /// The scope of its most recent call, for inner subs that were never captured.
    pub latest_scope: Option<Scope>,
    pub pad: Option<Gc<Pad>>,
    /// Whether its subs have captured scopes that their `:outer` chain does not describe.
    pub is_irregular: bool,
    /// The copy that such subs run.
    pub(super) irregular_twin: Option<Gc<Routine>>,
    /// The closed calls to it: each caller, and the index of the site. `None` once its Sub changed.
    closed_callers: Option<Vec<(Gc<Routine>, usize)>>,
    interface: Option<Interface>,
    lowered: Option<Box<Lowered>>,
    shows_exceptions: OnceCell<bool>,
    has_filled_caches: bool,
    /// Whether native code assumes that its own Sub runs it.
    pub is_in_native_code: bool,
}

// SAFETY: `entry` points into `lowered`.
unsafe impl Send for Routine {}

impl_trace!(Routine { unit, own_sub, namespace, hll, outer, latest_scope, pad, irregular_twin, closed_callers, lowered } ignoring {
    entry_signature, frame_size, entry, register_count, scope_slot, id, is_outer, is_irregular, interface, shows_exceptions, has_filled_caches, is_in_native_code
});

impl Routine {
    pub(super) fn new(unit: Gc<Unit>, id: SubId, outer: Option<Gc<Routine>>) -> Routine {
        Routine {
            entry_signature: SignatureId::NONE,
            frame_size: 0,
            entry: std::ptr::null(),
            register_count: 0,
            scope_slot: None,
            unit,
            id,
            own_sub: Pmc::NULL,
            namespace: Pmc::NULL,
            hll: Pmc::NULL,
            outer,
            is_outer: false,
            latest_scope: None,
            pad: None,
            is_irregular: false,
            irregular_twin: None,
            closed_callers: Some(Vec::new()),
            interface: None,
            lowered: None,
            shows_exceptions: OnceCell::new(),
            has_filled_caches: false,
            is_in_native_code: false,
        }
    }

    /// Its parameters, once `learn_interface` has run; `None` if it takes none.
    #[inline(always)]
    pub fn params(&self) -> Option<Signature> {
        self.interface?.params
    }

    #[inline(always)]
    pub fn keeps_arguments(&self) -> bool {
        self.interface.is_some_and(|interface| interface.keeps_arguments)
    }

    /// Its code. Any routine that has had a frame has it.
    #[inline(always)]
    pub fn lowered(&self) -> &Lowered {
        self.lowered.as_ref().expect("a routine is lowered before it runs")
    }

    pub fn lowered_mut(&mut self) -> &mut Lowered {
        self.lowered.as_mut().expect("a routine is lowered before it runs")
    }

    #[inline(always)]
    pub fn binding_pc(&self) -> *const Instruction {
        self.entry.wrapping_sub(1)
    }

    pub fn shows_exceptions(&self) -> bool {
        *self.shows_exceptions.get_or_init(|| self.lowered().body.shows_exceptions())
    }

    /// Makes every register zero or null, and gives the frame this scope.
    ///
    /// # Safety
    /// `registers` are those of a frame of this routine.
    pub unsafe fn reset_registers(&self, registers: *mut u64, scope: Option<Scope>) {
        // SAFETY: the caller's promise; zero bits are valid for every type.
        unsafe {
            registers.write_bytes(0, self.register_count as usize);
            if let Some(slot) = self.scope_slot {
                registers.add(slot as usize).cast::<Option<Scope>>().write(scope);
            }
        }
    }

    /// The innermost lexicals that a frame of this routine at `pc` can see.
    ///
    /// # Safety
    /// `registers` are that frame's.
    #[inline]
    pub unsafe fn scope_in(&self, registers: *const u64, pc: *const Instruction) -> Option<Scope> {
        let slot = self.scope_slot.filter(|_| pc > self.binding_pc())?;
        // SAFETY: nothing can look at a frame between its binding and the writing of its scope.
        unsafe { registers.add(slot as usize).cast::<Option<Scope>>().read() }
    }
}

impl Vm {
    /// The routine of a sub, lowered if this is its first call.
    #[inline(always)]
    pub(crate) fn prepared(&mut self, sub: Sub) -> Result<Gc<Routine>> {
        let routine = sub.routine();
        if self[routine].entry.is_null() {
            self.lower(routine)?;
        }
        Ok(routine)
    }

    #[cold]
    pub(crate) fn lower(&mut self, routine: Gc<Routine>) -> Result<()> {
        let mut body = self.build_body(routine)?;
        // Thawing a constant can run PIR, and so this very routine.
        if self[routine].lowered.is_some() {
            return Ok(());
        }
        body.assign_slots(self.options.optimize);
        self.note_lowered(body.nodes.len());
        self.note_frame_size(body.frame_size as usize);
        let lowered = Box::new(self.emit(body, self[routine].own_sub));
        self.heap.note_allocation(lowered.outside_bytes());
        let (body, routine) = (&lowered.body, &mut self[routine]);
        routine.frame_size = body.frame_size;
        routine.register_count = body.outgoing - HEADER_SLOTS as u32;
        routine.scope_slot = body.scope.map(|scope| body.slot(scope));
        routine.entry = lowered.at(1);
        routine.entry_signature = routine.params().map_or(SignatureId::EMPTY, |params| params.id);
        routine.lowered = Some(lowered);
        Ok(())
    }

    /// Works out how a routine takes its arguments.
    pub(crate) fn learn_interface(&mut self, routine: Gc<Routine>) -> Result<()> {
        if self[routine].interface.is_some() {
            return Ok(());
        }
        let unit = self[routine].unit;
        let module = self[unit].module.clone();
        let code = &module.sub(self[routine].id).code;
        let fetches_again = code.iter().enumerate().any(|(index, instruction)| {
            index > 0 && instruction.op == Op::get_params
                || instruction.operands().any(|operand| operand == Operand::Label(0))
        });
        let has_params = code.iter().any(|instruction| instruction.op == Op::get_params);
        let mut interface =
            Interface { params: None, keeps_arguments: has_params && fetches_again };
        if interface.keeps_arguments {
            interface.params = Some(self.signatures.intern(&[Entry {
                ty: Type::Pmc,
                role: Role::CallSig,
                name: None,
            }]));
        } else if let Some(Operand::Constant(id)) =
            code.iter().next().filter(|_| has_params).and_then(|first| first.operands().next())
            && let Constant::Signature(signature) = module.constant(id)
        {
            interface.params = Some(self.link_signature(unit, &signature.results, false)?);
        }
        self[routine].interface = Some(interface);
        Ok(())
    }

    /// The routine that a closed call to this constant would enter.
    pub(crate) fn closable_routine(&self, callee: Pmc) -> Option<Gc<Routine>> {
        let routine = callee.as_plain_sub()?.routine();
        let Routine { own_sub, closed_callers, is_irregular, .. } = &self[routine];
        (*own_sub == callee && closed_callers.is_some() && !is_irregular).then_some(routine)
    }

    /// Makes the `CallBound` at `pc`, in the running frame, enter `callee` directly.
    pub(crate) fn close_call(&mut self, pc: *const Instruction, callee: Gc<Routine>) {
        let Some(caller) = self.stack.top.routine() else { return };
        let lowered = self[caller].lowered();
        let site = lowered.sites.partition_point(|&(index, _)| lowered.at(index).cast_const() < pc);
        // SAFETY: `pc` is an instruction of the caller, to which no reference is held.
        let bound = unsafe { &mut *pc.cast_mut() };
        let tails = [Code::TailClosed, Code::TailClosed3, Code::TailClosed6];
        let code = if lowered.sites[site].1.is_tail {
            tails[usize::from(bound.types)]
        } else {
            Code::CallClosed
        };
        *bound = Instruction {
            types: bound.types,
            ..Instruction::with_wide(code, bound.a, self[callee].entry as u64)
        };
        self[callee].closed_callers.iter_mut().for_each(|callers| callers.push((caller, site)));
    }

    /// Takes a `Warm` instruction off the paths that run it often.
    pub(crate) fn bypass_trigger(&mut self, routine: Gc<Routine>, trigger: *mut Instruction) {
        let own_sub = self[routine].own_sub.address() as u64;
        if trigger.cast_const() != self[routine].entry {
            return self[routine].lowered().bypass_loop_trigger(trigger);
        }
        // Calls that are not closed yet will look for the Sub just before the new entry.
        let entry = trigger.wrapping_add(1);
        self[routine].entry = entry;
        // SAFETY: these are instructions of live routines, to which no reference is held.
        unsafe {
            trigger.write(Instruction::with_wide(Code::Skip, 0, own_sub));
            for &(caller, site) in self[routine].closed_callers.iter().flatten() {
                let lowered = self[caller].lowered();
                let closed = &mut *lowered.at(lowered.sites[site].0);
                *closed = Instruction {
                    types: closed.types,
                    ..Instruction::with_wide(closed.code, closed.a, entry as u64)
                };
            }
        }
    }

    /// Call this before a Sub changes what it runs. It undoes what assumed that it never would.
    pub(crate) fn release_sub(&mut self, sub: Sub) {
        let routine = sub.routine();
        let running: Vec<_> = self.frames().filter(|frame| frame.sub() == Some(sub)).collect();
        if !running.is_empty() {
            let stand_in = sub.duplicate(self);
            running.into_iter().for_each(|frame| frame.set_sub(stand_in));
            self.leave_native_code();
        }
        if self[routine].own_sub != sub.pmc() {
            return;
        }
        for (caller, site) in self[routine].closed_callers.take().into_iter().flatten() {
            let lowered = self[caller].lowered();
            let (index, site) = &lowered.sites[site];
            // SAFETY: the index is that of the site's instruction, to which no reference is held.
            let closed = unsafe { &mut *lowered.at(*index) };
            let bound = Instruction::with_wide(
                Code::CallBound,
                closed.a,
                std::ptr::from_ref(&**site) as u64,
            );
            *closed = Instruction { types: closed.types, ..bound };
        }
        if self[routine].is_in_native_code {
            self.discard_native_code();
        }
    }

    /// Call this after filling a cache of the running frame's code.
    pub(crate) fn note_filled_cache(&mut self) {
        if let Some(routine) = self.stack.top.routine()
            && !std::mem::replace(&mut self[routine].has_filled_caches, true)
        {
            self.with_filled_caches.push(routine);
        }
    }

    /// Empties every inline cache of methods, attributes, classes, namespace paths and multis, and
    /// discards native code. Call it when something that such a cache may hold has changed.
    pub(crate) fn invalidate_caches(&mut self) {
        self.recent.forget();
        while let Some(routine) = self.with_filled_caches.pop() {
            self[routine].has_filled_caches = false;
            self[routine].lowered_mut().clear_caches();
        }
        self.host.methods.clear();
        self.discard_native_code();
    }

    /// A frame's sub and place, for a backtrace: `'Shape;area' (shapes.pir:12)`.
    pub(crate) fn describe_place(&self, routine: Gc<Routine>, source: u32) -> String {
        let routine = &self[routine];
        let module = &self[routine.unit].module;
        let sub = module.sub(routine.id);
        let mut text = format!("'{}'", module.qualified_name(sub));
        if let Some(line) = sub.line_at(source) {
            text += &format!(" ({}:{})", module.text(line.file), line.line);
        }
        let annotation = |key: &str| {
            let in_force = sub.annotations_at(source).find(|note| module.text(note.key) == key)?;
            match module.constant(in_force.value) {
                Constant::Int(number) => Some(number.to_string()),
                _ => Some(module.text(in_force.value).to_owned()),
            }
        };
        if let (Some(file), Some(line)) = (annotation("file"), annotation("line")) {
            text += &format!(", compiled from {file}:{line}");
        }
        text
    }
}
