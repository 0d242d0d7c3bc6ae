//! Where the debugger is to stop.

use conure::{Pause, SourceLine};
use std::fmt;
use std::path::Path;

pub enum Breakpoint {
    /// The file may be only the end of a path.
    Line(SourceLine),
    /// With or without its namespace.
    Sub(String),
}

impl Breakpoint {
    /// `12`, `file.pir:12` or a sub's name. A bare number is a line of the file at `here`.
    pub fn parse(text: &str, here: Option<SourceLine>) -> Option<Breakpoint> {
        if let Ok(line) = text.parse() {
            return Some(Breakpoint::Line(SourceLine { line, ..here? }));
        }
        let line = text.rsplit_once(':').and_then(|(file, line)| {
            Some(SourceLine { file: file.to_owned(), line: line.parse().ok()? })
        });
        (!text.is_empty()).then(|| line.map_or(Breakpoint::Sub(text.to_owned()), Breakpoint::Line))
    }

    fn is_line(&self, file: &str, line: u32) -> bool {
        matches!(self, Breakpoint::Line(it) if it.line == line && Path::new(file).ends_with(&it.file))
    }

    fn is_sub(&self, qualified: &str) -> bool {
        let Breakpoint::Sub(name) = self else { return false };
        qualified.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with(';'))
    }

    pub fn is_at(&self, pause: &Pause<'_>) -> bool {
        pause.starts_call() && self.is_sub(pause.sub())
            || pause.starts_line()
                && pause.place().is_some_and(|it| self.is_line(&it.file, it.line))
    }

    pub fn is_in_loaded_code(&self, pause: &Pause<'_>) -> bool {
        pause.code().iter().any(|(file, code)| {
            code.lines.keys().any(|&line| self.is_line(file, line))
                || code.subs.keys().any(|(_, name)| self.is_sub(name))
        })
    }
}

impl fmt::Display for Breakpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Breakpoint::Line(line) => line.fmt(formatter),
            Breakpoint::Sub(name) => write!(formatter, "sub '{name}'"),
        }
    }
}
