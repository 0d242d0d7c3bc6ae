//! The `arithmetic` family of ops.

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

functions! {
    add_int(a: i64, b: i64) -> i64 = a.wrapping_add(b);
    sub_int(a: i64, b: i64) -> i64 = a.wrapping_sub(b);
    mul_int(a: i64, b: i64) -> i64 = a.wrapping_mul(b);
    inc_int(a: i64) -> i64 = a.wrapping_add(1);
    dec_int(a: i64) -> i64 = a.wrapping_sub(1);
    neg_int(a: i64) -> i64 = a.wrapping_neg();
    abs_int(a: i64) -> i64 = a.wrapping_abs();
    ceil_int(a: f64) -> i64 = truncate(a.ceil());
    floor_int(a: f64) -> i64 = truncate(a.floor());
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
}

#[inline(always)]
pub(crate) fn check_divisor(vm: &mut Vm, is_zero: bool) -> Result<()> {
    if is_zero { Err(vm.error(ErrorKind::DivByZero, "Divide by zero")) } else { Ok(()) }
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
