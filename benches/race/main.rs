//! Races Conure against whichever peers are installed: `cargo bench --bench race -- --help`.

mod contestant;
mod report;
#[path = "../support/mod.rs"]
mod support;
mod workload;

use clap::Parser;
use contestant::{Contestant, Measure, Peer};
use report::Row;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use support::project_path;
use workload::{Size, Workload};

/// Times whole processes on benches/workloads, checks their output, and prints each peer's median
/// time over Conure's. Parrot is raced at the small size, if $PARROT_SRC is a built checkout.
#[derive(Parser)]
#[command(name = "race", bin_name = "cargo bench --bench race --")]
struct Arguments {
    /// Race only the workloads whose name or group contains one of these
    filters: Vec<String>,
    /// How often each program runs
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    #[arg(long, value_enum, default_value = "large")]
    size: Size,
    /// Race only these peers [default: all that are installed]
    #[arg(long, value_enum, value_delimiter = ',')]
    peers: Vec<Peer>,
    /// Give Conure these options, as in --options=--no-jit, and also race it without them
    #[arg(long, value_delimiter = ',', require_equals = true, allow_hyphen_values = true)]
    options: Vec<String>,
    /// The binary to race
    #[arg(long, value_name = "FILE", default_value = env!("CARGO_BIN_EXE_conure"), hide_default_value = true)]
    conure: PathBuf,
    /// Given by `cargo bench`, and not by `cargo test --all-targets`.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    if !std::env::args_os().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let arguments = Arguments::parse();
    let mut workloads = Workload::all();
    workloads.retain(|workload| workload.is_chosen_by(&arguments.filters));
    if workloads.is_empty() {
        eprintln!("error: no workload or group matches {:?}", arguments.filters);
        return ExitCode::from(2);
    }
    let mut peers = Peer::installed();
    peers.extend((!arguments.options.is_empty()).then_some(Peer::Plain));
    peers.retain(|peer| arguments.peers.is_empty() || arguments.peers.contains(peer));

    let scratch = tempfile::tempdir().expect("a temporary folder");
    let mut failures = Vec::new();
    report::print_header(&peers, arguments.runs, arguments.size);
    let rows: Vec<Row> = workloads
        .iter()
        .map(|workload| race(workload, &peers, &arguments, scratch.path(), &mut failures))
        .inspect(report::print_row)
        .collect();
    report::print_means(&rows, peers.len());
    report::print_memory(&rows, &peers);
    if failures.is_empty() {
        return ExitCode::SUCCESS;
    }
    println!("\nNot running, and left out of the means:\n{}", failures.join("\n"));
    ExitCode::FAILURE
}

fn race<'w>(
    workload: &'w Workload,
    peers: &[Peer],
    arguments: &Arguments,
    scratch: &Path,
    failures: &mut Vec<String>,
) -> Row<'w> {
    let binary = project_path(&arguments.conure);
    let conure = |size| Contestant::conure(&binary, &arguments.options, workload, size);
    let size_for = |peer| if peer == Peer::Parrot { Size::Small } else { arguments.size };

    // Conure comes first, once for each size at which it has a rival.
    let mut contestants = vec![conure(arguments.size)];
    if peers.iter().any(|&peer| size_for(peer) != arguments.size) {
        contestants.push(conure(Size::Small));
    }
    for &peer in peers {
        contestants.extend(peer.contestants(workload, size_for(peer), scratch));
    }
    if peers.contains(&Peer::Plain) {
        let mut plain = Contestant::conure(&binary, &[], workload, arguments.size);
        plain.peer = Some(Peer::Plain);
        contestants.push(plain);
    }
    // Interleaving spreads a change in the machine's speed over all of them.
    for _ in 0..arguments.runs {
        contestants.iter_mut().for_each(Contestant::run);
    }

    failures.extend(contestants.iter().filter_map(Contestant::failure));
    let best = |peer: Option<Peer>, size: Size| -> Option<Measure> {
        let entered = contestants.iter().filter(|entry| entry.peer == peer && entry.size == size);
        entered.filter_map(Contestant::measure).min_by(|a, b| a.seconds.total_cmp(&b.seconds))
    };
    let rivals = peers.iter().map(|&peer| {
        let (theirs, ours) = (best(Some(peer), size_for(peer))?, best(None, size_for(peer))?);
        Some(report::Rival { ratio: theirs.seconds / ours.seconds, peak_bytes: theirs.peak_bytes })
    });
    Row { workload, conure: best(None, arguments.size), rivals: rivals.collect() }
}
