//! Writing and reading `.pbc` files.

use crate::{Scratch, main_with};

/// A folder with `hi.pir` and its `hi.pbc`.
fn with_bytecode() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("hi.pir", main_with("say 'hi'")).run("-o hi.pbc hi.pir").prints("");
    scratch
}

#[test]
fn bytecode_runs_under_any_name() {
    let scratch = with_bytecode();
    scratch.run("hi.pbc").prints("hi\n");
    scratch.write("renamed", scratch.read("hi.pbc")).run("renamed").prints("hi\n");
    scratch.run("-c hi.pir").fails(1, &["hi.pir", "not a bytecode file"]);
}

#[test]
fn run_pbc_runs_what_it_writes() {
    let scratch = with_bytecode();
    scratch.run("-r -o again.pbc hi.pir").prints("hi\n");
    assert_eq!(scratch.read("again.pbc"), scratch.read("hi.pbc"));
}

#[test]
fn the_same_source_gives_the_same_bytes() {
    let scratch = Scratch::new();
    let table = ".sub table :immediate\n$P0 = new 'Hash'\n$P0['a'] = 1\n$P0['b'] = 2\n.return ($P0)\n.end\n";
    let subs =
        (0..50).map(|n| format!(".sub f{n}\n.lex 'x{n}', $P{n}\nf0({n}, 'k{n}' => 1.5)\n.end\n"));
    scratch.write("many.pir", format!("{table}{}", String::from_iter(subs)));
    scratch.run("-o first.pbc many.pir").prints("");
    scratch.run("-o second.pbc many.pir").prints("");
    assert_eq!(scratch.read("first.pbc"), scratch.read("second.pbc"));
}

#[test]
fn damaged_bytecode_is_refused() {
    let scratch = with_bytecode();
    let mut bytes = scratch.read("hi.pbc");
    scratch
        .write("cut.pbc", &bytes[..bytes.len() / 2])
        .run("cut.pbc")
        .fails(1, &["cut.pbc", "damaged"]);
    *bytes.last_mut().unwrap() ^= 1;
    scratch.write("bit.pbc", bytes).run("bit.pbc").fails(1, &["damaged", "conure -o"]);
    scratch.write("empty.pbc", "").run("empty.pbc").fails(1, &["not a bytecode file"]);
}

#[test]
fn newer_bytecode_is_refused() {
    let scratch = with_bytecode();
    let mut bytes = scratch.read("hi.pbc");
    bytes[8] = 200;
    scratch.write("new.pbc", bytes).run("new.pbc").fails(1, &["version 200", "upgrade Conure"]);
}

#[test]
fn parrots_bytecode_is_refused() {
    let scratch = Scratch::new();
    scratch.write("old.pbc", crate::searching::PARROT_BYTECODE);
    scratch.run("old.pbc").fails(1, &["written by Parrot", "conure -o"]);
}

#[test]
fn a_failed_assembly_leaves_the_old_output() {
    let scratch = with_bytecode();
    scratch
        .write("bad.pir", main_with("nonsense here"))
        .run("-o hi.pbc bad.pir")
        .fails(1, &["bad.pir:2"]);
    scratch.run("hi.pbc").prints("hi\n");
}

#[test]
fn the_output_never_replaces_the_source() {
    let scratch = with_bytecode();
    scratch.run("-o ./hi.pir hi.pir").fails(1, &["both the input and the output"]);
    scratch.run("merge -o hi.pir hi.pbc hi.pir").fails(1, &["both the input and the output"]);
    scratch.run("-o no/such/folder.pbc hi.pir").fails(1, &["cannot write 'no/such/folder.pbc'"]);
    assert_eq!(scratch.read("hi.pir"), main_with("say 'hi'").as_bytes());
}
