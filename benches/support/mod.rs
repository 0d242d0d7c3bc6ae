//! Finds and times the programs that the benchmarks compare.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use wait4::{ResUse, Wait4};

/// Cargo starts a bench in its package's folder, but users name files from the project's.
pub fn project_path(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

pub fn parrot() -> Option<PathBuf> {
    Some(project_path(std::env::var_os("PARROT_SRC")?).join("parrot"))
}

pub struct Run {
    #[allow(dead_code, reason = "not every benchmark goes by wall time")]
    pub wall: Duration,
    #[allow(dead_code, reason = "only budgets are timed by their message")]
    pub first_output: Duration,
    pub ending: ResUse,
    /// Standard output and error together.
    pub output: String,
}

pub fn run(command: &mut Command) -> std::io::Result<Run> {
    let (mut reader, writer) = std::io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let start = Instant::now();
    let child = command.spawn();
    // The pipe ends only when the command's own copies of it are closed too.
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let mut output = Vec::new();
    reader.by_ref().take(1).read_to_end(&mut output)?;
    let first_output = start.elapsed();
    reader.read_to_end(&mut output)?;
    let ending = child?.wait4()?;
    Ok(Run {
        wall: start.elapsed(),
        first_output,
        ending,
        output: String::from_utf8_lossy_owned(output),
    })
}
