//! Handles, and operations on the PMCs that they name.

use crate::Result;
use crate::machine::{Machine, Status, enter};
use crate::pointers::{Out, Text};
use crate::values::{Any, CString, CType, CValue};
use conure::{Handle, Type, Value, Vm};

/// Runs an operation whose result C wants as `ty`.
fn fetch(
    vm: Option<&Machine>,
    ty: CType,
    out: Out<CValue>,
    work: impl FnOnce(&mut Vm, Type) -> Result<Value<'static>>,
) -> Status {
    enter(vm, |vm, machine| {
        out.fill(|| {
            work(vm, ty.get()?)
                .map(|value| CValue::new(value, |bytes| machine.store_result(0, bytes)))
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn conure_release(vm: Option<&Machine>, handle: Handle) -> Status {
    enter(vm, |vm, _| handle.release(vm))
}

#[unsafe(no_mangle)]
extern "C" fn conure_keep(vm: Option<&Machine>, handle: Handle, kept: Out<Handle>) -> Status {
    enter(vm, |vm, _| kept.fill(|| handle.keep(vm)))
}

#[unsafe(no_mangle)]
extern "C" fn conure_new(
    vm: Option<&Machine>,
    of_class: Any,
    initializer: Handle,
    made: Out<Handle>,
) -> Status {
    enter(vm, |vm, _| made.fill(|| vm.make(of_class.get()?, initializer)))
}

#[unsafe(no_mangle)]
extern "C" fn conure_box(vm: Option<&Machine>, value: Any, boxed: Out<Handle>) -> Status {
    enter(vm, |vm, _| boxed.fill(|| vm.box_value(value.get()?)))
}

#[unsafe(no_mangle)]
extern "C" fn conure_clone(vm: Option<&Machine>, pmc: Handle, copy: Out<Handle>) -> Status {
    enter(vm, |vm, _| copy.fill(|| pmc.duplicate(vm)))
}

#[unsafe(no_mangle)]
extern "C" fn conure_type_name(vm: Option<&Machine>, pmc: Handle, name: Out<CString>) -> Status {
    enter(vm, |vm, machine| {
        name.fill(|| pmc.type_name(vm).map(|name| machine.store_result(0, name.as_bytes())))
    })
}

#[unsafe(no_mangle)]
extern "C" fn conure_is_true(vm: Option<&Machine>, pmc: Handle, is_true: Out<bool>) -> Status {
    enter(vm, |vm, _| is_true.fill(|| pmc.is_true(vm)))
}

#[unsafe(no_mangle)]
extern "C" fn conure_is_same(
    vm: Option<&Machine>,
    one: Handle,
    other: Handle,
    is_same: Out<bool>,
) -> Status {
    enter(vm, |vm, _| is_same.fill(|| Ok(one.identity(vm)? == other.identity(vm)?)))
}

#[unsafe(no_mangle)]
extern "C" fn conure_get_value(
    vm: Option<&Machine>,
    pmc: Handle,
    ty: CType,
    value: Out<CValue>,
) -> Status {
    fetch(vm, ty, value, |vm, ty| pmc.value(vm, ty))
}

#[unsafe(no_mangle)]
extern "C" fn conure_set_value(vm: Option<&Machine>, pmc: Handle, value: Any) -> Status {
    enter(vm, |vm, _| pmc.set_value(vm, value.get()?))
}

#[unsafe(no_mangle)]
extern "C" fn conure_elements(vm: Option<&Machine>, pmc: Handle, count: Out<i64>) -> Status {
    enter(vm, |vm, _| count.fill(|| pmc.elements(vm)))
}

#[unsafe(no_mangle)]
extern "C" fn conure_get(
    vm: Option<&Machine>,
    pmc: Handle,
    key: Any,
    ty: CType,
    value: Out<CValue>,
) -> Status {
    fetch(vm, ty, value, |vm, ty| pmc.get(vm, key.get()?, ty))
}

#[unsafe(no_mangle)]
extern "C" fn conure_set(vm: Option<&Machine>, pmc: Handle, key: Any, value: Any) -> Status {
    enter(vm, |vm, _| pmc.set(vm, key.get()?, value.get()?))
}

#[unsafe(no_mangle)]
extern "C" fn conure_exists(
    vm: Option<&Machine>,
    pmc: Handle,
    key: Any,
    exists: Out<bool>,
) -> Status {
    enter(vm, |vm, _| exists.fill(|| pmc.exists(vm, key.get()?)))
}

#[unsafe(no_mangle)]
extern "C" fn conure_delete(vm: Option<&Machine>, pmc: Handle, key: Any) -> Status {
    enter(vm, |vm, _| pmc.delete(vm, key.get()?))
}

#[unsafe(no_mangle)]
extern "C" fn conure_push(vm: Option<&Machine>, pmc: Handle, value: Any) -> Status {
    enter(vm, |vm, _| pmc.push(vm, value.get()?))
}

#[unsafe(no_mangle)]
extern "C" fn conure_pop(
    vm: Option<&Machine>,
    pmc: Handle,
    ty: CType,
    value: Out<CValue>,
) -> Status {
    fetch(vm, ty, value, |vm, ty| pmc.pop(vm, ty))
}

#[unsafe(no_mangle)]
extern "C" fn conure_shift(
    vm: Option<&Machine>,
    pmc: Handle,
    ty: CType,
    value: Out<CValue>,
) -> Status {
    fetch(vm, ty, value, |vm, ty| pmc.shift(vm, ty))
}

#[unsafe(no_mangle)]
extern "C" fn conure_iterator(vm: Option<&Machine>, pmc: Handle, iterator: Out<Handle>) -> Status {
    enter(vm, |vm, _| iterator.fill(|| pmc.iterator(vm)))
}

#[unsafe(no_mangle)]
extern "C" fn conure_get_attribute(
    vm: Option<&Machine>,
    object: Handle,
    name: Text,
    ty: CType,
    value: Out<CValue>,
) -> Status {
    fetch(vm, ty, value, |vm, ty| object.get_attribute(vm, name.str("name")?, ty))
}

#[unsafe(no_mangle)]
extern "C" fn conure_set_attribute(
    vm: Option<&Machine>,
    object: Handle,
    name: Text,
    value: Any,
) -> Status {
    enter(vm, |vm, _| object.set_attribute(vm, name.str("name")?, value.get()?))
}
