//! The `objects` family of ops.

use crate::prelude::*;
use crate::types::objects::Entry;

pub(crate) fn newclass(vm: &mut Vm, name: Value) -> Result<Pmc> {
    let class = vm.make_class(Some(name))?;
    Ok(vm[class].pmc)
}

fn derive(vm: &mut Vm, parent: Value, name: Option<Value>) -> Result<Pmc> {
    let Some(parent) = vm.find_class(parent)? else {
        let name = vm.joined_name(parent)?;
        raise!(vm, ErrorKind::NoClass, "Class '{name}' doesn't exist");
    };
    let class = vm.make_class(name)?;
    vm.add_parent(class, vm[parent].pmc)?;
    Ok(vm[class].pmc)
}

pub(crate) fn subclass(vm: &mut Vm, parent: Value) -> Result<Pmc> {
    derive(vm, parent, None)
}

pub(crate) fn subclass_named(vm: &mut Vm, parent: Value, name: Value) -> Result<Pmc> {
    derive(vm, parent, Some(name))
}

pub(crate) fn get_class(vm: &mut Vm, name: Value) -> Result<Pmc> {
    Ok(vm.find_class(name)?.map_or(Pmc::NULL, |class| vm[class].pmc))
}

pub(crate) fn class_of(vm: &mut Vm, pmc: Pmc) -> Result<Pmc> {
    vm.get_class(pmc)
}

/// Ops that change a class, unless they are overridden.
macro_rules! class_changes {
    ($($op:ident($($input:ident: $type:ty),*) = $change:ident($($extra:expr),*), else $refusal:literal;)*) => {$(
        pub(crate) fn $op(vm: &mut Vm, class: Pmc, $($input: $type),*) -> Result<()> {
            let class = vm.class_to_change(class, Entry::$change, &[$($input.into()),*], $refusal)?;
            class.map_or(Ok(()), |class| vm.$change(class, $($input,)* $($extra),*))
        }
    )*};
}

class_changes! {
    addparent(parent: Pmc) = add_parent(), else "Only classes can be subclassed";
    removeparent(parent: Pmc) = remove_parent(), else "Cannot remove parent from non-class";
    addrole(role: Pmc) = add_role(Pmc::NULL, Pmc::NULL), else "Cannot add role to non-class";
    addattribute(name: Str) = add_attribute(Str::NULL), else "Cannot add attribute to non-class";
    removeattribute(name: Str) = remove_attribute(), else "Cannot remove attribute from non-class";
    addmethod(name: Str, method: Pmc) = add_method(), else "Cannot add method to non-class";
}

pub(crate) fn getattribute(vm: &mut Vm, object: Pmc, name: Str) -> Result<Pmc> {
    vm.get_attribute(object, Pmc::NULL, name)
}

pub(crate) fn getattribute_of(vm: &mut Vm, object: Pmc, class: Pmc, name: Str) -> Result<Pmc> {
    vm.get_attribute(object, class, name)
}

pub(crate) fn setattribute(vm: &mut Vm, object: Pmc, name: Str, value: Pmc) -> Result<()> {
    vm.set_attribute(object, Pmc::NULL, name, value)
}

pub(crate) fn setattribute_of(
    vm: &mut Vm,
    object: Pmc,
    class: Pmc,
    name: Str,
    value: Pmc,
) -> Result<()> {
    vm.set_attribute(object, class, name, value)
}

pub(crate) fn find_method(vm: &mut Vm, object: Pmc, name: Str) -> Result<Pmc> {
    vm.find_method(object, name)?.non_null().ok_or_else(|| vm.method_not_found(object, name))
}

pub(crate) fn can(vm: &mut Vm, object: Pmc, name: Str) -> Result<bool> {
    Ok(!vm.find_method(object, name)?.is_null())
}

pub(crate) fn does(vm: &mut Vm, object: Pmc, role: Value) -> Result<bool> {
    vm.does(object, role)
}

pub(crate) fn isa(vm: &mut Vm, object: Pmc, class: Value) -> Result<bool> {
    vm.isa(object, class)
}

pub(crate) fn inspect(vm: &mut Vm, pmc: Pmc) -> Result<Pmc> {
    vm.inspect(pmc, None)
}

pub(crate) fn inspect_one(vm: &mut Vm, pmc: Pmc, what: Str) -> Result<Pmc> {
    vm.inspect(pmc, Some(what))
}

pub(crate) fn add_multi(vm: &mut Vm, name: Str, types: Str, sub: Pmc) -> Result<()> {
    vm.add_global_candidate(name, types, sub)
}

pub(crate) fn find_multi(vm: &mut Vm, name: Str, types: Str) -> Result<Pmc> {
    vm.find_global_candidate(name, types)
}
