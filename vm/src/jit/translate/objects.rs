//! Inline forms of the ops that have inline caches: attributes, globals and `new`.

use super::Translator;
use super::control::Step;
use super::memory::word;
use super::state::{Object, Val};
use crate::code::Instruction;
use crate::heap::{ArrayCell, Layout, Shape};
use crate::interpreter::{AttributeCache, ClassCache, SubCache};
use crate::jit::exit::Holder;
use crate::jit::runtime;
use crate::prelude::*;
use crate::types::objects::{ClassRef, Global};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData, types};

/// An object is allocated rather than hold more unallocated ones than this.
const MOST_UNALLOCATED: usize = 12;

impl Translator<'_> {
    /// The inline cache of the current node, if it has one.
    pub(super) fn inline_cache<T>(&self) -> Option<&'static T> {
        let instruction: *const Instruction = self.pc();
        // SAFETY: each caller names the type of cache that its ops have, and it lives as long as the code.
        self.frame()
            .subject
            .lowered
            .has_cache(instruction)
            .then(|| unsafe { &*instruction.add(1).cast::<T>() })
    }

    pub(super) fn attribute(&mut self) -> Option<()> {
        let cache = self.inline_cache::<AttributeCache>()?;
        let known = self.state.shape(self.input(0));
        let ways = cache
            .shapes
            .into_iter()
            .zip(cache.slots)
            .filter(|&(shape, _)| shape.0 != 0 && known.is_none_or(|known| known == shape));
        let ways: Vec<(Shape, u32)> = ways.collect();
        let &(first_shape, first_slot) = ways.first()?;
        if let Val::Object(id) = self.input(0)
            && self.unallocated_attribute(id, first_slot as usize).is_some()
        {
            return Some(());
        }
        let value = (self.inputs().len() == 3).then(|| self.operand(2));
        let offset_of_slot = |slot: u32| word(Pmc::FIRST_SLOT_WORD + slot as usize) as i64;
        let (object, offset) = if ways.len() == 1 {
            (self.guard_shape(self.input(0), first_shape), self.int(offset_of_slot(first_slot)))
        } else {
            let (object, found) = (self.operand(0), self.new_block());
            let (actual, offset) = (
                self.load_shape(object),
                self.cursor.func.dfg.append_block_param(found, types::I64),
            );
            for (shape, slot) in ways {
                let matches =
                    self.cursor.ins().icmp_imm_u(IntCC::Equal, actual, i64::from(shape.0));
                let (offset, next) = (self.int(offset_of_slot(slot)), self.new_block());
                self.cursor.ins().brif(matches, found, &[offset.into()], next, &[]);
                self.switch_to(next);
            }
            _ = self.give_up();
            self.switch_to(found);
            (object, offset)
        };
        let address = self.cursor.ins().iadd(object, offset);
        match value {
            Some(value) => {
                self.store(value, address, 0);
                self.note_store(object);
            }
            None => {
                let value = self.load(types::I64, address, 0);
                self.set_result(value);
            }
        }
        Some(())
    }

    /// Reads or writes an attribute of an object that can stay unallocated.
    fn unallocated_attribute(&mut self, id: usize, slot: usize) -> Option<()> {
        let stored = (self.inputs().len() == 3).then(|| self.input(2));
        let is_light = |value: Val| {
            self.state.weight(value) + self.state.weight(Val::Object(id)) <= MOST_UNALLOCATED
        };
        let fits = stored.is_none_or(|value| is_light(value) && !self.state.reaches(value, id));
        let Object::Holder(_, slots) = &mut self.state.objects[id] else { return None };
        let slot = slots.get_mut(slot).filter(|_| fits)?;
        match stored {
            Some(value) => *slot = value,
            None => {
                let value = *slot;
                self.set_result(value);
            }
        }
        Some(())
    }

    pub(super) fn load_global(&mut self, global: Gc<Global>) -> ir::Value {
        self.cell(global.cell());
        self.load_absolute(&raw const self.vm[global].value, types::I64)
    }

    pub(super) fn global_sub(&mut self) -> Option<Step> {
        let [own, root] = self.inline_cache::<SubCache>()?.0;
        let (own, root) = (own?, root?);
        let mut sub = self.load_global(own);
        if own != root {
            let fallback = self.load_global(root);
            sub = self.cursor.ins().select(sub, sub, fallback);
        }
        self.guard(sub);
        self.set_result(sub);
        Some(Step::Next)
    }

    pub(super) fn instantiate(&mut self) -> Option<Step> {
        let class = self.inline_cache::<ClassCache>()?.get()?;
        let initializer = (self.inputs().len() > 1).then(|| (self.input(1), self.input_type(1)));
        let is_short = |length: u64| length as usize <= ArrayCell::INLINE_BYTES / 8;
        let made: Val = match (class, initializer) {
            (ClassRef::BuiltIn(Kind::Integer), None | Some((_, Type::Int))) => {
                self.boxed(initializer.map_or(Val::Const(0), |given| given.0), Type::Int)
            }
            (ClassRef::BuiltIn(Kind::Float), None) => self.boxed(Val::Const(0), Type::Num),
            (ClassRef::BuiltIn(kind @ Kind::ResizablePMCArray), None) => {
                self.allocate_array(kind, Layout::PmcArray, &[], 4).into()
            }
            (
                ClassRef::BuiltIn(
                    kind @ (Kind::FixedPMCArray | Kind::FixedIntegerArray | Kind::FixedFloatArray),
                ),
                Some((Val::Const(length), Type::Int)),
            ) if is_short(length) => {
                let layout = match kind {
                    Kind::FixedPMCArray => Layout::PmcArray,
                    Kind::FixedIntegerArray => Layout::IntArray,
                    _ => Layout::NumArray,
                };
                let zeros = vec![self.int(0); length as usize];
                self.allocate_array(kind, layout, &zeros, zeros.len()).into()
            }
            (ClassRef::Class(class), None)
                if let Some((shape, data, slots)) =
                    self.vm.plain_instance(class).filter(|layout| layout.2 <= 24) =>
            {
                self.cell(data.cell());
                self.state.add_object(Object::Holder(
                    Holder::Instance(shape, data),
                    vec![Val::Const(0); slots],
                ))
            }
            _ => return Some(self.instantiate_by_call(class)),
        };
        self.set_result(made);
        Some(Step::Next)
    }

    fn instantiate_by_call(&mut self, class: ClassRef) -> Step {
        let (kind, class) = match class {
            ClassRef::BuiltIn(kind) => (kind as i64, 0),
            ClassRef::Class(class) => (0, class.cell().map_or(0, |cell| self.cell(cell))),
        };
        let ty =
            if self.inputs().len() > 1 { self.input_type(1) as usize } else { Type::ALL.len() };
        let initializer = if self.inputs().len() > 1 { self.operand(1) } else { self.int(0) };
        let initializer = self.cursor.ins().bitcast(types::I64, MemFlagsData::new(), initializer);
        self.allocate_holders();
        self.expose_top(self.pc());
        let arguments = [
            self.int(kind),
            self.int(class as i64),
            self.int(ty as i64),
            initializer,
            self.window_at(self.frame().slot(self.outputs()[0]) as u32),
        ];
        let flow = self.call_runtime(runtime::instantiate as *const (), &arguments);
        self.exit_on_unwind(flow);
        self.load_result();
        self.poll_after()
    }
}
