//! The tables that a program reaches as `interpreter[.IGLOBALS_...]`. Each is made on first use.

use super::search;
use crate::constants::{InterpreterGlobal, SearchList};
use crate::prelude::*;
use crate::types::loading::IMCCompiler;

#[derive(Default)]
struct Globals([Pmc; InterpreterGlobal::Size as usize]);

impl Trace for Globals {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }
}

impl Vm {
    /// Null for an index that names nothing, and for `IGLOBALS_INTERPRETER`, which the caller has.
    pub(crate) fn interpreter_global(&mut self, index: i64) -> Result<Pmc> {
        let Some(global) = InterpreterGlobal::from_int(index) else { return Ok(Pmc::NULL) };
        let globals = self.state::<Globals>();
        match self[globals].0.get(global as usize) {
            Some(value) if value.is_null() => {
                let value = self.make_global(global)?;
                self.set_interpreter_global(global, value);
                Ok(value)
            }
            made => Ok(made.copied().unwrap_or(Pmc::NULL)),
        }
    }

    pub(super) fn has_interpreter_global(&mut self, global: InterpreterGlobal) -> bool {
        let globals = self.state::<Globals>();
        !self[globals].0[global as usize].is_null()
    }

    pub(super) fn set_interpreter_global(&mut self, global: InterpreterGlobal, value: Pmc) {
        let globals = self.state::<Globals>();
        self[globals].0[global as usize] = value;
    }

    fn make_global(&mut self, global: InterpreterGlobal) -> Result<Pmc> {
        use InterpreterGlobal::*;
        match global {
            DynLibs | PbcLibs | LoadedPbcs => self.new_pmc(Kind::Hash),
            ArgvList => self.new_pmc(Kind::ResizableStringArray),
            CompregHash => {
                let compilers = self.new_pmc(Kind::Hash)?;
                for compiler in IMCCompiler::both(self) {
                    let name = self.get_string(compiler)?;
                    self.set_keyed(compilers, name.into(), compiler.into())?;
                }
                Ok(compilers)
            }
            ConfigHash => {
                let hash = self.new_pmc(Kind::Hash)?;
                for (key, value) in self.configuration() {
                    let (key, value) = (self.str(key), self.str(&value));
                    let value = self.new_str(Kind::String, value);
                    self.set_keyed(hash, key.into(), value.into())?;
                }
                Ok(hash)
            }
            LibPaths => {
                let lists = (0..SearchList::Size as i64).filter_map(SearchList::from_int);
                let arrays = lists.map(|list| {
                    let folders = search::initial_folders(self, list);
                    self.string_array(&folders)
                });
                let arrays = arrays.collect::<Result<Vec<Pmc>>>()?;
                Array::from_slice(self, Kind::FixedPMCArray, &arrays)
            }
            Executable => {
                let path = std::env::current_exe().ok().filter(|_| self.options.access.environment);
                let path = self.str_from_os(path.unwrap_or_default());
                Ok(self.new_str(Kind::String, path))
            }
            ClassnameHash => Ok(self.class_names()),
            NciFuncs | NciFbCb | NciFbUd | Interpreter | Size => Ok(Pmc::NULL),
        }
    }
}
