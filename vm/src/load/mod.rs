//! From files to running code: assembling, linking, and the subs that run on the way.
//!
//! `:immediate` and `:postcomp` subs run when a source is assembled, `:init` subs before a program's
//! main sub, and `:load` subs when a library is loaded.

mod assemble;
mod config;
mod globals;
mod libraries;
mod module;
mod search;

use crate::Error;
use crate::code::Unit;
use crate::constants::{InterpreterGlobal, SearchList};
use crate::error::HostResult;
use crate::prelude::*;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

pub(crate) use config::{cpu_architecture, os_name};
pub use module::{Format, Module, Program};

/// Why code did not load.
pub(crate) enum Failure {
    /// The file is at fault; the text is a whole report.
    Refused(ErrorKind, String),
    /// A sub that ran on the way did not return.
    Unwind(Unwind),
}

pub(crate) type Loaded<T> = std::result::Result<T, Failure>;

impl From<Unwind> for Failure {
    fn from(unwind: Unwind) -> Failure {
        Failure::Unwind(unwind)
    }
}

/// The unit that was linked to run `:postcomp` subs, kept so that the host's next step can use it.
#[derive(Default)]
struct LastAssembled {
    unit: Option<Gc<Unit>>,
}
impl_trace!(LastAssembled { unit });

impl Vm {
    /// Assembles a source, running its `:immediate` and `:postcomp` subs in this VM, or verifies
    /// bytecode. Any VM can run the result.
    pub fn assemble(&mut self, program: Program) -> HostResult<Module> {
        self.enter_loader(|vm| {
            let (module, unit) = vm.compile(program)?;
            let last = vm.state::<LastAssembled>();
            vm[last].unit = unit;
            Ok(module)
        })
    }

    /// Reports a program's errors, or else gives its warnings, without running any of it.
    pub fn check(&mut self, program: Program) -> HostResult<Vec<crate::Remark>> {
        self.enter_loader(|vm| assemble::check(vm, program))
    }

    /// A source with its includes, macros and heredocs expanded.
    pub fn preprocess(&mut self, program: Program) -> HostResult<String> {
        self.enter_loader(|vm| assemble::preprocess(vm, program))
    }

    /// Loads a module as a library: installs its subs, and runs those marked `:load`.
    pub fn load(&mut self, module: &Module) -> HostResult<()> {
        self.enter(|vm| {
            let unit = vm.link_for_host(module)?;
            vm.run_tagged(unit, "load")
        })
    }

    /// Runs a module as a program: its `:init` subs, and then its main sub, which receives
    /// `arguments`. By convention the first of those is the program's name.
    pub fn run(&mut self, module: &Module, arguments: &[impl AsRef<OsStr>]) -> HostResult<()> {
        self.enter(|vm| {
            let argv = vm.string_array(arguments)?;
            vm.set_interpreter_global(InterpreterGlobal::ArgvList, argv);
            let unit = vm.link_for_host(module)?;
            vm.run_tagged(unit, "init")?;
            match vm.main_sub(unit).non_null() {
                Some(main) => vm.call(main, &[argv.into()]).map(drop),
                None => Ok(()),
            }
        })
    }

    /// Makes `.include` search this folder before the others.
    pub fn add_include_path(&mut self, folder: impl AsRef<Path>) -> HostResult<()> {
        self.options.include_paths.insert(0, folder.as_ref().into());
        self.extend_lists(&[SearchList::Include], folder.as_ref())
    }

    /// Makes `load_bytecode` and `load_language` search this folder before the others.
    pub fn add_library_path(&mut self, folder: impl AsRef<Path>) -> HostResult<()> {
        self.options.library_paths.insert(0, folder.as_ref().into());
        self.extend_lists(&[SearchList::Library, SearchList::Lang], folder.as_ref())
    }

    /// Once a program has asked for the lists, they no longer follow the options.
    fn extend_lists(&mut self, lists: &[SearchList], folder: &Path) -> HostResult<()> {
        if !self.has_interpreter_global(InterpreterGlobal::LibPaths) {
            return Ok(());
        }
        self.for_host(|vm| {
            lists.iter().try_for_each(|&list| {
                let (array, folder) = (search::list_array(vm, list)?, vm.str_from_os(folder));
                vm.unshift(array, folder.into())
            })
        })
    }

    fn enter_loader<T>(&mut self, work: impl FnOnce(&mut Vm) -> Loaded<T>) -> HostResult<T> {
        self.enter(|vm| match vm.without_roots(work) {
            Ok(value) => Ok(Ok(value)),
            Err(Failure::Refused(_, report)) => Ok(Err(Error::Refused(report))),
            Err(Failure::Unwind(unwind)) => Err(unwind),
        })?
    }

    fn link_for_host(&mut self, module: &Module) -> Result<Gc<Unit>> {
        let last = self.state::<LastAssembled>();
        match self[last].unit.take() {
            Some(unit) if Arc::ptr_eq(&self[unit].module, &module.0) => Ok(unit),
            _ => self.link(module.0.clone()),
        }
    }

    /// Gives the unit too if `:postcomp` subs made it necessary to link one.
    fn compile(&mut self, program: Program) -> Loaded<(Module, Option<Gc<Unit>>)> {
        // The assembler copies a literal a few times, and bytecode is much denser than its module.
        let growth = if program.format() == Format::Bytecode { 32 } else { 4 };
        self.hold(program.source.bytes.len() * growth)?;
        let Some(syntax) = program.syntax() else { return Ok((program.decode()?, None)) };
        let module = assemble::assemble(self, program, syntax)?;
        if !module.0.subs.iter().any(|sub| sub.flags.postcomp) {
            return Ok((module, None));
        }
        let unit = self.link(module.0.clone())?;
        let subs = self.subs_where(unit, |sub| sub.flags.postcomp);
        self.run_each(&subs)?;
        Ok((module, Some(unit)))
    }

    /// Makes a program's subs callable, on behalf of running PIR.
    pub(crate) fn compile_and_link(&mut self, program: Program) -> Result<Gc<Unit>> {
        match self.compile(program).map_err(|failure| failure.raise(self))? {
            (_, Some(unit)) => Ok(unit),
            (module, None) => self.link(module.0),
        }
    }

    /// Reads a file that running PIR names.
    pub(crate) fn read_program(&mut self, path: Str) -> Result<Program> {
        search::read(&self.reach_path(path)?).map_err(|failure| failure.raise(self))
    }

    pub(crate) fn preprocess_for_pir(&mut self, program: Program) -> Result<String> {
        assemble::preprocess(self, program).map_err(|failure| failure.raise(self))
    }

    /// The first sub marked `:main`, or else the first sub; null if there are no subs.
    pub(crate) fn main_sub(&self, unit: Gc<Unit>) -> Pmc {
        let marked = self[unit].module.subs.iter().position(|sub| sub.flags.main);
        self[unit].subs.get(marked.unwrap_or(0)).copied().unwrap_or(Pmc::NULL)
    }

    pub(crate) fn tagged_subs(&self, unit: Gc<Unit>, tag: &str) -> Vec<Pmc> {
        let module = &self[unit].module;
        self.subs_where(unit, |sub| sub.tags.iter().any(|&name| module.text(name) == tag))
    }

    fn subs_where(&self, unit: Gc<Unit>, wanted: impl Fn(&conure_pbc::Sub) -> bool) -> Vec<Pmc> {
        let subs = self[unit].module.subs.iter().zip(&self[unit].subs);
        subs.filter(|(definition, _)| wanted(definition)).map(|(_, &sub)| sub).collect()
    }

    /// Of the caller's handles, only `unit` survives this.
    fn run_tagged(&mut self, unit: Gc<Unit>, tag: &str) -> Result<()> {
        let (subs, root) = (self.tagged_subs(unit, tag), self.packfile_view(unit));
        self.with_roots(&[root.into()], |vm| vm.run_each(&subs))
    }

    fn run_each(&mut self, subs: &[Pmc]) -> Result<()> {
        // The time that loading took is not the first sub's.
        self.take_sample();
        subs.iter().try_for_each(|&sub| self.call(sub, &[]).map(drop))
    }

    pub(crate) fn string_array(&mut self, texts: &[impl AsRef<OsStr>]) -> Result<Pmc> {
        let strings: Vec<Str> = texts.iter().map(|text| self.str_from_os(text)).collect();
        Array::from_slice(self, Kind::ResizableStringArray, &strings)
    }
}

impl Failure {
    pub fn raise(self, vm: &mut Vm) -> Unwind {
        match self {
            Failure::Refused(kind, report) => vm.error(kind, report),
            Failure::Unwind(unwind) => unwind,
        }
    }
}
