//! The null PMC. Nearly every entry throws, through the defaults.

use crate::freeze::frozen_as;
use crate::prelude::*;

pub(crate) struct Null;

impl PmcType for Null {
    fn instantiate(&self, _: &mut Vm, _: Kind, _: Option<Value>) -> Result<Pmc> {
        Ok(Pmc::NULL)
    }

    fn type_name(&self, vm: &mut Vm, _: Pmc) -> Result<Str> {
        raise!(vm, ErrorKind::NullRegAccess, "Null PMC access in name()")
    }

    fn morph(&self, vm: &mut Vm, _: Pmc, _: Pmc) -> Result<()> {
        raise!(vm, ErrorKind::NullRegAccess, "Null PMC access in morph()")
    }

    fn find_method(&self, vm: &mut Vm, _: Pmc, name: Str) -> Result<Pmc> {
        raise!(vm, ErrorKind::NullRegAccess, "Null PMC access in find_method('{name}')")
    }

    fn isa(&self, vm: &mut Vm, _: Pmc, _: Value) -> Result<bool> {
        raise!(vm, ErrorKind::NullRegAccess, "Null PMC access in isa()")
    }

    fn does(&self, _: &mut Vm, _: Pmc, _: Value) -> Result<bool> {
        Ok(false)
    }

    frozen_as!();
}
