//! ParrotInterpreter: a program's handle on its VM. Every instance stands for the same one.

use super::{CallContext, Continuation, LexPad, annotations};
use crate::call::View;
use crate::constants::{InterpreterGlobal, Standard};
use crate::ops::introspection::interpinfo;
use crate::prelude::*;

#[derive(Default)]
struct Interpreter {
    pmc: Pmc,
}
impl_trace!(Interpreter { pmc });

impl Vm {
    /// What `getinterp` gives.
    pub(crate) fn interpreter_pmc(&mut self) -> Pmc {
        let interpreter = self.state::<Interpreter>();
        if self[interpreter].pmc.kind() != Kind::ParrotInterpreter {
            self[interpreter].pmc = self.new_empty(Kind::ParrotInterpreter);
        }
        self[interpreter].pmc
    }
}

/// Answers `[item]`, `[item; level]`, `['outer'; item]` and `['outer'; item; level]`.
fn look_up(vm: &mut Vm, parts: &[Value]) -> Result<Pmc> {
    let is_outer = matches!(parts.first(), Some(&Value::Str(first)) if first == "outer");
    let (item, rest) = match parts[is_outer.into()..] {
        [Value::Str(item), ref rest @ ..] => (item, rest),
        ref rest if is_outer => (vm.str("sub"), rest),
        [item, ref rest @ ..] => (item.to_str(vm)?, rest),
        [] => (Str::NULL, parts),
    };
    if item == "globals" {
        return Ok(vm.root_namespace());
    }
    let level = rest.first().map_or(Ok(is_outer.into()), |level| level.to_int(vm))?;
    let step = if is_outer { View::outer } else { View::caller };
    let mut calls = std::iter::successors(vm.running(), |&call| step(call, vm));
    let Some(call) = usize::try_from(level).ok().and_then(|level| calls.nth(level)) else {
        let chain = if is_outer && level >= 0 { "outer" } else { "caller" };
        raise!(vm, ErrorKind::InvalidOperation, "No such {chain} depth");
    };
    Ok(match () {
        () if item == "sub" => call.sub(vm),
        () if item == "lexpad" => LexPad::of_call(vm, call),
        () if item == "namespace" => vm[call.routine(vm)].namespace,
        () if item == "context" => CallContext::showing(vm, call),
        () if item == "continuation" => Continuation::of_return(vm, call),
        () if item == "annotations" => annotations(vm, Some(call))?,
        () if item == "packfile" => vm.packfile_view(vm[call.routine(vm)].unit),
        () => raise!(vm, ErrorKind::AttribNotFound, "No such item {item}"),
    })
}

/// Gives the limit as it was.
fn recursion_limit(vm: &mut Vm, _: Pmc, limit: Option<i64>) -> Result<i64> {
    let before = vm.stack.max_depth();
    if let Some(limit) = limit {
        vm.set_max_depth(usize::try_from(limit).unwrap_or(usize::MAX));
    }
    Ok(before as i64)
}

/// Gives the handle as it was.
fn swap_handle(vm: &mut Vm, which: Standard, handle: Option<Pmc>) -> Result<Pmc> {
    let before = vm.standard_handle(which);
    if let Some(handle) = handle.and_then(Pmc::non_null) {
        vm.set_standard_handle(which, handle);
    }
    Ok(before)
}

fn stdin_handle(vm: &mut Vm, _: Pmc, handle: Option<Pmc>) -> Result<Pmc> {
    swap_handle(vm, Standard::Input, handle)
}

fn stdout_handle(vm: &mut Vm, _: Pmc, handle: Option<Pmc>) -> Result<Pmc> {
    swap_handle(vm, Standard::Output, handle)
}

fn stderr_handle(vm: &mut Vm, _: Pmc, handle: Option<Pmc>) -> Result<Pmc> {
    swap_handle(vm, Standard::Error, handle)
}

fn hll_map(vm: &mut Vm, _: Pmc, core_class: Pmc, mapped_class: Pmc) -> Result<()> {
    let hll = vm.current_hll();
    vm.map_hll_type(hll, core_class, mapped_class)
}

fn getpid(_: &mut Vm, _: Pmc) -> Result<i64> {
    Ok(std::process::id().into())
}

fn run_gc(vm: &mut Vm, _: Pmc) -> Result<()> {
    // A method's Rust callers hold handles, so this waits for the next safepoint.
    vm.heap.request_full_collection();
    Ok(())
}

pub(crate) struct InterpreterType;

impl PmcType for InterpreterType {
    fn methods(&self) -> &'static [Method] {
        methods![
            recursion_limit,
            stdin_handle,
            stdout_handle,
            stderr_handle,
            hll_map,
            getpid,
            run_gc
        ]
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        Ok(vm.new_empty(this.kind()))
    }

    fn is_equal(&self, _: &mut Vm, this: Pmc, other: Pmc) -> Result<bool> {
        Ok(other.kind() == this.kind())
    }

    /// An int key is from `interpinfo.pasm` if an int is wanted, and else from `iglobals.pasm`.
    fn get_keyed(&self, vm: &mut Vm, _: Pmc, key: Value, want: Type) -> Result<Value> {
        Ok(match key {
            Value::Int(what) if want == Type::Int => return interpinfo(vm, what, want),
            Value::Int(index) if index == InterpreterGlobal::Interpreter as i64 => {
                vm.interpreter_pmc()
            }
            Value::Int(index) => vm.interpreter_global(index)?,
            Value::Pmc(key) if let Some(parts) = vm.key_parts(key) => look_up(vm, &parts)?,
            _ => look_up(vm, &[key])?,
        }
        .into())
    }
}
