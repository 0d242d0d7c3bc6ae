//! Starts, checks and measures one implementation of one workload.

use crate::support;
use crate::workload::{Case, Size, Workload};
use clap::ValueEnum;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Peer {
    Luajit,
    LuajitJoff,
    Lua,
    Gcc,
    Parrot,
    /// Conure with none of --options
    Plain,
}

impl Peer {
    pub fn installed() -> Vec<Peer> {
        let starts = |peer: &Peer| {
            let version = if *peer == Peer::Parrot { "-V" } else { "-v" };
            peer.program().is_some_and(|path| Command::new(path).arg(version).output().is_ok())
        };
        Peer::value_variants().iter().copied().filter(starts).collect()
    }

    pub fn name(self) -> &'static str {
        ["luajit", "luajit -joff", "lua5.4", "gcc -O3", "parrot", "plain"][self as usize]
    }

    fn program(self) -> Option<PathBuf> {
        Some(match self {
            Peer::Luajit | Peer::LuajitJoff => "luajit".into(),
            Peer::Lua => "lua5.4".into(),
            Peer::Gcc => "gcc".into(),
            Peer::Parrot => support::parrot()?,
            Peer::Plain => return None,
        })
    }

    /// The ways in which it runs a workload, of which the fastest counts; none without a twin.
    pub fn contestants(self, workload: &Workload, size: Size, scratch: &Path) -> Vec<Contestant> {
        let (extension, variants): (_, &[&[&str]]) = match self {
            Peer::Luajit | Peer::Lua => ("lua", &[&[]]),
            Peer::LuajitJoff => ("lua", &[&["-joff"]]),
            Peer::Gcc => ("c", &[&["-O3", "-march=native"]]),
            Peer::Parrot => ("pir", &[&[], &["--gc-nursery-size=0.01"]]),
            Peer::Plain => return Vec::new(),
        };
        let source = workload.file(extension);
        let contestant = |options: &&[&str]| {
            let mut command = Command::new(self.program()?);
            command.args(*options).arg(&source);
            if self != Peer::Gcc {
                return Some(Contestant::new(Some(self), command, workload, size));
            }
            let binary = scratch.join(workload.name);
            let built = command.arg("-lm").arg("-o").arg(&binary).status();
            let mut contestant = Contestant::new(Some(self), Command::new(binary), workload, size);
            if !built.is_ok_and(|status| status.success()) {
                contestant.runs = Err("it does not compile".into());
            }
            Some(contestant)
        };
        variants.iter().filter(|_| source.exists()).filter_map(contestant).collect()
    }
}

#[derive(Clone, Copy)]
pub struct Measure {
    pub seconds: f64,
    pub peak_bytes: u64,
}

pub struct Contestant {
    /// `None` for Conure.
    pub peer: Option<Peer>,
    pub size: Size,
    workload: &'static str,
    case: Case,
    command: Command,
    /// The first failure ends its part in the race.
    runs: Result<Vec<Measure>, String>,
}

impl Contestant {
    fn new(
        peer: Option<Peer>,
        mut command: Command,
        workload: &Workload,
        size: Size,
    ) -> Contestant {
        let case = workload.case(size);
        command.arg(case.argument);
        Contestant { peer, size, workload: workload.name, case, command, runs: Ok(Vec::new()) }
    }

    pub fn conure(
        binary: &Path,
        options: &[String],
        workload: &Workload,
        size: Size,
    ) -> Contestant {
        let mut command = Command::new(binary);
        command.args(options).arg(workload.file("pir"));
        Contestant::new(None, command, workload, size)
    }

    pub fn run(&mut self) {
        let Ok(runs) = &mut self.runs else { return };
        match time(&mut self.command, self.case.output) {
            Ok(measure) => runs.push(measure),
            Err(why) => self.runs = Err(why.to_string()),
        }
    }

    /// The median time and the highest peak.
    pub fn measure(&self) -> Option<Measure> {
        let runs = self.runs.as_ref().ok()?;
        let mut times = Vec::from_iter(runs.iter().map(|run| run.seconds));
        times.sort_by(f64::total_cmp);
        let peak_bytes = runs.iter().map(|run| run.peak_bytes).max()?;
        let seconds = (times[times.len() / 2] + times[(times.len() - 1) / 2]) / 2.0;
        Some(Measure { seconds, peak_bytes })
    }

    pub fn failure(&self) -> Option<String> {
        let (name, why) = (self.peer.map_or("conure", Peer::name), self.runs.as_ref().err()?);
        Some(format!("  {} {} on {name}: {why}", self.workload, self.case.argument))
    }
}

fn time(command: &mut Command, expected: &str) -> Result<Measure, Box<dyn std::error::Error>> {
    let support::Run { wall, ending, output, .. } = support::run(command)?;
    // A report may follow, as with --profile.
    let [printed, wanted] =
        [&*output, expected].map(|text| Vec::from_iter(text.split_whitespace()));
    if ending.status.success() && printed.starts_with(&wanted) {
        return Ok(Measure { seconds: wall.as_secs_f64(), peak_bytes: ending.rusage.maxrss });
    }
    let first_line = output.lines().next().unwrap_or_default();
    Err(format!("{}, and printed {first_line:?} for {expected:?}", ending.status).into())
}
