//! Sub and Coroutine. Their body is `code::Sub`.

use crate::code::Sub;
use crate::pmc::Invocation;
use crate::prelude::*;

fn body(vm: &mut Vm, this: Pmc) -> Result<Sub> {
    this.as_sub().ok_or_else(|| vm.error(ErrorKind::InvalidOperation, "the Sub has no code"))
}

pub(crate) struct SubType;

impl PmcType for SubType {
    fn provides(&self) -> &'static [&'static str] {
        &["invokable"]
    }

    fn get_bool(&self, _: &mut Vm, _: Pmc) -> Result<bool> {
        Ok(true)
    }

    fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        let sub = body(vm, this)?;
        if let Some(name) = sub.existing_extras().and_then(|extras| vm[extras].name.non_null()) {
            return Ok(name);
        }
        let (unit, id) = (vm[sub.routine()].unit, vm[sub.routine()].id);
        vm.constant(unit, vm[unit].module.sub(id).name)?.to_str(vm)
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        Ok(body(vm, this)?.duplicate(vm).pmc())
    }

    fn get_namespace(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let sub = body(vm, this)?;
        Ok(vm[sub.routine()].namespace)
    }

    fn assign(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let Value::Pmc(other) = value else { return vm.set_native(this, value) };
        let (sub, other) = (body(vm, this)?, body(vm, other)?);
        sub.assign(vm, other);
        Ok(())
    }

    fn invoke(&self, vm: &mut Vm, this: Pmc, _: &mut Arguments) -> Result<Invocation> {
        body(vm, this).map(|sub| Invocation::Redirect(sub.pmc()))
    }

    fn frozen_fields(&self, vm: &mut Vm, this: Pmc) -> Result<Vec<Value>> {
        crate::freeze::sub_fields(vm, this)
    }

    fn thaw(&self, vm: &mut Vm, _: Kind, fields: &mut Fields) -> Result<Pmc> {
        crate::freeze::thaw_sub(vm, fields)
    }
}
