//! Interpreters, their settings, and their errors.

use super::{Int, Interpreter, Pmc, Str, enter, obtain, perform};
use crate::machine::{Machine, Status};
use crate::misuse;
use crate::pointers::{Out, Text, UserData};
use crate::values::text_value;
use conure::{Access, Error, Handle, Options};
use std::ffi::{c_int, c_ulong};

type UInt = c_ulong;

/// There is one way to run code, whichever of these is chosen.
const RUNCORES: &[&str] = &[
    "bounds",
    "exec",
    "fast",
    "function",
    "gcdebug",
    "jit",
    "profiling",
    "slow",
    "subprof_hll",
    "subprof_ops",
    "subprof_sub",
    "trace",
];

/// Nothing in `Parrot_Init_Args` applies, so it is never read.
#[repr(transparent)]
struct InitArgs(UserData);

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_make_interpreter(
    _parent: Option<&Interpreter>,
    _flags: Int,
    _args: InitArgs,
    interp: Out<Box<Interpreter>>,
) -> Int {
    let mut options = Options::default();
    options.access = Access::ALL;
    options.prefix =
        std::env::var_os("CONURE_PREFIX").filter(|folder| !folder.is_empty()).map(Into::into);
    let make = || Interpreter { machine: Machine::new(options), tables: Default::default() };
    interp.fill(|| Ok(Box::new(make()))).is_ok().into()
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_destroy_interpreter(interp: Option<Box<Interpreter>>) -> Int {
    interp.is_some_and(|interp| interp.machine.shut_down() == Status::OK).into()
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_get_result(
    interp: Option<&Interpreter>,
    is_error: Out<Int>,
    exception: Out<Pmc>,
    exit_code: Out<Int>,
    message: Out<Str>,
) -> Int {
    enter(interp, |context| {
        let (failed, thrown, status, text) = match context.tables.outcome.take() {
            None => (0, Handle::NULL, 0, Handle::NULL),
            Some((Error::Exit(status), _)) => (0, Handle::NULL, status, Handle::NULL),
            Some((Error::Exception { message, .. }, thrown)) => {
                (1, thrown, 1, context.boxed(message)?)
            }
            Some((other, thrown)) => (1, thrown, 1, context.boxed(other.to_string())?),
        };
        is_error.fill(|| Ok(failed))?;
        exception.fill(|| Ok(thrown))?;
        exit_code.fill(|| Ok(status))?;
        message.fill(|| Ok(text))
    })
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_get_exception_backtrace(
    interp: Option<&Interpreter>,
    exception: Pmc,
    backtrace: Out<Str>,
) -> Int {
    enter(interp, |context| {
        let text = context.tables.backtraces.get(&exception).cloned();
        backtrace.fill(|| context.boxed(text.unwrap_or_default()))
    })
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_set_runcore(
    interp: Option<&Interpreter>,
    name: Text,
    _trace: UInt,
) -> Int {
    enter(interp, |_| match name.str("name")? {
        name if RUNCORES.contains(&name) => Ok(()),
        name => Err(misuse(format_args!("Invalid runcore type {name}"))),
    })
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_flag(interp: Option<&Interpreter>, _flags: Int, _set: Int) -> Int {
    interp.is_some().into()
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_debug_flag(interp: Option<&Interpreter>, _flags: Int, _set: Int) -> Int {
    interp.is_some().into()
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_set_warnings(interp: Option<&Interpreter>, flags: Int) -> Int {
    enter(interp, |context| {
        context.vm.set_warnings(flags);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_toggle_gc(interp: Option<&Interpreter>, on: Int) -> Int {
    perform(interp, "toggle_gc", &[on.into()])
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_set_executable_name(interp: Option<&Interpreter>, name: Text) -> Int {
    enter(interp, |context| {
        context.glue::<Handle>("set_executable", &[text_value(name.bytes("name")?)]).map(drop)
    })
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_set_configuration_hash(interp: Option<&Interpreter>, hash: Pmc) -> Int {
    perform(interp, "set_configuration", &[hash.into()])
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_get_runtime_path(interp: Option<&Interpreter>, path: Out<Str>) -> Int {
    obtain(interp, "prefix", &[], path)
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_set_stdhandle(
    interp: Option<&Interpreter>,
    handle: Pmc,
    number: Int,
    old: Out<Pmc>,
) -> Int {
    obtain(interp, "set_standard_handle", &[handle.into(), number.into()], old)
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_add_include_search_path(interp: Option<&Interpreter>, path: Text) -> Int {
    enter(interp, |context| context.vm.add_include_path(path.path("path")?))
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_add_library_search_path(interp: Option<&Interpreter>, path: Text) -> Int {
    enter(interp, |context| context.vm.add_library_path(path.path("path")?))
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_add_dynext_search_path(interp: Option<&Interpreter>, path: Text) -> Int {
    enter(interp, |context| {
        context.glue::<Handle>("add_dynext_path", &[text_value(path.bytes("path")?)]).map(drop)
    })
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_load_language(interp: Option<&Interpreter>, language: Str) -> Int {
    perform(interp, "load_language", &[language.into()])
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_get_compiler(
    interp: Option<&Interpreter>,
    language: Str,
    compiler: Out<Pmc>,
) -> Int {
    obtain(interp, "get_compiler", &[language.into()], compiler)
}

#[unsafe(no_mangle)]
extern "C" fn Parrot_api_set_compiler(
    interp: Option<&Interpreter>,
    language: Str,
    compiler: Pmc,
) -> Int {
    perform(interp, "set_compiler", &[language.into(), compiler.into()])
}

#[unsafe(no_mangle)]
extern "C" fn imcc_get_pir_compreg_api(
    interp: Option<&Interpreter>,
    _register: c_int,
    compiler: Out<Pmc>,
) -> Int {
    obtain(interp, "get_compiler", &["PIR".into()], compiler)
}

#[unsafe(no_mangle)]
extern "C" fn imcc_get_pasm_compreg_api(
    interp: Option<&Interpreter>,
    _register: c_int,
    compiler: Out<Pmc>,
) -> Int {
    obtain(interp, "get_compiler", &["PASM".into()], compiler)
}

#[unsafe(no_mangle)]
extern "C" fn imcc_set_flags_api(
    interp: Option<&Interpreter>,
    _compiler: Pmc,
    _debug: Int,
    _optimize: Int,
) -> Int {
    interp.is_some().into()
}
