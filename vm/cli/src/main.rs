//! The `conure` command.
#![forbid(unsafe_code)]

mod arguments;
mod files;
mod setup;
mod standalone;
mod tools;

use arguments::Arguments;
use conure::{Error, Program, Vm};
use std::ffi::OsString;
use std::io::Write;
use std::path::Path;

fn main() {
    if let Some(bundle) = standalone::Bundle::of_this_executable() {
        let mut vm = Vm::new(bundle.paths.options());
        let command: Vec<OsString> = std::env::args_os().collect();
        let outcome = vm.assemble(bundle.program).and_then(|module| vm.run(&module, &command));
        exit(vm, outcome, false);
    }
    let arguments = Arguments::from_environment();
    let mut vm = Vm::new(arguments.running.apply_to(arguments.paths.options()));
    let outcome = match &arguments.tool {
        Some(tool) => tools::run(&mut vm, tool, &arguments.paths),
        None if arguments.runtime_prefix => tools::config(&vm, &["prefix".into()]),
        None => process_file(&mut vm, &arguments),
    };
    exit(vm, outcome, arguments.running.stats);
}

fn process_file(vm: &mut Vm, arguments: &Arguments) -> Result<(), Error> {
    let path = Path::new(&arguments.command[0]);
    let mut program = files::read(path)?;
    if let Some(format) = arguments.format() {
        program = program.with_format(format);
    }
    if arguments.pre_process_only {
        return files::print(vm.preprocess(program)?);
    }
    let mut module = vm.assemble(program)?;
    if let Some(output) = &arguments.output {
        files::check_distinct(path, output)?;
        files::write(output, module.to_bytes())?;
    }
    if arguments.run_pbc {
        module = vm.assemble(Program::new(path.to_string_lossy(), module.to_bytes()))?;
    } else if arguments.output.is_some() {
        return Ok(());
    }
    vm.run(&module, &arguments.command)
}

/// The VM is never dropped: the system frees its memory faster than it can.
fn exit(vm: Vm, outcome: Result<(), Error>, prints_stats: bool) -> ! {
    let (status, mut report) = match outcome {
        Ok(()) => (0, String::new()),
        Err(Error::Exit(status)) => (status as i32, String::new()),
        Err(error) => (1, format!("{error}\n")),
    };
    if prints_stats {
        report.extend(vm.stats().iter().map(|(name, value)| format!("{name}: {value}\n")));
    }
    // With standard error gone, the status is all that can be reported.
    let _ = std::io::stderr().write_all(report.as_bytes());
    std::process::exit(status)
}
