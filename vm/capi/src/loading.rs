//! Modules, from files and from memory.

use crate::Result;
use crate::machine::{Machine, Status, enter};
use crate::pointers::{Items, Out, Text, required};
use conure::{Error, Module, Program, Vm};

fn from_file(vm: &mut Vm, path: Text) -> Result<Module> {
    vm.assemble(Program::read(path.path("path")?)?)
}

fn from_memory(vm: &mut Vm, name: Text, bytes: Items<u8>, length: usize) -> Result<Module> {
    // SAFETY: both callers pass on the length that C gave.
    vm.assemble(Program::new(name.str("name")?, unsafe { bytes.slice(length, "bytes")? }))
}

#[unsafe(no_mangle)]
extern "C" fn conure_load_file(vm: Option<&Machine>, path: Text) -> Status {
    enter(vm, |vm, _| from_file(vm, path).and_then(|module| vm.load(&module)))
}

#[unsafe(no_mangle)]
extern "C" fn conure_load_memory(
    vm: Option<&Machine>,
    name: Text,
    bytes: Items<u8>,
    length: usize,
) -> Status {
    enter(vm, |vm, _| from_memory(vm, name, bytes, length).and_then(|module| vm.load(&module)))
}

#[unsafe(no_mangle)]
extern "C" fn conure_module_from_file(
    vm: Option<&Machine>,
    path: Text,
    module: Out<Box<Module>>,
) -> Status {
    enter(vm, |vm, _| module.fill(|| from_file(vm, path).map(Box::new)))
}

#[unsafe(no_mangle)]
extern "C" fn conure_module_from_memory(
    vm: Option<&Machine>,
    name: Text,
    bytes: Items<u8>,
    length: usize,
    module: Out<Box<Module>>,
) -> Status {
    enter(vm, |vm, _| module.fill(|| from_memory(vm, name, bytes, length).map(Box::new)))
}

#[unsafe(no_mangle)]
extern "C" fn conure_module_free(module: Option<Box<Module>>) {
    drop(module);
}

#[unsafe(no_mangle)]
extern "C" fn conure_module_load(vm: Option<&Machine>, module: Option<&Module>) -> Status {
    enter(vm, |vm, _| vm.load(required(module, "module")?))
}

#[unsafe(no_mangle)]
extern "C" fn conure_module_run(
    vm: Option<&Machine>,
    module: Option<&Module>,
    argc: usize,
    argv: Items<Text>,
) -> Status {
    enter(vm, |vm, _| {
        // SAFETY: `argc` is its length.
        let words = unsafe { argv.slice(argc, "argv")? }.iter().map(|word| word.path("argv[i]"));
        vm.run(required(module, "module")?, &words.collect::<Result<Vec<_>>>()?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn conure_module_save(
    vm: Option<&Machine>,
    module: Option<&Module>,
    path: Text,
) -> Status {
    enter(vm, |_, _| {
        let path = path.path("path")?;
        required(module, "module")?.write(path).map_err(|error| cannot_write(path, &error))
    })
}

pub fn cannot_write(path: &std::path::Path, error: &std::io::Error) -> Error {
    Error::Refused(format!("error: cannot write '{}': {error}", path.display()))
}
