//! Boolean: keeps only the truth of what is stored in it, as 0 or 1.

use super::scalar_entries;
use super::shared::{body, given};
use crate::freeze::frozen_as;
use crate::ops::comparisons::is_true;
use crate::prelude::*;

pub(crate) struct Boolean;

impl PmcType for Boolean {
    scalar_entries!(parent, assign, arithmetic, whole_unary, text, coerced_comparison);

    fn provides(&self) -> &'static [&'static str] {
        &["boolean"]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, initializer: Option<Value>) -> Result<Pmc> {
        let truth = given(initializer).map_or(Ok(false), |value| is_true(vm, value))?;
        Ok(vm.new_int(kind, truth.into()))
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let value = body(vm, this.int())?;
        Ok(vm.new_int(Kind::Boolean, value))
    }

    fn get_integer(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        body(vm, this.int())
    }

    fn get_number(&self, vm: &mut Vm, this: Pmc) -> Result<f64> {
        Ok(body(vm, this.int())? as f64)
    }

    fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        Value::Int(body(vm, this.int())?).to_str(vm)
    }

    fn get_bool(&self, vm: &mut Vm, this: Pmc) -> Result<bool> {
        Ok(body(vm, this.int())? != 0)
    }

    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let truth = is_true(vm, value)?;
        self.set_bool(vm, this, truth)
    }

    fn set_bool(&self, _: &mut Vm, this: Pmc, value: bool) -> Result<()> {
        this.become_int(Kind::Boolean, value.into());
        Ok(())
    }

    fn is_equal(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
        Ok(self.get_bool(vm, this)? == vm.get_bool(other)?)
    }

    fn compare(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<i64> {
        self.compare_num(vm, this, other)
    }

    frozen_as!(get_integer: i64);
}
