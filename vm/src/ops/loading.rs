//! The `loading` family of ops.

use crate::constants::InterpreterGlobal;
use crate::prelude::*;
use crate::types::loading::ParrotLibrary;

/// The name that `op` was given for a file or a language.
fn checked_name(vm: &mut Vm, op: &str, what: &str, name: Str) -> Result<String> {
    const LONGEST_PATH: usize = libc::PATH_MAX as usize;
    match name.len() {
        0 => raise!(vm, ErrorKind::LibraryError, "\"{op}\" no {what} name"),
        LONGEST_PATH.. => raise!(vm, ErrorKind::LibraryError, "\"{op}\" {what} name too long"),
        _ => Ok(name.to_string()),
    }
}

pub(crate) fn load_bytecode(vm: &mut Vm, name: Str) -> Result<()> {
    let name = checked_name(vm, "load_bytecode", "file", name)?;
    vm.load_library(&name)
}

pub(crate) fn load_bytecode_view(vm: &mut Vm, name: Str) -> Result<Pmc> {
    checked_name(vm, "load_bytecode", "file", name)?;
    vm.library_view(name)
}

pub(crate) fn load_language(vm: &mut Vm, name: Str) -> Result<()> {
    let name = checked_name(vm, "load_language", "language", name)?;
    vm.load_language(&name)
}

pub(crate) fn loadlib(vm: &mut Vm, name: Str) -> Result<Pmc> {
    ParrotLibrary::open(vm, name)
}

pub(crate) fn loadlib_with(vm: &mut Vm, name: Str, _initializer: Pmc) -> Result<Pmc> {
    loadlib(vm, name)
}

pub(crate) fn get_compiler(vm: &mut Vm, language: Str) -> Result<Pmc> {
    let compilers = vm.interpreter_global(InterpreterGlobal::CompregHash as i64)?;
    vm.get_keyed(compilers, language.into(), Type::Pmc)?.to_pmc(vm)
}

pub(crate) fn set_compiler(vm: &mut Vm, language: Str, compiler: Pmc) -> Result<()> {
    let compilers = vm.interpreter_global(InterpreterGlobal::CompregHash as i64)?;
    vm.set_keyed(compilers, language.into(), compiler.into())
}
