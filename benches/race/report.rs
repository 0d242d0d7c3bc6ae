//! The tables that a race prints.

use crate::contestant::{Measure, Peer};
use crate::workload::{Size, Workload};
use std::collections::BTreeSet;

pub struct Row<'w> {
    pub workload: &'w Workload,
    pub conure: Option<Measure>,
    /// One for each peer; `None` where either side has no result.
    pub rivals: Vec<Option<Rival>>,
}

pub struct Rival {
    /// The peer's time over Conure's.
    pub ratio: f64,
    pub peak_bytes: u64,
}

fn print_line(title: &str, conure: &str, cells: impl Iterator<Item = Option<String>>) {
    let cells = cells.map(|cell| format!("{:>14}", cell.as_deref().unwrap_or("-")));
    println!("{title:<16}{conure:>12}{}", String::from_iter(cells));
}

fn print_names(title: &str, conure: &str, peers: &[Peer]) {
    print_line(title, conure, peers.iter().map(|peer| Some(peer.name().to_owned())));
}

pub fn print_header(peers: &[Peer], runs: u32, size: Size) {
    let size = format!("{size:?}").to_lowercase();
    println!("Each peer's time over Conure's: above 1, Conure is faster.");
    println!("Median of {runs} at the {size} size; Parrot is always raced at the small one.\n");
    print_names("workload", "conure, ms", peers);
}

pub fn print_row(row: &Row) {
    let time = row.conure.map(|measure| format!("{:.1}", measure.seconds * 1e3));
    let ratios = row.rivals.iter().map(|rival| Some(format!("{:.2}", rival.as_ref()?.ratio)));
    print_line(row.workload.name, time.as_deref().unwrap_or("not running"), ratios);
}

/// A mean that lacks some of its group's workloads says how many it has.
pub fn print_means(rows: &[Row], peers: usize) {
    println!("\nGeometric means");
    for group in BTreeSet::from_iter(rows.iter().map(|row| row.workload.group)) {
        let members = Vec::from_iter(rows.iter().filter(|row| row.workload.group == group));
        let means = (0..peers).map(|peer| {
            let rivals = members.iter().filter_map(|row| row.rivals[peer].as_ref());
            let logarithms = Vec::from_iter(rivals.map(|rival| rival.ratio.ln()));
            let count = logarithms.len();
            let mean = (logarithms.iter().sum::<f64>() / count as f64).exp();
            let part = if count < members.len() { format!("({count}) ") } else { String::new() };
            (count > 0).then(|| format!("{part}{mean:.2}"))
        });
        print_line(&format!("{group} ({})", members.len()), "", means);
    }
}

pub fn print_memory(rows: &[Row], peers: &[Peer]) {
    let mebibytes = |bytes: u64| format!("{:.1}", bytes as f64 / f64::from(1 << 20));
    println!();
    print_names("Peak RSS, MiB", "conure", peers);
    for row in rows {
        let ours = row.conure.map(|measure| mebibytes(measure.peak_bytes));
        let theirs = row.rivals.iter().map(|rival| Some(mebibytes(rival.as_ref()?.peak_bytes)));
        print_line(row.workload.name, ours.as_deref().unwrap_or("-"), theirs);
    }
}
