//! `--profile`: a summary, and folded stacks or a flame graph.

use crate::files::{self, refusal};
use crate::report::to_stderr;
use crate::sources::{place_text, printable};
use conure::{Error, Samples};
use inferno::flamegraph;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const SUBS_LISTED: usize = 20;
const CALLS_LISTED: usize = 10;

pub fn report(samples: &Samples, output: &Path, program: &Path) -> Result<(), Error> {
    if samples.stacks.is_empty() {
        to_stderr("The program ended before the first sample, so no profile was written.\n");
        return Ok(());
    }
    to_stderr(&summary(samples));
    let folded = folded(samples);
    if output.extension().is_none_or(|extension| extension != "svg") {
        return files::write(output, folded);
    }
    let (mut options, mut svg) = (flamegraph::Options::default(), Vec::new());
    options.title = printable(&program.to_string_lossy());
    options.name_type = "Sub:".into();
    options.deterministic = true;
    flamegraph::from_lines(&mut options, folded.lines(), &mut svg).map_err(refusal)?;
    files::write(output, svg)
}

/// In folded stacks a semicolon parts two frames, and a space comes before a count.
fn frame_name(name: &str) -> String {
    let name = if name.is_empty() { "(nameless)" } else { name };
    printable(name).replace(';', "::").replace(char::is_whitespace, "_")
}

fn folded(samples: &Samples) -> String {
    let names = Vec::from_iter(samples.subs.iter().map(|(name, _)| frame_name(name)));
    let mut lines: BTreeMap<String, u64> = BTreeMap::new();
    for (stack, count) in &samples.stacks {
        let frames = Vec::from_iter(stack.iter().map(|&sub| names[sub].as_str()));
        *lines.entry(frames.join(";")).or_default() += count;
    }
    lines.iter().map(|(stack, count)| format!("{stack} {count}\n")).collect()
}

fn summary(samples: &Samples) -> String {
    let (mut own, mut total) = (vec![0; samples.subs.len()], vec![0; samples.subs.len()]);
    for (stack, count) in &samples.stacks {
        stack.last().into_iter().for_each(|&sub| own[sub] += count);
        BTreeSet::from_iter(stack).into_iter().for_each(|&sub| total[sub] += count);
    }
    let all: u64 = own.iter().sum();
    let share = |count: u64| format!("{:6.1}%", 100.0 * count as f64 / all as f64);
    let mut order = Vec::from_iter(0..samples.subs.len());
    order.sort_by_key(|&sub| Reverse((own[sub], total[sub])));

    let mut lines = vec![format!("{all} samples"), "   self   total  sub".into()];
    lines.extend(order.into_iter().take(SUBS_LISTED).map(|sub| {
        let (name, place) = &samples.subs[sub];
        format!(
            "{} {}  {name} ({})",
            share(own[sub]),
            share(total[sub]),
            place_text(place.as_ref())
        )
    }));
    if !samples.slow_calls.is_empty() {
        lines.extend(["".into(), "Hot calls off the fast path:".into()]);
    }
    lines.extend(samples.slow_calls.iter().take(CALLS_LISTED).map(|call| {
        let (sub, place) = (&samples.subs[call.sub].0, place_text(call.place.as_ref()));
        format!("{}  {place}, in {sub}: {}", share(call.samples), call.reason)
    }));
    lines.iter().map(|line| printable(line) + "\n").collect()
}
