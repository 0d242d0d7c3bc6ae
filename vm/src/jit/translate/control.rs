//! The order of translation: functions, the nodes of each frame, and branches.
//!
//! Edges wait at their target until every earlier node is done, so forward paths meet only once.

use super::merge::{Edge, Version};
use super::state::{Activation, Object, Register, State, Val};
use super::subject::work_from;
use super::{
    Assumptions, Passing, Plan, Stub, Subject, Translator, Variant, host_convention, signature,
};
use crate::code::{Action, Call, Routine};
use crate::jit::exit::Resumption;
use crate::jit::runtime;
use crate::prelude::*;
use conure_pbc::Op;
use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, Function, InstBuilder, StackSlotData, StackSlotKind, types};
use cranelift_codegen::isa::CallConv;
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::rc::Rc;

/// How many nodes a function may inline, shared among its calls.
const INLINING_ALLOWANCE: usize = 320;

/// A node of one of the routines that take turns in a frame, through tail calls.
type Point = (usize, usize);

/// The work that remains for one frame.
#[derive(Default)]
pub(super) struct Level {
    routines: Vec<Gc<Routine>>,
    waiting: BTreeMap<Point, Vec<Edge>>,
    versions: HashMap<Point, Vec<Version>>,
    /// How many nodes each of its calls may inline.
    pub allowance: usize,
    /// If only the routine's quick way out is inlined: the blocks that must make the call after all.
    pub detours: Option<Vec<ir::Block>>,
}

impl Level {
    pub fn new(subject: &Subject, allowance: usize) -> Level {
        Level {
            allowance: allowance.saturating_sub(subject.size) / subject.calls.max(1),
            ..Level::default()
        }
    }

    pub fn for_quick_return() -> Level {
        Level { detours: Some(Vec::new()), ..Level::default() }
    }

    pub fn has_run(&self, routine: Gc<Routine>) -> bool {
        self.routines.contains(&routine)
    }

    pub fn first_routine(&self) -> Gc<Routine> {
        self.routines[0]
    }

    pub fn routine_count(&self) -> usize {
        self.routines.len()
    }
}

/// Whether translation carries straight on with the next node.
#[must_use]
pub(super) enum Step {
    Next,
    /// The node has ended its block, or left edges waiting.
    Done,
}

impl<'a> Translator<'a> {
    fn new(
        vm: &'a mut Vm,
        plan: &'a mut Plan,
        function: &'a mut Function,
        signature: ir::Signature,
    ) -> (Translator<'a>, Vec<ir::Value>) {
        let block = function.dfg.make_block();
        function.layout.append_block(block);
        let params: Vec<ir::Value> = signature
            .params
            .iter()
            .map(|param| function.dfg.append_block_param(block, param.value_type))
            .collect();
        function.signature = signature;
        let spill =
            function.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 0, 3));
        let memory = super::memory::flags_in(function);
        let translator = Translator {
            memory,
            vm,
            plan,
            cursor: FuncCursor::new(function).at_bottom(block),
            variant: None,
            window: params[0],
            fuel: params[params.len().min(2) - 1],
            state: State::default(),
            levels: Vec::new(),
            miss: Default::default(),
            spill,
            leave: None,
            found: Assumptions { is_sealed: true, unboxed_result: None },
        };
        (translator, params)
    }

    /// The function that the interpreter enters, which finds its frame's variables in their slots.
    pub(super) fn entry(
        vm: &'a mut Vm,
        plan: &'a mut Plan,
        function: &'a mut Function,
        subject: Rc<Subject>,
        node: Option<usize>,
    ) {
        let signature = signature(host_convention(), [types::I64; 2], [types::I64]);
        let (mut this, _) = Translator::new(vm, plan, function, signature);
        let sub = this.load_slot(-2, Type::Pmc).into();
        let mut frame = Activation::new(subject.clone(), 0, sub, std::ptr::null(), None);
        (frame.node, frame.has_header) = (node.unwrap_or(0), true);
        for var in if node.is_none() { subject.body().params.clone() } else { frame.live() } {
            let val = this.load_slot(frame.slot(var), subject.type_of(var)).into();
            frame.registers[var.index()] = Register { val, is_stored: true };
        }
        this.state.frames.push(frame);
        this.load_ops();
        this.translate_frame(Level::new(&subject, INLINING_ALLOWANCE), Translator::start_here);
        this.plan.tables.is_leaf = this.found.is_sealed;
    }

    pub(super) fn variant(
        vm: &'a mut Vm,
        plan: &'a mut Plan,
        function: &'a mut Function,
        variant: Variant,
    ) -> Option<()> {
        let subject = plan.subject(vm, variant.routine)?;
        let assumed = *plan.assumptions(&variant, &subject);
        let signature = variant.signature(assumed, plan.counts_ops);
        let (mut this, params) = Translator::new(vm, plan, function, signature);
        let (leading, params) = params.split_at(params.len() - variant.params.len());
        this.state.tally.receive(leading.last().copied().filter(|_| this.plan.counts_ops));
        let sub = leading
            .get(2)
            .filter(|_| variant.takes_sub)
            .map_or(Val::Const(this.vm[variant.routine].own_sub.address() as u64), |&sub| {
                sub.into()
            });
        let mut frame =
            Activation::new(subject.clone(), 0, sub, std::ptr::null(), Some(variant.results));
        frame.has_header = !assumed.is_sealed;
        for ((var, &value), passing) in
            subject.body().params.iter().zip(params).zip(&variant.params)
        {
            frame.registers[var.index()].val = this.received(value, *passing);
        }
        this.state.frames.push(frame);
        (this.variant, this.found) = (Some((variant.clone(), assumed)), assumed);

        if subject.calls > 0 {
            this.check_fuel();
        }
        this.translate_frame(Level::new(&subject, INLINING_ALLOWANCE), Translator::start_here);
        if this.found != assumed {
            *this.plan.assumptions(&variant, &subject) = this.found;
            this.plan.must_restart = true;
        }
        Some(())
    }

    pub(super) fn stub(vm: &'a mut Vm, plan: &'a mut Plan, function: &'a mut Function, stub: Stub) {
        let (mut this, params) =
            Translator::new(vm, plan, function, signature(CallConv::PreserveAll, [types::I64], []));
        let target = match stub {
            Stub::Refill => runtime::refill as *const (),
            Stub::NoteStore => runtime::note_store as *const (),
        };
        this.call_rust(target, &params, None);
        this.cursor.ins().return_(&[]);
    }

    /// A value that crossed a direct call.
    pub(super) fn received(&mut self, value: ir::Value, passing: Passing) -> Val {
        match passing {
            Passing::Plain(_) => value.into(),
            Passing::Unboxed(ty) => self.state.add_object(Object::Boxed(ty, value.into())),
        }
    }

    pub(super) fn start_here(&mut self) {
        self.go_to(self.frame().node);
    }

    /// Translates the innermost frame from where `start` goes to, until every path has left it.
    pub(super) fn translate_frame(&mut self, level: Level, start: impl FnOnce(&mut Self)) -> Level {
        self.levels.push(level);
        start(self);
        while let Some((point, edges)) = self.level().waiting.pop_first() {
            let subject = edges[0].state.frames[self.levels.len() - 1].subject.clone();
            if let Some(shape) = subject.loops.get(&point.1) {
                let mut versions = self.level().versions.remove(&point).unwrap_or_default();
                let (is_new, is_peeled) = self.join_loop(edges, shape, &mut versions);
                self.level().versions.insert(point, versions);
                if is_peeled {
                    // Its inner loops are translated afresh too, or they would lead back to the old version.
                    self.level().versions.retain(|&(routine, node), _| {
                        routine != point.0 || !(point.1 + 1..=shape.end).contains(&node)
                    });
                }
                if !is_new {
                    continue;
                }
            } else {
                self.join(edges);
            }
            while let Step::Next = self.translate_node() {
                let next = self.frame().node + 1;
                self.frame_mut().node = next;
                // Another path through a node that has just been split may be waiting there too.
                if subject.is_join[next] || self.level().waiting.contains_key(&(point.0, next)) {
                    self.go_to(next);
                    break;
                }
            }
        }
        self.levels.pop().expect("it was pushed above")
    }

    pub(super) fn level(&mut self) -> &mut Level {
        self.levels.last_mut().expect("a frame has a level")
    }

    /// Ends the current block with an edge to a node of the innermost frame.
    pub(super) fn go_to(&mut self, node: usize) {
        let mut edge = self.take_edge();
        let depth = edge.state.frames.len() - 1;
        let (frame, level) = (&mut edge.state.frames[depth], &mut self.levels[depth]);
        (frame.node, frame.is_in_call) = (node, false);
        if !level.has_run(frame.subject.routine) {
            level.routines.push(frame.subject.routine);
        }
        let routine = level
            .routines
            .iter()
            .position(|&routine| routine == frame.subject.routine)
            .unwrap_or_default();
        level.waiting.entry((routine, node)).or_default().push(edge);
    }

    pub(super) fn go_on(&mut self) -> Step {
        self.go_to(self.frame().node + 1);
        Step::Done
    }

    /// Ends a node that has a target: it goes there if `condition` is not zero.
    pub(super) fn branch(&mut self, condition: Val) -> Step {
        let target = self.node().target.expect("a branch has a target") as usize;
        match condition {
            Val::Ssa(condition) => {
                let (taken, not_taken) = (self.new_block(), self.new_block());
                self.cursor.ins().brif(condition, taken, &[], not_taken, &[]);
                self.switch_to(taken);
                self.go_to(target);
                self.switch_to(not_taken);
                Step::Next
            }
            Val::Const(0) => Step::Next,
            _ => {
                self.go_to(target);
                Step::Done
            }
        }
    }

    fn translate_node(&mut self) -> Step {
        self.plan.nodes += usize::from(!self.node().is_charge());
        self.plan.gain += 1;
        self.plan.is_out_of_time |=
            self.plan.nodes.is_multiple_of(16) && std::time::Instant::now() > self.plan.deadline;
        if self.plan.is_out_of_time {
            return Step::Done;
        }
        self.begin_node();
        let node = self.node();
        if self.level().detours.is_some() && !self.is_trivial() {
            let block = self.cursor_block();
            self.level().detours.get_or_insert_default().push(block);
            return Step::Done;
        }
        if !self.plan.is_blind && !self.observation().has_run {
            self.plan.gain -= 1;
            return self.give_up();
        }
        match node.action {
            Action::Op(Op::branch) => self.branch(Val::Const(1)),
            Action::UnlessNestable => self.unless_nestable(),
            Action::Op(op @ (Op::push_eh_label | Op::pop_eh)) => {
                self.with_slow_path(|this| this.handler_op(op), |this| this.generic_op(op))
            }
            Action::Op(op) => self.with_slow_path(
                |this| {
                    this.scalar_op(op).or_else(|| this.string_op(op)).or_else(|| this.pmc_op(op))
                },
                |this| this.generic_op(op),
            ),
            Action::FindGlobalSub(op) => {
                self.with_slow_path(Translator::global_sub, |this| this.generic_op(op))
            }
            Action::FindLexicalSub(op) => {
                self.with_slow_path(Translator::lexical_sub, |this| this.generic_op(op))
            }
            Action::Hook { .. } => unreachable!("a watched VM only interprets"),
            Action::Count { ops, calls } => {
                for (counter, amount) in [
                    (&raw const self.vm.counters.ops, ops),
                    (&raw const self.vm.counters.calls, calls),
                ] {
                    let count = self.load_absolute(counter, types::I64);
                    let sum = self.cursor.ins().iadd_imm_s(count, i64::from(amount));
                    self.store_absolute(counter, sum);
                }
                Step::Next
            }
            Action::Charge { ops } => self.charge(ops),
            Action::EnterScope
            | Action::InheritScope
            | Action::LoadLexical { .. }
            | Action::StoreLexical { .. } => self.lexical_node(),
            Action::Call(Call { is_tail: true, .. }) | Action::Return(_) | Action::Yield(_)
                if self.is_resumed() =>
            {
                self.leave_coroutine()
            }
            Action::Call(call) => self.call(call),
            Action::Return(signature) => self.return_values(signature),
            Action::Receive(_) | Action::Stash(..) => self.buffer_node(),
            Action::JumpIndirect => self.jump_indirect(),
            Action::Yield(_) | Action::PassResults | Action::End => {
                self.plan.gain -= 4 * super::ENTRY_COST;
                self.leave_to_interpreter()
            }
        }
    }

    /// Whether the node has no effect, so that a call could still be made in place of it.
    fn is_trivial(&mut self) -> bool {
        match self.node().action {
            Action::Charge { .. } => {
                self.frame_mut().node += 1;
                let is_trivial = self.is_trivial();
                self.frame_mut().node -= 1;
                is_trivial
            }
            Action::Return(_) => true,
            Action::Op(op) if self.node().target.is_some() => {
                let is_forward =
                    self.node().target.is_some_and(|target| target as usize > self.frame().node);
                is_forward
                    && (op.info().effect == conure_pbc::Effect::leaf
                        || self.compares_unallocated_box())
            }
            // Arithmetic counts only on the way straight to a return.
            Action::Op(_) => {
                let is_arithmetic = |node: &&crate::code::Node| {
                    matches!(node.action, Action::Op(op) if op.info().effect == conure_pbc::Effect::leaf && !op.info().mnemonic.contains("rand"))
                        && node.target.is_none()
                };
                let mut rest = work_from(self.frame().subject.body(), self.frame().node)
                    .take(4)
                    .skip_while(is_arithmetic);
                rest.next().is_some_and(|node| matches!(node.action, Action::Return(_)))
            }
            _ => false,
        }
    }

    /// Installing or removing a label needs only the frame's window.
    fn handler_op(&mut self, op: Op) -> Option<Step> {
        let window = self.window_at(self.frame().offset);
        if op == Op::pop_eh {
            let had_one =
                self.call_rust(runtime::pop_handler as *const (), &[window], Some(types::I8));
            self.guard(had_one.expect("it gives a flag"));
            return Some(Step::Next);
        }
        let Val::Const(address) = self.input(0) else { return None };
        let label = self.address(self.frame().subject.lowered.label(address as i64)?);
        self.call_rust(runtime::install_handler as *const (), &[window, label], None);
        Some(self.poll_collection_after())
    }

    fn jump_indirect(&mut self) -> Step {
        let address = self.operand(0);
        let labels = &self.frame().subject.body().labels;
        let (otherwise, targets): (_, Vec<ir::Block>) = (
            self.exit(Resumption::At(self.pc())),
            labels.iter().map(|_| self.new_block()).collect(),
        );
        let index = self.cursor.ins().iadd_imm_s(address, -1);
        let is_unknown = self.cursor.ins().icmp_imm_s(
            IntCC::UnsignedGreaterThanOrEqual,
            index,
            labels.len() as i64,
        );
        self.leave_if(is_unknown, otherwise);
        let calls: Vec<ir::BlockCall> = [otherwise]
            .iter()
            .chain(&targets)
            .map(|&block| self.cursor.func.dfg.block_call(block, &[]))
            .collect();
        let table =
            self.cursor.func.create_jump_table(ir::JumpTableData::new(calls[0], &calls[1..]));
        let index = self.cursor.ins().ireduce(types::I32, index);
        self.cursor.ins().br_table(index, table);
        for (&label, block) in labels.iter().zip(targets) {
            self.switch_to(block);
            self.go_to(label as usize);
        }
        Step::Done
    }
}
