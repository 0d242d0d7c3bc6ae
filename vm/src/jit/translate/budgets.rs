//! Charging ops and polling the alarm, far less often than the interpreter does.
//!
//! The count of ops travels in a machine register, through calls too, and most charges only add to a
//! constant that is subtracted later. Each check leaves a reserve for the charges up to the next, so
//! the interpreter always runs the last ops, and a program stops at the same one in both tiers.

use super::Translator;
use super::control::Step;
use crate::budget::Flag;
use crate::code::Action;
use crate::jit::exit::Resumption;
use crate::jit::{DEEPEST_INLINING, OPS_IN_RESERVE};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder, types};

/// Why the next charge must look at the alarm.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Poll {
    #[default]
    NotDue,
    NewTurn,
    /// Rust code has run, for any length of time.
    AfterRust,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    /// The ops that are left above the reserve, before `owed`. `None` if the meter has the count.
    pub left: Option<ir::Value>,
    pub owed: i64,
    /// How much of the reserve may be used up.
    unchecked: i64,
    poll: Poll,
}

impl Tally {
    /// What holds on either of two paths. `left` is lost if they differ in it.
    pub fn meet(self, other: Tally) -> Tally {
        let agree = (self.left, self.owed) == (other.left, other.owed);
        Tally {
            left: self.left.filter(|_| agree),
            owed: if agree { self.owed } else { 0 },
            unchecked: self.unchecked.max(other.unchecked),
            poll: self.poll.max(other.poll),
        }
    }

    /// What holds at the start of each turn of a loop.
    pub fn for_loop(self) -> Tally {
        Tally { left: None, owed: 0, unchecked: OPS_IN_RESERVE, poll: self.poll.max(Poll::NewTurn) }
    }

    /// Takes the count from another function, which may have used the reserve.
    pub fn receive(&mut self, left: Option<ir::Value>) {
        (self.left, self.owed, self.unchecked) = (left, 0, OPS_IN_RESERVE);
    }
}

impl Translator<'_> {
    /// The count to pass on, if ops are counted.
    pub(super) fn ops_left(&mut self) -> Option<ir::Value> {
        let Tally { left, owed, .. } = self.state.tally;
        Some(self.cursor.ins().iadd_imm_s(left?, -owed))
    }

    pub(super) fn load_ops(&mut self) {
        let left = self.plan.counts_ops.then(|| {
            let count = self.load_absolute(&raw const self.vm.meter.ops_left, types::I64);
            self.cursor.ins().iadd_imm_s(count, -OPS_IN_RESERVE)
        });
        self.state.tally.receive(left);
    }

    /// Hands the count back to the meter.
    pub(super) fn store_ops(&mut self) {
        if let Some(left) = self.ops_left() {
            let count = self.cursor.ins().iadd_imm_s(left, OPS_IN_RESERVE);
            self.store_absolute(&raw const self.vm.meter.ops_left, count);
            self.state.tally.receive(None);
        }
    }

    /// Like `call_rust`, for a function that gives a flow, and may spend ops or take long.
    pub(super) fn call_runtime(&mut self, function: *const (), args: &[ir::Value]) -> ir::Value {
        self.store_ops();
        let flow = self.call_rust(function, args, Some(types::I8)).expect("it gives a flow");
        self.load_ops();
        self.note_rust_call();
        flow
    }

    pub(super) fn note_rust_call(&mut self) {
        self.state.tally.poll = Poll::AfterRust;
    }

    fn load_flag(&mut self) -> ir::Value {
        // An atomic or volatile load would make Cranelift forget all that it knows of memory. It
        // merges plain loads only if their base and offset are the same, so each has its own.
        let offset = self.cursor.func.dfg.num_insts();
        let base = self.address(std::ptr::from_ref(self.vm.meter.flag()).wrapping_byte_sub(offset));
        self.load(types::I64, base, offset)
    }

    /// Starts a function that makes calls. One comparison checks both its depth and the alarm.
    pub(super) fn check_fuel(&mut self) {
        const { assert!(Flag::LOWERED >= DEEPEST_INLINING as i64) };
        let least = if self.vm.meter.is_on() { self.load_flag() } else { self.int(Flag::LOWERED) };
        let must_stop = self.cursor.ins().icmp(IntCC::SignedLessThanOrEqual, self.fuel, least);
        let exit = self.exit(Resumption::Interrupted(self.pc()));
        self.leave_if(must_stop, exit);
    }

    pub(super) fn charge(&mut self, ops: u32) -> Step {
        self.check_budgets(ops.into());
        self.owe(ops.into());
        Step::Next
    }

    /// What the current node's call costs besides its callee. An op calls PIR through a door.
    pub(super) fn door_fee(&self) -> i64 {
        (self.plan.counts_ops && matches!(self.node().action, Action::Op(_))).into()
    }

    pub(super) fn owe(&mut self, ops: i64) {
        self.state.tally.owed += ops;
        self.state.tally.unchecked += ops;
    }

    /// Leaves the interpreter to run the node again if a budget needs a closer look before `ops` more.
    pub(super) fn check_budgets(&mut self, ops: i64) {
        let Tally { unchecked, poll, .. } = self.state.tally;
        if self.vm.meter.is_on() && (poll != Poll::NotDue || unchecked + ops > OPS_IN_RESERVE) {
            let least =
                if poll == Poll::NotDue { self.int(Flag::LOWERED) } else { self.load_flag() };
            let left = self.ops_left();
            let count = left.unwrap_or_else(|| self.int(Flag::LOWERED + 1));
            let must_stop = self.cursor.ins().icmp(IntCC::SignedLessThan, count, least);
            self.state.tally = Tally { left, ..Tally::default() };
            let exit = self.exit(match poll {
                Poll::AfterRust => Resumption::At(self.pc()),
                _ => Resumption::Interrupted(self.pc()),
            });
            self.leave_if(must_stop, exit);
        }
    }
}
