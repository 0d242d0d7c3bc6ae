//! Programs before and after assembly.

use super::{Failure, Loaded};
use crate::Error;
use crate::constants::ErrorKind;
use conure_pbc::Verified;
use conure_pir::{Source, Syntax};
use std::path::Path;
use std::sync::Arc;

/// What a [`Program`]'s bytes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Pir,
    Pasm,
    Bytecode,
}

/// Source text or bytecode that has not been checked yet.
#[derive(Clone, Debug)]
pub struct Program {
    pub(super) source: Source,
    format: Format,
    /// The HLL in which the source starts, if not `parrot`.
    pub(crate) hll: Option<String>,
}

impl Program {
    /// Messages and backtraces call it `name`. It is bytecode if it starts as bytecode does or if
    /// `name` ends in `.pbc`, PASM if `name` ends in `.pasm`, and otherwise PIR.
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Program {
        let source = Source { name: name.into(), bytes: bytes.into() };
        let format = if conure_pbc::is_bytecode(&source.bytes) || source.name.ends_with(".pbc") {
            Format::Bytecode
        } else if source.name.ends_with(".pasm") {
            Format::Pasm
        } else {
            Format::Pir
        };
        Program { source, format, hll: None }
    }

    /// Reads a file, and decides its format as [`Program::new`] does.
    pub fn read(path: impl AsRef<Path>) -> Result<Program, Error> {
        Program::read_file(path.as_ref()).map_err(Error::Refused)
    }

    pub fn with_format(self, format: Format) -> Program {
        Program { format, ..self }
    }

    pub fn format(&self) -> Format {
        self.format
    }

    pub(crate) fn read_file(path: &Path) -> Result<Program, String> {
        let name = path.display();
        match std::fs::read(path) {
            Ok(bytes) => Ok(Program::new(name.to_string(), bytes)),
            Err(error) if error.kind() == std::io::ErrorKind::IsADirectory => {
                Err(format!("error: '{name}' is a directory"))
            }
            Err(error) => Err(format!("error: cannot read '{name}': {error}")),
        }
    }

    pub(super) fn syntax(&self) -> Option<Syntax> {
        match self.format {
            Format::Pir => Some(Syntax::Pir),
            Format::Pasm => Some(Syntax::Pasm),
            Format::Bytecode => None,
        }
    }

    pub(super) fn decode(&self) -> Loaded<Module> {
        conure_pbc::decode(&self.source.bytes).map(Module::new).map_err(|error| {
            let report = format!("error: {}: {error}", self.source.name);
            Failure::Refused(ErrorKind::MalformedPackfile, report)
        })
    }
}

/// Verified code. It is immutable, cheap to clone, and can be loaded by many VMs on many threads.
#[derive(Clone, Debug)]
pub struct Module(pub(super) Arc<Verified>);

impl Module {
    pub(super) fn new(verified: Verified) -> Module {
        Module(Arc::new(verified))
    }

    /// The contents of its `.pbc` file. The same source always gives the same bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        conure_pbc::encode(&self.0)
    }

    /// Writes its `.pbc` file; if that fails, `path` keeps what it held.
    pub fn write(&self, path: impl AsRef<Path>) -> std::io::Result<()> {
        conure_pbc::write_file(path, &self.0)
    }

    /// A listing, with its table of signatures, that assembles again.
    pub fn disassemble(&self) -> String {
        conure_pbc::disassemble(&self.0)
    }

    /// Links modules into one, whose main sub is the first that is marked `:main`.
    pub fn merge(modules: impl IntoIterator<Item = Module>) -> Result<Module, Error> {
        let modules = modules.into_iter().map(|module| Arc::unwrap_or_clone(module.0));
        let merged = conure_pbc::verify(conure_pbc::merge(modules));
        merged.map(Module::new).map_err(|error| Error::Refused(format!("error: {error}")))
    }
}
