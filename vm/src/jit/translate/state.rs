//! What is known at one point of the function being translated.

use super::budgets::Tally;
use super::{Subject, Translator, machine_type};
use crate::call::Signature;
use crate::code::{Input, Instruction, Node, Var};
use crate::heap::Shape;
use crate::jit::exit::Holder;
use crate::prelude::*;
use cranelift_codegen::ir::{self, InstBuilder, types};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Val {
    /// The bits of any type.
    Const(u64),
    Ssa(ir::Value),
    /// A PMC in `State::objects`.
    Object(usize),
}

/// A new PMC that only this function's variables refer to, so that it need not be allocated.
#[derive(Clone)]
pub(super) enum Object {
    /// An Integer or a Float.
    Boxed(Type, Val),
    /// Its items never lead back to it.
    Holder(Holder, Vec<Val>),
    /// It had to be allocated after all.
    Allocated(ir::Value),
}

/// What has been checked of a PMC.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Facts {
    pub shape: Shape,
    /// An array's first element and its length.
    pub elements: Option<[ir::Value; 2]>,
}

#[derive(Clone, Copy)]
pub(super) struct Register {
    pub val: Val,
    /// Whether its slot holds it too.
    pub is_stored: bool,
}

/// An interpreter frame that this function stands for.
#[derive(Clone)]
pub(super) struct Activation {
    pub subject: Rc<Subject>,
    /// Its window, counted from the function's.
    pub offset: u32,
    pub sub: Val,
    /// Null for the function's own frame, whose caller sees to it.
    pub return_to: *const Instruction,
    pub has_header: bool,
    /// What its caller wants. `None` if the interpreter does the returning.
    pub results: Option<Signature>,
    pub node: usize,
    /// Whether the node's call is in progress, so that its inputs are no longer needed.
    pub is_in_call: bool,
    pub registers: Vec<Register>,
}

impl Activation {
    pub fn live(&self) -> Vec<Var> {
        self.subject.live(self.node, self.is_in_call)
    }

    /// A variable's slot, counted from the function's window.
    pub fn slot(&self, var: Var) -> i32 {
        (self.offset + self.subject.body().slot(var)) as i32
    }
}

#[derive(Clone, Default)]
pub(super) struct State {
    pub frames: Vec<Activation>,
    pub objects: Vec<Object>,
    pub facts: Vec<(ir::Value, Facts)>,
    pub tally: Tally,
}

impl State {
    /// Sees through objects that have been allocated.
    pub fn resolve(&self, val: Val) -> Val {
        match val {
            Val::Object(id) if let Object::Allocated(pointer) = self.objects[id] => {
                Val::Ssa(pointer)
            }
            _ => val,
        }
    }

    pub fn facts(&self, val: Val) -> Option<Facts> {
        let Val::Ssa(pointer) = self.resolve(val) else { return None };
        self.facts.iter().find(|&&(known, _)| known == pointer).map(|&(_, facts)| facts)
    }

    pub fn learn(&mut self, pointer: ir::Value, facts: Facts) {
        self.facts.retain(|&(known, _)| known != pointer);
        self.facts.push((pointer, facts));
    }

    /// Call this when any array may have grown or shrunk.
    pub fn forget_elements(&mut self) {
        self.facts.iter_mut().for_each(|(_, facts)| facts.elements = None);
    }

    /// The shape of a PMC, if it needs no check.
    pub fn shape(&self, val: Val) -> Option<Shape> {
        match self.resolve(val) {
            Val::Object(id) => Some(match self.objects[id] {
                Object::Boxed(ty, _) => box_shape(ty),
                Object::Holder(Holder::Instance(shape, _), _) => shape,
                _ => super::memory::LIST_SHAPE,
            }),
            val => self.facts(val).map(|facts| facts.shape),
        }
    }

    pub fn add_object(&mut self, object: Object) -> Val {
        self.objects.push(object);
        Val::Object(self.objects.len() - 1)
    }

    /// Whether `val` is, or holds, a PMC that is allocated.
    pub fn holds_pointer(&self, val: Val) -> bool {
        match self.resolve(val) {
            Val::Object(id) => {
                matches!(&self.objects[id], Object::Holder(_, items) if items.iter().any(|&item| self.holds_pointer(item)))
            }
            val => matches!(val, Val::Ssa(_)),
        }
    }

    /// How many unallocated objects `val` is made of, counting those that it holds twice again.
    pub fn weight(&self, val: Val) -> usize {
        match self.resolve(val) {
            Val::Object(id) if let Object::Holder(_, items) = &self.objects[id] => {
                1 + items.iter().map(|&item| self.weight(item)).sum::<usize>()
            }
            val => usize::from(matches!(val, Val::Object(_))),
        }
    }

    /// Whether `val` is the unallocated object `id`, or holds it.
    pub fn reaches(&self, val: Val, id: usize) -> bool {
        match self.resolve(val) {
            Val::Object(own) if own == id => true,
            Val::Object(own) => {
                matches!(&self.objects[own], Object::Holder(_, items) if items.iter().any(|&item| self.reaches(item, id)))
            }
            _ => false,
        }
    }
}

pub(super) fn box_shape(ty: Type) -> Shape {
    match ty {
        Type::Int => Shape::INTEGER,
        Type::Num => Shape::FLOAT,
        Type::Str | Type::Pmc => Shape::STRING,
    }
}

impl Translator<'_> {
    pub(super) fn frame(&self) -> &Activation {
        self.state.frames.last().expect("a node belongs to a frame")
    }

    pub(super) fn frame_mut(&mut self) -> &mut Activation {
        self.state.frames.last_mut().expect("a node belongs to a frame")
    }

    pub(super) fn node(&self) -> &'static Node {
        self.frame().subject.node(self.frame().node)
    }

    pub(super) fn inputs(&self) -> &'static [Input] {
        self.frame().subject.body().inputs(self.node())
    }

    pub(super) fn outputs(&self) -> &'static [Var] {
        self.frame().subject.body().outputs(self.node())
    }

    pub(super) fn input_type(&self, position: usize) -> Type {
        self.frame().subject.body().type_of(self.inputs()[position])
    }

    pub(super) fn output_type(&self) -> Type {
        self.frame().subject.type_of(self.outputs()[0])
    }

    pub(super) fn input(&self, position: usize) -> Val {
        match self.inputs()[position] {
            Input::Var(var) => self.state.resolve(self.frame().registers[var.index()].val),
            Input::Const(value) => Val::Const(value.bits()),
        }
    }

    /// An input in a machine register, allocated if it is a PMC that was not.
    pub(super) fn operand(&mut self, position: usize) -> ir::Value {
        self.value(self.input(position), self.input_type(position))
    }

    pub(super) fn value(&mut self, val: Val, ty: Type) -> ir::Value {
        match self.state.resolve(val) {
            Val::Const(bits) if machine_type(ty) == types::F64 => {
                self.cursor.ins().f64const(f64::from_bits(bits))
            }
            Val::Const(bits) => self.int(bits as i64),
            Val::Ssa(value) => value,
            Val::Object(id) => self.allocate_object(id),
        }
    }

    pub(super) fn assign(&mut self, var: Var, val: Val) {
        self.frame_mut().registers[var.index()] = Register { val, is_stored: false };
    }

    /// Writes the node's one output. No guard may follow.
    pub(super) fn set_result(&mut self, val: impl Into<Val>) {
        self.assign(self.outputs()[0], val.into());
    }
}

impl From<ir::Value> for Val {
    fn from(value: ir::Value) -> Val {
        Val::Ssa(value)
    }
}
