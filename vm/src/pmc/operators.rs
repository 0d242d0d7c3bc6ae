//! What an operator does for a type that does not define it: it calls the multi of the entry's name.

use super::{Access, Arithmetic, defaults, entry_name};
use crate::prelude::*;

/// `result` is the type that the multi should return, if any.
#[cold]
fn dispatch(
    vm: &mut Vm,
    this: Pmc,
    entry: &str,
    rest: &[Value],
    result: Option<Type>,
) -> Result<Value> {
    if this.is_null() {
        return Err(defaults::not_implemented(vm, this, entry));
    }
    let arguments = [&[this.into()], rest].concat();
    if let Some(candidate) = vm.operator_multi(entry, &arguments)? {
        return Ok(vm.call(candidate, &arguments)?.unwrap_or_default());
    }
    let letter = |ty: Type| ['I', 'N', 'S', 'P'][ty as usize];
    let inputs: String = arguments.iter().map(|argument| letter(argument.ty())).collect();
    let output = result.map(|ty| format!("->{}", letter(ty))).unwrap_or_default();
    raise!(
        vm,
        ErrorKind::MethodNotFound,
        "Multiple Dispatch: No suitable candidate found for '{entry}', with signature '{inputs}{output}'"
    )
}

/// Such a multi takes a third argument, which it may fill in and return.
fn to_new(vm: &mut Vm, this: Pmc, access: Access, operand: Value) -> Result<Pmc> {
    let destination = vm.new_empty(Kind::Undef).into();
    dispatch(vm, this, &entry_name(access), &[operand, destination], Some(Type::Pmc))?.to_pmc(vm)
}

fn in_place(vm: &mut Vm, this: Pmc, access: Access, operand: Value) -> Result<()> {
    dispatch(vm, this, &entry_name(access), &[operand], None).map(drop)
}

pub(crate) fn arithmetic(vm: &mut Vm, this: Pmc, op: Arithmetic, operand: Value) -> Result<Pmc> {
    if let (Arithmetic::Add, Value::Num(addend), false) = (op, operand, this.is_null()) {
        let sum = vm.get_number(this)? + addend.get();
        return vm.new_like(this, sum.into());
    }
    to_new(vm, this, Access::Arithmetic { op, operand: operand.ty(), in_place: false }, operand)
}

pub(crate) fn arithmetic_in_place(
    vm: &mut Vm,
    this: Pmc,
    op: Arithmetic,
    operand: Value,
) -> Result<()> {
    in_place(vm, this, Access::Arithmetic { op, operand: operand.ty(), in_place: true }, operand)
}

pub(crate) fn concatenate(vm: &mut Vm, this: Pmc, operand: Value) -> Result<Pmc> {
    to_new(vm, this, Access::Concatenate { operand: operand.ty(), in_place: false }, operand)
}

pub(crate) fn concatenate_in_place(vm: &mut Vm, this: Pmc, operand: Value) -> Result<()> {
    in_place(vm, this, Access::Concatenate { operand: operand.ty(), in_place: true }, operand)
}

pub(crate) fn repeat(vm: &mut Vm, this: Pmc, count: Value) -> Result<Pmc> {
    to_new(vm, this, Access::Repeat { count: count.ty(), in_place: false }, count)
}

pub(crate) fn repeat_in_place(vm: &mut Vm, this: Pmc, count: Value) -> Result<()> {
    in_place(vm, this, Access::Repeat { count: count.ty(), in_place: true }, count)
}

fn comparison(vm: &mut Vm, this: Pmc, entry: &str, other: Pmc) -> Result<i64> {
    dispatch(vm, this, entry, &[other.into()], Some(Type::Int))?.to_int(vm)
}

pub(crate) fn is_equal(vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
    Ok(this == other && !this.is_null() || comparison(vm, this, "is_equal", other)? != 0)
}

pub(crate) fn is_equal_num(vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
    Ok(comparison(vm, this, "is_equal_num", other)? != 0)
}

pub(crate) fn is_equal_string(vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
    Ok(comparison(vm, this, "is_equal_string", other)? != 0)
}

pub(crate) fn compare(vm: &mut Vm, this: Pmc, other: Pmc) -> Result<i64> {
    comparison(vm, this, "cmp", other)
}

pub(crate) fn compare_num(vm: &mut Vm, this: Pmc, other: Pmc) -> Result<i64> {
    comparison(vm, this, "cmp_num", other)
}

pub(crate) fn compare_string(vm: &mut Vm, this: Pmc, other: Pmc) -> Result<i64> {
    comparison(vm, this, "cmp_string", other)
}

pub(crate) fn compare_to_pmc(vm: &mut Vm, this: Pmc, other: Pmc) -> Result<Pmc> {
    dispatch(vm, this, "cmp_pmc", &[other.into()], Some(Type::Pmc))?.to_pmc(vm)
}
