//! Keyed access that runs no PIR, and so needs no frame written out: to a Hash, and to nested
//! aggregates.

use super::Translator;
use super::control::Step;
use super::memory::LIST_SHAPE;
use super::state::{Val, box_shape};
use crate::heap::Shape;
use crate::jit::runtime;
use crate::prelude::*;
use crate::types::containers::{Hash, is_nestable};
use conure_pbc::Op;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, types};

impl Translator<'_> {
    pub(super) fn expects_hash(&self) -> bool {
        let guess = if self.input_type(1) == Type::Int { LIST_SHAPE } else { Hash::SHAPE };
        self.expected_shape(0, guess) == Hash::SHAPE
    }

    pub(super) fn hash_op(&mut self, op: Op) -> Option<Step> {
        let key_type = match self.input_type(1) {
            Type::Pmc => [Type::Int, Type::Str]
                .into_iter()
                .find(|&ty| self.expected_shape(1, Shape::STRING) == box_shape(ty))?,
            ty => Some(ty).filter(|&ty| ty != Type::Num)?,
        };
        let value_type = match op {
            Op::set_keyed if self.vm.has_hll_maps => return None,
            Op::set_keyed => self.input_type(2),
            Op::get_keyed => self.output_type(),
            _ => Type::Int,
        };
        let hash = self.guard_shape(self.input(0), Hash::SHAPE);
        let key = self.convert(self.input(1), self.input_type(1), key_type);
        let key = self.value(key, key_type);
        let last = match self.outputs() {
            [output] => self.window_at(self.frame().slot(*output) as u32),
            _ if op == Op::delete => self.int(0),
            _ => {
                let value = self.operand(2);
                self.cursor.ins().bitcast(types::I64, MemFlagsData::new(), value)
            }
        };
        let miss = self.miss_block();
        let is_done =
            self.call_runtime(runtime::hash_op(op, key_type, value_type), &[hash, key, last]);
        self.leave_unless(is_done, miss);
        self.load_result();
        let may_allocate = op == Op::set_keyed || value_type >= Type::Str;
        Some(if may_allocate { self.poll_collection_after() } else { Step::Next })
    }

    pub(super) fn unless_nestable(&mut self) -> Step {
        let guess = |this: &mut Self| {
            let shape = this.expected_shape(0, LIST_SHAPE);
            is_nestable(shape).then(|| this.guard_shape(this.input(0), shape)).map(|_| Step::Next)
        };
        self.with_slow_path(guess, |this| {
            let aggregate = this.operand(0);
            let needs_key =
                this.call_rust(runtime::needs_key as *const (), &[aggregate], Some(types::I8));
            this.branch(Val::Ssa(needs_key.expect("it gives a flag")))
        })
    }
}
