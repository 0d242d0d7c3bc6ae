//! Where a sub counts its ops: exactly, for statistics, and in bulk, for budgets.

use crate::budget::Metering;
use conure_pbc::{Instruction, Op, Operand, Outcome, Sub};
use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use std::ops::Range;

/// Code with no branch is cut into blocks of this length, so that it too is polled.
const LONGEST_BLOCK: usize = 64;
/// Fewer ops than this wait for a later charge, and are free if none follows.
const SMALLEST_CHARGE: u32 = 6;

fn is_call(instruction: &Instruction) -> bool {
    let mnemonic = instruction.op.info().mnemonic;
    mnemonic.contains("call") && !mnemonic.contains("context") || mnemonic.starts_with("invoke")
}

fn labels(instruction: &Instruction) -> impl Iterator<Item = usize> {
    instruction.operands().filter_map(|operand| match operand {
        Operand::Label(target) => Some(target as usize),
        _ => None,
    })
}

/// The runs of instructions that are entered only at their start.
fn blocks(code: &[Instruction], longest: usize) -> Vec<Range<usize>> {
    let mut starts = FixedBitSet::with_capacity(code.len() + 1);
    starts.extend((0..code.len()).step_by(longest).chain([code.len()]));
    for (index, instruction) in code.iter().enumerate() {
        starts.extend(labels(instruction));
        let may_leave = matches!(instruction.op.info().outcome, Outcome::Branch | Outcome::Leave);
        starts.extend(may_leave.then_some(index + 1));
    }
    starts.ones().zip(starts.ones().skip(1)).map(|(start, end)| start..end).collect()
}

/// The ops and calls of each block, by its first instruction.
pub(super) fn counts(sub: &Sub) -> HashMap<u32, (u32, u32)> {
    let code = Vec::from_iter(sub.code.iter());
    let count = |block: Range<usize>| {
        let calls = code[block.clone()].iter().filter(|instruction| is_call(instruction)).count();
        (block.start as u32, (block.len() as u32, calls as u32))
    };
    blocks(&code, usize::MAX).into_iter().map(count).collect()
}

/// The blocks that start with a charge, and the ops that each pays: its own, and the fewest that
/// any path to it has left unpaid.
///
/// Every cycle passes one, and so does every path from the entry to a call. Exceptions,
/// continuations and calls from Rust are charged where they happen.
pub(super) fn charges(sub: &Sub, metering: Metering) -> HashMap<u32, u32> {
    #[derive(Clone, Copy)]
    struct Path {
        unpaid: u32,
        has_polled: bool,
    }
    const ENTRY: Path = Path { unpaid: 0, has_polled: false };

    let mut charges = HashMap::default();
    let smallest = match metering {
        Metering::Off => return charges,
        Metering::Polls => LONGEST_BLOCK as u32,
        Metering::Ops => SMALLEST_CHARGE,
    };
    let code = Vec::from_iter(sub.code.iter());
    // A branch back has just paid, so a loop's turns owe nothing for the way into it.
    let backward = code.iter().enumerate().flat_map(|(index, instruction)| {
        labels(instruction).filter(move |&target| target <= index)
    });
    let mut arrivals: HashMap<usize, Path> =
        backward.map(|target| (target, Path { unpaid: 0, has_polled: true })).collect();
    arrivals.insert(0, ENTRY);
    for block in blocks(&code, LONGEST_BLOCK) {
        let (instructions, last) = (&code[block.clone()], &code[block.end - 1]);
        let mut path = arrivals.remove(&block.start).unwrap_or(ENTRY);
        path.unpaid += block.len() as u32;
        let may_loop = matches!(last.op, Op::jump | Op::local_return)
            || labels(last).any(|target| target < block.end);
        let is_first_call = !path.has_polled && instructions.iter().any(is_call);
        if may_loop || is_first_call || path.unpaid >= smallest {
            let ops = if metering == Metering::Ops { path.unpaid } else { 0 };
            charges.insert(block.start as u32, ops);
            path = Path { unpaid: 0, has_polled: true };
        }
        for next in labels(last).chain(last.op.falls_through().then_some(block.end)) {
            let other = arrivals.entry(next).or_insert(path);
            other.unpaid = other.unpaid.min(path.unpaid);
            other.has_polled &= path.has_polled;
        }
    }
    charges
}

/// Polls before each instruction that passes control to another sub.
pub(super) fn add_sampling_polls(sub: &Sub, charges: &mut HashMap<u32, u32>) {
    for (instruction, index) in sub.code.iter().zip(0..) {
        let op = instruction.op;
        let leaves =
            matches!(op, Op::return_values | Op::returncc | Op::throw | Op::exit | Op::end);
        if leaves || op.yields() || is_call(&instruction) {
            charges.entry(index).or_insert(0);
        }
    }
}
