//! Finding subs and calling them.

use crate::Result;
use crate::machine::{Machine, Status, enter};
use crate::pointers::{Out, Text, null};
use crate::values::{Any, CValue};
use conure::{Handle, Signature, Value, Vm};

#[unsafe(no_mangle)]
extern "C" fn conure_find_sub(vm: Option<&Machine>, name: Text, sub: Out<Handle>) -> Status {
    enter(vm, |vm, _| sub.fill(|| vm.find_sub(name.str("name")?)))
}

#[unsafe(no_mangle)]
extern "C" fn conure_get_global(vm: Option<&Machine>, name: Text, value: Out<Handle>) -> Status {
    enter(vm, |vm, _| value.fill(|| vm.get_global(name.str("name")?)))
}

#[unsafe(no_mangle)]
extern "C" fn conure_set_global(vm: Option<&Machine>, name: Text, value: Any) -> Status {
    enter(vm, |vm, _| vm.set_global(name.str("name")?, value.get()?))
}

#[unsafe(no_mangle)]
extern "C" fn conure_find_method(
    vm: Option<&Machine>,
    object: Handle,
    name: Text,
    method: Out<Handle>,
) -> Status {
    enter(vm, |vm, _| method.fill(|| object.find_method(vm, name.str("name")?)))
}

#[unsafe(no_mangle)]
extern "C" fn conure_signature_new(
    vm: Option<&Machine>,
    text: Text,
    signature: Out<Signature>,
) -> Status {
    enter(vm, |vm, _| signature.fill(|| vm.signature(text.str("text")?)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn conure_call(
    vm: Option<&Machine>,
    callee: Handle,
    signature: Signature,
    arguments: *const CValue,
    results: *mut CValue,
) -> Status {
    enter(
        vm,
        #[inline(always)]
        move |vm, machine| {
            check_arrays(vm, signature, arguments, results)?;
            // SAFETY: C has a value for each argument of the signature, and a place for each result.
            unsafe {
                callee.call_with(
                    vm,
                    signature,
                    #[inline(always)]
                    move |index, ty| CValue::read(arguments.add(index), ty),
                    #[inline(always)]
                    move |index, value| write_result(machine, results, index, value),
                )
            }
        },
    )
}

#[unsafe(no_mangle)]
unsafe extern "C" fn conure_call_method(
    vm: Option<&Machine>,
    name: Text,
    signature: Signature,
    arguments: *const CValue,
    results: *mut CValue,
) -> Status {
    enter(vm, |vm, machine| {
        check_arrays(vm, signature, arguments, results)?;
        // SAFETY: as in `conure_call`.
        unsafe {
            signature.call_method(
                vm,
                name.str("name")?,
                #[inline(always)]
                move |index, ty| CValue::read(arguments.add(index), ty),
                #[inline(always)]
                move |index, value| write_result(machine, results, index, value),
            )
        }
    })
}

#[inline(always)]
fn check_arrays(
    vm: &Vm,
    signature: Signature,
    arguments: *const CValue,
    results: *mut CValue,
) -> Result<()> {
    if arguments.is_null() && signature.arity(vm)?.0 > 0 {
        return Err(null("arguments"));
    }
    if results.is_null() && signature.arity(vm)?.1 > 0 {
        return Err(null("results"));
    }
    Ok(())
}

/// # Safety
/// `results` has a place at `index`.
#[inline(always)]
unsafe fn write_result(machine: &Machine, results: *mut CValue, index: usize, value: Value<'_>) {
    let value = CValue::new(value, |bytes| machine.store_result(index, bytes));
    // SAFETY: the caller's promise.
    unsafe { results.add(index).write(value) }
}

#[unsafe(no_mangle)]
extern "C" fn conure_is_finished(
    vm: Option<&Machine>,
    coroutine: Handle,
    is_finished: Out<bool>,
) -> Status {
    enter(vm, |vm, _| is_finished.fill(|| coroutine.is_finished(vm)))
}
