//! Calls and returns. A call whose callee can be guessed is bound here, and then inlined or made
//! directly; any other runs in a nested interpreter loop.

use super::control::{Level, Step};
use super::memory::{LIST_SHAPE, word};
use super::merge::Edge;
use super::state::{Activation, Facts, Object, Val};
use super::{INTERPRETED_CALL_COST, Member, Passing, Subject, Translator, Variant};
use crate::call::{
    CallSite, HEADER_SLOTS, Role, Signature, SignatureId, Source, Target, match_values,
};
use crate::code::{Action, Call, Code, Instruction, Routine, Sub};
use crate::heap::{ArrayCell, Shape};
use crate::jit::exit::{Holder, Resumption, Saved};
use crate::jit::{DEEPEST_INLINING, runtime};
use crate::prelude::*;
use conure_pbc::{Effect, Op};
use cranelift_codegen::ir::condcodes::IntCC;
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
const LONGEST_UNALLOCATED_ARRAY: usize = ArrayCell::INLINE_BYTES / 8;

/// A value that is passed.
#[derive(Clone, Copy)]
struct Passed {
    val: Val,
    ty: Type,
    name: Option<Str>,
}

/// A callee that guards have made sure of.
#[derive(Clone)]
struct Callee {
    subject: Rc<Subject>,
    sub: Val,
}

/// Where a callee's frame goes.
#[derive(Clone, Copy)]
struct Position {
    offset: u32,
    return_to: *const Instruction,
    results: Option<Signature>,
}

impl Translator<'_> {
    fn site(&self) -> (*mut Instruction, &'static CallSite) {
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

    /// The arguments in the order in which they were written, before any flattening.
    fn original_arguments(&self, call: Call) -> Vec<Passed> {
        let position = |index: usize| match call.closed {
            Some(plan) => plan
                .sources
                .iter()
                .position(|&source| source == Source::Passed(index as u32))
                .unwrap_or(index),
            None => index,
        };
        let name = |index: usize| call.args.entries.get(index).and_then(|entry| entry.name);
        let count =
            if call.closed.is_some() { call.args.entries.len() } else { self.inputs().len() - 1 };
        (0..count)
            .map(|index| Passed {
                val: self.input(1 + position(index)),
                ty: self.input_type(1 + position(index)),
                name: name(index),
            })
            .collect()
    }

    fn interpreted_call(&mut self, call: Call) -> Step {
        self.plan.gain -= INTERPRETED_CALL_COST;
        let (instruction, site) = self.site();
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
        let arguments = [self.address(site), self.address(words.as_ptr())];
        self.plan.tables.returns.push(words);
        let flow = self
            .call_rust(runtime::call as *const (), &arguments, Some(types::I8))
            .expect("it gives a flow");
        self.exit_on_unwind(flow);
        self.load_outgoing_results();
        self.poll_after()
    }

    /// The subject of a routine that native code can call with these arguments.
    fn callable(&mut self, routine: Gc<Routine>, args: &[Passed]) -> Option<Rc<Subject>> {
        let subject = self.plan.subject(self.vm, routine)?;
        let can_bind =
            self.vm[routine].params().is_none_or(|params| self.sources(args, params).is_some());
        (subject.can_return && !subject.lowered.profile.is_opaque && can_bind).then_some(subject)
    }

    /// A constant Sub that cannot change without the region being discarded.
    fn constant_callee(&mut self, sub: Pmc, args: &[Passed]) -> Option<Callee> {
        let routine = self.vm.closable_routine(sub)?;
        self.vm[routine].is_in_native_code = true;
        Some(Callee {
            subject: self.callable(routine, args)?,
            sub: Val::Const(sub.address() as u64),
        })
    }

    /// Guards for each callee that the site has had, and calls it.
    fn direct_calls(&mut self, call: Call) -> Option<Step> {
        let site = self.site().1;
        let sketch = self.spread_arguments(call, false)?;
        let constant = match self.input(0) {
            Val::Const(bits) if self.input_type(0) == Type::Pmc => {
                // SAFETY: the constant is a PMC, which the routine's unit or the region keeps alive.
                Some(unsafe { std::mem::transmute::<u64, Pmc>(bits) })
            }
            _ => None,
        };
        if let Some(callee) = constant.and_then(|sub| self.constant_callee(sub, &sketch)) {
            let args = self.spread_arguments(call, true)?;
            return Some(self.call_known(call, callee, &args, 1));
        }
        let mut choices: Vec<(Vec<Shape>, Callee)> = Vec::new();
        match site.target {
            Target::Method(_) => {
                let known = self.state.shape(sketch.first()?.val);
                for &(shape, method) in site
                    .methods
                    .iter()
                    .filter(|&&(shape, _)| known.is_none_or(|known| known == shape))
                {
                    choices.extend(
                        self.constant_callee(method, &sketch).map(|callee| (vec![shape], callee)),
                    );
                }
            }
            Target::MethodNamedIn(_) => return None,
            _ if !site.candidates.is_empty() && call.args.is_static => {
                for &(key, candidate) in &site.candidates {
                    let shapes = key
                        .into_iter()
                        .zip(&sketch)
                        .filter(|(_, arg)| arg.ty == Type::Pmc)
                        .map(|(shape, _)| shape);
                    choices.extend(
                        self.constant_callee(candidate, &sketch)
                            .map(|callee| (shapes.collect(), callee)),
                    );
                }
                choices.first()?;
                let (multi, expected) = (self.operand(0), self.cell(site.multi.cell()?));
                let is_same = self.cursor.ins().icmp_imm_s(IntCC::Equal, multi, expected as i64);
                self.guard(is_same);
            }
            _ => return self.call_by_routine(call, &sketch),
        }
        choices.first()?;
        let args = self.spread_arguments(call, true)?;
        let deciding: Vec<Val> =
            args.iter().filter(|arg| arg.ty == Type::Pmc).map(|arg| arg.val).collect();
        let mut paths: Vec<(Callee, Vec<Edge>)> = Vec::new();
        self.branch_on_shapes(
            &deciding,
            &choices.iter().collect::<Vec<_>>(),
            0,
            &mut paths,
            call.is_method,
        );
        let share = paths.len();
        for (callee, mut edges) in paths {
            // The arguments must mean the same after a join, so only plain ones go through it.
            if args.iter().any(|arg| matches!(arg.val, Val::Object(_))) || edges.len() == 1 {
                for edge in edges.drain(..) {
                    self.resume(edge);
                    _ = self.call_known(call, callee.clone(), &args, share);
                }
            } else {
                let (block, mut state) = (self.new_block(), edges[0].state.clone());
                state.facts.clear();
                for edge in edges {
                    self.switch_to(edge.block);
                    self.cursor.ins().jump(block, &[]);
                }
                self.resume(Edge { block, state });
                _ = self.call_known(call, callee, &args, share);
            }
        }
        Some(Step::Done)
    }

    /// Splits the current path by the shapes of `deciding`, from `position` on, into one for each
    /// choice. Methods stay apart by class, so that each knows its invocant.
    fn branch_on_shapes(
        &mut self,
        deciding: &[Val],
        choices: &[&(Vec<Shape>, Callee)],
        position: usize,
        paths: &mut Vec<(Callee, Vec<Edge>)>,
        keeps_apart: bool,
    ) {
        let Some(&(shapes, callee)) = choices.first().map(|choice| (&choice.0, &choice.1)).as_ref()
        else {
            _ = self.give_up();
            return;
        };
        if position == shapes.len() {
            let edge = self.take_edge();
            return match paths.iter_mut().find(|(known, _)| known.sub == callee.sub && !keeps_apart)
            {
                Some((_, edges)) => edges.push(edge),
                None => paths.push((callee.clone(), vec![edge])),
            };
        }
        let with_shape = |shape: Shape| {
            choices.iter().copied().filter(|choice| choice.0[position] == shape).collect::<Vec<_>>()
        };
        if let Some(known) = self.state.shape(deciding[position]) {
            return self.branch_on_shapes(
                deciding,
                &with_shape(known),
                position + 1,
                paths,
                keeps_apart,
            );
        }
        let pointer = self.value(deciding[position], Type::Pmc);
        let actual = self.load_shape(pointer);
        let mut tried: Vec<Shape> = Vec::new();
        for shape in choices.iter().map(|choice| choice.0[position]) {
            if tried.contains(&shape) {
                continue;
            }
            tried.push(shape);
            let (matches, other) = (
                self.cursor.ins().icmp_imm_u(IntCC::Equal, actual, i64::from(shape.0)),
                self.new_block(),
            );
            let otherwise = self.edge_from(other);
            self.leave_unless(matches, other);
            self.state.learn(pointer, Facts { shape, elements: None });
            self.branch_on_shapes(deciding, &with_shape(shape), position + 1, paths, keeps_apart);
            self.switch_to(other);
            self.state = otherwise.state;
        }
        _ = self.give_up();
    }

    /// Calls a Sub in a register, by the routines that the site has seen.
    fn call_by_routine(&mut self, call: Call, sketch: &[Passed]) -> Option<Step> {
        let subjects: Vec<Rc<Subject>> = self
            .site()
            .1
            .callees
            .iter()
            .filter_map(|&routine| self.callable(routine, sketch))
            .collect();
        subjects.first()?;
        let args = self.spread_arguments(call, true)?;
        let sub = self.guard_shape(self.input(0), Shape::SUB);
        let (actual, share) = (self.load(types::I64, sub, word(Sub::ROUTINE_WORD)), subjects.len());
        for subject in subjects {
            let matches = self.cursor.ins().icmp_imm_s(
                IntCC::Equal,
                actual,
                subject.routine.cell().address() as i64,
            );
            let other = self.new_block();
            let otherwise = self.edge_from(other);
            self.leave_unless(matches, other);
            _ = self.call_known(call, Callee { subject, sub: sub.into() }, &args, share);
            self.resume(otherwise);
        }
        Some(self.give_up())
    }

    /// The arguments, with a `:flat` array spread to its expected length. Unless `emits`, those
    /// items are only stand-ins.
    fn spread_arguments(&mut self, call: Call, emits: bool) -> Option<Vec<Passed>> {
        if call.args.id == SignatureId::BUFFERED {
            return None;
        }
        let (mut args, mut has_spread) = (Vec::new(), false);
        for (arg, entry) in self.original_arguments(call).into_iter().zip(&call.args.entries) {
            let item = |val: Val| Passed { val, ty: Type::Pmc, name: None };
            let (seen, is_first) = (self.observation(), !has_spread);
            has_spread |= entry.role == Role::Flat;
            match (entry.role, arg.val) {
                (Role::Required, _) => args.push(arg),
                (Role::Flat, Val::Object(id))
                    if let Object::Holder(Holder::List, items) = &self.state.objects[id] =>
                {
                    args.extend(items.iter().copied().map(item))
                }
                (Role::Flat, _)
                    if is_first
                        && seen.shapes[0] == LIST_SHAPE
                        && usize::from(seen.flat_length) <= LONGEST_UNALLOCATED_ARRAY =>
                {
                    if !emits {
                        args.extend((0..seen.flat_length).map(|_| item(Val::Const(0))));
                        continue;
                    }
                    let (_, [first, length]) = self.elements(arg.val, LIST_SHAPE);
                    let is_as_seen = self.cursor.ins().icmp_imm_s(
                        IntCC::Equal,
                        length,
                        i64::from(seen.flat_length),
                    );
                    self.guard(is_as_seen);
                    args.extend(
                        (0..seen.flat_length.into())
                            .map(|index| item(self.load(types::I64, first, word(index)).into())),
                    );
                }
                _ => return None,
            }
        }
        Some(args)
    }

    /// Where each of `wanted` gets its value, if binding has an inline form.
    fn sources(&self, passed: &[Passed], wanted: Signature) -> Option<Vec<Source>> {
        self.match_passed(passed, wanted).filter(|(_, fits)| *fits).map(|(sources, _)| sources)
    }

    /// Also says whether the counts fit.
    fn match_passed(&self, passed: &[Passed], wanted: Signature) -> Option<(Vec<Source>, bool)> {
        let names: Vec<Str> = passed.iter().filter_map(|value| value.name).collect();
        let (mut sources, positionals) = (Vec::new(), passed.len() - names.len());
        let fits =
            match_values(&wanted.entries, positionals, names.into_iter(), &mut sources).is_none();
        let is_inline = sources.iter().zip(&wanted.entries).all(|(source, entry)| match *source {
            Source::Passed(index) => {
                self.can_convert(passed[index as usize].val, passed[index as usize].ty, entry.ty)
            }
            Source::Constant(_) => true,
            Source::Slurp(from) => {
                !self.vm.has_hll_maps && positionals - from as usize <= LONGEST_UNALLOCATED_ARRAY
            }
            Source::SlurpNamed | Source::All => false,
        });
        is_inline.then_some((sources, fits))
    }

    fn bind(&mut self, passed: &[Passed], sources: &[Source], wanted: Signature) -> Vec<Val> {
        let bind_one = |(source, entry): (&Source, &crate::call::Entry)| match *source {
            Source::Passed(index) => {
                self.convert(passed[index as usize].val, passed[index as usize].ty, entry.ty)
            }
            Source::Slurp(from) => {
                let rest = passed[from as usize..].iter().filter(|value| value.name.is_none());
                let items =
                    rest.map(|value| self.convert(value.val, value.ty, Type::Pmc)).collect();
                self.state.add_object(Object::Holder(Holder::List, items))
            }
            Source::Constant(bits) => Val::Const(bits.into()),
            Source::SlurpNamed | Source::All => unreachable!("these have no inline form"),
        };
        sources.iter().zip(&wanted.entries).map(bind_one).collect()
    }

    /// Calls one of the `share` callees of the current node.
    fn call_known(&mut self, call: Call, callee: Callee, args: &[Passed], share: usize) -> Step {
        let frame = self.frame();
        let position = if call.is_tail {
            Position { offset: frame.offset, return_to: frame.return_to, results: frame.results }
        } else {
            let offset = frame.offset + frame.subject.body().outgoing;
            Position {
                offset,
                return_to: self.site().0.wrapping_add(1),
                results: Some(call.results),
            }
        };
        self.call_at(position, call.is_tail, callee, args, share)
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
        let (size, has_room) = (callee.subject.size, self.plan.nodes < MOST_NODES_TO_INLINE);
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
        self.plan.gain += 2;
        let miss = std::mem::take(&mut self.miss);
        self.frame_mut().is_in_call = true;
        self.push_frame(callee, params, position);
        let level = self.translate_frame(level);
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
        let function = self.function(Member::Variant(variant.clone()), variant.signature(assumed));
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
        let outcome = self.cursor.func.dfg.inst_results(call).to_vec();
        // A sealed callee's frame has had no return address until now.
        let return_address = assumed
            .is_sealed
            .then_some((position.offset as i32 - 1, Saved::Constant(position.return_to as u64)));
        let exit = self.exit_writing(Resumption::Decided, return_address.into_iter().collect());
        self.leave_if(outcome[0], exit);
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

    pub(super) fn return_values(&mut self, signature: Signature) -> Step {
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
        let Some((sources, wanted)) = bound else { return self.leave_to_interpreter() };
        let mut results = self.bind(&passed, &sources, wanted);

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
        self.state.frames.pop();
        if self.state.frames.is_empty() {
            values.insert(0, self.cursor.ins().iconst(types::I8, 0));
            self.cursor.ins().return_(&values);
            return Step::Done;
        }
        self.outputs().iter().zip(results).for_each(|(&var, val)| self.assign(var, val));
        self.go_on()
    }
}
