//! Things said about a line of a program.

use conure_pbc::{ConstantId, Module, Sub};
use std::fmt;

/// A line of a PIR source, or of the source that `.annotate 'file'` and `.annotate 'line'` name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourceLine {
    /// As the program spells it; the file may not exist.
    pub file: String,
    /// From 1.
    pub line: u32,
}

impl SourceLine {
    pub(super) fn new(module: &Module, (file, line): (ConstantId, u32)) -> SourceLine {
        SourceLine { file: module.text(file).to_owned(), line }
    }

    /// This takes time in proportion to the sub.
    pub(super) fn of(module: &Module, sub: &Sub, instruction: u32) -> Option<SourceLine> {
        module.source_lines(sub)[instruction as usize].map(|line| SourceLine::new(module, line))
    }
}

impl fmt::Display for SourceLine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.file, self.line)
    }
}

/// How much a [`Remark`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RemarkKind {
    /// The program assembles, but is probably wrong.
    Warning,
    /// Adds to the error or warning before it.
    Note,
}

/// A warning or an explanation. The VM never reads the file that it points into.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    /// How much it matters.
    pub kind: RemarkKind,
    /// One line of text.
    pub message: String,
    /// Where it applies, if the module has line numbers.
    pub place: Option<SourceLine>,
    /// The variable that it is about.
    pub variable: Option<String>,
}

impl Remark {
    pub(super) fn warning(message: String, place: Option<SourceLine>) -> Remark {
        Remark { kind: RemarkKind::Warning, message, place, variable: None }
    }

    pub(super) fn note(message: String, place: Option<SourceLine>) -> Remark {
        Remark { kind: RemarkKind::Note, message, place, variable: None }
    }

    pub(super) fn about(self, variable: &str) -> Remark {
        Remark { variable: Some(variable.to_owned()), ..self }
    }

    /// Says what a sub takes.
    pub(super) fn parameters(module: &Module, sub: &Sub) -> Option<Remark> {
        let (name, list) = (module.qualified_name(sub), module.describe_parameters(sub)?);
        Some(Remark::note(format!("'{name}' takes {list}"), SourceLine::of(module, sub, 0)))
    }
}
