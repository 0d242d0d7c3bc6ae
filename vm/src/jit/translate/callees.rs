//! Guesses what a site calls from what it has called, and guards each guess.

use super::binding::Passed;
use super::calls::Callee;
use super::control::Step;
use super::memory::word;
use super::merge::Edge;
use super::state::{Facts, Val};
use super::{Subject, Translator};
use crate::call::Target;
use crate::code::{Call, Routine, Sub};
use crate::heap::{Layout, Shape};
use crate::prelude::*;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, types};
use std::rc::Rc;

impl Translator<'_> {
    /// The subject of a routine that native code can call with these arguments.
    fn callable(&mut self, routine: Gc<Routine>, args: &[Passed]) -> Option<Rc<Subject>> {
        let subject = self.plan.subject(self.vm, routine)?;
        let can_bind =
            self.vm[routine].params().is_none_or(|params| self.sources(args, params).is_some());
        (subject.can_return && !subject.lowered.profile.is_opaque && can_bind).then_some(subject)
    }

    /// A constant Sub that cannot change without the region being discarded.
    pub(super) fn constant_callee(&mut self, sub: Pmc, args: &[Passed]) -> Option<Callee> {
        let routine = self.vm.closable_routine(sub)?;
        self.vm[routine].is_in_native_code = true;
        Some(Callee {
            subject: self.callable(routine, args)?,
            sub: Val::Const(sub.address() as u64),
        })
    }

    /// Guards for each callee that the site has had, and calls it.
    pub(super) fn direct_calls(&mut self, call: Call) -> Option<Step> {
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

    /// Calls a Sub or resumes a Coroutine, by the routines that the site has seen.
    fn call_by_routine(&mut self, call: Call, sketch: &[Passed]) -> Option<Step> {
        let routines = &self.site().1.callees;
        let (mut shape, mut subjects): (Shape, Vec<Rc<Subject>>) = (
            Shape::SUB,
            routines.iter().filter_map(|&routine| self.callable(routine, sketch)).collect(),
        );
        if subjects.is_empty() {
            shape = Shape::built_in(Kind::Coroutine, Layout::Sub);
            subjects
                .extend(routines.iter().filter_map(|&routine| self.plan.subject(self.vm, routine)));
            subjects.retain(|subject| self.can_resume(subject, call));
        }
        subjects.first()?;
        let args = self.spread_arguments(call, true)?;
        let sub = self.guard_shape(self.input(0), shape);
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
            let callee = Callee { subject, sub: sub.into() };
            _ = match shape {
                Shape::SUB => self.call_known(call, callee, &args, share),
                _ => self.resume_coroutine(call, callee),
            };
            self.resume(otherwise);
        }
        Some(self.give_up())
    }
}
