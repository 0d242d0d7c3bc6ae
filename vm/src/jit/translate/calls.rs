//! Calls and returns. A call whose callee can be guessed is bound here, and then inlined or made
//! directly; any other runs in a nested interpreter loop.

use super::binding::Passed;
use super::control::{Level, Step};
use super::merge::Edge;
use super::state::{Activation, Object, Val};
use super::{INTERPRETED_CALL_COST, Member, Passing, Subject, Translator, Variant};
use crate::call::{CallSite, HEADER_SLOTS, Signature, SignatureId, Source};
use crate::code::{Action, Call, Code, Instruction};
use crate::jit::exit::{Resumption, Saved};
use crate::jit::{DEEPEST_INLINING, runtime};
use crate::prelude::*;
use conure_pbc::{Effect, Op};
use cranelift_codegen::ir::{self, InstBuilder, types};
use std::rc::Rc;

/// A routine this small is inlined whatever the allowance, unless it is recursive.
const ALWAYS_INLINED: usize = 24;
const LARGEST_INLINED: usize = 120;
/// Past this many nodes in the region, nothing more is inlined.
const MOST_NODES_TO_INLINE: usize = 1500;
/// How many routines may take turns in one frame, through tail calls.
const MOST_TAIL_ROUTINES: usize = 8;
const MOST_DIRECT_PARAMS: usize = 12;
const MOST_DIRECT_RESULTS: usize = 5;

/// A callee that guards have made sure of.
#[derive(Clone)]
pub(super) struct Callee {
    pub subject: Rc<Subject>,
    pub sub: Val,
}

/// Where a callee's frame goes.
#[derive(Clone, Copy)]
pub(super) struct Position {
    offset: u32,
    return_to: *const Instruction,
    results: Option<Signature>,
}

impl Translator<'_> {
    pub(super) fn site(&self) -> (*mut Instruction, &'static CallSite) {
        self.frame().subject.lowered.site_of(self.frame().node)
    }

    pub(super) fn call(&mut self, call: Call) -> Step {
        let has_cleanup = self.frame().subject.body().installs_handlers
            || self.frame().subject.body().is_coroutine;
        let can_be_direct = if call.is_tail { !has_cleanup } else { call.results.is_plain };
        let indirect = |this: &mut Self| {
            if call.is_tail { this.leave_to_interpreter() } else { this.interpreted_call(call) }
        };
        self.with_slow_path(|this| can_be_direct.then(|| this.direct_calls(call))?, indirect)
    }

    fn interpreted_call(&mut self, call: Call) -> Step {
        let (instruction, site) = self.site();
        self.plan.gain -= if site.has_called_host { 0 } else { INTERPRETED_CALL_COST };
        let host_function = site.has_called_host.then(|| self.operand(0));
        let values: Vec<ir::Value> = self
            .original_arguments(call)
            .into_iter()
            .map(|arg| self.value(arg.val, arg.ty))
            .collect();
        let callee = self.inputs()[0].var();
        callee.into_iter().for_each(|var| self.store_register(self.state.frames.len() - 1, var));
        self.allocate_holders();
        self.store_outgoing(&values);
        self.frame_mut().is_in_call = true;
        self.expose_top(instruction);

        // Results stay in the outgoing slots, and returning ends the nested loop.
        let outgoing = self.frame().subject.body().outgoing as i32;
        let mut results =
            Instruction::new(Code::Results, outgoing, call.results.id.0 as i32, outgoing);
        results.types = Instruction::DETACHED | Instruction::NATIVE;
        let origin = Instruction::with_wide(Code::Data, 0, instruction.wrapping_add(1) as u64);
        let words = Box::new([results, Instruction::new(Code::Door, 0, 0, 0), origin]);
        let mut arguments = vec![self.address(site), self.address(words.as_ptr())];
        arguments.extend(host_function);
        self.plan.tables.returns.push(words);
        let flow = match host_function {
            Some(_) => self.call_runtime(runtime::call_host as *const (), &arguments),
            None => self.call_runtime(runtime::call as *const (), &arguments),
        };
        self.exit_on_unwind(flow);
        self.load_outgoing_results();
        self.poll_after()
    }

    /// Calls one of the `share` callees of the current node.
    pub(super) fn call_known(
        &mut self,
        call: Call,
        callee: Callee,
        args: &[Passed],
        share: usize,
    ) -> Step {
        self.call_at(self.position_of(call), call.is_tail, callee, args, share)
    }

    pub(super) fn position_of(&self, call: Call) -> Position {
        let frame = self.frame();
        if call.is_tail {
            Position { offset: frame.offset, return_to: frame.return_to, results: frame.results }
        } else {
            let offset = frame.offset + frame.subject.body().outgoing;
            Position {
                offset,
                return_to: self.site().0.wrapping_add(1),
                results: Some(call.results),
            }
        }
    }

    pub(super) fn has_room_to_inline(&self) -> bool {
        self.plan.nodes < MOST_NODES_TO_INLINE
    }

    /// An op that is a call of the vtable override that it has been seen to call.
    pub(super) fn call_override(&mut self, op: Op) -> Option<Step> {
        let (object, subject) =
            (self.observation().overrider.non_null()?, self.frame().subject.clone());
        let sub = self.vm.override_at(subject.body(), self.node(), object)?;
        let passed = |position: usize| Passed {
            val: self.input(position),
            ty: self.input_type(position),
            name: None,
        };
        let args: Vec<Passed> = (0..self.inputs().len()).map(passed).collect();
        let is_possible = self.state.shape(args[0].val).is_none_or(|known| known == object.shape());
        let callee = self
            .constant_callee(sub, &args)
            .filter(|_| is_possible && op.info().effect == Effect::vtable)?;
        if self.state.shape(args[0].val).is_none() {
            self.guard_shape(args[0].val, object.shape());
        }
        let (window, pc) = (subject.body().frame_size as usize + HEADER_SLOTS, self.pc());
        let return_to = subject.lowered.return_into_op(pc, window);
        let wanted = self
            .outputs()
            .first()
            .map_or(SignatureId::EMPTY, |_| SignatureId::single(self.output_type()));
        let position = Position {
            offset: self.frame().offset + window as u32,
            return_to,
            results: Some(self.vm.signatures.get(wanted)),
        };
        self.check_budgets(self.door_fee());
        Some(self.call_at(position, false, callee, &args, 1))
    }

    fn call_at(
        &mut self,
        position: Position,
        is_tail: bool,
        callee: Callee,
        args: &[Passed],
        share: usize,
    ) -> Step {
        let routine = callee.subject.routine;
        let params = match self.vm[routine].params() {
            None => Vec::new(),
            Some(wanted) => {
                let Some(sources) = self.sources(args, wanted) else { return self.give_up() };
                self.bind(args, &sources, wanted)
            }
        };
        let depth = self.state.frames.len();
        let (size, has_room) = (callee.subject.size, self.has_room_to_inline());
        if is_tail {
            let level = self.level();
            if level.has_run(routine)
                || has_room && size <= LARGEST_INLINED && level.routine_count() < MOST_TAIL_ROUTINES
            {
                self.state.frames.pop();
                self.push_frame(&callee, &params, position);
                self.go_to(0);
                return Step::Done;
            }
            return self.call_directly(callee, &params, position, true);
        }

        let recursions =
            self.state.frames.iter().filter(|frame| frame.subject.routine == routine).count();
        let allowance = self.level().allowance / share;
        // The entry function runs once for each time that the variants run many times, and nums that
        // live through several levels end up in memory.
        let has_nums = callee
            .subject
            .body()
            .params
            .iter()
            .any(|&var| callee.subject.type_of(var) == Type::Num);
        let deepest_recursion = if self.variant.is_some() && !has_nums { 2 } else { 0 };
        let is_small = size <= allowance.min(LARGEST_INLINED)
            || size <= ALWAYS_INLINED && recursions == 0 && callee.subject.calls <= 2;
        if depth < DEEPEST_INLINING && has_room {
            if is_small
                && recursions <= deepest_recursion
                && (self.variant.is_some() || !callee.subject.is_recursive)
            {
                _ = self.inline(&callee, &params, position, Level::new(&callee.subject, allowance));
                return Step::Done;
            }
            if self.variant.is_some() && callee.subject.has_quick_return {
                let state = self.state.clone();
                let detours = self
                    .inline(&callee, &params, position, Level::for_quick_return())
                    .detours
                    .unwrap_or_default();
                if detours.is_empty() {
                    return Step::Done;
                }
                let block = self.new_block();
                for detour in detours {
                    self.switch_to(detour);
                    self.cursor.ins().jump(block, &[]);
                }
                self.resume(Edge { block, state });
            }
        }
        self.call_directly(callee, &params, position, false)
    }

    fn push_frame(&mut self, callee: &Callee, params: &[Val], position: Position) {
        let mut frame = Activation::new(
            callee.subject.clone(),
            position.offset,
            callee.sub,
            position.return_to,
            position.results,
        );
        callee
            .subject
            .body()
            .params
            .iter()
            .zip(params)
            .for_each(|(var, &val)| frame.registers[var.index()].val = val);
        self.state.frames.push(frame);
    }

    fn inline(
        &mut self,
        callee: &Callee,
        params: &[Val],
        position: Position,
        level: Level,
    ) -> Level {
        self.inline_from(callee, params, position, level, Translator::start_here)
    }

    pub(super) fn inline_from(
        &mut self,
        callee: &Callee,
        params: &[Val],
        position: Position,
        level: Level,
        start: impl FnOnce(&mut Self),
    ) -> Level {
        self.plan.gain += 2;
        let miss = std::mem::take(&mut self.miss);
        self.owe(self.door_fee());
        self.frame_mut().is_in_call = true;
        self.push_frame(callee, params, position);
        let level = self.translate_frame(level, start);
        self.miss = miss;
        level
    }

    /// Calls another function of the region.
    fn call_directly(
        &mut self,
        callee: Callee,
        params: &[Val],
        position: Position,
        is_tail: bool,
    ) -> Step {
        let subject = &callee.subject;
        let Some(results) = position.results else { return self.leave_to_interpreter() };
        let types: Vec<Type> =
            subject.body().params.iter().map(|&var| subject.type_of(var)).collect();
        let passing: Vec<Passing> = (0..params.len())
            .map(|index| self.passing(params, index, types[index], is_tail))
            .collect();
        let takes_sub = !matches!(callee.sub, Val::Const(_));
        let variant = Variant { routine: subject.routine, takes_sub, params: passing, results };
        if params.len() > MOST_DIRECT_PARAMS
            || results.entries.len() > MOST_DIRECT_RESULTS
            || !self.plan.has_room_for(&variant)
        {
            let step = match self.node().action {
                Action::Op(op) => self.generic_op(op),
                Action::Call(call) if !is_tail => self.interpreted_call(call),
                _ => self.leave_to_interpreter(),
            };
            return if let Step::Next = step { self.go_on() } else { step };
        }
        self.plan.gain += 2;
        let assumed = *self.plan.assumptions(&variant, subject);
        let mut values: Vec<ir::Value> =
            takes_sub.then(|| self.value(callee.sub, Type::Pmc)).into_iter().collect();
        let fee = self.door_fee();
        values.extend(self.ops_left().map(|left| self.cursor.ins().iadd_imm_s(left, -fee)));
        values.extend(
            params.iter().zip(&variant.params).map(|(&val, &passing)| self.passed(val, passing)),
        );
        if !assumed.is_sealed {
            self.allocate_holders();
        }

        if is_tail {
            self.state.frames.pop();
        } else {
            self.frame_mut().is_in_call = true;
        }
        if !assumed.is_sealed {
            self.expose_frames();
            self.write_header_at(position.offset, callee.sub, position.return_to);
        }
        let nums = self.store_nums();
        let leading = [self.window_at(position.offset), self.fuel_at(self.state.frames.len())];
        let (returns, arguments) = (variant.returns(assumed), [&leading[..], &values].concat());
        let function = self.function(
            Member::Variant(Box::new(variant.clone())),
            variant.signature(assumed, self.plan.counts_ops),
        );
        if self.state.frames.is_empty() {
            if self
                .variant
                .as_ref()
                .is_some_and(|(_, own)| own.unboxed_result == assumed.unboxed_result)
            {
                self.cursor.ins().return_call(function, &arguments);
            } else {
                self.plan.assumptions(&variant, subject).unboxed_result = None;
                (self.found.unboxed_result, self.plan.must_restart) = (None, true);
            }
            return Step::Done;
        }
        let call = self.cursor.ins().call(function, &arguments);
        let mut outcome = self.cursor.func.dfg.inst_results(call).to_vec();
        // A callee that exits gives its count to the meter.
        let ops_left = self.plan.counts_ops.then(|| outcome.remove(1));
        self.state.tally.receive(None);
        // A sealed callee's frame has had no return address until now.
        let return_address = assumed
            .is_sealed
            .then_some((position.offset as i32 - 1, Saved::Constant(position.return_to as u64)));
        let exit = self.exit_writing(Resumption::Decided, return_address.into_iter().collect());
        self.leave_if(outcome[0], exit);
        self.state.tally.receive(ops_left);
        self.state.forget_elements();
        for (depth, var) in nums {
            let value = self.load_slot(self.state.frames[depth].slot(var), Type::Num);
            self.state.frames[depth].registers[var.index()].val = value.into();
        }
        for ((&var, &value), passing) in self.outputs().iter().zip(&outcome[1..]).zip(returns) {
            let val = self.received(value, passing);
            self.assign(var, val);
        }
        if !assumed.is_sealed {
            _ = self.poll_after();
        }
        self.go_on()
    }

    /// A box that nothing else can reach after the call crosses it bare.
    fn passing(&self, params: &[Val], index: usize, ty: Type, is_tail: bool) -> Passing {
        let Val::Object(id) = self.state.resolve(params[index]) else { return Passing::Plain(ty) };
        let Object::Boxed(boxed, _) = self.state.objects[id] else { return Passing::Plain(ty) };
        let callers = &self.state.frames[..self.state.frames.len() - usize::from(is_tail)];
        let held = callers.iter().flat_map(|frame| {
            frame
                .subject
                .live(frame.node, true)
                .into_iter()
                .map(|var| frame.registers[var.index()].val)
        });
        let others =
            params.iter().enumerate().filter(|&(other, _)| other != index).map(|(_, &val)| val);
        if held.chain(others).any(|val| self.state.reaches(val, id)) {
            Passing::Plain(ty)
        } else {
            Passing::Unboxed(boxed)
        }
    }

    fn passed(&mut self, val: Val, passing: Passing) -> ir::Value {
        match passing {
            Passing::Plain(ty) => self.value(val, ty),
            Passing::Unboxed(ty) => {
                let bare = self.unbox(val, ty);
                self.value(bare, ty)
            }
        }
    }

    /// The inputs of a return or a yield as the caller wants them, if binding has an inline form.
    pub(super) fn bind_results(&mut self, signature: Signature) -> Option<Vec<Val>> {
        let passed = signature.entries.iter().enumerate().map(|(index, entry)| Passed {
            val: self.input(index),
            ty: entry.ty,
            name: entry.name,
        });
        let passed: Vec<Passed> = passed.collect();
        let bound = self.frame().results.filter(|_| signature.is_static).and_then(|wanted| {
            let (sources, fits) = self.match_passed(&passed, wanted)?;
            let needs_guard = |(source, entry): (&Source, &crate::call::Entry)| {
                matches!(*source, Source::Passed(index) if passed[index as usize].ty == Type::Pmc && entry.ty != Type::Pmc && self.state.shape(passed[index as usize].val).is_none())
            };
            let keeps_failing = self.observation().is_unreliable() && sources.iter().zip(&wanted.entries).any(needs_guard);
            ((fits || wanted.entries.is_empty() || !self.vm.has_set_switches) && !keeps_failing).then_some((sources, wanted))
        });
        bound.map(|(sources, wanted)| self.bind(&passed, &sources, wanted))
    }

    pub(super) fn return_values(&mut self, signature: Signature) -> Step {
        let Some(mut results) = self.bind_results(signature) else {
            return self.leave_to_interpreter();
        };

        let mut values: Vec<ir::Value> = Vec::new();
        if let (1, Some((variant, assumed))) = (self.state.frames.len(), self.variant.clone()) {
            if let Some(ty) = assumed.unboxed_result {
                let own = match self.state.resolve(results[0]) {
                    Val::Object(id) if let Object::Boxed(own, _) = self.state.objects[id] => {
                        Some(own)
                    }
                    _ => None,
                };
                if own != Some(ty) {
                    // Try a Float once, before giving up on a bare result.
                    self.found.unboxed_result =
                        own.filter(|&own| own > ty && self.found.unboxed_result.is_some());
                    return self.give_up();
                }
            }
            values.extend(
                results
                    .drain(..)
                    .zip(variant.returns(assumed))
                    .map(|(val, passing)| self.passed(val, passing)),
            );
        }
        if self.frame().subject.body().installs_handlers {
            let window = self.window_at(self.frame().offset);
            self.call_rust(runtime::drop_handlers as *const (), &[window], None);
        }
        if self.state.frames.len() > 1 {
            return self.return_to_inliner(results);
        }
        let leading = [Some(self.cursor.ins().iconst(types::I8, 0)), self.ops_left()];
        values.splice(..0, leading.into_iter().flatten());
        self.cursor.ins().return_(&values);
        Step::Done
    }

    pub(super) fn return_to_inliner(&mut self, results: Vec<Val>) -> Step {
        self.state.frames.pop();
        self.outputs().iter().zip(results).for_each(|(&var, val)| self.assign(var, val));
        self.go_on()
    }
}
