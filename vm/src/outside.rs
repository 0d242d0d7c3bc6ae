//! The one way from a program to files, processes and the environment.
//!
//! A path, a command or the table of variables can only be had here, after the grant is checked.
//! Waiting output is written first, so that the outside sees what happened in program order.

use crate::prelude::*;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Component, Path, PathBuf};
use std::process::Command;

/// What a program may reach, beyond the standard streams and the libraries on the search paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Access {
    /// Files, folders and descriptors, and the working folder, root and umask of the host process.
    pub files: bool,
    /// Running commands, which can themselves do anything that the host's user can.
    pub processes: bool,
    /// Environment variables, and facts about the user and the machine.
    pub environment: bool,
}

impl Access {
    /// Everything that the host process can reach.
    pub const ALL: Access = Access { files: true, processes: true, environment: true };
    /// A sandbox.
    pub const NONE: Access = Access { files: false, processes: false, environment: false };
}

/// A field of [`Access`].
#[derive(Clone, Copy)]
pub(crate) enum Grant {
    Files,
    Processes,
    Environment,
}

/// A VM's own copy of the environment: changing the process's would race with the host's threads.
pub(crate) struct Environment(pub BTreeMap<OsString, OsString>);

impl Default for Environment {
    fn default() -> Environment {
        Environment(std::env::vars_os().collect())
    }
}

impl Trace for Environment {
    fn trace(&self, _: &mut Tracer) {}

    fn outside_bytes(&self) -> usize {
        self.0.iter().map(|(name, value)| name.len() + value.len()).sum()
    }
}

#[derive(Default)]
pub(crate) struct Contact {
    /// How often the program has reached outside.
    pub count: u64,
    /// The `errno` of the last failure.
    pub last_error: i32,
}
impl_trace!(Contact {} ignoring { count, last_error });

impl Vm {
    /// Throws unless the host granted this.
    pub(crate) fn require(&mut self, grant: Grant) -> Result<()> {
        let Access { files, processes, environment } = self.options.access;
        let (is_granted, what) = match grant {
            Grant::Files => (files, "files"),
            Grant::Processes => (processes, "processes"),
            Grant::Environment => (environment, "the environment"),
        };
        if !is_granted {
            raise!(self, ErrorKind::InvalidOperation, "access to {what} is denied by the sandbox");
        }
        if matches!(grant, Grant::Environment) {
            return Ok(());
        }
        let contact = self.state::<Contact>();
        self[contact].count += 1;
        self.flush_all()
    }

    /// The file that a program names.
    pub(crate) fn reach_path(&mut self, name: Str) -> Result<PathBuf> {
        self.require(Grant::Files)?;
        self.os_string(name).map(PathBuf::from)
    }

    /// Does something to a file, and throws as `check_call` does.
    pub(crate) fn on_path<T, E: Into<io::Error>>(
        &mut self,
        action: &str,
        name: Str,
        work: impl FnOnce(&Path) -> std::result::Result<T, E>,
    ) -> Result<T> {
        let outcome = work(&self.reach_path(name)?);
        self.check_call(action, &[name], outcome.map_err(Into::into))
    }

    pub(crate) fn on_two_paths(
        &mut self,
        action: &str,
        [from, to]: [Str; 2],
        work: impl FnOnce(PathBuf, PathBuf) -> io::Result<()>,
    ) -> Result<()> {
        let outcome = work(self.reach_path(from)?, self.reach_path(to)?);
        self.check_call(action, &[from, to], outcome)
    }

    /// Throws "`action` failed", with the system's reason and the files concerned.
    pub(crate) fn check_call<T>(
        &mut self,
        action: &str,
        names: &[Str],
        outcome: io::Result<T>,
    ) -> Result<T> {
        outcome.map_err(|error| {
            let mut message = format!("{action} failed: {}", self.record_failure(&error));
            message.extend(
                names.iter().zip([":", " to"]).map(|(name, link)| message!("{link} '{name}'")),
            );
            self.error(ErrorKind::ExternalError, message)
        })
    }

    /// A command that runs `program` in the VM's environment.
    pub(crate) fn command(&mut self, program: &OsStr) -> Result<Command> {
        self.require(Grant::Processes)?;
        let mut command = Command::new(program);
        command.env_clear();
        if self.options.access.environment {
            let environment = self.environment()?;
            command.envs(&self[environment].0);
        }
        Ok(command)
    }

    pub(crate) fn shell_command(&mut self, line: Str) -> Result<Command> {
        let mut command = self.command("/bin/sh".as_ref())?;
        command.arg("-c").arg(self.os_string(line)?);
        Ok(command)
    }

    pub(crate) fn environment(&mut self) -> Result<Gc<Environment>> {
        self.require(Grant::Environment)?;
        Ok(self.state())
    }

    /// Keeps an error's number for the `err` op, and gives its text.
    #[cold]
    pub(crate) fn record_failure(&mut self, error: &io::Error) -> String {
        if let Some(code) = error.raw_os_error() {
            let contact = self.state::<Contact>();
            self[contact].last_error = code;
        }
        reason(error)
    }

    /// Text for the system: UTF-8, or the bytes of a binary string.
    pub(crate) fn os_string(&mut self, text: Str) -> Result<OsString> {
        let is_binary = text.encoding() == Encoding::Binary;
        let bytes =
            self.encode_owned(text, if is_binary { Encoding::Binary } else { Encoding::Utf8 })?;
        // A system call copies it again, and a command takes any number of them.
        self.claim(2 * (bytes.len() + size_of::<OsString>()))?;
        Ok(OsString::from_vec(bytes))
    }

    /// A name from the system. One that is not UTF-8 is a binary string, which names the same file.
    pub(crate) fn str_from_os(&mut self, name: impl AsRef<OsStr>) -> Str {
        match name.as_ref().to_str() {
            Some(text) => self.str(text),
            None => self.str_from_chars(Chars::Narrow(name.as_ref().as_bytes()), Encoding::Binary),
        }
    }
}

/// Whether a program that may not reach files may still load this one: it must be code, and lie
/// below one of the `folders` that the host chose.
pub(crate) fn is_library(path: &Path, folders: &[PathBuf]) -> bool {
    let lies_below = |folder: &PathBuf| {
        let (path, folder) = (std::path::absolute(path).ok()?, std::path::absolute(folder).ok()?);
        let mut rest = path.strip_prefix(folder).ok()?.components();
        Some(rest.all(|part| matches!(part, Component::Normal(_))))
    };
    path.extension().is_some_and(|found| ["pir", "pasm", "pbc"].iter().any(|&known| found == known))
        && folders.iter().any(|folder| lies_below(folder) == Some(true))
}

/// The system's words for an error, without the number that Rust adds.
pub(crate) fn reason(error: &io::Error) -> String {
    let mut text = error.to_string();
    text.truncate(text.find(" (os error").unwrap_or(text.len()));
    text
}
