//! Inline forms of the ops on ints and nums.

use super::Translator;
use super::control::Step;
use super::state::Val;
use crate::prelude::*;
use conure_pbc::Op;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{self, InstBuilder, types};

/// What a comparing op asks, whatever its types.
#[derive(Clone, Copy)]
pub(super) enum Relation {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Relation {
    pub fn of(op: Op) -> Option<Relation> {
        let mnemonic = op.info().mnemonic;
        Some(match mnemonic.trim_prefix("is") {
            "eq" => Relation::Equal,
            "ne" => Relation::NotEqual,
            "lt" => Relation::Less,
            "le" => Relation::AtMost,
            "gt" => Relation::Greater,
            "ge" => Relation::AtLeast,
            _ => return None,
        })
    }
}

impl Translator<'_> {
    /// Compares two ints or two nums.
    pub(super) fn compare(&mut self, relation: Relation, a: Val, b: Val, ty: Type) -> Val {
        if let (Val::Const(a), Val::Const(b), Type::Int) = (a, b, ty) {
            let (a, b) = (a as i64, b as i64);
            return Val::Const(
                [a == b, a != b, a < b, a <= b, a > b, a >= b][relation as usize].into(),
            );
        }
        let (a, b) = (self.value(a, ty), self.value(b, ty));
        Val::Ssa(if ty == Type::Num {
            use FloatCC::{
                Equal, GreaterThan, GreaterThanOrEqual, LessThan, LessThanOrEqual, NotEqual,
            };
            self.cursor.ins().fcmp(
                [Equal, NotEqual, LessThan, LessThanOrEqual, GreaterThan, GreaterThanOrEqual]
                    [relation as usize],
                a,
                b,
            )
        } else {
            use IntCC::{
                Equal, NotEqual, SignedGreaterThan, SignedGreaterThanOrEqual, SignedLessThan,
                SignedLessThanOrEqual,
            };
            let conditions = [
                Equal,
                NotEqual,
                SignedLessThan,
                SignedLessThanOrEqual,
                SignedGreaterThan,
                SignedGreaterThanOrEqual,
            ];
            self.cursor.ins().icmp(conditions[relation as usize], a, b)
        })
    }

    /// Ends a node that branches on a condition, or gives it as an int.
    pub(super) fn decide(&mut self, condition: Val) -> Step {
        if self.node().target.is_some() {
            return self.branch(condition);
        }
        let result = if let Val::Ssa(flag) = condition {
            self.cursor.ins().uextend(types::I64, flag).into()
        } else {
            condition
        };
        self.set_result(result);
        Step::Next
    }

    /// Whether a value's bits are zero, or are not.
    fn test_bits(&mut self, relation: Relation) -> Step {
        // An object that is not allocated is not null either.
        let val = if let Val::Object(_) = self.input(0) { Val::Const(1) } else { self.input(0) };
        let condition = self.compare(relation, val, Val::Const(0), Type::Int);
        self.decide(condition)
    }

    pub(super) fn int_from_num(&mut self, num: ir::Value) -> ir::Value {
        let (size, limit) =
            (self.cursor.ins().fabs(num), self.cursor.ins().f64const(-(i64::MIN as f64)));
        let fits = self.cursor.ins().fcmp(FloatCC::LessThan, size, limit);
        let (int, otherwise) =
            (self.cursor.ins().fcvt_to_sint_sat(types::I64, num), self.int(i64::MIN));
        self.cursor.ins().select(fits, int, otherwise)
    }

    /// The remainder with the sign of the divisor, which is neither 0 nor -1.
    pub(super) fn floored_remainder(&mut self, a: ir::Value, divisor: Val) -> ir::Value {
        let b = self.value(divisor, Type::Int);
        if matches!(divisor, Val::Const(bits) if (bits as i64) > 0 && bits.is_power_of_two()) {
            let mask = self.cursor.ins().iadd_imm_s(b, -1);
            return self.cursor.ins().band(a, mask);
        }
        // Operands are nearly always positive, and then the quicker unsigned remainder is right.
        let (signed, done) = (self.cold_block(), self.new_block());
        let result = self.cursor.func.dfg.append_block_param(done, types::I64);
        let either = if matches!(divisor, Val::Const(bits) if (bits as i64) > 0) {
            a
        } else {
            self.cursor.ins().bor(a, b)
        };
        let is_negative = self.cursor.ins().icmp_imm_s(IntCC::SignedLessThan, either, 0);
        self.leave_if(is_negative, signed);
        let remainder = self.cursor.ins().urem(a, b);
        self.cursor.ins().jump(done, &[remainder.into()]);

        self.switch_to(signed);
        let remainder = self.cursor.ins().srem(a, b);
        let signs = self.cursor.ins().bxor(remainder, b);
        let differ = self.cursor.ins().icmp_imm_s(IntCC::SignedLessThan, signs, 0);
        let adjusted = self.cursor.ins().iadd(remainder, b);
        let adjusted = self.cursor.ins().select(differ, adjusted, remainder);
        let remainder = self.cursor.ins().select(remainder, adjusted, remainder);
        self.cursor.ins().jump(done, &[remainder.into()]);
        self.switch_to(done);
        result
    }

    /// Guards that an int divisor is neither 0 nor -1, which trap.
    pub(super) fn guard_divisor(&mut self, divisor: Val) {
        if !matches!(divisor, Val::Const(bits) if bits.wrapping_add(1) > 1) {
            let divisor = self.value(divisor, Type::Int);
            let next = self.cursor.ins().iadd_imm_s(divisor, 1);
            let is_usable = self.cursor.ins().icmp_imm_s(IntCC::UnsignedGreaterThan, next, 1);
            self.guard(is_usable);
        }
    }

    pub(super) fn divide_nums(&mut self, a: ir::Value, divisor: Val) -> ir::Value {
        let b = self.value(divisor, Type::Num);
        if !matches!(divisor, Val::Const(bits) if f64::from_bits(bits) != 0.0) {
            let zero = self.cursor.ins().f64const(0.0);
            let is_usable = self.cursor.ins().fcmp(FloatCC::NotEqual, b, zero);
            self.guard(is_usable);
        }
        self.cursor.ins().fdiv(a, b)
    }

    pub(super) fn scalar_op(&mut self, op: Op) -> Option<Step> {
        macro_rules! instruction {
            ($name:ident($($position:literal),*) $(, $extra:expr)?) => {{
                let operands = [$(self.operand($position)),*];
                self.cursor.ins().$name($(operands[$position]),* $(, $extra)?)
            }};
        }
        let result: ir::Value = match op {
            Op::set_int | Op::set_num | Op::set_str | Op::set_pmc | Op::null => {
                self.set_result(if op == Op::null { Val::Const(0) } else { self.input(0) });
                return Some(Step::Next);
            }
            Op::if_int | Op::unless_null => return Some(self.test_bits(Relation::NotEqual)),
            Op::unless_int | Op::if_null | Op::isnull | Op::not_int => {
                return Some(self.test_bits(Relation::Equal));
            }
            Op::if_num | Op::unless_num => {
                let relation = if op == Op::if_num { Relation::NotEqual } else { Relation::Equal };
                let condition = self.compare(relation, self.input(0), Val::Const(0), Type::Num);
                return Some(self.decide(condition));
            }
            _ if let Some(relation) =
                Relation::of(op).filter(|_| self.input_type(0) < Type::Str) =>
            {
                let condition =
                    self.compare(relation, self.input(0), self.input(1), self.input_type(0));
                return Some(self.decide(condition));
            }

            Op::add_int => instruction!(iadd(0, 1)),
            Op::sub_int => instruction!(isub(0, 1)),
            Op::mul_int => instruction!(imul(0, 1)),
            Op::inc_int => instruction!(iadd_imm_s(0), 1),
            Op::dec_int => instruction!(iadd_imm_s(0), -1),
            Op::neg_int => instruction!(ineg(0)),
            Op::abs_int => instruction!(iabs(0)),
            Op::band_int => instruction!(band(0, 1)),
            Op::bor_int => instruction!(bor(0, 1)),
            Op::bxor_int => instruction!(bxor(0, 1)),
            Op::bnot_int => instruction!(bnot(0)),
            Op::lsr_int => instruction!(ushr(0, 1)),
            Op::shl_int | Op::shr_int => {
                if !matches!(self.input(1), Val::Const(0..64)) {
                    let count = self.operand(1);
                    let is_plain = self.cursor.ins().icmp_imm_s(IntCC::UnsignedLessThan, count, 64);
                    self.guard(is_plain);
                }
                if op == Op::shl_int { instruction!(ishl(0, 1)) } else { instruction!(sshr(0, 1)) }
            }
            Op::div_int | Op::cmod_int | Op::mod_int => {
                self.guard_divisor(self.input(1));
                match op {
                    Op::div_int => instruction!(sdiv(0, 1)),
                    Op::cmod_int => instruction!(srem(0, 1)),
                    _ => {
                        let dividend = self.operand(0);
                        self.floored_remainder(dividend, self.input(1))
                    }
                }
            }
            Op::and_int | Op::or_int => {
                let (a, b) = (self.operand(0), self.operand(1));
                if op == Op::and_int {
                    self.cursor.ins().select(a, b, a)
                } else {
                    self.cursor.ins().select(a, a, b)
                }
            }

            Op::add_num => instruction!(fadd(0, 1)),
            Op::sub_num => instruction!(fsub(0, 1)),
            Op::mul_num => instruction!(fmul(0, 1)),
            Op::neg_num => instruction!(fneg(0)),
            Op::abs_num => instruction!(fabs(0)),
            Op::sqrt => instruction!(sqrt(0)),
            Op::floor_num => instruction!(floor(0)),
            Op::ceil_num => instruction!(ceil(0)),
            Op::inc_num | Op::dec_num => {
                let step = self.cursor.ins().f64const(if op == Op::inc_num { 1.0 } else { -1.0 });
                instruction!(fadd(0), step)
            }
            Op::div_num => {
                let dividend = self.operand(0);
                self.divide_nums(dividend, self.input(1))
            }
            Op::num_from_int => {
                let int = self.operand(0);
                self.cursor.ins().fcvt_from_sint(types::F64, int)
            }
            Op::int_from_num | Op::floor_int | Op::ceil_int => {
                let whole = match op {
                    Op::floor_int => instruction!(floor(0)),
                    Op::ceil_int => instruction!(ceil(0)),
                    _ => self.operand(0),
                };
                if op != Op::int_from_num {
                    let (size, infinity) =
                        (self.cursor.ins().fabs(whole), self.cursor.ins().f64const(f64::INFINITY));
                    let is_finite = self.cursor.ins().fcmp(FloatCC::LessThan, size, infinity);
                    self.guard(is_finite);
                }
                self.int_from_num(whole)
            }
            _ => return None,
        };
        self.set_result(result);
        Some(Step::Next)
    }
}
