//! Races C hosts of Conure against their twins on LuaJIT: `cargo bench --bench embedding`.

#[path = "../../tests/embedding/toolchain.rs"]
mod toolchain;

use std::path::Path;
use std::process::Command;
use std::time::Instant;
use toolchain::{Installation, output_of, project_path};

const RUNS: usize = 5;

/// The least of several runs, since other work on the machine only ever adds time.
struct Measure {
    output: String,
    cpu_seconds: f64,
    seconds: f64,
}

fn children_cpu_seconds() -> f64 {
    // SAFETY: zero is a valid `rusage`, and the call only fills it in.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime]
        .iter()
        .map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6)
        .sum()
}

/// The commands take turns, so that they meet the same conditions.
fn race(commands: [(&Path, &[&str]); 2], count: u64) -> [Measure; 2] {
    let unrun = |_| Measure { output: String::new(), cpu_seconds: f64::MAX, seconds: f64::MAX };
    let mut measures = commands.map(unrun);
    for _ in 0..RUNS {
        for ((program, arguments), best) in commands.iter().zip(&mut measures) {
            let mut command = Command::new(program);
            command
                .args(*arguments)
                .arg(count.to_string())
                .current_dir(project_path("benches/embedding"));
            let (cpu_before, start) = (children_cpu_seconds(), Instant::now());
            best.output = output_of(&mut command);
            best.seconds = best.seconds.min(start.elapsed().as_secs_f64());
            best.cpu_seconds = best.cpu_seconds.min(children_cpu_seconds() - cpu_before);
        }
    }
    measures
}

fn row(name: &str, [ours, theirs]: [f64; 2], unit: &str) {
    println!("{name:<34}{ours:>9.1} {unit:<3}{theirs:>9.1} {unit:<3}{:>7.2}x", theirs / ours);
}

fn main() {
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    let installed = Installation::new();
    let source = |name: &str| project_path("benches/embedding").join(name);
    let lua_flags = output_of(Command::new("pkg-config").args(["--cflags", "--libs", "luajit"]));
    let [host, tasks] = ["host.c", "tasks.c"]
        .map(|name| installed.compile(&source(name), &installed.shared_flags()));
    let [lua_host, lua_tasks] =
        ["host_lua.c", "tasks_lua.c"].map(|name| installed.compile(&source(name), &lua_flags));
    let task = |name, count| race([(&tasks, &[name]), (&lua_tasks, &[name])], count);
    let timed = |name, [ours, theirs]: [Measure; 2], count: u64, (unit, per_second)| {
        assert_eq!(ours.output, theirs.output, "the two hosts disagree on: {name}");
        row(name, [ours, theirs].map(|run| run.cpu_seconds * per_second / count as f64), unit);
    };

    println!(
        "{:<34}{:>12} {:>12}{:>9}",
        "CPU time, or memory, for each", "Conure", "LuaJIT", "ratio"
    );
    let (calls, nanoseconds) = (20_000_000, ("ns", 1e9));
    timed(
        "call with ints (host.c)",
        race([(&host, &["add.pir"]), (&lua_host, &[])], calls),
        calls,
        nanoseconds,
    );
    timed("call with strings", task("strings", calls / 4), calls / 4, nanoseconds);
    timed("method call by name", task("method", calls / 2), calls / 2, nanoseconds);
    timed("call of a host function", task("callback", calls / 2), calls / 2, nanoseconds);
    timed("VM made and freed", task("lifetime", 5000), 5000, ("µs", 1e6));
    for (name, which) in [("idle VM", "idle"), ("idle VM with code loaded", "idle-loaded")] {
        let kilobytes = |run: Measure| run.output.trim().parse::<f64>().expect("a size") / 1024.0;
        row(name, task(which, 500).map(kilobytes), "KB");
    }
    let [one, two] = race([(&tasks, &["one-thread"]), (&tasks, &["two-threads"])], calls);
    println!(
        "Two VMs on two threads give {:.2}x the throughput of one.",
        2.0 * one.seconds / two.seconds
    );
}
