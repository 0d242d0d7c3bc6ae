//! Drives the assembler, and serves it includes and `:immediate` subs.

use super::{Failure, Loaded, Module, Program, search};
use crate::code::Unit;
use crate::prelude::*;
use crate::tools::{self, Declaration, Remark, SourceLine};
use conure_pbc::{Register, SubId, Verified};
use conure_pir::{Diagnostics, Host, Source, Syntax};
use std::sync::Arc;

struct VmHost<'vm> {
    vm: &'vm mut Vm,
    /// Given when the source is only looked at, so that no sub may run.
    declarations: Option<&'vm mut Vec<Declaration>>,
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

    fn declared(&mut self, sub: SubId, register: Register, file: &str, line: u32) {
        if let Some(declarations) = &mut self.declarations {
            let place = SourceLine { file: file.to_owned(), line };
            declarations.push(Declaration { sub, register, place });
        }
    }

    fn names_registers(&self) -> bool {
        self.vm.is_observed()
    }

    fn wants_colour(&self) -> bool {
        self.vm.options.colour && self.vm.running().is_none()
    }

    /// On Parrot, code compiled by a running program sees the constants that the program included.
    fn fallback_constant(&self, name: &str) -> Option<i64> {
        self.vm.running().and_then(|_| crate::constants::built_in_constant(name))
    }

    fn may_carry_on(&mut self) -> bool {
        /// About what the tokens between two questions cost, in bytes of tables and in ops.
        const BYTES: usize = 32 << 10;
        const OPS: usize = 2048;
        self.attempt(|vm| Ok(vm.claim(BYTES).and_then(|()| vm.spend(OPS))?)).is_ok()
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
        if self.declarations.is_some() {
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
    declarations: Option<&mut Vec<Declaration>>,
    hll: Option<String>,
    work: impl FnOnce(&mut dyn Host) -> std::result::Result<T, Diagnostics>,
) -> Loaded<T> {
    let mut host = VmHost { vm, declarations, hll, provisional: Vec::new(), unwind: None };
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
    with_host(vm, None, program.hll, |host| conure_pir::assemble(program.source, syntax, host))
        .map(Module::new)
}

pub(super) fn check(vm: &mut Vm, program: Program) -> Loaded<Vec<Remark>> {
    let mut declarations = Vec::new();
    let module = match program.syntax() {
        None => program.decode()?,
        Some(syntax) => Module::new(with_host(vm, Some(&mut declarations), None, |host| {
            conure_pir::assemble(program.source, syntax, host)
        })?),
    };
    Ok(tools::warnings(&module.0, &declarations))
}

pub(super) fn preprocess(vm: &mut Vm, program: Program) -> Loaded<String> {
    let Some(syntax) = program.syntax() else {
        let report = format!("error: {} is bytecode, which has no macros", program.source.name);
        return Err(Failure::Refused(ErrorKind::SyntaxError, report));
    };
    with_host(vm, Some(&mut Vec::new()), None, |host| {
        conure_pir::preprocess(program.source, syntax, host)
    })
}
