//! Budgets on the command line, and programs and files that go to extremes.

use crate::{Outcome, Scratch, library_saying, main_with};

const FOREVER: &str = "push_eh again\nagain: $S0 = repeat 'a', 100\n$P1 = box $S0\n\
                       setprop $P1, 'last', $P0\n$P0 = $P1\ngoto again";

#[test]
fn a_budget_ends_the_program_and_names_itself_and_the_place() {
    let scratch = Scratch::new();
    scratch.write("loop.pir", main_with(&format!("say 'begun'\n$P0 = box 0\n{FOREVER}")));
    for (option, name) in [
        ("--max-ops 1000", "op budget"),
        ("--timeout 0.5", "time budget"),
        ("--max-memory 8M", "memory budget"),
    ] {
        let outcome = scratch.run(&format!("{option} loop.pir")).fails(1, &[name, "loop.pir:"]);
        assert_eq!(outcome.stdout, "begun\n");
    }
}

#[test]
fn a_malformed_budget_is_a_wrong_command_line() {
    let scratch = Scratch::new();
    scratch.run("--timeout soon a.pir").fails(2, &["number of seconds"]);
    scratch.run("--timeout=-1 a.pir").fails(2, &["number of seconds"]);
    scratch.run("--max-memory lots a.pir").fails(2, &["64M"]);
}

#[test]
fn assembling_and_running_share_one_budget() {
    let count = "again: inc $I0\nif $I0 < 300 goto again";
    let scratch = Scratch::new();
    scratch
        .write("both.pir", format!(".sub early :immediate\n{count}\n.end\n") + &main_with(count));
    scratch.run("--max-ops 1300 both.pir").prints("");
    scratch.run("--max-ops 900 both.pir").fails(1, &["op budget", "'main'"]);
}

#[test]
fn a_timeout_ends_a_wait_for_input() {
    let scratch = Scratch::new();
    scratch.write("read.pir", main_with("$P0 = getstdin\n$S0 = $P0.'readline'()"));
    let (silent, _writer) = std::io::pipe().unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_conure"));
    let command = command.args(["--timeout", "0.1"]).arg(scratch.path("read.pir")).stdin(silent);
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stderr.starts_with(b"time budget exceeded"));
}

#[test]
fn no_recursion_limit_lets_calls_from_built_in_ops_overflow_the_stack() {
    let program = main_with(
        "$P0 = newclass 'Echo'\n$P0 = new $P0\npush_eh caught\n$I0 = $P0\n\
         caught: .get_results ($P1)\nsay $P1",
    ) + ".namespace ['Echo']\n.sub get_integer :vtable\n$I0 = self\n.end\n";
    let outcome = Scratch::new().write("echo.pir", program).run("--max-depth 16000000 echo.pir");
    outcome.prints("maximum recursion depth exceeded\n");
}

#[test]
fn data_nested_a_million_deep_is_collected_compared_frozen_and_dropped() {
    let program = main_with(
        "$P0 = new 'FixedPMCArray'\n\
         nest: $P1 = new 'FixedPMCArray', 1\n$P1[0] = $P0\n$P0 = $P1\ninc $I0\n\
         if $I0 < 1000000 goto nest\n\
         sweep 1\n$S0 = freeze $P0\n$P1 = thaw $S0\n$I0 = iseq $P0, $P1\nsay $I0\n\
         null $P0\nnull $P1\nsweep 1",
    );
    Scratch::new().write("deep.pir", program).run("deep.pir").prints("1\n");
}

#[test]
fn an_allocation_that_cannot_succeed_is_an_exception() {
    let scratch = Scratch::new();
    for statement in [
        "$S0 = repeat 'abc', 4000000000000",
        "$P0 = new 'FixedPMCArray', 4000000000000",
        "$P0 = new 'ResizableFloatArray'\n$P0[4000000000000] = 1.0",
        "$P0 = new 'ByteBuffer'\n$P0 = 4000000000000",
    ] {
        let body = format!("push_eh caught\n{statement}\nexit 1\ncaught: say 'caught'");
        scratch.write("huge.pir", main_with(&body)).run("huge.pir").prints("caught\n");
    }
}

#[test]
fn ordinary_files_in_ordinary_places_run() {
    let text = "\u{feff}# Größe\n=head1 Été\n\n=cut\n.include utf8:\"mes données/mot.pir\"\n\
                .sub main :main\n\tload_bytecode utf8:\"ma bibliothèque.pir\"\n\
                \tprint <<'FIN'\nla\nFIN\n\tsay .MOT\n.end";
    let scratch = Scratch::new();
    scratch.write("mes données/mot.pir", "\u{feff}.macro_const MOT 'oui'");
    scratch.write("ma bibliothèque.pir", library_saying("loaded").replace('\n', "\r\n"));
    scratch.write("déjà vu.pir", text.replace('\n', "\r\n"));
    Outcome::of(scratch.conure().arg("déjà vu.pir")).prints("loaded\nla\noui\n");
}
