//! Loads each library and language once.

use super::{Loaded, Program, search};
use crate::constants::{InterpreterGlobal, SearchList};
use crate::prelude::*;
use std::path::Path;

impl Vm {
    /// A library counts as loaded under its name without the extension.
    pub(crate) fn load_library(&mut self, name: &str) -> Result<()> {
        let stem = match name.rsplit_once('.') {
            Some((stem, "pbc" | "pir" | "pasm")) => stem,
            _ => name,
        };
        self.load_once(stem, |vm| search::library(vm, name))
    }

    /// A language's own `include` and `library` folders join the search paths.
    pub(crate) fn load_language(&mut self, name: &str) -> Result<()> {
        self.load_once(&format!("{name}/{name}"), |vm| {
            let program = search::language(vm, name)?;
            let home = Path::new(&program.source.name).parent().unwrap_or(Path::new(""));
            for (list, folder) in
                [(SearchList::Include, "include/"), (SearchList::Library, "library/")]
            {
                let array = search::list_array(vm, list)?;
                let folder = vm.str(&home.join(folder).to_string_lossy());
                vm.unshift(array, folder.into())?;
            }
            Ok(program)
        })
    }

    /// The one PackfileView of a library, whose `:load` subs are left for the caller to run.
    pub(crate) fn library_view(&mut self, name: Str) -> Result<Pmc> {
        let views = self.interpreter_global(InterpreterGlobal::LoadedPbcs as i64)?;
        if self.exists_keyed(views, name.into())? {
            return self.get_keyed(views, name.into(), Type::Pmc)?.to_pmc(self);
        }
        let found = search::library(self, &name.to_string());
        let program = found.map_err(|failure| failure.raise(self))?;
        let path = self.str(&program.source.name);
        let unit = self.compile_and_link(program)?;
        let view = self.packfile_view(unit);
        self.set_native(view, path.into())?;
        self.set_keyed(views, name.into(), view.into())?;
        Ok(view)
    }

    fn load_once(
        &mut self,
        key: &str,
        find: impl FnOnce(&mut Vm) -> Loaded<Program>,
    ) -> Result<()> {
        let loaded = self.interpreter_global(InterpreterGlobal::PbcLibs as i64)?;
        let key = Value::Str(self.str(key));
        if self.exists_keyed(loaded, key)? {
            return Ok(());
        }
        let program = find(self).map_err(|failure| failure.raise(self))?;
        // It is noted before any of it runs, so that libraries may load each other.
        let path = self.str(&program.source.name);
        self.set_keyed(loaded, key, path.into())?;
        match self.compile_and_link(program) {
            Ok(unit) => self.run_tagged(unit, "load"),
            Err(unwind) => self.delete_keyed(loaded, key).and(Err(unwind)),
        }
    }
}
