//! What Integer, Float, String and Boolean have in common.
//!
//! These functions read and write a PMC only through its vtable, so each type keeps its own idea of
//! what storing a num or a string means. `scalar_entries!` puts them in a type's vtable.

use super::complex;
use crate::ops::arithmetic::mod_num;
use crate::ops::comparisons::{cmp_num, cmp_str};
use crate::pmc::Arithmetic;
use crate::prelude::*;
use crate::value::truncate;

/// Expands, inside an `impl PmcType`, to the named groups of entries.
macro_rules! scalar_entries {
    (@ arithmetic) => {
        fn arithmetic(&self, vm: &mut Vm, this: Pmc, op: $crate::pmc::Arithmetic, operand: Value) -> Result<Pmc> {
            $crate::types::scalars::shared::arithmetic(vm, this, op, operand)
        }

        fn arithmetic_in_place(&self, vm: &mut Vm, this: Pmc, op: $crate::pmc::Arithmetic, operand: Value) -> Result<()> {
            $crate::types::scalars::shared::arithmetic_in_place(vm, this, op, operand)
        }
    };
    (@ int_body) => {
        fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
            let value = $crate::types::scalars::shared::body(vm, this.int())?;
            Ok(vm.new_int(this.kind(), value))
        }

        fn get_integer(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
            $crate::types::scalars::shared::body(vm, this.int())
        }

        fn get_number(&self, vm: &mut Vm, this: Pmc) -> Result<f64> {
            Ok($crate::types::scalars::shared::body(vm, this.int())? as f64)
        }

        fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
            Value::Int($crate::types::scalars::shared::body(vm, this.int())?).to_str(vm)
        }

        fn get_bool(&self, vm: &mut Vm, this: Pmc) -> Result<bool> {
            Ok($crate::types::scalars::shared::body(vm, this.int())? != 0)
        }

        fn set_bool(&self, _: &mut Vm, this: Pmc, value: bool) -> Result<()> {
            this.become_int(Kind::Boolean, value.into());
            Ok(())
        }
    };
    (@ whole_unary) => {
        fn unary(&self, vm: &mut Vm, this: Pmc, op: $crate::pmc::Unary) -> Result<Pmc> {
            let result = vm.clone_pmc(this)?;
            self.unary_in_place(vm, result, op).map(|()| result)
        }

        fn unary_in_place(&self, vm: &mut Vm, this: Pmc, op: $crate::pmc::Unary) -> Result<()> {
            let value = vm.get_integer(this)?;
            vm.set_native(this, Value::Int(match op {
                $crate::pmc::Unary::Negate => value.wrapping_neg(),
                $crate::pmc::Unary::Absolute => value.wrapping_abs(),
            }))
        }
    };
    (@ text) => {
        fn concatenate(&self, vm: &mut Vm, this: Pmc, operand: Value) -> Result<Pmc> {
            let text = $crate::types::scalars::shared::concatenated(vm, this, operand)?;
            vm.new_like(this, text.into())
        }

        fn concatenate_in_place(&self, vm: &mut Vm, this: Pmc, operand: Value) -> Result<()> {
            let text = $crate::types::scalars::shared::concatenated(vm, this, operand)?;
            vm.set_native(this, text.into())
        }

        fn repeat(&self, vm: &mut Vm, this: Pmc, count: Value) -> Result<Pmc> {
            let text = $crate::types::scalars::shared::repeated(vm, this, count)?;
            vm.new_like(this, text.into())
        }

        fn repeat_in_place(&self, vm: &mut Vm, this: Pmc, count: Value) -> Result<()> {
            let text = $crate::types::scalars::shared::repeated(vm, this, count)?;
            vm.set_native(this, text.into())
        }

        fn substr(&self, vm: &mut Vm, this: Pmc, start: i64, count: i64) -> Result<Str> {
            $crate::types::scalars::shared::substr(vm, this, start, count)
        }
    };
    (@ coerced_comparison) => {
        fn is_equal_num(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
            Ok(vm.get_number(this)? == vm.get_number(other)?)
        }

        fn is_equal_string(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
            Ok(vm.get_string(this)? == vm.get_string(other)?)
        }

        fn compare_num(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<i64> {
            $crate::types::scalars::shared::compare_num(vm, this, other)
        }

        fn compare_string(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<i64> {
            $crate::types::scalars::shared::compare_string(vm, this, other)
        }
    };
    (@ assign) => {
        fn assign(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
            $crate::types::scalars::shared::assign(vm, this, value)
        }
    };
    (@ parent) => {
        fn parent(&self) -> Option<Kind> {
            Some(Kind::scalar)
        }
    };
    ($($group:ident),+) => {$($crate::types::scalars::scalar_entries!(@ $group);)+};
}
pub(crate) use scalar_entries;

/// The abstract parent, which PIR knows as `scalar`.
pub(crate) struct Scalar;

impl PmcType for Scalar {
    fn methods(&self) -> &'static [Method] {
        crate::types::objects::OPERATORS
    }

    fn provides(&self) -> &'static [&'static str] {
        &["scalar"]
    }
}

impl Vm {
    /// A new PMC of the same class as `model`, with `value` stored in it.
    pub(crate) fn new_like(&mut self, model: Pmc, value: Value) -> Result<Pmc> {
        let fresh = match (model.kind(), value) {
            (Kind::Integer | Kind::Float, _) | (Kind::String, Value::Str(_)) => {
                return Ok(value.to_core_pmc(self));
            }
            (Kind::Object, _) => {
                let class = self.get_class(model)?;
                self.instantiate(class.into(), None)?
            }
            (kind, _) => self.new_pmc(kind)?,
        };
        self.set_native(fresh, value).map(|()| fresh)
    }
}

/// The built-in type that a PMC is, or that its class extends.
#[inline]
pub(super) fn base_kind(vm: &Vm, pmc: Pmc) -> Kind {
    vm.built_in_instance(pmc).kind()
}

/// Turns `this` into an Integer, a Float or a String, or into a PMC that nothing else refers to.
#[inline]
pub(super) fn become_value(vm: &mut Vm, this: Pmc, value: Value) {
    match value {
        Value::Int(int) => this.become_int(Kind::Integer, int),
        Value::Num(num) => this.become_num(Kind::Float, num.get()),
        Value::Str(text) => this.become_str(vm, Kind::String, text),
        Value::Pmc(fresh) => this.become_pmc(vm, fresh),
    }
}

/// The body that a PMC had when its vtable was chosen. PIR that ran since may have replaced it.
#[inline]
pub(super) fn body<T>(vm: &mut Vm, body: Option<T>) -> Result<T> {
    body.ok_or_else(|| vm.error(ErrorKind::InvalidOperation, "the PMC changed type while in use"))
}

/// The error for an operand that the big number `this` cannot be combined with.
#[cold]
pub(super) fn no_variant(vm: &mut Vm, this: Kind, entry: &str, operand: Value) -> Unwind {
    let operand = match operand {
        Value::Pmc(pmc) => match vm.type_name(pmc) {
            Ok(name) => message!("{name}"),
            Err(unwind) => return unwind,
        },
        Value::Str(_) => "STRING".into(),
        _ => "FLOATVAL".into(),
    };
    let message = format!("{}: no multiple dispatch variant '{entry}' for {operand}", this.name());
    vm.error(ErrorKind::InternalNotImplemented, message)
}

/// Checks the base of a number's digits.
pub(super) fn radix(vm: &mut Vm, base: i64) -> Result<u32> {
    if !(2..=36).contains(&base) {
        raise!(vm, ErrorKind::OutOfBounds, "base out of bounds");
    }
    Ok(base as u32)
}

#[cold]
pub(super) fn division_by_zero(vm: &mut Vm) -> Unwind {
    vm.error(ErrorKind::DivByZero, "float division by zero")
}

/// Unlike the ops on num registers, a modulus of zero throws.
#[inline]
pub(super) fn float_arithmetic(vm: &mut Vm, op: Arithmetic, a: f64, b: f64) -> Result<f64> {
    Ok(match op {
        Arithmetic::Add => a + b,
        Arithmetic::Subtract => a - b,
        Arithmetic::Multiply => a * b,
        Arithmetic::Modulus if b == 0.0 => {
            raise!(vm, ErrorKind::DivByZero, "float modulus by zero")
        }
        _ if b == 0.0 => return Err(division_by_zero(vm)),
        Arithmetic::Divide => a / b,
        Arithmetic::FloorDivide => (a / b).floor(),
        Arithmetic::Modulus => mod_num(vm, a, b),
    })
}

/// A num, or a new Complex.
#[inline]
fn calculate(vm: &mut Vm, this: Pmc, op: Arithmetic, operand: Value) -> Result<Value> {
    let a = Value::Pmc(this).to_num(vm)?;
    if let Some(result) = complex::with_real_on_left(vm, op, a, operand)? {
        return Ok(result.into());
    }
    let b = operand.to_num(vm)?;
    float_arithmetic(vm, op, a, b).map(Value::from)
}

pub(crate) fn arithmetic(vm: &mut Vm, this: Pmc, op: Arithmetic, operand: Value) -> Result<Pmc> {
    match calculate(vm, this, op, operand)? {
        Value::Pmc(complex) => Ok(complex),
        Value::Num(quotient) if op == Arithmetic::FloorDivide && operand.ty() == Type::Pmc => {
            let quotient = quotient.get();
            let whole = truncate(quotient);
            vm.new_like(this, if whole as f64 == quotient { whole.into() } else { quotient.into() })
        }
        result => vm.new_like(this, result),
    }
}

pub(crate) fn arithmetic_in_place(
    vm: &mut Vm,
    this: Pmc,
    op: Arithmetic,
    operand: Value,
) -> Result<()> {
    match calculate(vm, this, op, operand)? {
        Value::Pmc(complex) => this.become_pmc(vm, complex),
        result => vm.set_native(this, result)?,
    }
    Ok(())
}

pub(crate) fn concatenated(vm: &mut Vm, this: Pmc, operand: Value) -> Result<Str> {
    let (head, tail) = (vm.get_string(this)?, operand.to_str(vm)?);
    vm.concat(head, tail)
}

pub(crate) fn repeated(vm: &mut Vm, this: Pmc, count: Value) -> Result<Str> {
    let (text, count) = (vm.get_string(this)?, count.to_int(vm)?);
    crate::ops::strings::repeat_str(vm, text, count)
}

pub(crate) fn substr(vm: &mut Vm, this: Pmc, start: i64, count: i64) -> Result<Str> {
    let text = vm.get_string(this)?;
    crate::ops::strings::substr(vm, text, start, count)
}

pub(crate) fn compare_num(vm: &mut Vm, this: Pmc, other: Pmc) -> Result<i64> {
    if let (Some(a), Some(b)) = (this.plain_int(), other.plain_int()) {
        return Ok(a.cmp(&b) as i64);
    }
    let (a, b) = (Value::Pmc(this).to_num(vm)?, Value::Pmc(other).to_num(vm)?);
    Ok(cmp_num(vm, a, b))
}

pub(crate) fn compare_string(vm: &mut Vm, this: Pmc, other: Pmc) -> Result<i64> {
    let (a, b) = (vm.get_string(this)?, vm.get_string(other)?);
    Ok(cmp_str(vm, a, b))
}

/// `this` takes the type of a PMC value, except that a String takes a number as text.
pub(crate) fn assign(vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
    let Value::Pmc(source) = value else { return vm.set_native(this, value) };
    let value = match base_kind(vm, source) {
        Kind::Integer | Kind::Float if this.kind() == Kind::String => vm.get_string(source)?.into(),
        Kind::Integer => vm.get_integer(source)?.into(),
        Kind::Float => vm.get_number(source)?.into(),
        Kind::String => vm.get_string(source)?.into(),
        _ => vm.clone_pmc(source)?.into(),
    };
    become_value(vm, this, value);
    Ok(())
}

/// The initializer of `new`, unless it is the null PMC.
pub(super) fn given(initializer: Option<Value>) -> Option<Value> {
    initializer.filter(|value| !matches!(value, Value::Pmc(Pmc::NULL)))
}
