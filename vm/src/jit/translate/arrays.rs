//! Inline forms of the ops on arrays and their iterators.

use super::control::Step;
use super::memory::{LIST_SHAPE, word};
use super::state::{Object, Val};
use super::{Translator, machine_type};
use crate::heap::{ArrayCell, Layout, Shape};
use crate::jit::exit::Holder;
use crate::jit::runtime;
use crate::prelude::*;
use crate::types::arrays::ArrayIterator;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder, types};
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

impl Translator<'_> {
    fn unallocated_items(&self) -> Option<Vec<Val>> {
        let Val::Object(id) = self.input(0) else { return None };
        if let Object::Holder(Holder::List, items) = &self.state.objects[id] {
            Some(items.clone())
        } else {
            None
        }
    }

    /// An array's cell, and the address of an element.
    fn element_address(
        &mut self,
        array: Val,
        index: ir::Value,
        shape: Shape,
        layout: Layout,
    ) -> (ir::Value, ir::Value) {
        let (array, [first, length]) = self.elements(array, shape);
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

    pub(super) fn get_element(&mut self) -> Option<()> {
        let wanted = self.output_type();
        if let Some(item) =
            self.unallocated_items().and_then(|items| self.pick_item(&items, wanted))
        {
            self.set_result(item);
            return Some(());
        }
        let shape = self.expected_shape(0, Translator::guessed_array(wanted));
        let (layout, ty) = self.readable_layout(shape)?;
        let index = self.operand(1);
        let value = self.element(self.input(0), index, shape, (layout, ty));
        self.set_result(value);
        Some(())
    }

    /// The layout and element type of an array whose elements `element` can give.
    fn readable_layout(&self, shape: Shape) -> Option<(Layout, Type)> {
        let wanted = self.output_type();
        array_layout(shape).filter(|&(layout, ty)| match (ty, wanted) {
            (Type::Pmc, _) => true,
            _ if ty == wanted => true,
            _ if layout == Layout::BoolArray => false,
            (_, Type::Pmc) => !self.vm.has_hll_maps,
            _ => (ty, wanted) == (Type::Int, Type::Num),
        })
    }

    /// An element, as the type of the node's output.
    fn element(
        &mut self,
        array: Val,
        index: ir::Value,
        shape: Shape,
        (layout, ty): (Layout, Type),
    ) -> Val {
        let (_, address) = self.element_address(array, index, shape, layout);
        let element = match layout {
            Layout::BoolArray => self.cursor.ins().uload8(types::I64, self.memory, address, 0),
            _ => self.load(machine_type(ty), address, 0),
        };
        if ty == Type::Str {
            self.guard(element);
        }
        self.convert(element.into(), ty, self.output_type())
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

    pub(super) fn set_element(&mut self) -> Option<()> {
        let shape = self.expected_shape(0, Translator::guessed_array(self.input_type(2)));
        let (layout, ty) = array_layout(shape)?;
        let element = self.element_to_store(ty)?;
        let index = self.operand(1);
        let (array, address) = self.element_address(self.input(0), index, shape, layout);
        self.store_element(array, address, element, (layout, ty));
        Some(())
    }

    pub(super) fn array_length(&mut self) -> Option<Val> {
        if let Some(items) = self.unallocated_items() {
            return Some(Val::Const(items.len() as u64));
        }
        let shape = self.expected_shape(0, LIST_SHAPE);
        array_layout(shape)?;
        Some(self.elements(self.input(0), shape).1[1].into())
    }

    /// The first input's body, if it is expected to be an ArrayIterator; it must be going forward.
    fn forward_iterator(&mut self) -> Option<ir::Value> {
        (self.expected_shape(0, LIST_SHAPE) == ArrayIterator::SHAPE).then_some(())?;
        let iterator = self.guard_shape(self.input(0), ArrayIterator::SHAPE);
        let cell = self.load(types::I64, iterator, word(1));
        let body = self.cursor.ins().iadd_imm_s(cell, Gc::<ArrayIterator>::VALUE_OFFSET as i64);
        let is_reversed = self.load(types::I8, body, offset_of!(ArrayIterator, is_reversed));
        self.guard_not(is_reversed);
        Some(body)
    }

    /// Where an iterator is, or 0 for an array, and the length: it is true if the first is less.
    pub(super) fn extent(&mut self) -> Option<[Val; 2]> {
        let Some(body) = self.forward_iterator() else {
            return Some([Val::Const(0), self.array_length()?]);
        };
        let fields = [offset_of!(ArrayIterator, position), offset_of!(ArrayIterator, len)];
        Some(fields.map(|field| self.load(types::I64, body, field).into()))
    }

    /// `shift` on an iterator over a built-in array.
    pub(super) fn next_of_iterator(&mut self) -> Option<()> {
        let seen = self.observation();
        let shape = if seen.has_run { seen.shapes[1] } else { LIST_SHAPE };
        let (layout, ty) = self.readable_layout(shape)?;
        let body = self.forward_iterator()?;
        let fields = [
            offset_of!(ArrayIterator, position),
            offset_of!(ArrayIterator, len),
            offset_of!(ArrayIterator, array),
        ];
        let [position, end, array] = fields.map(|field| self.load(types::I64, body, field));
        let has_more = self.cursor.ins().icmp(IntCC::SignedLessThan, position, end);
        self.guard(has_more);
        let value = self.element(array.into(), position, shape, (layout, ty));
        let next = self.cursor.ins().iadd_imm_s(position, 1);
        self.store(next, body, offset_of!(ArrayIterator, position));
        self.set_result(value);
        Some(())
    }

    /// The shape, layout and element type of the resizable array that the first input is expected to be.
    fn resizable_array(&self) -> Option<(Shape, Layout, Type)> {
        let shape = self.expected_shape(0, LIST_SHAPE);
        let (layout, ty) = array_layout(shape)?;
        let kinds = [
            Kind::ResizableIntegerArray,
            Kind::ResizableFloatArray,
            Kind::ResizableStringArray,
            Kind::ResizablePMCArray,
        ];
        (shape == Shape::built_in(kinds[ty as usize], layout)).then_some((shape, layout, ty))
    }

    /// `shift` or `pop` on a resizable array.
    pub(super) fn take_end(&mut self, is_first: bool) -> Option<()> {
        let (shape, ..) = self.resizable_array()?;
        let layout = self.readable_layout(shape)?;
        let (array, [first, length]) = self.elements(self.input(0), shape);
        let shorter = self.cursor.ins().iadd_imm_s(length, -1);
        let index = if is_first { self.int(0) } else { shorter };
        let value = self.element(array.into(), index, shape, layout);
        self.store_length(shorter, array, offset_of!(ArrayCell, len));
        if is_first {
            let capacity = self.load_length(array, offset_of!(ArrayCell, capacity));
            let smaller = self.cursor.ins().iadd_imm_s(capacity, -1);
            self.store_length(smaller, array, offset_of!(ArrayCell, capacity));
            let second = self.cursor.ins().iadd_imm_s(first, word(1) as i64);
            self.store(second, array, offset_of!(ArrayCell, items));
        }
        self.state.forget_elements();
        self.set_result(value);
        Some(())
    }

    pub(super) fn push(&mut self) -> Option<Step> {
        let (shape, layout, ty) = self.resizable_array()?;
        let element = self.element_to_store(ty)?;
        let array = self.guard_shape(self.input(0), shape);
        let length = self.load_length(array, offset_of!(ArrayCell, len));
        let capacity = self.load_length(array, offset_of!(ArrayCell, capacity));
        let is_full = self.cursor.ins().icmp(IntCC::Equal, length, capacity);
        let grow = self.cold_block();
        self.leave_if(is_full, grow);
        let has_room = self.cursor_block();

        self.switch_to(grow);
        let tally = self.state.tally;
        self.store_ops();
        let exit = self.exit(crate::jit::exit::Resumption::At(self.pc()));
        self.exit_if_collection_is_due(exit);
        let has_grown = self
            .call_rust(runtime::grow_array as *const (), &[array], Some(types::I8))
            .expect("it gives a flag");
        self.cursor.ins().brif(has_grown, has_room, &[], exit, &[]);

        self.switch_to(has_room);
        self.state.tally = tally;
        let (first, offset) = (
            self.load(types::I64, array, offset_of!(ArrayCell, items)),
            self.cursor.ins().ishl_imm_u(length, 3),
        );
        let (address, longer) =
            (self.cursor.ins().iadd(first, offset), self.cursor.ins().iadd_imm_s(length, 1));
        self.store_length(longer, array, offset_of!(ArrayCell, len));
        self.store_element(array, address, element, (layout, ty));
        self.state.forget_elements();
        Some(Step::Next)
    }
}
