//! Picks the inline form of an op on PMCs, for the shapes that it has been seen with, and holds
//! those for Integers and Floats.

use super::Translator;
use super::control::Step;
use super::memory::word;
use super::scalars::Relation;
use super::state::{Object, Val};
use crate::heap::Shape;
use crate::interpreter::SubCache;
use crate::prelude::*;
use conure_pbc::Op;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder, types};

fn number_type(shape: Shape) -> Option<Type> {
    [(Shape::INTEGER, Type::Int), (Shape::FLOAT, Type::Num)]
        .into_iter()
        .find(|&(own, _)| own == shape)
        .map(|(_, ty)| ty)
}

impl Translator<'_> {
    /// The shape that a PMC input is known or expected to have.
    pub(super) fn expected_shape(&self, position: usize, guess: Shape) -> Shape {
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

    /// A PMC whose shape is not known is expected to be the box of the wanted type, or an Integer for a num.
    pub(super) fn convert(&mut self, val: Val, from: Type, to: Type) -> Val {
        match (from, to) {
            _ if from == to => val,
            (_, Type::Pmc) => self.boxed(val, from),
            (Type::Pmc, Type::Num) if self.state.shape(val).is_none() => {
                self.either_number(val).into()
            }
            (Type::Pmc, _) => {
                // Converting another argument may have shown it to be a number since `can_convert`.
                let number = self.state.shape(val).and_then(number_type);
                let own = number.filter(|_| to != Type::Str).unwrap_or(to);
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
        if let Some(step) = self.call_override(op) {
            return Some(step);
        }
        match op {
            Op::box_value if !self.vm.has_hll_maps => {
                let boxed = self.boxed(self.input(0), self.input_type(0));
                self.set_result(boxed);
            }
            Op::get_number if self.is_unreliable() && self.state.shape(self.input(0)).is_none() => {
                let value = self.either_number(self.input(0));
                self.set_result(value);
            }
            Op::clone_pmc => {
                let ty = self.expected_number(0)?;
                let value = self.unbox(self.input(0), ty);
                let copy = self.boxed(value, ty);
                self.set_result(copy);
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
                if let Some(value) = self.int_for_truth() =>
            {
                let relation = if matches!(op, Op::if_pmc | Op::istrue) {
                    Relation::NotEqual
                } else {
                    Relation::Equal
                };
                let condition = self.compare(relation, value, Val::Const(0), Type::Int);
                return Some(self.decide(condition));
            }
            _ if let Some(relation) =
                Relation::of(op).filter(|_| self.input_type(0) == Type::Pmc) =>
            {
                let (own, other) = (self.expected_number(0)?, self.expected_number(1)?);
                // An Integer rounds a Float before it tests for equality.
                let is_equality = matches!(relation, Relation::Equal | Relation::NotEqual);
                if own < other && is_equality && self.input_type(1) == Type::Pmc {
                    return None;
                }
                let ty = own.max(other);
                let (a, b) = (self.number(0, own, ty), self.number(1, other, ty));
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
            Op::get_keyed | Op::set_keyed | Op::exists | Op::delete if self.expects_hash() => {
                return self.hash_op(op);
            }
            Op::get_keyed if self.input_type(1) == Type::Int => self.get_element()?,
            Op::set_keyed if self.input_type(1) == Type::Int => self.set_element()?,
            Op::elements => {
                let length = self.array_length()?;
                self.set_result(length);
            }
            Op::push => return self.push(),
            Op::pop => self.take_end(false)?,
            Op::shift => self.next_of_iterator().or_else(|| self.take_end(true))?,
            Op::if_pmc | Op::unless_pmc | Op::istrue | Op::isfalse => {
                let relation = if matches!(op, Op::if_pmc | Op::istrue) {
                    Relation::Less
                } else {
                    Relation::AtLeast
                };
                let [position, length] = self.extent()?;
                let condition = self.compare(relation, position, length, Type::Int);
                return Some(self.decide(condition));
            }
            Op::getattribute | Op::setattribute => self.attribute()?,
            Op::defined | Op::isa => self.test_by_shape()?,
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
            Op::set_global
            | Op::set_hll_global
            | Op::set_root_global
            | Op::set_global_at
            | Op::set_hll_global_at
            | Op::set_root_global_at => self.store_global()?,
            Op::new | Op::new_with | Op::root_new | Op::root_new_with => return self.instantiate(),
            Op::newclosure | Op::capture_lex => self.capture(op == Op::newclosure)?,
            _ => return None,
        }
        Some(Step::Next)
    }

    /// The int in the first input, if that is expected to be an Integer or a Boolean.
    fn int_for_truth(&mut self) -> Option<Val> {
        match self.expected_shape(0, Shape::INTEGER) {
            Shape::INTEGER => Some(self.unbox(self.input(0), Type::Int)),
            Shape::BOOLEAN => {
                let boolean = self.guard_shape(self.input(0), Shape::BOOLEAN);
                Some(self.load(types::I64, boolean, word(1)).into())
            }
            _ => None,
        }
    }

    /// The num in a PMC, whether that is an Integer or a Float.
    fn either_number(&mut self, boxed: Val) -> ir::Value {
        let boxed = self.value(boxed, Type::Pmc);
        let actual = self.load_shape(boxed);
        let [is_int, is_num] = [Shape::INTEGER, Shape::FLOAT]
            .map(|shape| self.cursor.ins().icmp_imm_u(IntCC::Equal, actual, i64::from(shape.0)));
        let is_either = self.cursor.ins().bor(is_int, is_num);
        self.guard(is_either);
        let (int, num) =
            (self.load(types::I64, boxed, word(1)), self.load(types::F64, boxed, word(1)));
        let converted = self.cursor.ins().fcvt_from_sint(types::F64, int);
        self.cursor.ins().select(is_int, converted, num)
    }

    /// The result of arithmetic on an Integer or Float. In place, it must keep its type.
    fn arithmetic(&mut self, op: Op) -> Option<(ir::Value, Type)> {
        let (mnemonic, own) = (op.info().mnemonic, self.expected_number(0)?);
        let is_step = self.inputs().len() == 1;
        let other = if is_step { Type::Int } else { self.expected_number(1)? };
        // An Integer times or over a Float is an Integer.
        let may_widen = !self.outputs().is_empty()
            && (matches!(mnemonic, "add" | "sub") || self.input_type(1) == Type::Num);
        let ty = if may_widen { own.max(other) } else { own };
        // An Integer that is multiplied in place by another becomes a Float.
        let changes_type =
            op == Op::mul_in_place && ty == Type::Int && self.input_type(1) == Type::Pmc;
        if changes_type || other > ty || mnemonic == if ty == Type::Int { "div" } else { "mod" } {
            return None;
        }
        let a = self.number(0, own, ty);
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
}
