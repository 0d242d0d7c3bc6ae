//! `--coverage`: what ran, as the tracefile that lcov's `genhtml` reads.

use crate::sources::{Sources, printable};
use conure::{FileCoverage, Vm};
use std::collections::HashSet;

/// Code with no file, such as that compiled at run time, is left out: `genhtml` would refuse it.
pub fn tracefile(vm: &Vm, sources: &Sources) -> String {
    let records = vm.coverage().into_iter().filter_map(|(file, coverage)| {
        let path = std::path::absolute(&file).ok()?.into_os_string().into_string().ok()?;
        (sources.has(&file) && !path.contains(['\n', '\r'])).then(|| record(&path, coverage))
    });
    records.collect()
}

fn record(path: &str, mut coverage: FileCoverage) -> String {
    coverage.lines.remove(&0);
    coverage.subs.retain(|(line, _), _| *line > 0);
    let FileCoverage { lines, subs, .. } = coverage;
    let (mut text, mut counts, mut names) = (format!("SF:{path}\n"), String::new(), HashSet::new());
    for ((line, name), calls) in &subs {
        // A name ends at a comma, and must be the only one of its kind in the file.
        let mut name = printable(name).replace(',', "\\x2c");
        while name.is_empty() || !names.insert(name.clone()) {
            name += &format!("@{line}");
        }
        text += &format!("FN:{line},{name}\n");
        counts += &format!("FNDA:{calls},{name}\n");
    }
    let called = subs.values().filter(|&&calls| calls > 0).count();
    text += &format!("{counts}FNF:{}\nFNH:{called}\n", subs.len());
    text.extend(lines.iter().map(|(line, runs)| format!("DA:{line},{runs}\n")));
    let hit = lines.values().filter(|&&runs| runs > 0).count();
    text + &format!("LF:{}\nLH:{hit}\nend_of_record\n", lines.len())
}
