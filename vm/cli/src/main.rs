//! The `conure` command.
#![forbid(unsafe_code)]

mod arguments;
mod debugger;
mod files;
mod lcov;
mod profile;
mod report;
mod setup;
mod sources;
mod standalone;
mod tools;
mod trace;

use arguments::{Arguments, Tool, Watching};
use conure::{Error, Observer, Program, Vm};
use sources::Sources;
use std::ffi::OsString;

// The VM is never dropped: the system frees its memory faster than it can.
fn main() {
    if let Some(bundle) = standalone::Bundle::of_this_executable() {
        let mut vm = Vm::new(bundle.paths.options());
        let command: Vec<OsString> = std::env::args_os().collect();
        let outcome = vm.assemble(bundle.program).and_then(|module| vm.run(&module, &command));
        std::process::exit(conclude(&mut vm, outcome, Sources::default()));
    }
    let arguments = Arguments::from_environment();
    let mut vm = new_vm(&arguments).unwrap_or_else(|error| std::process::exit(status_of(error)));
    let outcome = match &arguments.tool {
        Some(tool) => tools::run(&mut vm, tool, &arguments),
        None if arguments.runtime_prefix => tools::config(&vm, &["prefix".into()]),
        None => process_file(&mut vm, &arguments),
    };
    let status = conclude(&mut vm, outcome, sources(&arguments));
    let measured = report_measurements(&mut vm, &arguments);
    std::process::exit(measured.map_or_else(status_of, |()| status));
}

fn sources(arguments: &Arguments) -> Sources {
    Sources::limited_to(arguments.running.sandbox.then_some(arguments.program()))
}

fn new_vm(arguments: &Arguments) -> Result<Vm, Error> {
    let options = arguments.running.apply_to(arguments.paths.options());
    let observer: Option<Box<dyn Observer>> = match arguments.tool {
        Some(Tool::Debug { .. }) => Some(Box::new(debugger::Debugger::new(sources(arguments))?)),
        _ if arguments.watching.traces() => Some(Box::new(trace::Tracer)),
        _ => None,
    };
    let Watching { coverage, profile, .. } = &arguments.watching;
    for output in coverage.iter().chain(profile) {
        files::check_distinct(arguments.program(), output)?;
    }
    let is_watched = observer.is_some() || coverage.is_some();
    let mut vm = if is_watched { Vm::watched(options, observer) } else { Vm::new(options) };
    if profile.is_some() {
        vm.start_sampling()?;
    }
    Ok(vm)
}

fn process_file(vm: &mut Vm, arguments: &Arguments) -> Result<(), Error> {
    let path = arguments.program();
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
    vm.set_budgets(vm.budgets_left())?;
    vm.run(&module, &arguments.command)
}

/// Reports how a run ended, and gives the exit status.
fn conclude(vm: &mut Vm, outcome: Result<(), Error>, mut sources: Sources) -> i32 {
    let Err(error) = outcome else { return 0 };
    let is_exception = matches!(error, Error::Exception { .. });
    let status = status_of(error);
    if is_exception {
        report::to_stderr(&report::render(&vm.take_explanation(), &mut sources));
    }
    status
}

/// Prints an error, and gives the exit status.
fn status_of(error: Error) -> i32 {
    if let Error::Exit(status) = error {
        return status as i32;
    }
    report::to_stderr(&format!("{error}\n"));
    1
}

fn report_measurements(vm: &mut Vm, arguments: &Arguments) -> Result<(), Error> {
    if arguments.running.stats {
        vm.stats()
            .iter()
            .for_each(|(name, value)| report::to_stderr(&format!("{name}: {value}\n")));
    }
    if let Some(output) = &arguments.watching.profile {
        profile::report(&vm.samples(), output, arguments.program())?;
    }
    // A program that was refused has no results to put in place of earlier ones.
    if let Some(output) = arguments.watching.coverage.as_ref().filter(|_| !vm.coverage().is_empty())
    {
        files::write(output, lcov::tracefile(vm, &sources(arguments)))?;
    }
    Ok(())
}
