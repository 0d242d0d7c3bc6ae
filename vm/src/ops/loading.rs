//! The `loading` family of ops.

use crate::constants::InterpreterGlobal;
use crate::prelude::*;
use crate::types::loading::ParrotLibrary;

fn check_file_name(vm: &mut Vm, name: Str) -> Result<()> {
    if name.is_empty() {
        raise!(vm, ErrorKind::LibraryError, "\"load_bytecode\" no file name");
    }
    Ok(())
}

pub(crate) fn load_bytecode(vm: &mut Vm, name: Str) -> Result<()> {
    check_file_name(vm, name)?;
    vm.load_library(&name.to_string())
}

pub(crate) fn load_bytecode_view(vm: &mut Vm, name: Str) -> Result<Pmc> {
    check_file_name(vm, name)?;
    vm.library_view(name)
}

pub(crate) fn load_language(vm: &mut Vm, name: Str) -> Result<()> {
    if name.is_empty() {
        raise!(vm, ErrorKind::LibraryError, "\"load_language\" no language name");
    }
    vm.load_language(&name.to_string())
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
