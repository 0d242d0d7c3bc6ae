//! The `comparisons` family of ops.
//!
//! A PMC is compared with a num as a num and with a string as a string. With an int, it is compared
//! as it would be with an Integer.

use super::arithmetic::{functions, vm_functions};
use crate::prelude::*;
use crate::types::objects::Entry;
use crate::types::scalars::big_int;
use arrayvec::ArrayString;
use std::cmp::Ordering;
use std::fmt::Write;

functions! {
    if_int(a: i64) -> bool = a != 0;
    if_num(a: f64) -> bool = a != 0.0;
    if_str(a: Str) -> bool = str_is_true(a);
    unless_int(a: i64) -> bool = a == 0;
    unless_num(a: f64) -> bool = a == 0.0;
    unless_str(a: Str) -> bool = !str_is_true(a);
    if_null(a: Value) -> bool = a.bits() == 0;
    unless_null(a: Value) -> bool = a.bits() != 0;
    isnull(a: Value) -> bool = a.bits() == 0;
    eq_addr(a: Value, b: Value) -> bool = a.bits() == b.bits();
    ne_addr(a: Value, b: Value) -> bool = a.bits() != b.bits();
    cmp_int(a: i64, b: i64) -> i64 = a.cmp(&b) as i64;
    cmp_num(a: f64, b: f64) -> i64 = i64::from(a > b) - i64::from(a < b);
    cmp_str(a: Str, b: Str) -> i64 = a.cmp(&b) as i64;
    and_int(a: i64, b: i64) -> i64 = if a != 0 { b } else { a };
    or_int(a: i64, b: i64) -> i64 = if a != 0 { a } else { b };
    xor_int(a: i64, b: i64) -> i64 = if a == 0 || b == 0 { a | b } else { 0 };
    not_int(a: i64) -> bool = a == 0;
}

/// Defines an operator's ops for ints, nums and strings: the branch, then the one with a result.
macro_rules! native_comparisons {
    ($($operator:tt: $int:ident $is_int:ident, $num:ident $is_num:ident, $str:ident $is_str:ident;)*) => {$(
        functions! {
            $int(a: i64, b: i64) -> bool = a $operator b;
            $num(a: f64, b: f64) -> bool = a $operator b;
            $str(a: Str, b: Str) -> bool = a $operator b;
        }
        pub(crate) use {$int as $is_int, $num as $is_num, $str as $is_str};
    )*};
}

native_comparisons! {
    ==: eq_int iseq_int, eq_num iseq_num, eq_str iseq_str;
    !=: ne_int isne_int, ne_num isne_num, ne_str isne_str;
    <: lt_int islt_int, lt_num islt_num, lt_str islt_str;
    <=: le_int isle_int, le_num isle_num, le_str isle_str;
}

/// Defines an ordering operator's ops for PMCs.
macro_rules! pmc_orderings {
    ($($holds:ident: $branch:ident, $is:ident, $as_num:ident, $as_str:ident;)*) => {$(
        vm_functions! { vm:
            $branch(a: Pmc, b: Value) -> bool = Ok(order(vm, a, b)?.is_some_and(Ordering::$holds));
            $is(a: Pmc, b: Pmc) -> bool = $branch(vm, a, b.into());
            $as_num(a: Pmc, b: Pmc) -> bool = Ok(vm.compare_num(a, b)?.cmp(&0).$holds());
            $as_str(a: Pmc, b: Pmc) -> bool = Ok(vm.compare_string(a, b)?.cmp(&0).$holds());
        }
    )*};
}

pmc_orderings! {
    is_lt: lt_pmc, islt_pmc, lt_as_num, lt_as_str;
    is_le: le_pmc, isle_pmc, le_as_num, le_as_str;
    is_gt: gt_pmc, isgt_pmc, gt_as_num, gt_as_str;
    is_ge: ge_pmc, isge_pmc, ge_as_num, ge_as_str;
}

vm_functions! { vm:
    if_pmc(a: Pmc) -> bool = a.plain_truth().map_or_else(|| vm.get_bool(a), Ok);
    unless_pmc(a: Pmc) -> bool = Ok(!if_pmc(vm, a)?);
    istrue(a: Pmc) -> bool = if_pmc(vm, a);
    isfalse(a: Pmc) -> bool = unless_pmc(vm, a);
    ne_pmc(a: Pmc, b: Value) -> bool = Ok(!eq_pmc(vm, a, b)?);
    iseq_pmc(a: Pmc, b: Pmc) -> bool = eq_pmc(vm, a, b.into());
    isne_pmc(a: Pmc, b: Pmc) -> bool = ne_pmc(vm, a, b.into());
    eq_as_num(a: Pmc, b: Pmc) -> bool = vm.is_equal_num(a, b);
    ne_as_num(a: Pmc, b: Pmc) -> bool = Ok(!vm.is_equal_num(a, b)?);
    eq_as_str(a: Pmc, b: Pmc) -> bool = vm.is_equal_string(a, b);
    ne_as_str(a: Pmc, b: Pmc) -> bool = Ok(!vm.is_equal_string(a, b)?);
    isntsame(a: Value, b: Value) -> bool = Ok(!issame(vm, a, b)?);
    cmp_as_num(a: Pmc, b: Pmc) -> i64 = vm.compare_num(a, b);
    cmp_as_str(a: Pmc, b: Pmc) -> i64 = vm.compare_string(a, b);
    cmp_to_pmc(a: Pmc, b: Pmc) -> Pmc = vm.compare_to_pmc(a, b);
    and_pmc(a: Pmc, b: Pmc) -> Pmc = Ok(if if_pmc(vm, a)? { b } else { a });
    or_pmc(a: Pmc, b: Pmc) -> Pmc = Ok(if if_pmc(vm, a)? { a } else { b });
    not_in_place(a: Pmc) -> () = unless_pmc(vm, a).and_then(|opposite| vm.set_bool(a, opposite));
}

#[inline(always)]
pub(crate) fn str_is_true(text: Str) -> bool {
    text.len() > 1 || text.chars().get(0).is_some_and(|code| code != u32::from(b'0'))
}

pub(crate) fn is_true(vm: &mut Vm, value: Value) -> Result<bool> {
    match value {
        Value::Int(int) => Ok(int != 0),
        Value::Num(num) => Ok(num.get() != 0.0),
        Value::Str(text) => Ok(str_is_true(text)),
        Value::Pmc(pmc) => if_pmc(vm, pmc),
    }
}

/// Orders a built-in scalar, or an object that leaves `entry` to one, and an int without boxing the int. `None` for other PMCs.
#[inline]
fn order_unboxed(vm: &mut Vm, a: Pmc, b: i64, entry: Entry) -> Result<Option<Ordering>> {
    let a = if a.kind() == Kind::Object { vm.sole_operand(a, entry).unwrap_or(a) } else { a };
    Ok(match a.kind() {
        Kind::Integer => a.int().map(|a| a.cmp(&b)),
        Kind::Float => a.num().and_then(|a| a.partial_cmp(&(b as f64))),
        Kind::String => a.str().and_then(|text| {
            let mut digits = ArrayString::<20>::new();
            write!(digits, "{b}").ok()?;
            Some(text.chars().iter().cmp(digits.bytes().map(u32::from)))
        }),
        Kind::BigInt => Some(big_int::compare(vm, a, b.into(), "cmp")?.cmp(&0)),
        _ => None,
    })
}

/// `None` if `b` is a num and either is NaN.
#[inline]
fn order(vm: &mut Vm, a: Pmc, b: Value) -> Result<Option<Ordering>> {
    let b = match b {
        Value::Num(b) => return Ok(Value::Pmc(a).to_num(vm)?.partial_cmp(&b.get())),
        Value::Str(b) => return Ok(Some(vm.get_string(a)?.cmp(&b))),
        Value::Int(int) => match order_unboxed(vm, a, int, Entry::cmp)? {
            None => b.to_core_pmc(vm),
            order => return Ok(order),
        },
        Value::Pmc(b) => b,
    };
    Ok(Some(vm.compare(a, b)?.cmp(&0)))
}

#[inline]
pub(crate) fn eq_pmc(vm: &mut Vm, a: Pmc, b: Value) -> Result<bool> {
    let b = match (b, a.kind()) {
        (Value::Num(b), _) => return Ok(Value::Pmc(a).to_num(vm)? == b.get()),
        (Value::Str(b), _) => return Ok(vm.get_string(a)? == b),
        (Value::Int(_), Kind::Undef) => return Ok(false),
        (Value::Int(b), Kind::Boolean) => return Ok(vm.get_bool(a)? == (b != 0)),
        (Value::Int(int), _) => match order_unboxed(vm, a, int, Entry::is_equal)? {
            Some(order) => return Ok(order.is_eq()),
            None => b.to_core_pmc(vm),
        },
        (Value::Pmc(b), _) => b,
    };
    vm.is_equal(a, b)
}

/// Unlike the branches, this takes the PMC as an int to compare it with one.
pub(crate) fn cmp_pmc(vm: &mut Vm, a: Pmc, b: Value) -> Result<i64> {
    match b {
        Value::Pmc(b) => vm.compare(a, b),
        Value::Int(b) if a.kind() != Kind::BigInt => Ok(vm.get_integer(a)?.cmp(&b) as i64),
        _ => Ok(order(vm, a, b)?.map_or(0, |order| order as i64)),
    }
}

#[inline]
pub(crate) fn issame(vm: &mut Vm, a: Value, b: Value) -> Result<bool> {
    match (a, b) {
        (Value::Pmc(a), Value::Pmc(b)) if a != b => vm.is_same(a, b),
        _ => Ok(eq_addr(vm, a, b)),
    }
}

pub(crate) fn xor_pmc(vm: &mut Vm, a: Pmc, b: Pmc) -> Result<Pmc> {
    match (if_pmc(vm, a)?, if_pmc(vm, b)?) {
        (true, false) => Ok(a),
        (false, true) => Ok(b),
        _ => new_boolean(vm, false),
    }
}

pub(crate) fn not_pmc(vm: &mut Vm, a: Pmc) -> Result<Pmc> {
    let opposite = unless_pmc(vm, a)?;
    new_boolean(vm, opposite)
}

fn new_boolean(vm: &mut Vm, truth: bool) -> Result<Pmc> {
    if !vm.has_hll_maps {
        return Ok(vm.new_int(Kind::Boolean, truth.into()));
    }
    let boolean = vm.new_for_hll(Kind::Boolean)?;
    vm.set_bool(boolean, truth).map(|()| boolean)
}
