//! Compiling, loading, saving and running. Bytecode is a PackfileView.

use super::{Int, Interpreter, Octets, Pmc, Str, enter, obtain, perform};
use crate::loading::cannot_write;
use crate::pointers::{Out, Text};
use conure::{Handle, Program};
use std::io::Write;

#[unsafe(no_mangle)]
extern "C" fn imcc_compile_file_api(
    interp: Option<&Interpreter>,
    compiler: Pmc,
    path: Str,
    bytecode: Out<Pmc>,
) -> Int {
    obtain(interp, "compile_file", &[compiler.into(), path.into()], bytecode)
}

#[unsafe(no_mangle)]
extern "C" fn imcc_preprocess_file_api(
    interp: Option<&Interpreter>,
    compiler: Pmc,
    path: Str,
) -> Int {
    perform(interp, "preprocess_file", &[compiler.into(), path.into()])
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_load_bytecode_file(
    interp: Option<&Interpreter>,
    path: Str,
    bytecode: Out<Pmc>,
) -> Int {
    obtain(interp, "read_bytecode", &[path.into()], bytecode)
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_load_bytecode_bytes(
    interp: Option<&Interpreter>,
    bytes: Octets,
    length: Int,
    bytecode: Out<Pmc>,
) -> Int {
    enter(interp, |context| {
        // SAFETY: `length` is its length.
        let bytes = unsafe { bytes.slice(length, "bytes")? };
        bytecode.fill(|| context.glue("deserialize_bytecode", &[bytes.into()]))
    })
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_serialize_bytecode_pmc(
    interp: Option<&Interpreter>,
    bytecode: Pmc,
    image: Out<Str>,
) -> Int {
    obtain(interp, "serialize_bytecode", &[bytecode.into()], image)
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_write_bytecode_to_file(
    interp: Option<&Interpreter>,
    bytecode: Pmc,
    path: Str,
) -> Int {
    perform(interp, "write_bytecode", &[bytecode.into(), path.into()])
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_ready_bytecode(
    interp: Option<&Interpreter>,
    bytecode: Pmc,
    main_sub: Out<Pmc>,
) -> Int {
    obtain(interp, "ready", &[bytecode.into()], main_sub)
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_run_bytecode(
    interp: Option<&Interpreter>,
    bytecode: Pmc,
    arguments: Pmc,
) -> Int {
    perform(interp, "run", &[bytecode.into(), arguments.into()])
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_disassemble_bytecode(
    interp: Option<&Interpreter>,
    bytecode: Pmc,
    path: Text,
    _options: Int,
) -> Int {
    enter(interp, |context| {
        let image: Handle = context.glue("serialize_bytecode", &[bytecode.into()])?;
        let image: Vec<u8> = context.glue("bytes", &[image.into()])?;
        let listing = context.vm.assemble(Program::new("(bytecode)", image))?.disassemble();
        let (path, written) = match path.path("path") {
            Ok(path) => (path, conure::replace_file(path, listing.as_bytes(), false)),
            Err(_) => ("standard output".as_ref(), std::io::stdout().write_all(listing.as_bytes())),
        };
        written.map_err(|error| cannot_write(path, &error))
    })
}
