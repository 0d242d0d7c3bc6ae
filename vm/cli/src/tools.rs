//! The commands other than running and assembling.

use crate::arguments::{Arguments, Tool};
use crate::files::{self, refusal};
use crate::sources::Sources;
use crate::{report, setup, standalone};
use clap::CommandFactory;
use conure::{Error, Module, Vm};
use std::path::{Path, PathBuf};

pub fn run(vm: &mut Vm, tool: &Tool, arguments: &Arguments) -> Result<(), Error> {
    match tool {
        Tool::Check { files } => check(vm, files, arguments.running.sandbox),
        Tool::Debug { .. } => crate::process_file(vm, arguments),
        Tool::Disasm { file, output } => {
            let output = output.as_deref().unwrap_or("-".as_ref());
            files::check_distinct(file, output)?;
            files::write(output, module_in(vm, file)?.disassemble())
        }
        Tool::Merge { output, files } => {
            files.iter().try_for_each(|file| files::check_distinct(file, output))?;
            let modules = files.iter().map(|file| module_in(vm, file));
            let merged = Module::merge(modules.collect::<Result<Vec<_>, _>>()?)?;
            files::write(output, merged.to_bytes())
        }
        Tool::Exe { file, output, install } => {
            let output = output.clone().unwrap_or_else(|| executable_name(file, *install));
            files::check_distinct(file, &output)?;
            standalone::write(&output, &module_in(vm, file)?, &arguments.paths)
        }
        Tool::Config { keys, .. } => config(vm, keys),
        Tool::Setup { folder, parrot } => setup::run(folder, parrot),
        Tool::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "conure", &mut script);
            files::print(script)
        }
    }
}

fn module_in(vm: &mut Vm, path: &Path) -> Result<Module, Error> {
    vm.assemble(files::read(path)?)
}

/// Warnings alone are no failure.
fn check(vm: &mut Vm, paths: &[PathBuf], is_sandboxed: bool) -> Result<(), Error> {
    let (mut reports, mut outcome) = (Vec::new(), Ok(()));
    for path in paths {
        let mut sources = Sources::limited_to(is_sandboxed.then_some(path));
        match files::read(path).and_then(|program| vm.check(program)) {
            Ok(warnings) if warnings.is_empty() => {}
            Ok(warnings) => reports.push(report::render(&warnings, &mut sources)),
            Err(error) => {
                reports.push(format!("{error}\n"));
                outcome = Err(Error::Exit(1));
            }
        }
    }
    report::to_stderr(&reports.join("\n"));
    outcome
}

fn executable_name(file: &Path, is_installable: bool) -> PathBuf {
    let mut name = std::ffi::OsString::from(if is_installable { "installable_" } else { "" });
    name.push(file.file_stem().unwrap_or_default());
    file.with_file_name(name)
}

/// Prints one value bare, and several as `key => 'value'` lines, as `parrot_config` does.
pub fn config(vm: &Vm, keys: &[String]) -> Result<(), Error> {
    let mut entries = vm.configuration();
    if !keys.is_empty() {
        let chosen = keys.iter().map(|key| {
            let entry = entries.iter().find(|(name, _)| name == key).cloned();
            entry
                .ok_or_else(|| refusal(format!("no such key: '{key}'; `conure config` lists them")))
        });
        entries = chosen.collect::<Result<_, _>>()?;
    }
    files::print(match &entries[..] {
        [(_, value)] => format!("{value}\n"),
        _ => entries.iter().map(|(key, value)| format!("{key} => '{value}'\n")).collect(),
    })
}
