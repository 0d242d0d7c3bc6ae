//! `conure setup`: a folder that build scripts can take for a built Parrot.
//!
//! Everything in it but the launchers comes from the user's own copy of Parrot's sources.

use crate::files::{self, cannot, refusal};
use conure::{Error, Options, Program, Vm};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

const RUNTIME: &str = "runtime/parrot";

/// The folders whose sources are copied, if they are there.
const COPIED: &[&str] = &[RUNTIME, "compilers", "ext/nqp-rx/src/stage0", "ext/winxed"];

/// Modules, below [`RUNTIME`], whose source is not beside the name that programs load them by.
const BUILT_ELSEWHERE: &[(&str, &str)] = &[
    ("library/PGE.pbc", "compilers/pge/PGE.pir"),
    ("library/TGE.pbc", "compilers/tge/TGE.pir"),
    ("library/PCT.pbc", "compilers/pct/PCT.pir"),
    ("library/PCT/Dumper.pbc", "compilers/pct/src/PCT/Dumper.pir"),
    ("library/PCT/Grammar.pbc", "compilers/pct/src/PCT/Grammar.pir"),
    ("library/PCT/HLLCompiler.pbc", "compilers/pct/src/PCT/HLLCompiler.pir"),
    ("library/PCT/PAST.pbc", "compilers/pct/src/PAST.pir"),
    ("library/Regex.pbc", "ext/nqp-rx/src/stage0/Regex-s0.pir"),
    ("library/HLL.pbc", "ext/nqp-rx/src/stage0/HLL-s0.pir"),
    ("library/P6Regex.pbc", "ext/nqp-rx/src/stage0/P6Regex-s0.pir"),
    ("library/nqp-rx.pbc", "ext/nqp-rx/src/stage0/NQP-s0.pir"),
    ("library/nqp-setting.pbc", "ext/nqp-rx/src/stage0/nqp-setting.pir"),
    ("languages/data_json/data_json.pbc", "compilers/data_json/data_json.pir"),
    ("languages/winxed/winxed.pbc", "ext/winxed/compiler.pir"),
    ("languages/winxed/driver.pbc", "ext/winxed/driver.pir"),
];

/// What a launcher puts before its own arguments.
enum Launch {
    Program,
    Tool(&'static str),
    /// A module below [`RUNTIME`].
    Module(&'static str),
}

const LAUNCHERS: &[(&str, Launch)] = &[
    ("parrot", Launch::Program),
    ("pbc_merge", Launch::Tool("merge")),
    ("pbc_to_exe", Launch::Tool("exe")),
    ("pbc_disassemble", Launch::Tool("disasm")),
    ("parrot_config", Launch::Tool("config")),
    ("winxed", Launch::Module("languages/winxed/driver.pbc")),
    ("parrot-nqp", Launch::Module("library/nqp-rx.pbc")),
];

const LAUNCHER_START: &[u8] = b"#!/bin/sh\n# Written by `conure setup`.\n";

pub fn run(folder: &Path, parrot: &Path) -> Result<(), Error> {
    if !parrot.join(RUNTIME).join("library").is_dir() {
        let parrot = parrot.display();
        return Err(refusal(format!(
            "'{parrot}' is not Parrot's sources: it has no {RUNTIME}/library"
        )));
    }
    let folder = &std::path::absolute(folder).map_err(cannot("find", folder))?;
    check_ours(folder)?;
    write_launchers(folder)?;

    let runtime = folder.join(RUNTIME);
    let mut modules = Vec::new();
    for source in copy_sources(parrot, folder)? {
        if ["library", "languages"].iter().any(|part| source.starts_with(runtime.join(part))) {
            modules.push((source.with_extension("pbc"), source));
        }
    }
    modules.extend(
        BUILT_ELSEWHERE.iter().map(|(name, source)| (runtime.join(name), folder.join(source))),
    );

    // One library that does not assemble should not cost the user all the others.
    let mut built = 0;
    for (output, source) in &modules {
        match assemble(folder, source) {
            Ok(bytes) => {
                write_with_folders(output, &bytes)?;
                built += 1;
            }
            Err(error) => {
                let reason = error.to_string();
                let reason =
                    reason.lines().next().unwrap_or_default().trim_start_matches("error: ");
                eprintln!("warning: left out {}: {reason}", output.display());
            }
        }
    }
    let folder = folder.display();
    files::print(format!("Assembled {built} libraries. To use them, put {folder} on PATH.\n"))
}

/// Refuses to overwrite anything that an earlier setup did not write.
fn check_ours(folder: &Path) -> Result<(), Error> {
    let is_empty = folder.read_dir().map_or(true, |mut entries| entries.next().is_none());
    let launcher = std::fs::read(folder.join(LAUNCHERS[0].0)).unwrap_or_default();
    if is_empty || launcher.starts_with(LAUNCHER_START) {
        return Ok(());
    }
    Err(refusal(format!("'{}' is not empty, and `conure setup` did not make it", folder.display())))
}

fn write_launchers(folder: &Path) -> Result<(), Error> {
    std::fs::create_dir_all(folder).map_err(cannot("create", folder))?;
    let conure = std::env::current_exe().map_err(cannot("find", "conure".as_ref()))?;
    for (name, launch) in LAUNCHERS {
        let mut words = vec![conure.clone(), "--prefix".into(), folder.to_owned()];
        match launch {
            Launch::Program => {}
            Launch::Tool(tool) => words.push(tool.into()),
            Launch::Module(module) => words.push(folder.join(RUNTIME).join(module)),
        }
        let words = words.iter().map(|word| word.as_os_str().as_bytes());
        let command = shlex::bytes::try_join(words).map_err(refusal)?;
        let script = [LAUNCHER_START, b"exec ", &command, b" \"$@\"\n"].concat();
        files::write_executable(&folder.join(name), &script)?;
    }
    Ok(())
}

/// Gives the copies.
fn copy_sources(parrot: &Path, folder: &Path) -> Result<Vec<PathBuf>, Error> {
    // Parrot's own works only with its private data, and Conure has one built in.
    let config_library = Path::new(RUNTIME).join("library/config.pir");
    let present = COPIED.iter().map(|part| parrot.join(part)).filter(|part| part.is_dir());
    let mut copies = Vec::new();
    for entry in present.flat_map(|part| walkdir::WalkDir::new(part).sort_by_file_name()) {
        let path = entry.map_err(refusal)?.into_path();
        let name = path.strip_prefix(parrot).map_err(refusal)?;
        let is_source = path.extension().is_some_and(|found| found == "pir" || found == "pasm");
        if is_source && path.is_file() && name != config_library {
            let copy = folder.join(name);
            write_with_folders(&copy, &std::fs::read(&path).map_err(cannot("read", &path))?)?;
            copies.push(copy);
        }
    }
    Ok(copies)
}

/// Each library has a VM to itself, because its `:immediate` subs run.
fn assemble(prefix: &Path, source: &Path) -> Result<Vec<u8>, Error> {
    let mut options = Options::default();
    options.access = conure::Access::ALL;
    options.prefix = Some(prefix.to_owned());
    Ok(Vm::new(options).assemble(Program::read(source)?)?.to_bytes())
}

fn write_with_folders(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder).map_err(cannot("create", folder))?;
    files::write(path, bytes)
}
