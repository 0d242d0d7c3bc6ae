//! The rows of `workloads.tsv`.

use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Size {
    Small,
    Large,
}

/// The argument that a workload is given, and what it must print.
#[derive(Clone, Copy)]
pub struct Case {
    pub argument: &'static str,
    pub output: &'static str,
}

pub struct Workload {
    pub name: &'static str,
    pub group: &'static str,
    cases: [Case; 2],
}

impl Workload {
    pub fn all() -> Vec<Workload> {
        let rows = include_str!("../workloads/workloads.tsv").lines().skip(1);
        rows.map(|row| {
            let fields = Vec::from_iter(row.split('\t'));
            let case = |at: usize| Case { argument: fields[at], output: fields[at + 1] };
            Workload { name: fields[0], group: fields[1], cases: [case(2), case(4)] }
        })
        .collect()
    }

    pub fn is_chosen_by(&self, filters: &[String]) -> bool {
        let matches = |filter: &String| self.name.contains(filter) || self.group.contains(filter);
        filters.is_empty() || filters.iter().any(matches)
    }

    pub fn case(&self, size: Size) -> Case {
        self.cases[size as usize]
    }

    pub fn file(&self, extension: &str) -> PathBuf {
        crate::project_path(format!("benches/workloads/{}.{extension}", self.name))
    }
}
