//! Conure's assembler for PIR and PASM. It does no I/O: files and `:immediate` subs go to a [`Host`].
//!
//! The lexer makes tokens, the expander replaces macros and includes, and the assembler turns each
//! line into instructions as it comes. There is no syntax tree.
#![forbid(unsafe_code)]

mod assembler;
mod diagnostic;
mod expander;
mod lexer;
mod names;
mod preprocess;
mod sources;
mod string_literal;
mod token;

use conure_pbc::{Register, SubId, Verified};

pub use assembler::assemble;
pub use diagnostic::{Diagnostic, Diagnostics};
pub use preprocess::preprocess;
pub use string_literal::unescape;

/// The text of a program, and the name that messages and backtraces give it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub name: String,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Pir,
    Pasm,
}

/// What the assembler needs from its surroundings. An `Err` is shown to the user at the right place.
pub trait Host {
    /// Finds the file that `.include name` means in the source called `from`.
    fn find_include(&mut self, name: &str, from: &str) -> Result<Source, String>;

    /// Runs an `:immediate` sub, and gives the frozen image of the PMC that it returned, if any.
    ///
    /// `module` holds the subs assembled since the previous call, so a host that installs each
    /// module has every sub so far. Earlier subs that the new ones refer to are repeated in it as
    /// anonymous subs. Once an error has been found, no sub is run.
    fn run_immediate(&mut self, module: Verified, sub: SubId) -> Result<Option<Vec<u8>>, String>;

    /// Told of each variable that is declared outside a macro.
    fn declared(&mut self, _sub: SubId, _register: Register, _file: &str, _line: u32) {}

    /// Whether registers such as `$P0` are listed among a sub's variables, for a debugger.
    fn names_registers(&self) -> bool {
        false
    }

    /// Whether reports of errors are coloured for a terminal.
    fn wants_colour(&self) -> bool {
        false
    }

    /// Asked every few thousand tokens. `false` ends the assembly with an error.
    fn may_carry_on(&mut self) -> bool {
        true
    }

    /// The HLL of the code that comes before any `.HLL`.
    fn starting_hll(&self) -> Option<String> {
        None
    }

    /// The value of `.NAME` where the source has defined no such macro.
    fn fallback_constant(&self, _name: &str) -> Option<i64> {
        None
    }

    /// Whether a running sub with this subid asked for the assembly. If so, `:outer` may name it,
    /// which sets [`conure_pbc::SubFlags::outer_is_compiler`].
    fn is_compiling_sub(&mut self, _subid: &str) -> bool {
        false
    }
}
