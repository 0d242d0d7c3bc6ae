//! Runs the real `conure` binary in a folder of its own.

use assert_cmd::Command;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Only there to end a hang; no test measures time.
const TIME_LIMIT: Duration = Duration::from_secs(300);

/// A folder that is removed when this is dropped.
pub struct Scratch(tempfile::TempDir);

#[derive(Debug, PartialEq)]
pub struct Outcome {
    /// `None` if a signal or the time limit ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Scratch {
        Scratch(tempfile::tempdir().expect("a temporary folder"))
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> &Scratch {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
        self
    }

    /// A command that starts in this folder, untouched by the user's own search paths.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.0.path()).timeout(TIME_LIMIT);
        for variable in ["PARROT_INCLUDE", "PARROT_LIBRARY", "CONURE_PREFIX"] {
            command.env_remove(variable);
        }
        command
    }

    pub fn conure(&self) -> Command {
        self.command(env!("CARGO_BIN_EXE_conure"))
    }
}

impl Outcome {
    /// Bytes that are not UTF-8 are spelt as escapes, so that outputs still compare exactly.
    pub fn of(command: &mut Command) -> Outcome {
        let output = command.output().expect("the command starts");
        let (stdout, stderr) = (readable(&output.stdout), readable(&output.stderr));
        Outcome { status: output.status.code(), stdout, stderr }
    }
}

pub fn readable(bytes: &[u8]) -> String {
    let chunks = bytes.utf8_chunks();
    chunks.map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}
