//! Which lines and subs have run.

use super::watch::WatchedSub;
use crate::Vm;
use std::collections::BTreeMap;

/// The code that one source file has in the modules loaded so far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileCoverage {
    /// How often each line that has code ran: the count of its busiest instruction.
    pub lines: BTreeMap<u32, u64>,
    /// How often each sub was called, by its first line and its name.
    pub subs: BTreeMap<(u32, String), u64>,
}

impl Vm {
    /// What has run, by the name of its file. Empty unless the VM is [`Vm::watched`].
    pub fn coverage(&self) -> BTreeMap<String, FileCoverage> {
        self.watch.as_ref().map(|watch| coverage_of(&watch.subs)).unwrap_or_default()
    }
}

pub(super) fn coverage_of(subs: &[WatchedSub]) -> BTreeMap<String, FileCoverage> {
    let mut files: BTreeMap<String, FileCoverage> = BTreeMap::new();
    for sub in subs {
        let mut busiest = BTreeMap::new();
        for instruction in &sub.instructions {
            if let Some(line) = instruction.line {
                let runs = busiest.entry(line).or_default();
                *runs = instruction.runs.max(*runs);
            }
        }
        for ((file, line), runs) in busiest {
            let file = files.entry(sub.module.text(file).to_owned()).or_default();
            *file.lines.entry(line).or_default() += runs;
        }
        if let Some((file, line)) = sub.instructions[0].line {
            let file = files.entry(sub.module.text(file).to_owned()).or_default();
            *file.subs.entry((line, sub.name.clone())).or_default() += sub.calls;
        }
    }
    files
}
