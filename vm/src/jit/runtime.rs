//! The Rust functions that native code calls, besides those of ops.
//!
//! Each needs the arguments that its one caller in `translate` passes. Those that can observe the
//! stack are called with `stack.top` and the frames written out.

use crate::call::CallSite;
use crate::code::{Code, Instruction, Scope, Sub};
use crate::heap::{Cell, Element};
use crate::ops::Flow;
use crate::prelude::*;
use crate::types::containers::{Hash, is_nestable};
use crate::types::objects::ClassRef;
use conure_pbc::Op;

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

pub(super) extern "C" fn needs_key(_: &mut Vm, aggregate: Pmc) -> bool {
    !is_nestable(aggregate.guard_shape())
}

pub(super) extern "C" fn is_namespace(vm: &mut Vm, pmc: Pmc) -> bool {
    vm.is_namespace(pmc)
}

pub(super) extern "C" fn are_equal(_: &mut Vm, a: Str, b: Str) -> bool {
    a == b
}

pub(super) extern "C" fn letter(vm: &mut Vm, code: u8, encoding: Encoding) -> Str {
    vm.letter(code, encoding)
}

pub(super) extern "C" fn install_handler(vm: &mut Vm, window: *mut u64, label: *const Instruction) {
    vm.push_label_handler(window, label);
}

pub(super) extern "C" fn pop_handler(vm: &mut Vm, window: *mut u64) -> bool {
    vm.pop_handler(window)
}

/// The function for a keyed op on a Hash, whose key is an int or a string. It takes the Hash, the
/// key, and the value to store or else the slot for its result. It gives false, having done
/// nothing, where the op's own function must decide.
pub(super) fn hash_op(op: Op, key: Type, value: Type) -> *const () {
    fn for_key<const KEY: usize>(op: Op, value: Type) -> *const () {
        const GET: u16 = Op::get_keyed as u16;
        const SET: u16 = Op::set_keyed as u16;
        let function = match op {
            Op::exists => keyed::<{ Op::exists as u16 }, KEY, 0>,
            Op::delete => keyed::<{ Op::delete as u16 }, KEY, 0>,
            Op::get_keyed => [
                keyed::<GET, KEY, 0>,
                keyed::<GET, KEY, 1>,
                keyed::<GET, KEY, 2>,
                keyed::<GET, KEY, 3>,
            ][value as usize],
            _ => [
                keyed::<SET, KEY, 0>,
                keyed::<SET, KEY, 1>,
                keyed::<SET, KEY, 2>,
                keyed::<SET, KEY, 3>,
            ][value as usize],
        };
        function as *const ()
    }
    if key == Type::Int {
        for_key::<{ Type::Int as usize }>(op, value)
    } else {
        for_key::<{ Type::Str as usize }>(op, value)
    }
}

unsafe extern "C" fn keyed<const OP: u16, const KEY: usize, const VALUE: usize>(
    vm: &mut Vm,
    hash: Pmc,
    key: u64,
    last: u64,
) -> bool {
    let is_usable = |hash: &Hash| hash.is_ordinary(vm) && (key != 0 || Type::ALL[KEY] == Type::Int);
    let Some(hash) = hash.plain_hash().filter(is_usable) else { return false };
    // SAFETY: the key and any value have these types. Otherwise `last` is a slot, if there is a result.
    unsafe {
        let (key, ty) = (Value::from_bits(Type::ALL[KEY], key), Type::ALL[VALUE]);
        let give = |result: Option<Value>| result.map(|it| (last as *mut u64).write(it.bits()));
        let outcome = match Op::ALL[usize::from(OP)] {
            Op::exists => hash.exists(vm, key).map(|exists| give(Some(exists.into()))),
            Op::delete => hash.delete(vm, key).map(Some),
            Op::get_keyed => hash.get(vm, key, ty).map(|value| give(value.plainly_as(ty))),
            _ => hash.set(vm, key, Value::from_bits(ty, last)).map(Some),
        };
        outcome.inspect_err(|_| forget_error(vm)).is_ok_and(|done| done.is_some())
    }
}
