//! The `exceptions` family of ops.

use super::Label;
use crate::call::{Point, Throw};
use crate::constants::Severity;
use crate::error::Pending;
use crate::prelude::*;
use crate::types::control::{Continuation, Exception};

pub(crate) fn push_eh_label(vm: &mut Vm, handler: Label) -> Result<()> {
    let target = vm.label_target(handler.0)?;
    vm.push_label_handler(vm.stack.top.window, target);
    Ok(())
}

pub(crate) fn push_eh(vm: &mut Vm, handler: Pmc) {
    vm.push_handler(handler);
}

pub(crate) fn pop_eh(vm: &mut Vm) -> Result<()> {
    if !vm.pop_handler(vm.stack.top.window) {
        raise!(vm, ErrorKind::InvalidOperation, "No handler to delete.");
    }
    Ok(())
}

pub(crate) fn pop_upto_eh(vm: &mut Vm, exception: Pmc) {
    if let Some(serial) = Exception::of(vm, exception).and_then(|data| vm[data].caught_by) {
        vm.pop_handlers_after(serial);
    }
}

pub(crate) fn count_eh(vm: &mut Vm) -> i64 {
    vm.handlers_of(vm.stack.top.window).count() as i64
}

pub(crate) fn throw(vm: &mut Vm, exception: Pmc) -> Result<()> {
    Err(vm.unwind(Pending::Throw(Throw { exception, is_resumable: true, is_rethrow: false })))
}

fn throw_new(vm: &mut Vm, exception: Pmc) -> Result<()> {
    Exception::for_hll(vm, exception).and_then(|exception| throw(vm, exception))
}

pub(crate) fn throw_with(vm: &mut Vm, exception: Pmc, resume: Pmc) -> Result<()> {
    if let Some(data) = Exception::of(vm, exception) {
        vm[data].resume = resume;
    }
    Err(vm.unwind(Pending::Throw(Throw { exception, is_resumable: false, is_rethrow: false })))
}

pub(crate) fn rethrow(vm: &mut Vm, exception: Pmc) -> Result<()> {
    if let Some(data) = Exception::of(vm, exception) {
        vm[data].handled = -1;
    }
    Err(vm.unwind(Pending::Throw(Throw { exception, is_resumable: false, is_rethrow: true })))
}

pub(crate) fn die(vm: &mut Vm, message: Value) -> Result<()> {
    let message = if message.bits() == 0 && message.ty() == Type::Pmc {
        Str::NULL
    } else {
        message.to_str(vm)?
    };
    let exception = Exception::create(vm, Severity::Error as i64, ErrorKind::Die as i64, message);
    throw_new(vm, exception)
}

pub(crate) fn die_with(vm: &mut Vm, severity: i64, kind: i64) -> Result<()> {
    if severity == Severity::Doomed as i64 {
        return Err(vm.unwind(Pending::Exit(kind)));
    }
    let exception = Exception::create(vm, severity, kind, Str::NULL);
    throw_new(vm, exception)
}

pub(crate) fn exit(vm: &mut Vm, status: i64) -> Result<()> {
    let (severity, kind) = (Severity::Exit as i64, ErrorKind::ControlExit as i64);
    let exit = Exception { severity, kind, exit_code: status, ..Exception::default() };
    let exception = vm.new_data(Kind::Exception, exit);
    throw_new(vm, exception)
}

/// Catching has already left every nested interpreter loop, so there is nothing to do.
pub(crate) fn finalize(_: &mut Vm, _: Pmc) {}

pub(crate) fn peek_exception(vm: &mut Vm) -> Pmc {
    match vm.delivered.positional.first() {
        Some(&Value::Pmc(pmc)) if Exception::of(vm, pmc).is_some() => pmc,
        _ => Pmc::NULL,
    }
}

pub(crate) fn set_label(vm: &mut Vm, continuation: Pmc, target: Label) -> Result<()> {
    let pc = vm.label_target(target.0)?;
    let resume = vm.resume_at(pc);
    let Some(target) = Continuation::target_of(vm, continuation) else {
        return Err(crate::pmc::not_implemented(vm, continuation, "set_pointer"));
    };
    *target = Some(resume);
    Ok(())
}

pub(crate) use set_label as set_addr_pmc;

pub(crate) fn set_addr_from(vm: &mut Vm, continuation: Pmc, address: i64) -> Result<()> {
    set_label(vm, continuation, Label(address))
}

pub(crate) fn get_label(vm: &mut Vm, continuation: Pmc) -> Result<i64> {
    if let Some(sub) = continuation.as_sub() {
        return Ok(sub.address());
    }
    let Some(&mut target) = Continuation::target_of(vm, continuation) else {
        return Err(crate::pmc::not_implemented(vm, continuation, "get_pointer"));
    };
    Ok(target.map_or(0, |target| {
        let label = match (target.home, target.point) {
            (Some(home), Point::At(pc)) => vm[vm[home].routine].lowered().address_of(pc),
            _ => None,
        };
        label.unwrap_or(target.pc() as i64)
    }))
}

pub(crate) fn get_addr(vm: &mut Vm, pmc: Pmc) -> Result<i64> {
    if Continuation::target_of(vm, pmc).is_some() {
        return get_label(vm, pmc);
    }
    Ok(pmc.as_sub().map_or(pmc.address() as i64, |sub| sub.address()))
}
