//! Inlines a coroutine from the yield at which it waits to its next one.
//!
//! Resuming loads the live registers from its home, and yielding stores them there.
//! In between it is an ordinary inlined frame, which an exit puts on the stack.

use super::calls::Callee;
use super::control::{Level, Step};
use super::memory::word;
use super::state::{Activation, Val};
use super::{Subject, Translator, machine_type};
use crate::call::{CoroutineState, Home, Signature};
use crate::code::{Action, Call, Sub, SubExtras, Var};
use crate::jit::DEEPEST_INLINING;
use crate::jit::exit::Resumption;
use crate::prelude::*;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder, types};
use std::mem::offset_of;

const LARGEST_INLINED: usize = 240;

const fn in_state(offset: usize) -> usize {
    Gc::<SubExtras>::VALUE_OFFSET + offset_of!(SubExtras, coroutine) + offset
}

const fn in_home(offset: usize) -> usize {
    Gc::<Home>::VALUE_OFFSET + offset
}

impl Translator<'_> {
    pub(super) fn can_resume(&self, subject: &Subject, call: Call) -> bool {
        let is_running = |frame: &Activation| frame.subject.routine == subject.routine;
        subject.can_resume
            && subject.size <= LARGEST_INLINED
            && !subject.lowered.profile.is_opaque
            && !self.vm[subject.routine].keeps_arguments()
            && call.args.is_static
            && !call.is_tail
            && self.state.frames.len() < DEEPEST_INLINING
            && !self.state.frames.iter().any(is_running)
            && self.has_room_to_inline()
    }

    /// The home of a coroutine and its saved registers. Goes to `otherwise` unless a switch takes
    /// nothing but copying those.
    fn plain_home(&mut self, sub: ir::Value, otherwise: ir::Block) -> [ir::Value; 2] {
        let extras = self.load(types::I64, sub, word(Sub::EXTRAS_WORD));
        self.leave_unless(extras, otherwise);
        let home = self.load(types::I64, extras, in_state(CoroutineState::PRIVATE_HOME));
        self.leave_unless(home, otherwise);
        let slots = self.load(types::I64, home, in_home(Home::PLAIN_SLOTS));
        self.leave_unless(slots, otherwise);
        [home, slots]
    }

    /// Calls a coroutine that runs `callee`'s routine.
    pub(super) fn resume_coroutine(&mut self, call: Call, callee: Callee) -> Step {
        let (sub, miss) = (self.value(callee.sub, Type::Pmc), self.miss_block());
        let [home, slots] = self.plain_home(sub, miss);
        let (pc, subject) = (self.load(types::I64, home, in_home(Home::PC)), &callee.subject);
        let mut starts = Vec::new();
        for &node in &subject.yields {
            let expected = subject.lowered.instructions_of(node).end;
            let matches = self.cursor.ins().icmp_imm_s(IntCC::Equal, pc, expected as i64);
            let start = self.new_block();
            self.leave_if(matches, start);
            starts.push((start, node + 1));
        }
        _ = self.give_up();

        let position = self.position_of(call);
        self.inline_from(&callee, &[], position, Level::new(subject, LARGEST_INLINED), |this| {
            let state = this.state.clone();
            for (start, node) in starts {
                this.switch_to(start);
                this.state = state.clone();
                for var in subject.live(node, false) {
                    let place = word(subject.body().slot(var) as usize);
                    let value = this.load(machine_type(subject.type_of(var)), slots, place);
                    this.assign(var, value.into());
                }
                this.go_to(node);
            }
        });
        Step::Done
    }

    /// Whether the innermost frame is a coroutine's that `resume_coroutine` has inlined.
    pub(super) fn is_resumed(&self) -> bool {
        self.state.frames.len() > 1 && self.frame().subject.body().is_coroutine
    }

    /// A node that takes such a frame off the stack.
    pub(super) fn leave_coroutine(&mut self) -> Step {
        match self.node().action {
            Action::Yield(signature) => self.yield_values(signature),
            _ => {
                let exit = self.exit(Resumption::At(self.pc()));
                self.cursor.ins().jump(exit, &[]);
                Step::Done
            }
        }
    }

    fn yield_values(&mut self, signature: Signature) -> Step {
        let Some(results) = self.bind_results(signature) else {
            return self.leave_to_interpreter();
        };
        let Activation { subject, sub, node, .. } = self.frame().clone();
        let live = subject.live(node + 1, false);
        let values: Vec<ir::Value> = live
            .iter()
            .map(|&var| self.value(self.frame().registers[var.index()].val, subject.type_of(var)))
            .collect();

        // While it ran, it may have been reset, or resumed by another call.
        let (sub, exit) = (self.value(sub, Type::Pmc), self.exit(Resumption::At(self.pc())));
        let [home, slots] = self.plain_home(sub, exit);
        let routine = self.load(types::I64, home, in_home(offset_of!(Home, routine)));
        let expected = subject.routine.cell().address() as i64;
        let is_own = self.cursor.ins().icmp_imm_s(IntCC::Equal, routine, expected);
        self.leave_unless(is_own, exit);

        for (&var, value) in live.iter().zip(values) {
            self.store(value, slots, word(subject.body().slot(var) as usize));
        }
        let pc = self.address(subject.lowered.instructions_of(node).end);
        self.store(pc, home, in_home(Home::PC));
        let is_reference = |var: &Var| {
            subject.type_of(*var) >= Type::Str
                && self.frame().registers[var.index()].val != Val::Const(0)
        };
        if live.iter().any(is_reference) {
            self.note_store(home);
        }
        self.return_to_inliner(results)
    }
}
