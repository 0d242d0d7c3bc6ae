//! Times each op family and type beside Parrot: `cargo bench --bench corners -- --help`.

mod case;
#[path = "../support/mod.rs"]
mod support;

use case::Case;
use clap::Parser;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

/// A run gets this many seconds of CPU time and this many KiB of address space.
const PARROT_LIMITS: &str = "ulimit -t 10 && ulimit -v 4000000";
/// Ten times the size may take this many times as long, which leaves room for the CPU's caches.
const MOST_GROWTH: f64 = 30.0;
/// Shorter times, in milliseconds, are mostly noise.
const SHORTEST_JUDGED: f64 = 1.0;

/// Times the cases of benches/corners/cases.txt at size n and 10n, in CPU time without start-up.
/// If $PARROT_SRC is a built checkout, Parrot runs them too, and must print the same.
#[derive(Parser)]
#[command(name = "corners", bin_name = "cargo bench --bench corners --")]
struct Arguments {
    /// Time only the cases whose name contains one of these
    filters: Vec<String>,
    /// How often each program runs; the fastest counts
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Run Conure with --no-jit
    #[arg(long)]
    no_jit: bool,
    /// The binary to time
    #[arg(long, value_name = "FILE", default_value = env!("CARGO_BIN_EXE_conure"), hide_default_value = true)]
    conure: PathBuf,
    /// Given by `cargo bench`, and not by `cargo test --all-targets`.
    #[arg(long, hide = true)]
    bench: bool,
}

/// The CPU time in milliseconds, and what was printed.
type Timing = Result<(f64, String), String>;

fn main() -> ExitCode {
    if !std::env::args_os().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let arguments = Arguments::parse();
    let mut cases = Case::all();
    let filters = &arguments.filters;
    cases.retain(|case| filters.is_empty() || filters.iter().any(|part| case.name.contains(part)));
    if cases.is_empty() {
        eprintln!("error: no case matches {filters:?}");
        return ExitCode::from(2);
    }
    let scratch = tempfile::tempdir().expect("a temporary folder");
    println!(
        "CPU milliseconds. A ratio is Parrot's time over Conure's, at the largest size it ran.\n"
    );
    print_line(
        "case",
        ["n", "conure n", "10n", "growth", "parrot n", "10n", "ratio"].map(Into::into),
        "",
    );
    let faults = cases.iter().filter(|case| !compare(case, &arguments, scratch.path())).count();
    println!("\n{faults} of {} cases need a look.", cases.len());
    ExitCode::from(u8::from(faults > 0))
}

fn print_line(name: &str, cells: [String; 7], remark: &str) {
    let cells = String::from_iter(cells.map(|cell| format!("{cell:>10}")));
    println!("{}", format!("{name:<32}{cells}  {remark}").trim_end());
}

/// Prints a case's row, and says whether all is well.
fn compare(case: &Case, arguments: &Arguments, scratch: &Path) -> bool {
    std::fs::write(scratch.join("case.pir"), case.program()).expect("a writable temporary folder");
    let ours = time_sizes(case, arguments.runs, scratch, || {
        let mut command = Command::new(support::project_path(&arguments.conure));
        command.args(arguments.no_jit.then_some("--no-jit"));
        command
    });
    let theirs = support::parrot().map(|parrot| {
        time_sizes(case, arguments.runs, scratch, || {
            let mut command = Command::new("sh");
            command.args(["-c", &format!("{PARROT_LIMITS} && exec \"$0\" \"$@\"")]).arg(&parrot);
            command
        })
    });
    let time = |timing: &Timing| timing.as_ref().ok().map(|timing| timing.0);
    let pairs = ours.iter().zip(theirs.iter().flatten());
    let pair =
        pairs.filter_map(|(ours, theirs)| ours.as_ref().ok().zip(theirs.as_ref().ok())).last();
    let ratio = pair.map(|(ours, theirs)| theirs.0 / ours.0);
    let [small, large] = ours.each_ref().map(time);
    let growth = small.zip(large).map(|(small, large)| large / small);
    let fault = match (&ours, pair) {
        ([Err(why), _] | [_, Err(why)], _) => why.clone(),
        (_, Some((ours, theirs))) if ours.1 != theirs.1 => {
            format!("prints {:?}, and Parrot {:?}", ours.1, theirs.1)
        }
        _ if large > Some(SHORTEST_JUDGED * MOST_GROWTH) && growth > Some(MOST_GROWTH) => {
            "grows too fast".into()
        }
        (_, Some((ours, theirs))) if ours.0 > theirs.0.max(SHORTEST_JUDGED) => "slower".into(),
        _ => String::new(),
    };
    let remark = match &theirs {
        Some([Err(why), _] | [_, Err(why)]) if fault.is_empty() => &format!("(Parrot: {why})"),
        _ => &fault,
    };
    let [their_small, their_large] =
        theirs.as_ref().map_or([None; 2], |both| both.each_ref().map(time));
    let figures = [small, large, growth, their_small, their_large, ratio];
    let [a, b, c, d, e, f] =
        figures.map(|figure| figure.map_or("-".into(), |it| format!("{it:.1}")));
    print_line(case.name, [case.size.to_string(), a, b, c, d, e, f], remark);
    fault.is_empty()
}

/// At n and 10n, less the time at size 1.
fn time_sizes(
    case: &Case,
    runs: u32,
    scratch: &Path,
    command: impl Fn() -> Command,
) -> [Timing; 2] {
    let fastest = |size: u64| -> Timing {
        let mut best = (f64::INFINITY, String::new());
        for _ in 0..runs {
            let run =
                support::run(command().args(["case.pir", &size.to_string()]).current_dir(scratch));
            let run = run.map_err(|error| error.to_string())?;
            if !run.ending.status.success() {
                let first_line = run.output.lines().next().unwrap_or_default();
                return Err(format!("{} {first_line}", run.ending.status).trim_end().into());
            }
            let time = run.ending.rusage.utime + run.ending.rusage.stime;
            best = (best.0.min(time.as_secs_f64() * 1e3), run.output);
        }
        Ok(best)
    };
    let start_up = fastest(1).map_or(0.0, |timing| timing.0);
    [case.size, 10 * case.size]
        .map(|size| fastest(size).map(|(time, output)| ((time - start_up).max(0.05), output)))
}
