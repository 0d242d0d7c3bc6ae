//! Reads and writes the files that a command line names, where `-` is a standard stream.

use conure::{Error, Program};
use std::io::{self, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

pub fn refusal(message: impl std::fmt::Display) -> Error {
    Error::Refused(format!("error: {message}"))
}

/// The refusal for failing to `verb` a file.
pub fn cannot(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| refusal(format!("cannot {verb} '{}': {error}", path.display()))
}

pub fn read(path: &Path) -> Result<Program, Error> {
    if path != "-" {
        return Program::read(path);
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map_err(cannot("read", path))?;
    Ok(Program::new("-", bytes))
}

/// A reader that stops early, as `head` does, is no error.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<(), Error> {
    let mut output = io::stdout();
    match output.write_all(bytes.as_ref()).and_then(|()| output.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(refusal(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// If this fails, `path` keeps what it held.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
    if path == "-" {
        return print(bytes);
    }
    conure::replace_file(path, bytes.as_ref(), false).map_err(cannot("write", path))
}

pub fn write_executable(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    conure::replace_file(path, bytes, true).map_err(cannot("write", path))
}

/// Refuses an output that would destroy the file it is made from.
pub fn check_distinct(input: &Path, output: &Path) -> Result<(), Error> {
    let identity = |path: &Path| {
        let file = path.metadata().ok().filter(|metadata| metadata.is_file())?;
        Some((file.dev(), file.ino()))
    };
    if identity(input).is_some_and(|input| Some(input) == identity(output)) {
        return Err(refusal(format!("'{}' is both the input and the output", output.display())));
    }
    Ok(())
}
