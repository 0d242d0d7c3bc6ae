//! Inline forms of the ops that have inline caches: attributes, tests of type, globals and `new`.

use super::Translator;
use super::control::Step;
use super::memory::word;
use super::state::{Object, Val};
use crate::code::Instruction;
use crate::heap::{ArrayCell, Layout, Shape};
use crate::interpreter::{ClassCache, ShapeCache, SubCache};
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

    /// The entries of the current node's cache that its first input may match; at least one.
    fn cached_ways(&self) -> Option<Vec<(Shape, u32)>> {
        let known = self.state.shape(self.input(0));
        let ways = self.inline_cache::<ShapeCache>()?.ways();
        let ways = Vec::from_iter(ways.filter(|&(shape, _)| known.is_none_or(|it| it == shape)));
        (!ways.is_empty()).then_some(ways)
    }

    /// Guards that the first input has one of these shapes, and gives the number that goes with it.
    fn pick_by_shape(&mut self, ways: &[(Shape, u32)], number: impl Fn(u32) -> i64) -> Val {
        if let [(shape, only)] = *ways {
            if self.state.shape(self.input(0)).is_none() {
                self.guard_shape(self.input(0), shape);
            }
            return Val::Const(number(only) as u64);
        }
        let (object, found) = (self.operand(0), self.new_block());
        let actual = self.load_shape(object);
        for &(shape, answer) in ways {
            let matches = self.cursor.ins().icmp_imm_u(IntCC::Equal, actual, i64::from(shape.0));
            let (picked, next) = (self.int(number(answer)), self.new_block());
            self.cursor.ins().brif(matches, found, &[picked.into()], next, &[]);
            self.switch_to(next);
        }
        _ = self.give_up();
        self.switch_to(found);
        self.cursor.func.dfg.append_block_param(found, types::I64).into()
    }

    pub(super) fn test_by_shape(&mut self) -> Option<()> {
        let answer = self.pick_by_shape(&self.cached_ways()?, i64::from);
        self.set_result(answer);
        Some(())
    }

    pub(super) fn attribute(&mut self) -> Option<()> {
        let ways = self.cached_ways()?;
        if let Val::Object(id) = self.input(0)
            && self.unallocated_attribute(id, ways[0].1 as usize).is_some()
        {
            return Some(());
        }
        let value = (self.inputs().len() == 3).then(|| self.operand(2));
        let object = self.operand(0);
        let offset =
            self.pick_by_shape(&ways, |slot| word(Pmc::FIRST_SLOT_WORD + slot as usize) as i64);
        let offset = self.value(offset, Type::Int);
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

    pub(super) fn store_global(&mut self) -> Option<()> {
        let global = self.inline_cache::<SubCache>()?.0[0]?;
        let value = self.operand(self.inputs().len() - 1);
        let kind = self.state.shape(value.into()).and_then(Shape::writable_kind);
        if kind.is_none_or(|kind| kind == Kind::NameSpace) {
            let is_namespace =
                self.call_rust(runtime::is_namespace as *const (), &[value], Some(types::I8));
            self.guard_not(is_namespace.expect("it gives a flag"));
        }
        self.store_absolute(&raw const self.vm[global].value, value);
        let cell = self.cell(global.cell());
        let cell = self.int(cell as i64);
        self.note_store(cell);
        Some(())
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
