//! The Rust functions that native code calls, besides those of ops.
//!
//! Each needs the arguments that its one caller in `translate` passes. Those that can observe the
//! stack are called with `stack.top` and the frames written out.

use crate::call::CallSite;
use crate::code::{Code, Instruction, Scope, Sub};
use crate::heap::{Cell, Element};
use crate::ops::Flow;
use crate::prelude::*;
use crate::types::objects::ClassRef;

fn flow(outcome: Result<()>) -> Flow {
    outcome.map_or(Flow::Unwind, |()| Flow::Next)
}

pub(super) extern "C" fn refill(vm: &mut Vm, class: usize) {
    vm.heap.refill(class);
}

pub(super) extern "C" fn note_store(vm: &mut Vm, cell: Cell) {
    vm.heap.note_store(cell);
}

pub(super) extern "C" fn drop_handlers(vm: &mut Vm, window: *mut u64) {
    vm.drop_handlers(window);
}

pub(super) extern "C" fn outer_scope(vm: &mut Vm, sub: Sub) -> Option<Scope> {
    vm.outer_scope(sub)
}

/// Forgets the error of a `leaf` op, which the interpreter will run again.
pub(super) extern "C" fn forget_error(vm: &mut Vm) {
    vm.pending = crate::error::Pending::Nothing;
}

/// Runs a call in a nested interpreter loop. Its results are left at the start of the callee's window.
pub(super) unsafe extern "C" fn call(
    vm: &mut Vm,
    site: *mut CallSite,
    return_to: *const Instruction,
) -> Flow {
    // SAFETY: the running frame is at the site's call, with the arguments in their original order.
    unsafe { finish_call(vm, site, return_to, |vm| vm.call_any(site, return_to)) }
}

/// The same, for a site that has called a host function.
pub(super) unsafe extern "C" fn call_host(
    vm: &mut Vm,
    site: *mut CallSite,
    return_to: *const Instruction,
    callee: Pmc,
) -> Flow {
    // SAFETY: as above.
    unsafe { finish_call(vm, site, return_to, |vm| vm.call_host(callee, site, return_to)) }
}

#[inline(always)]
unsafe fn finish_call(
    vm: &mut Vm,
    site: *mut CallSite,
    return_to: *const Instruction,
    start: impl FnOnce(&mut Vm) -> Result<()>,
) -> Flow {
    // SAFETY: the site is the running frame's.
    let floor = unsafe { vm.stack.top.window.add((*site).first as usize) };
    let started = start(vm);
    if started.is_ok() && vm.stack.top.pc == return_to {
        Flow::Next
    } else {
        flow(vm.interpret(floor, started))
    }
}

/// Runs the `Receive` or `Stash` instruction at `stack.top`.
pub(super) unsafe extern "C" fn use_buffer(vm: &mut Vm, code: Code) -> Flow {
    // SAFETY: the running frame is at that instruction, with its values in place.
    flow(unsafe { if code == Code::Receive { vm.receive() } else { vm.stash() } })
}

/// `new`, once the class is known. `class` is null for a built-in type.
pub(super) unsafe extern "C" fn instantiate(
    vm: &mut Vm,
    kind: usize,
    class: Pmc,
    ty: usize,
    initializer: u64,
    result: *mut Pmc,
) -> Flow {
    let class = class.non_null().map_or(ClassRef::BuiltIn(Kind::ALL[kind]), ClassRef::Class);
    // SAFETY: the initializer has that type, if there is such a type, and `result` is a slot.
    unsafe {
        let initializer = Type::ALL.get(ty).map(|&ty| Value::from_bits(ty, initializer));
        flow(vm.instantiate_class(class, initializer).map(|made| result.write(made)))
    }
}

/// Makes room for one more element of one word, and says whether it could do so free of charge.
pub(super) extern "C" fn grow_array(vm: &mut Vm, array: Pmc) -> bool {
    fn grow<E: Element>(vm: &mut Vm, array: Pmc) -> Option<Result<()>> {
        array.array::<E>().map(|array| array.grow(vm))
    }
    let ops_left = vm.meter.ops_left;
    let grown = grow::<Pmc>(vm, array)
        .or_else(|| grow::<i64>(vm, array))
        .or_else(|| grow::<f64>(vm, array))
        .or_else(|| grow::<Str>(vm, array));
    forget_error(vm);
    matches!(grown, Some(Ok(()))) && vm.meter.ops_left == ops_left
}

pub(super) extern "C" fn enter_scope(vm: &mut Vm, sub: Sub) -> Scope {
    vm.enter_scope(sub)
}
