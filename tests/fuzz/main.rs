//! Seeded fuzzing: whatever the input, the VM ends with a result or an error.
//!
//! Each target tries a few inputs under `cargo test`. `CONURE_FUZZ_SECONDS` makes it run for that
//! long, and `CONURE_FUZZ_SEED` chooses the first seed. An input depends only on its seed and on
//! the programs in `tests/pir`.

mod bytecode;
mod campaign;
mod image;
mod operands;
mod source;

use conure::{Access, Budgets, Options, Program, Vm};
use fastrand::Rng;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

const BUDGETS: Budgets = Budgets {
    max_ops: Some(20_000),
    timeout: Some(Duration::from_secs(2)),
    max_memory: Some(32 << 20),
};

const AWKWARD_INTS: [i64; 10] = [0, 1, -1, 2, 64, 255, 70_000, 1 << 32, i64::MAX, i64::MIN + 1];

/// The name and text of each test program.
static CORPUS: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/pir");
    let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().flatten();
    let programs = entries.filter(|entry| {
        entry.path().extension().is_some_and(|found| found == "pir" || found == "pasm")
    });
    let read = |entry: walkdir::DirEntry| {
        (entry.file_name().to_string_lossy().into(), std::fs::read(entry.path()).unwrap())
    };
    programs.map(read).collect()
});

/// The rows of the table of built-in types, so that a new type is fuzzed at once.
static TYPE_NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let rows = include_str!("../../vm/src/pmc/kind.rs").lines();
    let names = rows.filter_map(|row| Some(row.split_once(" => ")?.0.trim()));
    let names = Vec::from_iter(names.filter(|name| name.chars().all(char::is_alphabetic)));
    assert!(names.contains(&"Integer") && names.contains(&"Env"));
    names
});

fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    &items[rng.usize(..items.len())]
}

/// A VM with budgets and no way out, in any mode.
fn sandbox(rng: &mut Rng) -> Vm {
    let mut options = Options::default();
    (options.access, options.budgets) = (Access::NONE, BUDGETS);
    options.optimize = rng.u8(..8) != 0;
    options.gc_stress = rng.u8(..4) == 0;
    options.jit_threshold = (rng.u8(..8) == 0).then(|| rng.u32(..3));
    let mut vm = Vm::new(options);
    vm.redirect_stdin(Box::new(&b"one\ntwo"[..]));
    vm.redirect_stdout(Box::new(std::io::sink()));
    vm.redirect_stderr(Box::new(std::io::sink()));
    vm
}

/// Says whether the program got as far as running.
fn run(rng: &mut Rng, program: Program) -> bool {
    let mut vm = sandbox(rng);
    let Ok(module) = vm.assemble(program) else { return false };
    let again = vm.assemble(Program::new("again.pbc", module.to_bytes()));
    assert!(!again.expect("a module's own bytes load").disassemble().contains('\0'));
    // The second run shows that the first, however it ended, left the VM sound.
    (0..2).for_each(|_| drop(vm.run(&module, &["fuzzed"])));
    true
}

fn mutate_bytes(rng: &mut Rng, bytes: &mut Vec<u8>) {
    if bytes.is_empty() {
        return;
    }
    let at = rng.usize(..bytes.len());
    let end = bytes.len().min(at + rng.usize(1..9));
    match rng.u8(..8) {
        0 => bytes[at] = rng.u8(..),
        1 => bytes[at] ^= 1 << rng.u8(..8),
        2 => bytes[at..end].fill(*pick(rng, &[0, 0x7F, 0xFB, 0xFC, 0xFD, 0xFF])),
        3 => drop(bytes.drain(at..end)),
        4 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
        5 => bytes[at] = bytes[at].wrapping_add(1),
        6 => bytes[at] = bytes[at].wrapping_sub(1),
        _ => bytes[at] = bytes[rng.usize(..bytes.len())],
    }
}

/// Bytecode and images both have a header of 16 bytes that ends in a checksum of the rest.
fn with_checksum(header: &[u8], body: &[u8]) -> Vec<u8> {
    [&header[..12], &crc32fast::hash(body).to_le_bytes(), body].concat()
}
