//! Drives the assembler, and serves it includes and `:immediate` subs.

use super::{Failure, Loaded, Module, Program, search};
use crate::code::Unit;
use crate::prelude::*;
use conure_pbc::{SubId, Verified};
use conure_pir::{Diagnostics, Host, Source, Syntax};
use std::sync::Arc;

struct VmHost<'vm> {
    vm: &'vm mut Vm,
    runs_subs: bool,
    hll: Option<String>,
    /// The parts linked for `:immediate` subs, which the whole module will replace.
    provisional: Vec<Gc<Unit>>,
    /// Set when PIR left by an exception or a jump, which must go on once the assembler has stopped.
    unwind: Option<Unwind>,
}

impl VmHost<'_> {
    fn attempt<T>(
        &mut self,
        work: impl FnOnce(&mut Vm) -> Loaded<T>,
    ) -> std::result::Result<T, String> {
        if self.unwind.is_some() {
            return Err(String::new());
        }
        work(self.vm).map_err(|failure| match failure {
            Failure::Refused(_, report) => report,
            Failure::Unwind(unwind) => {
                self.unwind = Some(unwind);
                String::new()
            }
        })
    }
}

impl Host for VmHost<'_> {
    fn starting_hll(&self) -> Option<String> {
        self.hll.clone()
    }

    fn find_include(&mut self, name: &str, from: &str) -> std::result::Result<Source, String> {
        self.attempt(|vm| search::include(vm, name, from))
    }

    fn is_compiling_sub(&mut self, subid: &str) -> bool {
        self.vm.stack.top.routine().is_some_and(|routine| {
            let module = &self.vm[self.vm[routine].unit].module;
            module.text(module.sub(self.vm[routine].id).subid) == subid
        })
    }

    fn run_immediate(
        &mut self,
        module: Verified,
        sub: SubId,
    ) -> std::result::Result<Option<Vec<u8>>, String> {
        if !self.runs_subs {
            return Ok(None);
        }
        let unit = self.attempt(|vm| Ok(vm.link(Arc::new(module))?))?;
        self.provisional.push(unit);
        self.attempt(|vm| match vm.call(vm[unit].subs[sub.0 as usize], &[])? {
            Some(result) => {
                let result = result.to_pmc(vm)?;
                Ok(result.non_null().map(|result| vm.freeze(result)).transpose()?)
            }
            None => Ok(None),
        })
    }
}

fn with_host<T>(
    vm: &mut Vm,
    runs_subs: bool,
    hll: Option<String>,
    work: impl FnOnce(&mut dyn Host) -> std::result::Result<T, Diagnostics>,
) -> Loaded<T> {
    let mut host = VmHost { vm, runs_subs, hll, provisional: Vec::new(), unwind: None };
    let outcome = work(&mut host);
    host.provisional.iter().try_for_each(|&unit| host.vm.withdraw_candidates(unit))?;
    match host.unwind {
        Some(unwind) => Err(unwind.into()),
        None => {
            outcome.map_err(|found| Failure::Refused(ErrorKind::SyntaxError, found.to_string()))
        }
    }
}

pub(super) fn assemble(vm: &mut Vm, program: Program, syntax: Syntax) -> Loaded<Module> {
    with_host(vm, true, program.hll, |host| conure_pir::assemble(program.source, syntax, host))
        .map(Module::new)
}

pub(super) fn check(vm: &mut Vm, program: Program) -> Loaded<()> {
    let Some(syntax) = program.syntax() else { return program.decode().map(drop) };
    with_host(vm, false, None, |host| conure_pir::assemble(program.source, syntax, host)).map(drop)
}

pub(super) fn preprocess(vm: &mut Vm, program: Program) -> Loaded<String> {
    let Some(syntax) = program.syntax() else {
        let report = format!("error: {} is bytecode, which has no macros", program.source.name);
        return Err(Failure::Refused(ErrorKind::SyntaxError, report));
    };
    with_host(vm, false, None, |host| conure_pir::preprocess(program.source, syntax, host))
}
