//! Inline forms of the ops on PMCs, for the shapes that each node has been seen with.

use super::control::Step;
use super::memory::{LIST_SHAPE, word};
use super::scalars::Relation;
use super::state::{Facts, Object, Val};
use super::{Translator, machine_type};
use crate::code::Instruction;
use crate::heap::{ArrayCell, Header, Layout, Shape};
use crate::interpreter::{AttributeCache, ClassCache, SubCache};
use crate::jit::runtime;
use crate::prelude::*;
use crate::types::objects::{ClassRef, Global};
use conure_pbc::Op;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData, types};
use std::mem::offset_of;

/// The layout of a built-in array, and the type of its elements.
fn array_layout(shape: Shape) -> Option<(Layout, Type)> {
    let layouts = [
        (Layout::IntArray, Type::Int),
        (Layout::BoolArray, Type::Int),
        (Layout::NumArray, Type::Num),
        (Layout::StrArray, Type::Str),
        (Layout::PmcArray, Type::Pmc),
    ];
    layouts.into_iter().find(|&(layout, _)| shape.has_layout(layout))
}

fn number_type(shape: Shape) -> Option<Type> {
    [(Shape::INTEGER, Type::Int), (Shape::FLOAT, Type::Num)]
        .into_iter()
        .find(|&(own, _)| own == shape)
        .map(|(_, ty)| ty)
}

impl Translator<'_> {
    /// The shape that a PMC input is known or expected to have.
    fn expected_shape(&self, position: usize, guess: Shape) -> Shape {
        let earlier = (0..position).filter(|&other| self.input_type(other) == Type::Pmc).count();
        let seen = if self.observation().has_run {
            self.observation().shapes[earlier.min(1)]
        } else {
            guess
        };
        self.state.shape(self.input(position)).unwrap_or(seen)
    }

    /// The type of an int or num input, or of the Integer or Float that is expected.
    fn expected_number(&self, position: usize) -> Option<Type> {
        match self.input_type(position) {
            Type::Pmc => number_type(self.expected_shape(position, Shape::INTEGER)),
            Type::Str => None,
            ty => Some(ty),
        }
    }

    /// Such an input as a `wanted`, which is its own type or else a num.
    fn number(&mut self, position: usize, own: Type, wanted: Type) -> Val {
        let value = if self.input_type(position) == Type::Pmc {
            self.unbox(self.input(position), own)
        } else {
            self.input(position)
        };
        self.convert(value, own, wanted)
    }

    /// Whether `convert` has an inline form.
    pub(super) fn can_convert(&self, val: Val, from: Type, to: Type) -> bool {
        match (from, to) {
            _ if from == to => true,
            (_, Type::Pmc) => !self.vm.has_hll_maps,
            (Type::Pmc, _) => self.state.shape(val).is_none_or(|shape| {
                number_type(shape).is_some() && to != Type::Str
                    || shape == Shape::STRING && to == Type::Str
            }),
            _ => from < Type::Str && to < Type::Str,
        }
    }

    /// A PMC whose shape is not known is expected to be the box of the wanted type.
    pub(super) fn convert(&mut self, val: Val, from: Type, to: Type) -> Val {
        match (from, to) {
            _ if from == to => val,
            (_, Type::Pmc) => self.boxed(val, from),
            (Type::Pmc, _) => {
                let own = self.state.shape(val).and_then(number_type).unwrap_or(to);
                let value = self.unbox(val, own);
                if let (Type::Str, Val::Ssa(text)) = (own, value) {
                    self.guard(text);
                }
                self.convert(value, own, to)
            }
            (Type::Int, _) if let Val::Const(bits) = val => {
                Val::Const((bits as i64 as f64).to_bits())
            }
            _ => {
                let value = self.value(val, from);
                Val::Ssa(if to == Type::Num {
                    self.cursor.ins().fcvt_from_sint(types::F64, value)
                } else {
                    self.int_from_num(value)
                })
            }
        }
    }

    pub(super) fn compares_unallocated_box(&self) -> bool {
        let is_quiet = |position: usize| {
            self.input_type(position) == Type::Int
                || self.state.shape(self.input(position)) == Some(Shape::INTEGER)
        };
        matches!(self.node().action, crate::code::Action::Op(op) if Relation::of(op).is_some())
            && is_quiet(0)
            && is_quiet(1)
    }

    pub(super) fn pmc_op(&mut self, op: Op) -> Option<Step> {
        match op {
            Op::box_value if !self.vm.has_hll_maps => {
                let boxed = self.boxed(self.input(0), self.input_type(0));
                self.set_result(boxed);
            }
            Op::get_integer | Op::get_number => {
                // A Float too large for an int is the Float's own business.
                let own = self.expected_number(0).filter(|&own| own <= self.output_type())?;
                let value = self.number(0, own, self.output_type());
                self.set_result(value);
            }
            Op::get_string if self.expected_shape(0, Shape::STRING) == Shape::STRING => {
                let text = self.convert(self.input(0), Type::Pmc, Type::Str);
                self.set_result(text);
            }
            Op::set_native | Op::assign => {
                let ty =
                    self.expected_number(0).filter(|&ty| self.expected_number(1) == Some(ty))?;
                let value = self.number(1, ty, ty);
                self.set_number(value, ty);
            }
            Op::if_pmc | Op::unless_pmc | Op::istrue | Op::isfalse
                if self.expected_number(0) == Some(Type::Int) =>
            {
                let relation = if matches!(op, Op::if_pmc | Op::istrue) {
                    Relation::NotEqual
                } else {
                    Relation::Equal
                };
                let value = self.unbox(self.input(0), Type::Int);
                let condition = self.compare(relation, value, Val::Const(0), Type::Int);
                return Some(self.decide(condition));
            }
            _ if let Some(relation) =
                Relation::of(op).filter(|_| self.input_type(0) == Type::Pmc) =>
            {
                let ty =
                    self.expected_number(0).filter(|&ty| self.expected_number(1) == Some(ty))?;
                let (a, b) = (self.number(0, ty, ty), self.number(1, ty, ty));
                if ty == Type::Num {
                    // A Float orders NaN in its own way.
                    let (a, b) = (self.value(a, ty), self.value(b, ty));
                    let are_ordered = self.cursor.ins().fcmp(ir::condcodes::FloatCC::Ordered, a, b);
                    self.guard(are_ordered);
                }
                let condition = self.compare(relation, a, b, ty);
                return Some(self.decide(condition));
            }
            Op::add_pmc | Op::sub_pmc | Op::mul_pmc | Op::div_pmc | Op::mod_pmc
                if !self.vm.has_hll_maps =>
            {
                let (result, ty) = self.arithmetic(op)?;
                let boxed = self.boxed(result.into(), ty);
                self.set_result(boxed);
            }
            Op::add_in_place
            | Op::sub_in_place
            | Op::mul_in_place
            | Op::div_in_place
            | Op::mod_in_place
            | Op::inc_in_place
            | Op::dec_in_place => {
                let (result, ty) = self.arithmetic(op)?;
                self.set_number(result.into(), ty);
            }
            Op::get_keyed if self.input_type(1) == Type::Int => self.get_element()?,
            Op::set_keyed if self.input_type(1) == Type::Int => self.set_element()?,
            Op::elements => {
                let length = match self.unallocated_items() {
                    Some(items) => Val::Const(items.len() as u64),
                    None => {
                        let shape = self.expected_shape(0, LIST_SHAPE);
                        array_layout(shape)?;
                        self.elements(self.input(0), shape).1[1].into()
                    }
                };
                self.set_result(length);
            }
            Op::push => return self.push(),
            Op::getattribute | Op::setattribute => self.attribute()?,
            Op::get_global
            | Op::get_hll_global
            | Op::get_root_global
            | Op::get_global_at
            | Op::get_hll_global_at
            | Op::get_root_global_at => {
                let global = self.inline_cache::<SubCache>()?.0[0]?;
                let value = self.load_global(global);
                self.set_result(value);
            }
            Op::new | Op::new_with => return self.instantiate(),
            Op::newclosure | Op::capture_lex => self.capture(op == Op::newclosure)?,
            _ => return None,
        }
        Some(Step::Next)
    }

    /// The result of arithmetic whose first input is an Integer or Float, and that keeps its type.
    fn arithmetic(&mut self, op: Op) -> Option<(ir::Value, Type)> {
        let (mnemonic, ty) = (op.info().mnemonic, self.expected_number(0)?);
        let is_step = self.inputs().len() == 1;
        let other = if is_step { Type::Int } else { self.expected_number(1)? };
        // An Integer that is multiplied in place by another becomes a Float.
        let changes_type =
            op == Op::mul_in_place && ty == Type::Int && self.input_type(1) == Type::Pmc;
        if changes_type || other > ty || mnemonic == if ty == Type::Int { "div" } else { "mod" } {
            return None;
        }
        let a = self.number(0, ty, ty);
        let operand = if is_step {
            self.convert(Val::Const(1), other, ty)
        } else {
            self.number(1, other, ty)
        };
        let (a, b) = (self.value(a, ty), self.value(operand, ty));
        let result = match (ty, mnemonic) {
            (Type::Num, "add" | "inc") => self.cursor.ins().fadd(a, b),
            (Type::Num, "sub" | "dec") => self.cursor.ins().fsub(a, b),
            (Type::Num, "mul") => self.cursor.ins().fmul(a, b),
            (Type::Num, _) => self.divide_nums(a, operand),
            (_, "mod") => {
                self.guard_divisor(operand);
                self.floored_remainder(a, operand)
            }
            _ => {
                let (result, has_overflowed) = match mnemonic {
                    "add" | "inc" => self.cursor.ins().sadd_overflow(a, b),
                    "sub" | "dec" => self.cursor.ins().ssub_overflow(a, b),
                    _ => self.cursor.ins().smul_overflow(a, b),
                };
                self.guard_not(has_overflowed);
                result
            }
        };
        Some((result, ty))
    }

    /// Stores into the first input, which is expected to be the box of that type.
    fn set_number(&mut self, value: Val, ty: Type) {
        match self.input(0) {
            Val::Object(id) => self.state.objects[id] = Object::Boxed(ty, value),
            boxed => {
                let (pointer, value) =
                    (self.guard_shape(boxed, super::state::box_shape(ty)), self.value(value, ty));
                self.store(value, pointer, word(1));
            }
        }
    }

    fn unallocated_items(&self) -> Option<Vec<Val>> {
        let Val::Object(id) = self.input(0) else { return None };
        if let Object::Array(items) = &self.state.objects[id] { Some(items.clone()) } else { None }
    }

    /// The array's cell, and the address of the element that the second input numbers.
    fn element_address(&mut self, shape: Shape, layout: Layout) -> (ir::Value, ir::Value) {
        let (array, [first, length]) = self.elements(self.input(0), shape);
        let index = self.operand(1);
        let is_inside = self.cursor.ins().icmp(IntCC::UnsignedLessThan, index, length);
        self.guard(is_inside);
        let offset = if layout == Layout::BoolArray {
            index
        } else {
            self.cursor.ins().ishl_imm_u(index, 3)
        };
        (array, self.cursor.ins().iadd(first, offset))
    }

    fn guessed_array(ty: Type) -> Shape {
        let fixed = [
            (Kind::FixedIntegerArray, Layout::IntArray),
            (Kind::FixedFloatArray, Layout::NumArray),
            (Kind::ResizableStringArray, Layout::StrArray),
        ];
        fixed.get(ty as usize).map_or(LIST_SHAPE, |&(kind, layout)| Shape::built_in(kind, layout))
    }

    fn get_element(&mut self) -> Option<()> {
        let wanted = self.output_type();
        if let Some(item) =
            self.unallocated_items().and_then(|items| self.pick_item(&items, wanted))
        {
            self.set_result(item);
            return Some(());
        }
        let shape = self.expected_shape(0, Translator::guessed_array(wanted));
        let (layout, ty) =
            array_layout(shape).filter(|&(_, ty)| ty == wanted || ty == Type::Pmc)?;
        let (_, address) = self.element_address(shape, layout);
        let element = match layout {
            Layout::BoolArray => {
                self.cursor.ins().uload8(types::I64, MemFlagsData::trusted(), address, 0)
            }
            _ => self.load(machine_type(ty), address, 0),
        };
        if ty == Type::Str {
            self.guard(element);
        }
        let value = self.convert(element.into(), ty, wanted);
        self.set_result(value);
        Some(())
    }

    /// An item of an array that is not allocated, if it can be had without allocating the array.
    fn pick_item(&mut self, items: &[Val], wanted: Type) -> Option<Val> {
        if let Val::Const(index) = self.input(1) {
            let item = *items
                .get(index as usize)
                .filter(|&&item| self.can_convert(item, Type::Pmc, wanted))?;
            return Some(self.convert(item, Type::Pmc, wanted));
        }
        let is_new = |item: Val| matches!(self.state.resolve(item), Val::Object(_));
        let can_pick = |&item: &Val| {
            self.can_convert(item, Type::Pmc, wanted)
                && (wanted < Type::Str || wanted == Type::Pmc && !is_new(item))
        };
        if items.is_empty() || !items.iter().all(can_pick) {
            return None;
        }
        let index = self.operand(1);
        let is_inside =
            self.cursor.ins().icmp_imm_s(IntCC::UnsignedLessThan, index, items.len() as i64);
        self.guard(is_inside);
        let mut picked = None;
        for (position, &item) in items.iter().enumerate() {
            let value = self.convert(item, Type::Pmc, wanted);
            let (value, is_it) = (
                self.value(value, wanted),
                self.cursor.ins().icmp_imm_s(IntCC::Equal, index, position as i64),
            );
            picked =
                Some(picked.map_or(value, |other| self.cursor.ins().select(is_it, value, other)));
        }
        picked.map(Val::Ssa)
    }

    /// The last input as an element of type `ty`, if the array would do no more than box it.
    fn element_to_store(&mut self, ty: Type) -> Option<ir::Value> {
        let position = self.inputs().len() - 1;
        let own = self.input_type(position);
        (own == ty || ty == Type::Pmc && !self.vm.has_hll_maps).then(|| {
            let element = self.convert(self.input(position), own, ty);
            self.value(element, ty)
        })
    }

    fn store_element(
        &mut self,
        array: ir::Value,
        address: ir::Value,
        element: ir::Value,
        (layout, ty): (Layout, Type),
    ) {
        let element = if layout == Layout::BoolArray {
            self.cursor.ins().icmp_imm_s(IntCC::NotEqual, element, 0)
        } else {
            element
        };
        self.store(element, address, 0);
        if ty >= Type::Str {
            self.note_store(array);
        }
    }

    fn set_element(&mut self) -> Option<()> {
        let shape = self.expected_shape(0, Translator::guessed_array(self.input_type(2)));
        let (layout, ty) = array_layout(shape)?;
        let element = self.element_to_store(ty)?;
        let (array, address) = self.element_address(shape, layout);
        self.store_element(array, address, element, (layout, ty));
        Some(())
    }

    fn push(&mut self) -> Option<Step> {
        let shape = self.expected_shape(0, LIST_SHAPE);
        let (layout, ty) = array_layout(shape)?;
        let resizable = [
            Kind::ResizableIntegerArray,
            Kind::ResizableFloatArray,
            Kind::ResizableStringArray,
            Kind::ResizablePMCArray,
        ];
        if shape != Shape::built_in(resizable[ty as usize], layout) {
            return None;
        }
        let element = self.element_to_store(ty)?;
        let array = self.guard_shape(self.input(0), shape);
        let length = self.load_length(array, offset_of!(ArrayCell, len));
        let capacity = self.load_length(array, offset_of!(ArrayCell, capacity));
        let is_full = self.cursor.ins().icmp(IntCC::Equal, length, capacity);
        let grow = self.cold_block();
        self.leave_if(is_full, grow);
        let has_room = self.cursor_block();

        self.switch_to(grow);
        let exit = self.exit(crate::jit::exit::Resumption::At(self.pc()));
        self.exit_if_collection_is_due(exit);
        let has_grown = self
            .call_rust(runtime::grow_array as *const (), &[array], Some(types::I8))
            .expect("it gives a flag");
        self.cursor.ins().brif(has_grown, has_room, &[], exit, &[]);

        self.switch_to(has_room);
        let (first, offset) = (
            self.load(types::I64, array, offset_of!(ArrayCell, items)),
            self.cursor.ins().ishl_imm_u(length, 3),
        );
        let (address, longer) =
            (self.cursor.ins().iadd(first, offset), self.cursor.ins().iadd_imm_s(length, 1));
        self.cursor.ins().istore32(
            MemFlagsData::trusted(),
            longer,
            array,
            offset_of!(ArrayCell, len) as i32,
        );
        self.store_element(array, address, element, (layout, ty));
        self.state.forget_elements();
        Some(Step::Next)
    }

    /// The inline cache of the current node, if it has one.
    fn inline_cache<T>(&self) -> Option<&'static T> {
        let instruction: *const Instruction = self.pc();
        // SAFETY: each caller names the type of cache that its ops have, and it lives as long as the code.
        self.frame()
            .subject
            .lowered
            .has_cache(instruction)
            .then(|| unsafe { &*instruction.add(1).cast::<T>() })
    }

    fn attribute(&mut self) -> Option<()> {
        let cache = self.inline_cache::<AttributeCache>()?;
        let known = self.state.shape(self.input(0));
        let ways = cache
            .shapes
            .into_iter()
            .zip(cache.slots)
            .filter(|&(shape, _)| shape.0 != 0 && known.is_none_or(|known| known == shape));
        let ways: Vec<(Shape, u32)> = ways.collect();
        let &(first_shape, first_slot) = ways.first()?;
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

    fn load_global(&mut self, global: Gc<Global>) -> ir::Value {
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

    fn instantiate(&mut self) -> Option<Step> {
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
                let data = self.cell(data.cell());
                let (header, data) = (
                    Header::new(shape.0, Kind::Object as u8, Layout::Object),
                    self.int(data as i64),
                );
                // The collector reads the whole of an object's cell.
                let object = self.allocate(
                    header,
                    crate::heap::size_class(word(Pmc::FIRST_SLOT_WORD + slots)).1,
                    &[data],
                );
                self.state.learn(object, Facts { shape, elements: None });
                object.into()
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
        let flow = self
            .call_rust(runtime::instantiate as *const (), &arguments, Some(types::I8))
            .expect("it gives a flow");
        self.exit_on_unwind(flow);
        self.load_result();
        self.poll_after()
    }
}
