//! Runs every program under `tests/pir`, from source and from bytecode in every mode, and from its
//! disassembly.
//!
//! `NAME.out` is the exact output of `NAME.pir` or `NAME.pasm`. `NAME.err` is a case-insensitive
//! pattern for standard error, and means that the exit status is 1. A program runs in an empty
//! folder, with the `lib` folder beside it on the search paths; files in there are not tests.

mod support;

use libtest_mimic::{Arguments, Failed, Trial};
use std::path::{Path, PathBuf};
use support::{Outcome, Scratch, readable};

const MODES: &[(&str, &[&str])] = &[
    ("default", &[]),
    ("no_jit", &["--no-jit"]),
    ("jit_at_once", &["--jit-threshold", "0"]),
    ("jit_soon", &["--jit-threshold", "3"]),
    ("no_optimize", &["--no-optimize"]),
    ("gc_stress", &["--gc-stress"]),
];

fn main() -> std::process::ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/pir");
    let mut trials = Vec::new();
    for program in programs_below(&root) {
        let name = program.strip_prefix(&root).unwrap().with_extension("");
        for &(mode, options) in MODES {
            let program = program.clone();
            let name = format!("{}::{mode}", name.display());
            trials.push(Trial::test(name, move || run_both_ways(&program, options)));
        }
        trials.push(Trial::test(format!("{}::listing", name.display()), move || {
            run_listing(&program)
        }));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn programs_below(root: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter();
    let paths = entries.filter_entry(|entry| entry.file_name() != "lib");
    paths
        .map(|entry| entry.expect("a readable folder").into_path())
        .filter(|path| path.extension().is_some_and(|found| found == "pir" || found == "pasm"))
}

fn run_beside(program: &Path, scratch: &Scratch, arguments: &[&str]) -> Outcome {
    let libraries = program.with_file_name("lib");
    Outcome::of(
        scratch.conure().arg("-I").arg(&libraries).arg("-L").arg(&libraries).args(arguments),
    )
}

fn run_listing(program: &Path) -> Result<(), Failed> {
    let name = program.file_name().unwrap().to_str().unwrap();
    let [for_source, for_listing] = [Scratch::new(), Scratch::new()];
    for_source.write(name, std::fs::read(program)?);
    let mut outcome = run_beside(program, &for_source, &["disasm", "-o", "listing.pir", name]);
    if outcome.status == Some(0) {
        for_listing.write("listing.pir", std::fs::read(for_source.path("listing.pir"))?);
        outcome = run_beside(program, &for_listing, &["listing.pir"]);
    }
    Ok(judge(program, &outcome)?)
}

fn run_both_ways(program: &Path, options: &[&str]) -> Result<(), Failed> {
    let name = program.file_name().unwrap().to_str().unwrap();
    let run = |scratch: &Scratch, words: &[&str]| {
        run_beside(program, scratch, &[options, words].concat())
    };
    let [for_source, for_bytecode] = [Scratch::new(), Scratch::new()];
    let source = std::fs::read(program)?;

    let outcome = run(for_source.write(name, &source), &[name]);
    judge(program, &outcome).map_err(|why| format!("from source: {why}"))?;

    let mut outcome = run(for_bytecode.write(name, &source), &["-o", "program.pbc", name]);
    if outcome.status == Some(0) {
        std::fs::remove_file(for_bytecode.path(name))?;
        let printed_by_immediates = outcome.stdout;
        outcome = run(&for_bytecode, &["program.pbc"]);
        outcome.stdout.insert_str(0, &printed_by_immediates);
    }
    Ok(judge(program, &outcome).map_err(|why| format!("from bytecode: {why}"))?)
}

fn judge(program: &Path, outcome: &Outcome) -> Result<(), String> {
    let Outcome { status, stdout, stderr } = outcome;
    let [output, refusal] = ["out", "err"].map(|extension| {
        std::fs::read(program.with_extension(extension)).ok().map(|bytes| readable(&bytes))
    });
    if output.is_none() && refusal.is_none() {
        return Err("there is neither a .out nor a .err file".into());
    }
    if *status != Some(refusal.is_some().into()) {
        return Err(format!("the exit status is {status:?}\n{stdout}{stderr}"));
    }
    if let Some(pattern) = refusal.as_deref().map(str::trim_end) {
        let regex = regex_lite::RegexBuilder::new(pattern).case_insensitive(true).build();
        if !regex.map_err(|error| error.to_string())?.is_match(stderr) {
            return Err(format!("standard error does not match /{pattern}/\n{stderr}"));
        }
    }
    match output {
        Some(expected) if expected != *stdout => Err(first_difference(&expected, stdout)),
        _ => Ok(()),
    }
}

fn first_difference(expected: &str, actual: &str) -> String {
    let [expected, actual] =
        [expected, actual].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let line = expected.iter().zip(&actual).take_while(|(left, right)| left == right).count();
    let [expected, actual] = [expected, actual].map(|lines| lines.get(line).copied().unwrap_or(""));
    format!("line {} of the output should be {expected:?}, but is {actual:?}", line + 1)
}
