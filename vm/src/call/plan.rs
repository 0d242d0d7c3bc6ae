//! Matches passed values to the entries that receive them. Arguments and results follow these rules.

use super::{Entry, Role, Signature};
use crate::prelude::*;
use std::ptr::NonNull;

/// Where one receiving slot gets its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// The value at this index, counting the positional ones and then the named ones.
    Passed(u32),
    /// Zero or null for what was not passed; 0 or 1 for an `:opt_flag`.
    Constant(u8),
    /// An array of the positional values from this index on.
    Slurp(u32),
    /// A hash of the named values that no other entry takes.
    SlurpNamed,
    /// A CallContext with everything.
    All,
}

/// Why the values do not fit. It is an error only while the count is checked.
#[derive(Clone, Copy)]
pub(crate) enum Mismatch {
    TooFew { passed: usize, expected: usize },
    TooMany { passed: usize, expected: usize },
    MissingName(Str),
    UnusedName(Str),
    NoNamesWanted(usize),
}

impl std::fmt::Display for Mismatch {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let message = match *self {
            Mismatch::TooFew { passed, expected } => {
                format!(
                    "too few positional arguments: {passed} passed, {expected} (or more) expected"
                )
            }
            Mismatch::TooMany { passed, expected } => {
                format!("too many positional arguments: {passed} passed, {expected} expected")
            }
            Mismatch::MissingName(name) => {
                message!("too few named arguments: no argument for required parameter '{name}'")
            }
            Mismatch::UnusedName(name) => message!("too many named arguments: '{name}' not used"),
            Mismatch::NoNamesWanted(count) => {
                format!("too many named arguments: {count} passed, 0 used")
            }
        };
        formatter.write_str(&message)
    }
}

/// Gives the source of each of `wanted`, in order.
#[inline]
pub(crate) fn match_values(
    wanted: &[Entry],
    positionals: usize,
    names: impl ExactSizeIterator<Item = Str> + Clone,
    sources: &mut Vec<Source>,
) -> Option<Mismatch> {
    let mut mismatch = None;
    let (mut next, mut was_passed, mut names_used, mut takes_any_name) = (0, false, 0, false);
    let mut named_by_position = 0..0;
    for (index, entry) in wanted.iter().enumerate() {
        sources.push(match entry.role {
            Role::OptFlag => Source::Constant(was_passed.into()),
            Role::Slurpy => Source::Slurp(std::mem::replace(&mut next, positionals) as u32),
            Role::SlurpyNamed => {
                takes_any_name = true;
                Source::SlurpNamed
            }
            Role::CallSig => {
                (next, takes_any_name) = (positionals, true);
                Source::All
            }
            _ if next < positionals => {
                if entry.name.is_some() {
                    named_by_position = 0..index + 1;
                }
                (next, was_passed) = (next + 1, true);
                Source::Passed(next as u32 - 1)
            }
            _ => {
                let found =
                    entry.name.and_then(|name| names.clone().position(|passed| passed == name));
                was_passed = found.is_some();
                names_used += usize::from(was_passed);
                if !was_passed && entry.role == Role::Required {
                    let too_few = Mismatch::TooFew { passed: positionals, expected: index + 1 };
                    mismatch.get_or_insert(entry.name.map_or(too_few, Mismatch::MissingName));
                }
                found.map_or(Source::Constant(0), |at| Source::Passed((positionals + at) as u32))
            }
        });
    }
    if next < positionals {
        return Some(Mismatch::TooMany { passed: positionals, expected: next });
    }
    if mismatch.is_some() || takes_any_name || names_used == names.len() {
        return mismatch;
    }
    if names_used == 0 && named_by_position.is_empty() {
        return Some(Mismatch::NoNamesWanted(names.len()));
    }
    let by_name = &wanted[named_by_position.end..];
    let unused = names.clone().find(|&name| by_name.iter().all(|entry| entry.name != Some(name)));
    Some(unused.map_or(Mismatch::NoNamesWanted(names.len()), Mismatch::UnusedName))
}

/// How values of one static signature bind to another. Made once for each pair.
pub(crate) struct Plan {
    pub passed: Signature,
    pub wanted: Signature,
    pub sources: Box<[Source]>,
    pub mismatch: Option<Mismatch>,
    /// Every source is a constant, or a value that already has the right type.
    pub only_moves: bool,
    /// How many of the passed values are positional.
    pub positionals: usize,
    /// How many of the first slots already hold what they should, which no other slot needs.
    pub settled: usize,
}

impl Vm {
    /// The plan lives as long as both signatures do.
    pub(crate) fn plan<'vm>(&mut self, passed: Signature, wanted: Signature) -> &'vm Plan {
        let plan = self.signatures.plans.entry((passed.id, wanted.id)).or_insert_with(|| {
            let names: Vec<Str> = passed.entries.iter().filter_map(|entry| entry.name).collect();
            let mut sources = Vec::with_capacity(wanted.entries.len());
            let positionals = passed.entries.len() - names.len();
            let mismatch =
                match_values(&wanted.entries, positionals, names.iter().copied(), &mut sources);
            let only_moves =
                sources.iter().zip(&wanted.entries).all(|(source, entry)| match source {
                    Source::Passed(index) => passed.entries[*index as usize].ty == entry.ty,
                    Source::Constant(_) => true,
                    Source::Slurp(_) | Source::SlurpNamed | Source::All => false,
                });
            let is_settled = |&index: &usize| {
                sources[index] == Source::Passed(index as u32)
                    && passed.entries[index].ty == wanted.entries[index].ty
            };
            let may_settle = if sources.contains(&Source::All) { 0 } else { sources.len() };
            let settled = (0..may_settle.min(positionals)).take_while(is_settled).count();
            let sources = sources.into();
            Box::new(Plan { passed, wanted, sources, mismatch, only_moves, positionals, settled })
        });
        // SAFETY: plans are boxed, never changed, and removed only with one of their signatures.
        unsafe { NonNull::from(&**plan).as_ref() }
    }

    #[cold]
    pub(crate) fn mismatch_error(&mut self, mismatch: Mismatch) -> Unwind {
        self.error(ErrorKind::InvalidOperation, mismatch.to_string())
    }

    pub(crate) fn too_few_arguments(&mut self, passed: usize, expected: usize) -> Unwind {
        self.mismatch_error(Mismatch::TooFew { passed, expected })
    }

    pub(crate) fn too_many_arguments(&mut self, passed: usize, expected: usize) -> Unwind {
        self.mismatch_error(Mismatch::TooMany { passed, expected })
    }
}
