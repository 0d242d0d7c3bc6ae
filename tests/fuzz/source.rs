//! The assembler: test programs with their lines, words and bytes changed.

use crate::campaign::Campaign;
use crate::{AWKWARD_INTS, CORPUS, TYPE_NAMES, mutate_bytes, pick};
use conure::Program;
use conure_pbc::Op;
use fastrand::Rng;

const WORDS: &str = ".sub .end .macro .endm .macro_const .include .label .const .lex .local \
    .param .return .yield .tailcall .namespace .HLL .annotate .begin_call .end_call .get_results \
    :main :immediate :postcomp :init :load :anon :lex :method :vtable :multi(_) :outer(main) \
    :slurpy :flat :named :optional :opt_flag :call_sig <<'E' =pod =cut { } [ ] ( ) , ; \" ' \\ \
    $P0 $S0 $I0 $N0 P0 self 1e999 0x utf8:\"\\x{110000}\" ucs2:\"a\" \u{feff} \r \n";

#[test]
fn any_source_assembles_and_runs_or_is_refused() {
    Campaign::new("source").run(300, |campaign, rng| {
        let (name, mut text) = pick(rng, &CORPUS).clone();
        (0..rng.usize(1..4)).for_each(|_| mutate(rng, &mut text));
        campaign.record(&text);
        let program = Program::new(name, text);
        drop(crate::sandbox(rng).preprocess(program.clone()));
        crate::run(rng, program)
    });
}

/// A random stretch of `text` between separators.
fn piece(rng: &mut Rng, text: &[u8], separators: &[u8]) -> std::ops::Range<usize> {
    let (at, is_separator) = (rng.usize(..=text.len()), |byte| separators.contains(byte));
    let start = text[..at].iter().rposition(is_separator).map_or(0, |before| before + 1);
    start..text[at..].iter().position(is_separator).map_or(text.len(), |length| at + length)
}

fn mutate(rng: &mut Rng, text: &mut Vec<u8>) {
    let separators: &[u8] = if rng.bool() { b"\n" } else { b" \n,()[]" };
    let target = piece(rng, text, separators);
    let other = &pick(rng, &CORPUS).1;
    let replacement = match rng.u8(..12) {
        0 => return mutate_bytes(rng, text),
        1 => pick(rng, &Vec::from_iter(WORDS.split(' '))).as_bytes().into(),
        2 => pick(rng, Op::ALL).info().mnemonic.into(),
        3 => pick(rng, &AWKWARD_INTS).to_string().into(),
        4 => format!("'{}'", pick(rng, &TYPE_NAMES)).into(),
        5 => Vec::new(),
        6 => [&text[target.clone()], &separators[..1]].concat().repeat(1 << rng.u8(1..10)),
        7 | 8 => other[piece(rng, other, separators)].into(),
        _ => text[piece(rng, text, separators)].into(),
    };
    text.splice(target, replacement);
}
