//! What happens where an inline form does not apply: an exit, or a call to the op's own function.

use super::Translator;
use super::control::Step;
use super::merge::Edge;
use super::state::{Register, Val};
use crate::code::{Action, Code};
use crate::jit::exit::Resumption;
use crate::jit::profile::Observation;
use crate::jit::runtime;
use crate::ops::{Flow, function_of};
use crate::prelude::*;
use conure_pbc::{Effect, Op};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, Block, InstBuilder};

/// Where the current node's failed guards go.
#[derive(Default)]
pub(super) struct Miss {
    /// Made when the first guard needs it.
    block: Option<Block>,
    /// Whether that is a slow path, rather than an exit.
    is_slow_path: bool,
}

impl Translator<'_> {
    pub(super) fn observation(&self) -> Observation {
        self.frame().subject.observation(self.frame().node)
    }

    /// Whether guesses about the current node cannot be relied on.
    pub(super) fn is_unreliable(&self) -> bool {
        self.plan.is_blind || self.observation().is_unreliable()
    }

    pub(super) fn begin_node(&mut self) {
        self.miss = Miss::default();
    }

    /// Call this on moving to a path that the current exit does not suit.
    pub(super) fn forget_miss(&mut self) {
        if !self.miss.is_slow_path {
            self.miss.block = None;
        }
    }

    pub(super) fn miss_block(&mut self) -> Block {
        let block = self.miss.block.unwrap_or_else(|| {
            if self.miss.is_slow_path {
                return self.new_block();
            }
            let (routine, node) = (self.frame().subject.routine, self.frame().node);
            self.exit(Resumption::Retry { pc: self.pc(), routine, node })
        });
        *self.miss.block.insert(block)
    }

    /// Carries on only if `condition` is not zero. The node must not have had an effect yet.
    pub(super) fn guard(&mut self, condition: ir::Value) {
        let miss = self.miss_block();
        self.leave_unless(condition, miss);
    }

    pub(super) fn guard_not(&mut self, condition: ir::Value) {
        let miss = self.miss_block();
        self.leave_if(condition, miss);
    }

    /// Ends the current path as a failed guard would.
    pub(super) fn give_up(&mut self) -> Step {
        let miss = self.miss_block();
        self.cursor.ins().jump(miss, &[]);
        Step::Done
    }

    /// Translates a node by `fast`, which gives `None` before emitting anything if it has no inline
    /// form. If the node is unreliable, its guards lead to `slow` rather than to an exit.
    pub(super) fn with_slow_path(
        &mut self,
        fast: impl FnOnce(&mut Self) -> Option<Step>,
        slow: impl FnOnce(&mut Self) -> Step,
    ) -> Step {
        let before = self.is_unreliable().then(|| self.state.clone());
        self.miss = Miss { block: None, is_slow_path: before.is_some() };
        let step = fast(self);
        let block = std::mem::take(&mut self.miss).block;
        match (step, before.zip(block)) {
            (None, _) => slow(self),
            (Some(step), None) => step,
            (Some(step), Some((state, block))) => {
                if let Step::Next = step {
                    _ = self.go_on();
                }
                self.resume(Edge { block, state });
                if let Step::Next = slow(self) { self.go_on() } else { Step::Done }
            }
        }
    }

    /// Puts the node's inputs in their slots.
    pub(super) fn store_inputs(&mut self) {
        let depth = self.state.frames.len() - 1;
        self.inputs()
            .iter()
            .filter_map(|input| input.var())
            .for_each(|var| self.store_register(depth, var));
    }

    /// Takes the node's output, if it has one, from its slot.
    pub(super) fn load_result(&mut self) {
        if let Some(&var) = self.outputs().first() {
            let val = Val::Ssa(self.load_slot(self.frame().slot(var), self.output_type()));
            self.frame_mut().registers[var.index()] = Register { val, is_stored: true };
        }
    }

    /// Takes the node's outputs from the outgoing slots.
    pub(super) fn load_outgoing_results(&mut self) {
        let (subject, offset) = (self.frame().subject.clone(), self.frame().offset);
        for (position, &var) in self.outputs().iter().enumerate() {
            let value = self.load_slot(
                (offset + subject.body().outgoing) as i32 + position as i32,
                subject.type_of(var),
            );
            self.assign(var, value.into());
        }
    }

    /// Puts values, which are real, in the outgoing slots.
    pub(super) fn store_outgoing(&mut self, values: &[ir::Value]) {
        let first = self.frame().offset + self.frame().subject.body().outgoing;
        values
            .iter()
            .enumerate()
            .for_each(|(position, &value)| self.store_slot(first as i32 + position as i32, value));
    }

    /// Exits if Rust code that saw the stack has reported an exception or a jump.
    pub(super) fn exit_on_unwind(&mut self, flow: ir::Value) {
        let is_unwinding = self.cursor.ins().icmp_imm_u(IntCC::Equal, flow, Flow::Unwind as i64);
        let exit = self.exit(Resumption::Decided);
        self.leave_if(is_unwinding, exit);
    }

    /// Exits to run the node again if Rust code that had no effect has reported an error.
    pub(super) fn retry_on_error(&mut self, has_failed: ir::Value) {
        let (failed, exit) = (self.cold_block(), self.exit(Resumption::At(self.pc())));
        self.leave_if(has_failed, failed);
        let next = self.cursor_block();
        self.switch_to(failed);
        self.call_rust(runtime::forget_error as *const (), &[], None);
        self.cursor.ins().jump(exit, &[]);
        self.switch_to(next);
    }

    /// Runs `check` as if the innermost frame were at another node.
    pub(super) fn at_node(&mut self, node: usize, check: impl FnOnce(&mut Self)) {
        let frame = self.frame_mut();
        let before =
            (std::mem::replace(&mut frame.node, node), std::mem::take(&mut frame.is_in_call));
        check(self);
        self.frame_mut().node = before.0;
    }

    /// Polls, between the current node and the next.
    pub(super) fn poll_after(&mut self) -> Step {
        self.at_node(self.frame().node + 1, Translator::poll);
        Step::Next
    }

    /// The same, after code that may only have allocated.
    pub(super) fn poll_collection_after(&mut self) -> Step {
        self.at_node(self.frame().node + 1, |this| {
            let exit = this.exit(Resumption::At(this.pc()));
            this.exit_if_collection_is_due(exit);
        });
        Step::Next
    }

    /// Calls the function that the interpreter calls.
    pub(super) fn generic_op(&mut self, op: Op) -> Step {
        let is_leaf = op.info().effect == Effect::leaf;
        self.store_inputs();
        let window = if is_leaf {
            self.window_at(self.frame().offset)
        } else {
            self.plan.gain -= 1;
            self.allocate_holders();
            self.expose_top(self.pc())
        };
        let instruction = self.address(self.pc());
        let flow = self.call_runtime(function_of(op) as *const (), &[window, instruction]);
        if is_leaf {
            let has_failed = self.cursor.ins().icmp_imm_u(IntCC::Equal, flow, Flow::Unwind as i64);
            self.retry_on_error(has_failed);
        } else {
            self.exit_on_unwind(flow);
        }
        if let Some(target) = self.node().target {
            if !is_leaf {
                let (taken, not_taken) = (self.new_block(), self.new_block());
                self.cursor.ins().brif(flow, taken, &[], not_taken, &[]);
                self.switch_to(taken);
                self.at_node(target as usize, Translator::poll);
                self.go_to(target as usize);
                self.switch_to(not_taken);
                return self.poll_after();
            }
            return self.branch(flow.into());
        }
        self.load_result();
        match self.outputs() {
            _ if !is_leaf => self.poll_after(),
            [_] if self.output_type() == Type::Str => self.poll_collection_after(),
            _ => Step::Next,
        }
    }

    /// `Receive` and `Stash`, whose values go through the outgoing slots.
    pub(super) fn buffer_node(&mut self) -> Step {
        let is_receive = matches!(self.node().action, Action::Receive(_));
        let code = if is_receive { Code::Receive } else { Code::Stash };
        if is_receive {
            self.store_inputs();
        } else {
            let values: Vec<ir::Value> =
                (0..self.inputs().len()).map(|position| self.operand(position)).collect();
            self.allocate_holders();
            self.store_outgoing(&values);
        }
        self.allocate_holders();
        let lowered = self.frame().subject.lowered;
        self.expose_top(if is_receive {
            self.pc()
        } else {
            lowered.instructions_of(self.frame().node).end.wrapping_sub(1)
        });
        let code = self.int(code as i64);
        let flow = self.call_runtime(runtime::use_buffer as *const (), &[code]);
        self.exit_on_unwind(flow);
        if is_receive {
            self.load_outgoing_results()
        } else {
            self.load_result()
        }
        self.poll_after()
    }
}
