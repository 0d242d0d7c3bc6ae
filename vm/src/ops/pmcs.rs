//! The `pmcs` family of ops.

use crate::prelude::*;
use crate::types::containers::Registry;

pub(crate) fn new(vm: &mut Vm, class: Value) -> Result<Pmc> {
    vm.instantiate(class, None)
}

pub(crate) fn new_with(vm: &mut Vm, class: Value, initializer: Value) -> Result<Pmc> {
    vm.instantiate(class, Some(initializer))
}

pub(crate) fn root_new(vm: &mut Vm, path: Pmc) -> Result<Pmc> {
    let class = vm.resolve_root_class(path)?;
    vm.instantiate_class(class, None)
}

pub(crate) fn root_new_with(vm: &mut Vm, path: Pmc, initializer: Value) -> Result<Pmc> {
    let class = vm.resolve_root_class(path)?;
    vm.instantiate_class(class, Some(initializer))
}

pub(crate) fn type_name(vm: &mut Vm, pmc: Pmc) -> Result<Str> {
    vm.type_name(pmc)
}

pub(crate) fn type_class(vm: &mut Vm, pmc: Pmc) -> Result<Pmc> {
    vm.get_class(pmc)
}

pub(crate) fn get_repr(vm: &mut Vm, pmc: Pmc) -> Result<Str> {
    vm.get_repr(pmc)
}

#[inline]
pub(crate) fn defined(vm: &mut Vm, pmc: Pmc) -> Result<bool> {
    Ok(!pmc.is_null() && vm.defined(pmc)?)
}

pub(crate) fn get_id(_: &mut Vm, pmc: Pmc) -> i64 {
    pmc.address() as i64
}

pub(crate) fn setprop(vm: &mut Vm, pmc: Pmc, name: Str, value: Pmc) -> Result<()> {
    if pmc.is_null() {
        raise!(vm, ErrorKind::NullRegAccess, "Null PMC access in setprop()");
    }
    if name == "_ro" {
        pmc.set_read_only(vm.get_bool(value)?);
    }
    let mut properties = pmc.properties(vm);
    if properties.is_null() {
        let hash;
        (properties, hash) = vm.new_hash();
        // Few PMCs get more.
        hash.reserve(vm, 2)?;
        pmc.set_properties(vm, properties);
    }
    super::aggregates::set_keyed(vm, properties, name.into(), value.into())
}

pub(crate) fn getprop(vm: &mut Vm, pmc: Pmc, name: Str) -> Result<Pmc> {
    let Some(properties) = pmc.properties(vm).non_null() else { return Ok(Pmc::NULL) };
    super::aggregates::get_keyed(vm, properties, name.into(), Type::Pmc)?.to_pmc(vm)
}

pub(crate) fn getprop_reversed(vm: &mut Vm, name: Str, pmc: Pmc) -> Result<Pmc> {
    getprop(vm, pmc, name)
}

pub(crate) fn delprop(vm: &mut Vm, pmc: Pmc, name: Str) -> Result<()> {
    pmc.properties(vm).non_null().map_or(Ok(()), |hash| vm.delete_keyed(hash, name.into()))
}

pub(crate) fn prophash(vm: &mut Vm, pmc: Pmc) -> Pmc {
    pmc.properties(vm)
}

pub(crate) fn freeze(vm: &mut Vm, pmc: Pmc) -> Result<Str> {
    let image = vm.freeze(pmc)?;
    vm.try_str_from_chars(Chars::Narrow(&image), Encoding::Binary)
}

pub(crate) fn thaw(vm: &mut Vm, image: Str) -> Result<Pmc> {
    // A character that is no byte cannot be part of an image.
    let image = if image.chars().needs_width() { Str::NULL } else { image };
    let bytes = vm.encode(&image, Encoding::Binary)?;
    vm.thaw(&bytes)
}

pub(crate) fn register(vm: &mut Vm, pmc: Pmc) {
    let registry = vm.state();
    Registry::add(vm, registry, pmc);
}

pub(crate) fn unregister(vm: &mut Vm, pmc: Pmc) {
    let registry = vm.state();
    Registry::remove(vm, registry, pmc);
}
