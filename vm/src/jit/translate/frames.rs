//! Writing frames out: in part, for Rust code that looks at the stack, and whole, at an exit.

use super::budgets::Tally;
use super::control::Step;
use super::state::{Activation, Object, Register, Val};
use super::{Subject, Translator};
use crate::call::Signature;
use crate::code::{Instruction, Var};
use crate::jit::OPS_IN_RESERVE;
use crate::jit::exit::{Exit, Resumption, Saved, SavedObject, take_exit};
use crate::prelude::*;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, Block, InstBuilder, types};
use std::rc::Rc;

impl Activation {
    pub fn new(
        subject: Rc<Subject>,
        offset: u32,
        sub: Val,
        return_to: *const Instruction,
        results: Option<Signature>,
    ) -> Activation {
        let registers =
            vec![Register { val: Val::Const(0), is_stored: false }; subject.body().variables.len()];
        Activation {
            subject,
            offset,
            sub,
            return_to,
            has_header: false,
            results,
            node: 0,
            is_in_call: false,
            registers,
        }
    }
}

/// Collects what an exit needs.
#[derive(Default)]
struct Snapshot {
    spilled: Vec<ir::Value>,
    objects: Vec<(usize, SavedObject)>,
}

impl Translator<'_> {
    /// The current node's first instruction.
    pub(super) fn pc(&self) -> *const Instruction {
        self.frame().subject.lowered.start_of(self.frame().node)
    }

    pub(super) fn window_at(&mut self, offset: u32) -> ir::Value {
        self.cursor.ins().iadd_imm_s(self.window, i64::from(offset) * 8)
    }

    /// The fuel of a frame that is `depth` above the function's own.
    pub(super) fn fuel_at(&mut self, depth: usize) -> ir::Value {
        self.cursor.ins().iadd_imm_s(self.fuel, -(depth as i64))
    }

    /// Makes a variable's slot hold it, allocating it if need be.
    pub(super) fn store_register(&mut self, depth: usize, var: Var) {
        let frame = &self.state.frames[depth];
        let (register, slot, ty) =
            (frame.registers[var.index()], frame.slot(var), frame.subject.type_of(var));
        if !register.is_stored {
            let value = self.value(register.val, ty);
            self.store_slot(slot, value);
            self.state.frames[depth].registers[var.index()].is_stored = true;
        }
    }

    pub(super) fn write_header(&mut self, depth: usize) {
        let Activation { offset, sub, return_to, has_header, .. } = self.state.frames[depth];
        if !has_header {
            self.write_header_at(offset, sub, return_to);
            self.state.frames[depth].has_header = true;
        }
    }

    pub(super) fn write_header_at(&mut self, offset: u32, sub: Val, return_to: *const Instruction) {
        let sub = self.value(sub, Type::Pmc);
        self.store_slot(offset as i32 - 2, sub);
        if !return_to.is_null() {
            let return_to = self.address(return_to);
            self.store_slot(offset as i32 - 1, return_to);
        }
    }

    /// Stores the live nums, to be loaded again after a call. A call keeps no float register, and
    /// left to itself the register allocator would keep them in memory on the paths with no call too.
    pub(super) fn store_nums(&mut self) -> Vec<(usize, Var)> {
        let mut nums = Vec::new();
        for (depth, frame) in self.state.frames.iter().enumerate() {
            let is_num = |var: &Var| {
                frame.subject.type_of(*var) == Type::Num
                    && matches!(frame.registers[var.index()].val, Val::Ssa(_))
            };
            nums.extend(frame.live().into_iter().filter(is_num).map(|var| (depth, var)));
        }
        nums.iter().for_each(|&(depth, var)| self.store_register(depth, var));
        nums
    }

    /// Allocates what `expose_frames` could not otherwise keep alive. Call it while an exit is still possible.
    pub(super) fn allocate_holders(&mut self) {
        for depth in 0..self.state.frames.len() {
            for var in self.state.frames[depth].live() {
                if let Val::Object(id) =
                    self.state.resolve(self.state.frames[depth].registers[var.index()].val)
                    && self.state.holds_pointer(Val::Object(id))
                {
                    self.allocate_object(id);
                }
            }
        }
    }

    /// Writes out what the collector and a walk of the stack need: headers and references.
    pub(super) fn expose_frames(&mut self) {
        self.found.is_sealed = false;
        for depth in 0..self.state.frames.len() {
            self.write_header(depth);
            for var in self.state.frames[depth].live() {
                let frame = &self.state.frames[depth];
                let is_real = !matches!(
                    self.state.resolve(frame.registers[var.index()].val),
                    Val::Object(_) | Val::Const(_)
                );
                let is_scope = frame.subject.body().scope == Some(var);
                if is_scope || is_real && frame.subject.type_of(var) >= Type::Str {
                    self.store_register(depth, var);
                }
            }
        }
        self.state.facts.clear();
    }

    /// Also makes the innermost frame the running one, at `pc`. Gives its window.
    pub(super) fn expose_top(&mut self, pc: *const Instruction) -> ir::Value {
        self.expose_frames();
        let (window, pc) = (self.window_at(self.frame().offset), self.address(pc));
        let fuel = self.fuel_at(self.state.frames.len() - 1);
        self.store_absolute(&raw const self.vm.stack.top.window, window);
        self.store_absolute(&raw const self.vm.stack.top.pc, pc);
        self.store_absolute(&raw const self.vm.stack.fuel, fuel);
        window
    }

    /// After code that saw the stack: exits to the innermost frame's node if a frame here has been
    /// captured, this code has been discarded, or a collection is due.
    pub(super) fn poll(&mut self) {
        let exit = self.exit(Resumption::At(self.pc()));
        let mark = self.load_absolute(&raw const self.vm.jit.exit_mark, types::I64);
        let is_marked = self.cursor.ins().icmp(IntCC::UnsignedLessThanOrEqual, self.window, mark);
        self.leave_if(is_marked, exit);
        self.exit_if_collection_is_due(exit);
    }

    pub(super) fn exit_if_collection_is_due(&mut self, exit: Block) {
        let is_due = self.load_absolute(&raw const self.vm.heap.collection_due, types::I8);
        self.leave_if(is_due, exit);
    }

    fn save(&self, val: Val, snapshot: &mut Snapshot) -> Saved {
        match self.state.resolve(val) {
            Val::Const(bits) => Saved::Constant(bits),
            Val::Ssa(value) => {
                let index = snapshot
                    .spilled
                    .iter()
                    .position(|&known| known == value)
                    .unwrap_or(snapshot.spilled.len());
                snapshot.spilled.extend((index == snapshot.spilled.len()).then_some(value));
                Saved::Spilled(index as u32)
            }
            Val::Object(id) => {
                let index =
                    snapshot.objects.iter().position(|&(known, _)| known == id).unwrap_or_else(
                        || {
                            let object = match &self.state.objects[id] {
                                Object::Boxed(ty, value) => {
                                    SavedObject::Boxed(*ty, self.save(*value, snapshot))
                                }
                                Object::Holder(holder, items) => SavedObject::Holder(
                                    *holder,
                                    items.iter().map(|&item| self.save(item, snapshot)).collect(),
                                ),
                                Object::Allocated(_) => unreachable!("it was resolved"),
                            };
                            snapshot.objects.push((id, object));
                            snapshot.objects.len() - 1
                        },
                    );
                Saved::Object(index as u32)
            }
        }
    }

    /// A block that exits with the state as it is now.
    pub(super) fn exit(&mut self, resumption: Resumption) -> Block {
        self.exit_writing(resumption, Vec::new())
    }

    pub(super) fn exit_writing(
        &mut self,
        resumption: Resumption,
        mut writes: Vec<(i32, Saved)>,
    ) -> Block {
        let mut snapshot = Snapshot::default();
        for frame in &self.state.frames {
            if !frame.has_header {
                writes.push((frame.offset as i32 - 2, self.save(frame.sub, &mut snapshot)));
                writes.extend(
                    (!frame.return_to.is_null()).then_some((
                        frame.offset as i32 - 1,
                        Saved::Constant(frame.return_to as u64),
                    )),
                );
            }
            for var in
                frame.live().into_iter().filter(|var| !frame.registers[var.index()].is_stored)
            {
                writes.push((
                    frame.slot(var),
                    self.save(frame.registers[var.index()].val, &mut snapshot),
                ));
            }
        }
        let Tally { left, owed, .. } = self.state.tally;
        let ops_left =
            left.map(|left| (self.save(left.into(), &mut snapshot), OPS_IN_RESERVE - owed));
        let objects = snapshot.objects.into_iter().map(|(_, object)| object).collect();
        let (window, depth) = (self.frame().offset, self.state.frames.len() as u32 - 1);
        let mut exit = Box::new(Exit {
            region: self.plan.serial,
            objects,
            writes,
            ops_left,
            window,
            depth,
            resumption,
            failures: 0,
        });
        let exit_address = std::ptr::from_mut(&mut *exit);
        self.plan.tables.exits.push(exit);

        let (current, leave, block) = (self.cursor_block(), self.leave_block(), self.cold_block());
        self.switch_to(block);
        let size = &mut self.cursor.func.sized_stack_slots[self.spill].size;
        *size = (*size).max(snapshot.spilled.len() as u32 * 8);
        for (index, &value) in snapshot.spilled.iter().enumerate() {
            let place = self.cursor.ins().stack_addr(types::I64, self.spill, index as i32 * 8);
            self.store(value, place, 0);
        }
        let exit_address = self.address(exit_address);
        self.cursor.ins().jump(leave, &[exit_address.into()]);
        self.switch_to(current);
        block
    }

    /// The block that takes an exit, given as its parameter, and returns from the function.
    fn leave_block(&mut self) -> Block {
        if let Some(block) = self.leave {
            return block;
        }
        let (current, block) = (self.cursor_block(), self.cold_block());
        let exit = self.cursor.func.dfg.append_block_param(block, types::I64);
        self.switch_to(block);
        let spilled = self.cursor.ins().stack_addr(types::I64, self.spill, 0);
        self.call_rust(take_exit as *const (), &[exit, self.window, self.fuel, spilled], None);
        let returns = self.cursor.func.signature.returns.clone();
        let zero = |this: &mut Self, ty: ir::Type| match ty {
            types::F64 => this.cursor.ins().f64const(0.0),
            // The first result of a variant says that it exited.
            _ => this.cursor.ins().iconst(ty, i64::from(ty == types::I8)),
        };
        let results: Vec<ir::Value> =
            returns.iter().map(|result| zero(self, result.value_type)).collect();
        self.cursor.ins().return_(&results);
        self.switch_to(current);
        *self.leave.insert(block)
    }

    /// Hands the current node to the interpreter, as is expected of such a node.
    pub(super) fn leave_to_interpreter(&mut self) -> Step {
        if self.state.frames.len() > 1 || self.variant.is_some() {
            // That would unwind native callers every time: have them call through the interpreter.
            self.vm[self.state.frames[self.state.frames.len() - 1].subject.routine]
                .lowered_mut()
                .profile
                .is_opaque = true;
            let first = self.level().first_routine();
            self.vm[first].lowered_mut().profile.is_opaque = true;
            self.plan.must_restart = true;
            return self.give_up();
        }
        self.write_header(0);
        self.frame().live().into_iter().for_each(|var| self.store_register(0, var));
        self.store_ops();
        let pc = self.address(self.pc());
        self.cursor.ins().return_(&[pc]);
        Step::Done
    }
}
