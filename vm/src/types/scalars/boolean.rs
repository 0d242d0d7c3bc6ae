//! Boolean: keeps only the truth of what is stored in it, as 0 or 1.

use super::scalar_entries;
use super::shared::given;
use crate::freeze::frozen_as;
use crate::ops::comparisons::is_true;
use crate::prelude::*;

pub(crate) struct Boolean;

impl PmcType for Boolean {
    scalar_entries!(parent, int_body, assign, arithmetic, whole_unary, text, coerced_comparison);

    fn provides(&self) -> &'static [&'static str] {
        &["boolean"]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, initializer: Option<Value>) -> Result<Pmc> {
        let truth = given(initializer).map_or(Ok(false), |value| is_true(vm, value))?;
        Ok(vm.new_int(kind, truth.into()))
    }

    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let truth = is_true(vm, value)?;
        self.set_bool(vm, this, truth)
    }

    fn is_equal(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
        Ok(self.get_bool(vm, this)? == vm.get_bool(other)?)
    }

    fn compare(&self, vm: &mut Vm, this: Pmc, other: Pmc) -> Result<i64> {
        self.compare_num(vm, this, other)
    }

    frozen_as!(get_integer: i64);
}
