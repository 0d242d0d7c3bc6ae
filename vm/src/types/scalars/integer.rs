//! Integer: an int that becomes a BigInt when it overflows.
//!
//! The type of a result depends on the op, on whether the operand is native, and on whether the op
//! works in place. The rules are Parrot's, and programs print differently if they change.

use super::big_int::{self, Whole};
use super::shared::{self, base_kind, become_value, body, float_arithmetic, given};
use super::{big_num, complex, scalar_entries};
use crate::constants::Check;
use crate::freeze::frozen_as;
use crate::ops::arithmetic::{floor_quotient, mod_int};
use crate::pmc::{Arithmetic, Unary};
use crate::prelude::*;
use crate::value::truncate;
use Arithmetic::{Add, Divide, FloorDivide, Modulus, Multiply, Subtract};

pub(crate) struct Integer;

/// An int, or a new BigInt if the result does not fit.
#[inline]
fn exact(vm: &mut Vm, op: Arithmetic, a: i64, b: i64) -> Result<Value> {
    let result = match op {
        Add => a.checked_add(b),
        Subtract => a.checked_sub(b),
        Multiply => a.checked_mul(b),
        Modulus if b == 0 => raise!(vm, ErrorKind::DivByZero, "int modulus by zero"),
        Modulus => Some(mod_int(vm, a, b)),
        _ if b == 0 => return Err(shared::division_by_zero(vm)),
        Divide => a.checked_div(b),
        FloorDivide => a.checked_div(b).map(|_| floor_quotient(a, b)),
    };
    result.map_or_else(|| overflow(vm, op, a, b), |int| Ok(int.into()))
}

#[cold]
fn overflow(vm: &mut Vm, op: Arithmetic, a: i64, b: i64) -> Result<Value> {
    if vm.checks(Check::Overflow) {
        raise!(vm, ErrorKind::ErrOverflow, "Integer overflow");
    }
    big_int::calculate(vm, op, Whole::Small(a), Whole::Small(b)).map(Value::Pmc)
}

#[inline]
fn inexact(vm: &mut Vm, op: Arithmetic, a: i64, operand: Value) -> Result<f64> {
    let b = operand.to_num(vm)?;
    float_arithmetic(vm, op, a as f64, b)
}

/// The result, as a native value or a new PMC.
#[inline]
fn calculate(vm: &mut Vm, op: Arithmetic, a: i64, operand: Value, in_place: bool) -> Result<Value> {
    match (op, operand) {
        (_, Value::Pmc(other)) => with_pmc(vm, op, a, other, in_place),
        (Add | Subtract | Multiply | FloorDivide, Value::Int(b)) => exact(vm, op, a, b),
        (Modulus, Value::Num(b)) if !b.get().is_finite() => Ok(operand),
        (FloorDivide, Value::Num(b)) if b.get().is_nan() => Ok(operand),
        (Modulus, _) => operand.to_int(vm).and_then(|b| exact(vm, op, a, b)),
        (FloorDivide, _) => Ok(truncate(inexact(vm, op, a, operand)?).into()),
        _ => inexact(vm, op, a, operand).map(Value::from),
    }
}

#[inline]
fn with_pmc(vm: &mut Vm, op: Arithmetic, a: i64, other: Pmc, in_place: bool) -> Result<Value> {
    let operand = Value::Pmc(other);
    Ok(match (op, base_kind(vm, other), in_place) {
        (Add | Subtract, Kind::Integer, _)
        | (Multiply | Divide, Kind::Integer, false)
        | (Multiply, Kind::String, false)
        | (FloorDivide, Kind::Integer, _) => {
            let b = operand.to_int(vm)?;
            exact(vm, op, a, b)?
        }
        (Divide | FloorDivide | Modulus, Kind::BigInt, _) | (_, Kind::BigInt, false) => {
            let b = Whole::of(vm, operand)?;
            let b = body(vm, b)?;
            big_int::calculate(vm, op, Whole::Small(a), b)?.into()
        }
        (Add | Subtract, Kind::BigNum, false) => {
            big_num::calculate(vm, op, a.into(), operand, false)?.into()
        }
        // Parrot drops the Integer here, and its tests require that.
        (Add, Kind::Complex, true) => {
            let magnitude = vm.get_number(other)?;
            complex::new(vm, magnitude.into()).into()
        }
        (Subtract, Kind::Complex, _) | (Add | Multiply, Kind::Complex, false) => {
            let result = complex::with_real_on_left(vm, op, a as f64, operand)?;
            body(vm, result)?.into()
        }
        (Modulus, ..) => {
            let b = operand.to_int(vm)?;
            exact(vm, op, a, b)?
        }
        (FloorDivide, ..) | (Multiply | Divide, _, false) => {
            truncate(inexact(vm, op, a, operand)?).into()
        }
        (Add | Subtract, Kind::Float | Kind::String | Kind::Boolean, false) => {
            let result = inexact(vm, op, a, operand)?;
            vm.new_like(other, result.into())?.into()
        }
        _ => inexact(vm, op, a, operand)?.into(),
    })
}

fn unary(vm: &mut Vm, this: Pmc, op: Unary) -> Result<Value> {
    let value = body(vm, this.int())?;
    if op == Unary::Absolute && value >= 0 {
        Ok(value.into())
    } else {
        exact(vm, Subtract, 0, value)
    }
}

impl PmcType for Integer {
    scalar_entries!(parent, int_body, assign, text, coerced_comparison);

    fn provides(&self) -> &'static [&'static str] {
        &["integer"]
    }

    fn methods(&self) -> &'static [Method] {
        methods![get_as_base]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, initializer: Option<Value>) -> Result<Pmc> {
        let value = given(initializer).map_or(Ok(0), |value| value.to_int(vm))?;
        Ok(vm.new_int(kind, value))
    }

    fn get_repr(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        self.get_string(vm, this)
    }

    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let value =
            if let Value::Pmc(source) = value { vm.get_integer(source)?.into() } else { value };
        become_value(vm, this, value);
        Ok(())
    }

    fn arithmetic(&self, vm: &mut Vm, this: Pmc, op: Arithmetic, operand: Value) -> Result<Pmc> {
        let a = body(vm, this.int())?;
        Ok(calculate(vm, op, a, operand, false)?.to_core_pmc(vm))
    }

    fn arithmetic_in_place(
        &self,
        vm: &mut Vm,
        this: Pmc,
        op: Arithmetic,
        operand: Value,
    ) -> Result<()> {
        let a = body(vm, this.int())?;
        calculate(vm, op, a, operand, true).map(|result| become_value(vm, this, result))
    }

    fn unary(&self, vm: &mut Vm, this: Pmc, op: Unary) -> Result<Pmc> {
        Ok(unary(vm, this, op)?.to_core_pmc(vm))
    }

    fn unary_in_place(&self, vm: &mut Vm, this: Pmc, op: Unary) -> Result<()> {
        unary(vm, this, op).map(|result| become_value(vm, this, result))
    }

    fn increment(&self, vm: &mut Vm, this: Pmc) -> Result<()> {
        self.arithmetic_in_place(vm, this, Add, Value::Int(1))
    }

    fn decrement(&self, vm: &mut Vm, this: Pmc) -> Result<()> {
        self.arithmetic_in_place(vm, this, Subtract, Value::Int(1))
    }

    /// The other PMC is taken as an int, so 7 equals 7.5.
    fn is_equal(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
        if base_kind(vm, other) == Kind::BigInt {
            return Ok(self.compare(vm, this, other)? == 0);
        }
        Ok(body(vm, this.int())? == Value::Pmc(other).to_int(vm)?)
    }

    fn compare(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<i64> {
        match base_kind(vm, other) {
            Kind::Integer => Ok(body(vm, this.int())?.cmp(&Value::Pmc(other).to_int(vm)?) as i64),
            Kind::BigInt => big_int::compare(vm, this, other.into(), "cmp"),
            _ => self.compare_num(vm, this, other),
        }
    }

    frozen_as!(get_integer: i64);
}

/// The digits in a base from 2 to 36.
fn get_as_base(vm: &mut Vm, this: Pmc, base: i64) -> Result<Str> {
    let value = vm.get_integer(this)?;
    Whole::Small(value).digits(vm, base)
}
