//! Undef: no value yet. It turns into whatever is stored in it.

use super::shared::become_value;
use crate::constants::Warning;
use crate::freeze::frozen_as;
use crate::prelude::*;

pub(crate) struct Undef;

impl PmcType for Undef {
    fn provides(&self) -> &'static [&'static str] {
        &["scalar"]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, initializer: Option<Value>) -> Result<Pmc> {
        Ok(match initializer {
            Some(Value::Int(int)) => vm.new_int(Kind::Integer, int),
            _ => vm.new_empty(kind),
        })
    }

    fn clone_pmc(&self, vm: &mut Vm, _: Pmc) -> Result<Pmc> {
        Ok(vm.new_empty(Kind::Undef))
    }

    fn defined(&self, _: &mut Vm, _: Pmc) -> Result<bool> {
        Ok(false)
    }

    fn get_integer(&self, _: &mut Vm, _: Pmc) -> Result<i64> {
        Ok(0)
    }

    fn get_number(&self, _: &mut Vm, _: Pmc) -> Result<f64> {
        Ok(0.0)
    }

    fn get_string(&self, vm: &mut Vm, _: Pmc) -> Result<Str> {
        vm.warn(Warning::Undef, "Stringifying an Undef PMC")?;
        Ok(vm.str(""))
    }

    fn get_bool(&self, _: &mut Vm, _: Pmc) -> Result<bool> {
        Ok(false)
    }

    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let value = match value {
            Value::Pmc(source) => vm.clone_pmc(source)?.into(),
            native => native,
        };
        become_value(vm, this, value);
        Ok(())
    }

    fn set_bool(&self, _: &mut Vm, this: Pmc, value: bool) -> Result<()> {
        this.become_int(Kind::Boolean, value.into());
        Ok(())
    }

    fn is_equal(&self, _: &mut Vm, _: Pmc, other: Pmc) -> Result<bool> {
        Ok(other.kind() == Kind::Undef)
    }

    frozen_as!();
}
