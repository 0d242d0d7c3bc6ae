//! Blocks, loads and stores, calls to Rust, and the heap: allocation, guards and the write barrier.

use super::state::{Facts, Object, Val, box_shape};
use super::{Member, Stub, Translator, host_convention, machine_type, signature};
use crate::heap::{ArrayCell, Cell, Header, Layout, Shape, size_class};
use crate::jit::exit::{Holder, Resumption};
use crate::prelude::*;
use cranelift_codegen::cursor::Cursor;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{
    self, Block, ExtFuncData, ExternalName, FuncRef, InstBuilder, UserExternalName, types,
};
use cranelift_codegen::isa::CallConv;
use std::mem::offset_of;

pub(super) const LIST_SHAPE: Shape = Shape::built_in(Kind::ResizablePMCArray, Layout::PmcArray);

/// The offset of a cell's word.
pub(super) const fn word(index: usize) -> usize {
    index * 8
}

/// Cranelift 0.139 takes a store in no alias region for dead even if a load beyond a join reads it.
/// So all memory is one named region.
pub(super) fn flags_in(function: &mut ir::Function) -> ir::MemFlagsData {
    let everything = ir::AliasRegionData { user_id: 0, description: "memory".into() };
    let region = function.dfg.alias_regions.insert(everything);
    ir::MemFlagsData::trusted().with_alias_region(Some(region))
}

impl Translator<'_> {
    pub(super) fn new_block(&mut self) -> Block {
        let block = self.cursor.func.dfg.make_block();
        self.cursor.func.layout.append_block(block);
        block
    }

    pub(super) fn cold_block(&mut self) -> Block {
        let block = self.new_block();
        self.cursor.func.layout.set_cold(block);
        block
    }

    pub(super) fn cursor_block(&self) -> Block {
        self.cursor.current_block().expect("the cursor is always in a block")
    }

    pub(super) fn switch_to(&mut self, block: Block) {
        self.cursor.goto_bottom(block);
    }

    /// Goes to `target` if `condition` is not zero, and else carries on.
    pub(super) fn leave_if(&mut self, condition: ir::Value, target: Block) {
        let next = self.new_block();
        self.cursor.ins().brif(condition, target, &[], next, &[]);
        self.switch_to(next);
    }

    pub(super) fn leave_unless(&mut self, condition: ir::Value, target: Block) {
        let next = self.new_block();
        self.cursor.ins().brif(condition, next, &[], target, &[]);
        self.switch_to(next);
    }

    pub(super) fn int(&mut self, value: i64) -> ir::Value {
        self.cursor.ins().iconst(types::I64, value)
    }

    pub(super) fn address<T>(&mut self, pointer: *const T) -> ir::Value {
        self.int(pointer as i64)
    }

    /// The address of a cell, which the region then keeps alive.
    pub(super) fn cell(&mut self, cell: Cell) -> u64 {
        self.plan.tables.cells.push(cell);
        cell.address() as u64
    }

    pub(super) fn load(&mut self, ty: ir::Type, base: ir::Value, offset: usize) -> ir::Value {
        self.cursor.ins().load(ty, self.memory, base, offset as i32)
    }

    /// Loads a `u32` as an int.
    pub(super) fn load_length(&mut self, base: ir::Value, offset: usize) -> ir::Value {
        self.cursor.ins().uload32(self.memory, base, offset as i32)
    }

    pub(super) fn store_length(&mut self, length: ir::Value, base: ir::Value, offset: usize) {
        self.cursor.ins().istore32(self.memory, length, base, offset as i32);
    }

    pub(super) fn store(&mut self, value: ir::Value, base: ir::Value, offset: usize) {
        self.cursor.ins().store(self.memory, value, base, offset as i32);
    }

    pub(super) fn load_absolute<T>(&mut self, pointer: *const T, ty: ir::Type) -> ir::Value {
        let address = self.address(pointer);
        self.load(ty, address, 0)
    }

    pub(super) fn store_absolute<T>(&mut self, pointer: *const T, value: ir::Value) {
        let address = self.address(pointer);
        self.store(value, address, 0);
    }

    pub(super) fn load_slot(&mut self, slot: i32, ty: Type) -> ir::Value {
        self.cursor.ins().load(machine_type(ty), self.memory, self.window, slot * 8)
    }

    pub(super) fn store_slot(&mut self, slot: i32, value: ir::Value) {
        self.cursor.ins().store(self.memory, value, self.window, slot * 8);
    }

    /// Calls an `extern "C"` function that takes the VM and then `args`.
    pub(super) fn call_rust(
        &mut self,
        function: *const (),
        args: &[ir::Value],
        returns: Option<ir::Type>,
    ) -> Option<ir::Value> {
        let args: Vec<ir::Value> =
            [self.address(&raw const *self.vm)].iter().chain(args).copied().collect();
        let types = args.iter().map(|&arg| self.cursor.func.dfg.value_type(arg));
        let signature = signature(host_convention(), types, returns);
        let (signature, function) =
            (self.cursor.func.import_signature(signature), self.address(function));
        let call = self.cursor.ins().call_indirect(signature, function, &args);
        self.cursor.func.dfg.inst_results(call).first().copied()
    }

    /// Another function of the region.
    pub(super) fn function(&mut self, member: Member, signature: ir::Signature) -> FuncRef {
        let name = UserExternalName::new(0, self.plan.member(member) as u32);
        let name = ExternalName::user(self.cursor.func.declare_imported_user_function(name));
        let signature = self.cursor.func.import_signature(signature);
        self.cursor.func.import_function(ExtFuncData {
            name,
            signature,
            colocated: true,
            patchable: false,
        })
    }

    fn call_stub(&mut self, stub: Stub, argument: ir::Value) {
        let stub =
            self.function(Member::Stub(stub), signature(CallConv::PreserveAll, [types::I64], []));
        self.cursor.ins().call(stub, &[argument]);
    }

    /// The write barrier.
    pub(super) fn note_store(&mut self, cell: ir::Value) {
        let age = self.load(types::I8, cell, offset_of!(Header, age));
        let is_watched = self.cursor.ins().band_imm_u(age, i64::from(Header::WATCHED));
        let remember = self.cold_block();
        self.leave_if(is_watched, remember);
        let next = self.cursor_block();
        self.switch_to(remember);
        self.call_stub(Stub::NoteStore, cell);
        self.cursor.ins().jump(next, &[]);
        self.switch_to(next);
    }

    /// A new small cell with these words after its header, and the rest of `bytes` zero. If a
    /// collection is due, it exits to run the current node again, so the node must not have had an effect.
    pub(super) fn allocate(
        &mut self,
        header: Header,
        bytes: usize,
        words: &[ir::Value],
    ) -> ir::Value {
        let (class, size) = size_class(bytes);
        let region = self.address(self.vm.heap.region(class));
        let (cursor, end) =
            (offset_of!(crate::heap::Region, cursor), offset_of!(crate::heap::Region, end));
        let (refill, done) = (self.cold_block(), self.new_block());
        let cell = self.cursor.func.dfg.append_block_param(done, types::I64);
        let (next, limit) =
            (self.load(types::I64, region, cursor), self.load(types::I64, region, end));
        let is_full = self.cursor.ins().icmp(IntCC::Equal, next, limit);
        self.cursor.ins().brif(is_full, refill, &[], done, &[next.into()]);

        self.switch_to(refill);
        let exit = self.exit(Resumption::At(self.pc()));
        self.exit_if_collection_is_due(exit);
        let rest = self.cursor_block();
        self.cursor.func.layout.set_cold(rest);
        let class = self.int(class as i64);
        self.call_stub(Stub::Refill, class);
        let next = self.load(types::I64, region, cursor);
        self.cursor.ins().jump(done, &[next.into()]);

        self.switch_to(done);
        let after = self.cursor.ins().iadd_imm_s(cell, size as i64);
        self.store(after, region, cursor);
        let (header, zero) = (self.int(header.bits() as i64), self.int(0));
        let all = [header].into_iter().chain(words.iter().copied()).chain(std::iter::repeat(zero));
        all.take(bytes.div_ceil(8))
            .enumerate()
            .for_each(|(index, value)| self.store(value, cell, word(index)));
        cell
    }

    pub(super) fn allocate_box(&mut self, ty: Type, value: ir::Value) -> ir::Value {
        let (kind, layout) =
            [(Kind::Integer, Layout::Int), (Kind::Float, Layout::Num), (Kind::String, Layout::Str)]
                [ty as usize];
        let pointer = self.allocate(Header::pmc(kind, layout), 16, &[value]);
        self.state.learn(pointer, Facts { shape: box_shape(ty), elements: None });
        pointer
    }

    /// An array of one-word elements, in its own cell. `capacity` is at least the number of `items`.
    pub(super) fn allocate_array(
        &mut self,
        kind: Kind,
        layout: Layout,
        items: &[ir::Value],
        capacity: usize,
    ) -> ir::Value {
        let capacity = capacity.next_multiple_of(2);
        let (zero, lengths) = (self.int(0), self.int((capacity as i64) << 32 | items.len() as i64));
        const {
            assert!(
                offset_of!(ArrayCell, len) == 16
                    && offset_of!(ArrayCell, capacity) == 20
                    && cfg!(target_endian = "little")
            )
        };
        let words: Vec<ir::Value> = [zero, lengths, zero].iter().chain(items).copied().collect();
        let pointer =
            self.allocate(Header::pmc(kind, layout), size_of::<ArrayCell>() + capacity * 8, &words);
        let first = self.cursor.ins().iadd_imm_s(pointer, size_of::<ArrayCell>() as i64);
        self.store(first, pointer, offset_of!(ArrayCell, items));
        let elements = Some([first, self.int(items.len() as i64)]);
        self.state.learn(pointer, Facts { shape: Shape::built_in(kind, layout), elements });
        pointer
    }

    /// Makes an object real.
    pub(super) fn allocate_object(&mut self, id: usize) -> ir::Value {
        let pointer = match self.state.objects[id].clone() {
            Object::Allocated(pointer) => return pointer,
            Object::Boxed(ty, value) => {
                let value = self.value(value, ty);
                self.allocate_box(ty, value)
            }
            Object::Holder(Holder::Instance(shape, class), slots) => {
                let mut words = vec![self.int(class.cell().address() as i64)];
                words.extend(slots.into_iter().map(|slot| self.value(slot, Type::Pmc)));
                let header = Header::new(shape.0, Kind::Object as u8, Layout::Object);
                // The collector reads the whole of an object's cell.
                let object = self.allocate(header, size_class(word(1 + words.len())).1, &words);
                self.state.learn(object, Facts { shape, elements: None });
                object
            }
            Object::Holder(Holder::List, items) => {
                let items: Vec<ir::Value> =
                    items.into_iter().map(|item| self.value(item, Type::Pmc)).collect();
                self.allocate_array(
                    Kind::ResizablePMCArray,
                    Layout::PmcArray,
                    &items,
                    items.len().max(2),
                )
            }
        };
        self.state.objects[id] = Object::Allocated(pointer);
        pointer
    }

    /// The shape of a PMC, which must not be null.
    pub(super) fn load_shape(&mut self, pointer: ir::Value) -> ir::Value {
        self.guard(pointer);
        self.load(types::I32, pointer, offset_of!(Header, shape))
    }

    /// A real PMC that is sure to have this shape.
    pub(super) fn guard_shape(&mut self, val: Val, shape: Shape) -> ir::Value {
        let pointer = self.value(val, Type::Pmc);
        if self.state.shape(pointer.into()) != Some(shape) {
            let actual = self.load_shape(pointer);
            let matches = self.cursor.ins().icmp_imm_u(IntCC::Equal, actual, i64::from(shape.0));
            self.guard(matches);
            self.state.learn(pointer, Facts { shape, elements: None });
        }
        pointer
    }

    /// The first element and the length of an array with this shape.
    pub(super) fn elements(&mut self, array: Val, shape: Shape) -> (ir::Value, [ir::Value; 2]) {
        let pointer = self.guard_shape(array, shape);
        let elements =
            self.state.facts(pointer.into()).and_then(|facts| facts.elements).unwrap_or_else(
                || {
                    [
                        self.load(types::I64, pointer, offset_of!(ArrayCell, items)),
                        self.load_length(pointer, offset_of!(ArrayCell, len)),
                    ]
                },
            );
        self.state.learn(pointer, Facts { shape, elements: Some(elements) });
        (pointer, elements)
    }

    /// The value in an Integer, Float or String.
    pub(super) fn unbox(&mut self, boxed: Val, ty: Type) -> Val {
        if let Val::Object(id) = self.state.resolve(boxed)
            && let Object::Boxed(own, value) = self.state.objects[id]
            && own == ty
        {
            return value;
        }
        let pointer = self.guard_shape(boxed, box_shape(ty));
        self.load(machine_type(ty), pointer, word(1)).into()
    }

    /// A new Integer, Float or String. No HLL may map those.
    pub(super) fn boxed(&mut self, value: Val, ty: Type) -> Val {
        if ty != Type::Str {
            return self.state.add_object(Object::Boxed(ty, value));
        }
        let value = self.value(value, ty);
        self.allocate_box(ty, value).into()
    }
}
