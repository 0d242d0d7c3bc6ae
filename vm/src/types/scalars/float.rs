//! Float: a num. Storing an int or a string in it changes its type.

use super::scalar_entries;
use super::shared::{become_value, body, given};
use crate::freeze::frozen_as;
use crate::ops::{arithmetic, math};
use crate::pmc::Unary;
use crate::prelude::*;
use crate::value::truncate;

pub(crate) struct Float;

fn update(vm: &mut Vm, this: Pmc, change: impl FnOnce(f64) -> f64) -> Result<()> {
    this.become_num(Kind::Float, change(body(vm, this.num())?));
    Ok(())
}

fn apply(op: Unary, value: f64) -> f64 {
    match op {
        Unary::Negate => -value,
        Unary::Absolute => value.abs(),
    }
}

impl PmcType for Float {
    scalar_entries!(parent, assign, arithmetic, text, coerced_comparison);

    fn provides(&self) -> &'static [&'static str] {
        &["float"]
    }

    fn methods(&self) -> &'static [Method] {
        METHODS
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, initializer: Option<Value>) -> Result<Pmc> {
        let value = given(initializer).map_or(Ok(0.0), |value| value.to_num(vm))?;
        Ok(vm.new_num(kind, value))
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let value = body(vm, this.num())?;
        Ok(vm.new_num(Kind::Float, value))
    }

    fn get_integer(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        body(vm, this.num()).map(truncate)
    }

    fn get_number(&self, vm: &mut Vm, this: Pmc) -> Result<f64> {
        body(vm, this.num())
    }

    fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        Value::from(body(vm, this.num())?).to_str(vm)
    }

    fn get_repr(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        self.get_string(vm, this)
    }

    fn get_bool(&self, vm: &mut Vm, this: Pmc) -> Result<bool> {
        Ok(body(vm, this.num())? != 0.0)
    }

    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let value =
            if let Value::Pmc(source) = value { vm.get_number(source)?.into() } else { value };
        become_value(vm, this, value);
        Ok(())
    }

    fn set_bool(&self, _: &mut Vm, this: Pmc, value: bool) -> Result<()> {
        this.become_int(Kind::Boolean, value.into());
        Ok(())
    }

    fn unary(&self, vm: &mut Vm, this: Pmc, op: Unary) -> Result<Pmc> {
        let value = body(vm, this.num())?;
        Ok(vm.new_num(Kind::Float, apply(op, value)))
    }

    fn unary_in_place(&self, vm: &mut Vm, this: Pmc, op: Unary) -> Result<()> {
        update(vm, this, |value| apply(op, value))
    }

    fn increment(&self, vm: &mut Vm, this: Pmc) -> Result<()> {
        update(vm, this, |value| value + 1.0)
    }

    fn decrement(&self, vm: &mut Vm, this: Pmc) -> Result<()> {
        update(vm, this, |value| value - 1.0)
    }

    fn is_equal(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
        self.is_equal_num(vm, this, other)
    }

    fn compare(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<i64> {
        self.compare_num(vm, this, other)
    }

    frozen_as!(get_number: f64);
}

fn atan2(vm: &mut Vm, this: Pmc, x: f64) -> Result<Pmc> {
    let y = vm.get_number(this)?;
    let angle = math::atan2(vm, y, x);
    vm.new_like(this, angle.into())
}

/// Makes a method of each op.
macro_rules! op_methods {
    ($($family:ident::$name:ident),*) => {
        $(fn $name(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
            let value = vm.get_number(this)?;
            let result = $family::$name(vm, value);
            vm.new_like(this, result.into())
        })*

        const METHODS: &[Method] = methods![atan2, $($name),*];
    };
}

op_methods! {
    math::sin, math::cos, math::tan, math::sec, math::csc, math::cot, math::asin, math::acos,
    math::atan, math::asec, math::sinh, math::cosh, math::tanh, math::sech, math::exp, math::ln,
    math::log10, math::log2, arithmetic::sqrt
}
