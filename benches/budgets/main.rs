//! Measures how far greedy programs overrun their budgets: `cargo bench --bench budgets -- [FILTERS]`.

#[path = "../support/mod.rs"]
#[allow(dead_code, reason = "this benchmark has no peer")]
mod support;

use std::path::Path;
use std::process::{Command, ExitCode};

const MEMORY_MIB: u64 = 64;
const MOST_MIB_OVER: i64 = 32;
/// Several, so that they run out in different ops.
const TIMEOUTS_MS: [u64; 3] = [100, 350, 900];
const MOST_MS_LATE: i64 = 50;

/// A sub that repeats the last column of a row of `cases.txt` for ever.
fn program(setup: &str, turn: &str) -> String {
    let locals = ".local int i, k ; .local string s, t ; .local pmc p, q, kept";
    let start = format!(".sub main :main ; {locals} ; kept = new 'ResizablePMCArray' ; {setup}");
    format!("{start} ; again: ; {turn} ; inc i ; goto again ; .end ; ").replace(" ; ", "\n")
}

/// Runs a program that a budget must stop.
fn stopped(options: &str, file: &Path) -> Result<support::Run, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_conure"));
    let run =
        support::run(command.args(options.split(' ')).arg(file)).map_err(|it| it.to_string())?;
    if run.output.contains("budget exceeded") { Ok(run) } else { Err(run.output) }
}

/// The MiB over the memory budget, and the milliseconds from the timeout to its message.
fn overruns(file: &Path) -> Result<(i64, i64), String> {
    let peak =
        stopped(&format!("--max-memory {MEMORY_MIB}MiB --timeout 2"), file)?.ending.rusage.maxrss;
    let mut latest = 0;
    for timeout in TIMEOUTS_MS {
        let told =
            stopped(&format!("--max-memory 512MiB --timeout {timeout}e-3"), file)?.first_output;
        latest = latest.max(told.as_millis() as i64 - timeout as i64);
    }
    Ok(((peak >> 20) as i64 - MEMORY_MIB as i64, latest))
}

fn main() -> ExitCode {
    let (flags, filters): (Vec<String>, _) =
        std::env::args().skip(1).partition(|it| it.starts_with('-'));
    // `cargo test --all-targets` does not give this.
    if !flags.iter().any(|flag| flag == "--bench") {
        return ExitCode::SUCCESS;
    }
    let scratch = tempfile::tempdir().expect("a temporary folder");
    let (file, mut status) = (scratch.path().join("case.pir"), ExitCode::SUCCESS);
    println!("{:<24} {:>9} {:>8}", "", "MiB over", "ms late");
    for row in include_str!("cases.txt").lines().filter(|row| !row.starts_with('#')) {
        let [name, setup, turn] = Vec::from_iter(row.split('|').map(str::trim))[..] else {
            continue;
        };
        if !filters.is_empty() && !filters.iter().any(|filter| name.contains(filter)) {
            continue;
        }
        std::fs::write(&file, program(setup, turn)).expect("a temporary file");
        let outcome = overruns(&file);
        match &outcome {
            Ok((over, late)) => println!("{name:<24} {over:>9} {late:>8}"),
            Err(output) => println!("{name:<24} {}", output.lines().next().unwrap_or("it ended")),
        }
        if !outcome.is_ok_and(|(over, late)| over <= MOST_MIB_OVER && late <= MOST_MS_LATE) {
            status = ExitCode::FAILURE;
        }
    }
    status
}
