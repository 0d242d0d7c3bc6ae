//! The `arithmetic` family of ops.

use crate::pmc::{Arithmetic, Unary};
use crate::prelude::*;
use crate::value::truncate;

macro_rules! functions {
    ($($name:ident($($input:ident: $type:ty),*) -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        pub(crate) fn $name(_: &mut $crate::Vm, $($input: $type),*) -> $result {
            $body
        }
    )*};
}
/// Defines ops that are one expression of their inputs.
pub(super) use functions;

macro_rules! vm_functions {
    ($vm:ident: $($name:ident($($input:ident: $type:ty),*) -> $result:ty = $body:expr;)*) => {$(
        #[inline]
        pub(crate) fn $name($vm: &mut $crate::Vm, $($input: $type),*) -> $crate::error::Result<$result> {
            $body
        }
    )*};
}
/// Like `functions!`, for ops that use the VM and may throw.
pub(super) use vm_functions;

functions! {
    add_int(a: i64, b: i64) -> i64 = a.wrapping_add(b);
    sub_int(a: i64, b: i64) -> i64 = a.wrapping_sub(b);
    mul_int(a: i64, b: i64) -> i64 = a.wrapping_mul(b);
    inc_int(a: i64) -> i64 = a.wrapping_add(1);
    dec_int(a: i64) -> i64 = a.wrapping_sub(1);
    neg_int(a: i64) -> i64 = a.wrapping_neg();
    abs_int(a: i64) -> i64 = a.wrapping_abs();
    add_num(a: f64, b: f64) -> f64 = a + b;
    sub_num(a: f64, b: f64) -> f64 = a - b;
    mul_num(a: f64, b: f64) -> f64 = a * b;
    inc_num(a: f64) -> f64 = a + 1.0;
    dec_num(a: f64) -> f64 = a - 1.0;
    neg_num(a: f64) -> f64 = -a;
    abs_num(a: f64) -> f64 = a.abs();
    ceil_num(a: f64) -> f64 = a.ceil();
    floor_num(a: f64) -> f64 = a.floor();
    sqrt(a: f64) -> f64 = a.sqrt();
    mod_num(a: f64, b: f64) -> f64 = if b == 0.0 { a } else { a - b * (a / b).floor() };
    is_inf_or_nan(a: f64) -> bool = !a.is_finite();
    pow_num(a: f64, b: f64) -> f64 = a.powf(b);
    pow_num_int(a: f64, b: i64) -> f64 = a.powf(b as f64);
}

#[inline(always)]
pub(crate) fn check_divisor(vm: &mut Vm, is_zero: bool) -> Result<()> {
    if is_zero { Err(vm.error(ErrorKind::DivByZero, "Divide by zero")) } else { Ok(()) }
}

#[inline(always)]
fn finite_to_int(vm: &mut Vm, whole: f64) -> Result<i64> {
    if whole.is_finite() {
        Ok(truncate(whole))
    } else {
        Err(vm.error(ErrorKind::LossyConversion, "Invalid number"))
    }
}

#[inline(always)]
pub(crate) fn ceil_int(vm: &mut Vm, a: f64) -> Result<i64> {
    finite_to_int(vm, a.ceil())
}

#[inline(always)]
pub(crate) fn floor_int(vm: &mut Vm, a: f64) -> Result<i64> {
    finite_to_int(vm, a.floor())
}

#[inline(always)]
pub(crate) fn div_int(vm: &mut Vm, a: i64, b: i64) -> Result<i64> {
    check_divisor(vm, b == 0)?;
    Ok(a.wrapping_div(b))
}

#[inline(always)]
pub(crate) fn div_num(vm: &mut Vm, a: f64, b: f64) -> Result<f64> {
    check_divisor(vm, b == 0.0)?;
    Ok(a / b)
}

#[inline(always)]
pub(crate) fn mod_int(_: &mut Vm, a: i64, b: i64) -> i64 {
    if b == 0 {
        return a;
    }
    let remainder = a.wrapping_rem(b);
    if remainder != 0 && (remainder ^ b) < 0 { remainder + b } else { remainder }
}

/// `a / b` rounded down; `b` is not 0.
#[inline(always)]
pub(crate) fn floor_quotient(a: i64, b: i64) -> i64 {
    a.wrapping_div(b) - i64::from(a.wrapping_rem(b) != 0 && (a ^ b) < 0)
}

#[inline(always)]
pub(crate) fn fdiv_int(vm: &mut Vm, a: i64, b: i64) -> Result<i64> {
    check_divisor(vm, b == 0)?;
    Ok(floor_quotient(a, b))
}

#[inline(always)]
pub(crate) fn fdiv_num(vm: &mut Vm, a: f64, b: f64) -> Result<f64> {
    div_num(vm, a, b).map(f64::floor)
}

#[inline(always)]
pub(crate) fn cmod_int(vm: &mut Vm, a: i64, b: i64) -> Result<i64> {
    check_divisor(vm, b == 0)?;
    Ok(a.wrapping_rem(b))
}

#[inline(always)]
pub(crate) fn cmod_num(vm: &mut Vm, a: f64, b: f64) -> Result<f64> {
    check_divisor(vm, b == 0.0)?;
    Ok(a % b)
}

/// The remainder is whole even for a num divisor, unless it is NaN.
pub(crate) fn cmod_pmc(vm: &mut Vm, a: Pmc, b: Value) -> Result<Pmc> {
    let remainder = if let Value::Num(b) = b {
        let b = b.get();
        check_divisor(vm, b == 0.0)?;
        let remainder = vm.get_number(a)? % b;
        if remainder.is_nan() { remainder.into() } else { truncate(remainder).into() }
    } else {
        let b = b.to_int(vm)?;
        check_divisor(vm, b == 0)?;
        Value::Int(vm.get_integer(a)?.wrapping_rem(b))
    };
    vm.new_like(a, remainder)
}

pub(crate) fn pow_pmc(vm: &mut Vm, a: Pmc, b: Value) -> Result<Pmc> {
    let power = vm.get_number(a)?.powf(b.to_num(vm)?);
    Value::from(power).to_pmc(vm)
}

macro_rules! binary_entries {
    ($($op:ident: $to_new:ident, $in_place:ident;)*) => {$(
        #[inline]
        pub(crate) fn $to_new(vm: &mut Vm, a: Pmc, b: Value) -> Result<Pmc> {
            vm.arithmetic(a, Arithmetic::$op, b)
        }

        #[inline]
        pub(crate) fn $in_place(vm: &mut Vm, a: Pmc, b: Value) -> Result<()> {
            vm.arithmetic_in_place(a, Arithmetic::$op, b)
        }
    )*};
}

binary_entries! {
    Add: add_pmc, add_in_place;
    Subtract: sub_pmc, sub_in_place;
    Multiply: mul_pmc, mul_in_place;
    Divide: div_pmc, div_in_place;
    FloorDivide: fdiv_pmc, fdiv_in_place;
    Modulus: mod_pmc, mod_in_place;
}

vm_functions! { vm:
    inc_in_place(a: Pmc) -> () = vm.increment(a);
    dec_in_place(a: Pmc) -> () = vm.decrement(a);
    neg_pmc(a: Pmc) -> Pmc = vm.unary(a, Unary::Negate);
    neg_in_place(a: Pmc) -> () = vm.unary_in_place(a, Unary::Negate);
    abs_pmc(a: Pmc) -> Pmc = vm.unary(a, Unary::Absolute);
    abs_in_place(a: Pmc) -> () = vm.unary_in_place(a, Unary::Absolute);
}
