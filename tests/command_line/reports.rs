//! What `conure` says about uncaught exceptions, and the warnings of `conure check`.

use crate::{Outcome, Scratch, main_with};

const MODES: [&str; 4] = ["", "--no-optimize", "--jit-threshold 0", "--jit-threshold 2"];
const AREA: &str = ".sub area\n.param int w\n.param int h :named('h')\n.end\n";

/// The report of a program that dies, which every mode must give alike.
#[track_caller]
fn report(program: &str) -> String {
    let scratch = Scratch::new();
    scratch.write("a.pir", program);
    let reports = MODES.map(|mode| scratch.run(&format!("{mode} a.pir")).fails(1, &[]).stderr);
    reports.iter().for_each(|report| assert_eq!(*report, reports[0]));
    reports[0].clone()
}

fn warnings(program: &str) -> Vec<String> {
    let outcome = Scratch::new().write("a.pir", program).run("check a.pir").fails(0, &[]);
    let lines = outcome.stderr.lines().map(str::trim_start);
    let heads = ["warning: ", "note: ", "--> "];
    lines
        .filter_map(|line| heads.iter().find_map(|it| line.strip_prefix(it)))
        .map(String::from)
        .collect()
}

#[test]
fn a_null_variable_is_named_after_parrots_message() {
    let program = main_with(".local pmc total, step\nstep = box 1\n$P0 = add total, step");
    let expected = "\
Null PMC access in add()
current instr.: 'main' (a.pir:4)
note: 'total' is null
 --> a.pir:4:11
  |
4 | $P0 = add total, step
  |           ^^^^^
";
    assert_eq!(report(&program), expected);
}

#[test]
fn each_kind_of_null_is_named() {
    for (statements, note) in [
        (".local pmc shape\nshape.'area'(1)", "'shape' is null"),
        (".local pmc callback\ncallback(1)", "'callback' is null"),
        (".local pmc x\n.lex '$x', x\n$I0 = x", "'x' is null"),
        (".local string name\n$S0 = upcase name", "'name' is null"),
        ("$P0.'area'()", "the invocant is null"),
        ("$I0 = elements $P0", "of elements is null"),
        (".local pmc list\nlist = new 'FixedPMCArray', 1\n$P0 = list[5]", "thrown here"),
    ] {
        let report = report(&main_with(statements));
        assert!(report.contains(note), "{report}");
    }
}

#[test]
fn a_null_is_named_in_a_hot_callee() {
    let calls =
        "$P0 = box 1\nagain:\nsize($P0)\ninc $I0\nif $I0 < 50 goto again\nnull $P0\ngoto again";
    let callee = ".sub size\n.param pmc item\n$I0 = item\n.return ($I0)\n.end\n";
    let report = report(&(main_with(calls) + callee));
    assert!(report.contains("called from Sub 'main' (a.pir:4)\nnote: 'item' is null"), "{report}");
}

#[test]
fn a_mismatch_shows_both_signatures() {
    let report = report(&(main_with("area(1, 2.5, 's')") + AREA));
    assert!(report.starts_with("too many positional arguments: 3 passed, 2 expected\n"));
    assert!(report.contains("this call passes (int, num, string)\n --> a.pir:2:1"), "{report}");
    assert!(
        report.contains("'area' takes (int w, int h :named(\"h\"))\n --> a.pir:5:1"),
        "{report}"
    );
}

#[test]
fn the_caller_of_a_tail_caller_is_not_blamed() {
    let report =
        report(&(main_with("relay(1, 2, 3)") + ".sub relay\n.tailcall area()\n.end\n" + AREA));
    assert!(report.contains("'area' takes") && !report.contains("this call"), "{report}");
}

#[test]
fn a_handler_sees_only_parrots_message() {
    let program = main_with("push_eh caught\n$I0 = $P0\ncaught:\n.get_results ($P1)\nsay $P1");
    Scratch::new()
        .write("a.pir", program)
        .run("a.pir")
        .prints("Null PMC access in get_integer()\n");
}

#[test]
fn a_report_follows_annotations_except_out_of_a_sandbox() {
    let scratch = Scratch::with_samples();
    scratch.run("toy.pir").fails(1, &["--> a.toy:1", "1 | fun invert(x) = 1 / x"]);
    let sandboxed = scratch.run("--sandbox toy.pir").fails(1, &["--> a.toy:1"]);
    assert!(!sandboxed.stderr.contains("fun invert"));
    std::fs::remove_file(scratch.path("a.toy")).unwrap();
    std::fs::create_dir(scratch.path("a.toy")).unwrap();
    assert_eq!(scratch.run("toy.pir").stderr, sandboxed.stderr);
}

#[test]
fn check_warns_of_unused_variables() {
    let program = main_with(".param pmc argv\n.local int idle, stale, _spare, used\nstale = used");
    let expected = [
        "unused variable 'idle'",
        "a.pir:3:12",
        "variable 'stale' is set but never read",
        "a.pir:3:18",
    ];
    assert_eq!(warnings(&program), expected);
}

#[test]
fn check_warns_once_for_each_stretch_of_unreachable_code() {
    let program = main_with("goto on\nsay 1\nsay 2\non:\n.return ()\nlonely:\nsay 3");
    assert_eq!(
        warnings(&program),
        ["unreachable code", "a.pir:3:1", "unreachable code", "a.pir:8:1"]
    );
}

#[test]
fn check_warns_of_calls_that_cannot_bind() {
    let found = warnings(&(main_with("area(1, 'h' => 2)\narea(1)\narea($P0 :flat)") + AREA));
    let why = "too few named arguments: no argument for required parameter 'h'";
    assert_eq!(
        found[..2],
        [format!("this call with (int) cannot bind: {why}"), "a.pir:3:1".into()]
    );
    assert_eq!(found[2..], ["'area' takes (int w, int h :named(\"h\"))", "a.pir:7:1"]);
}

#[test]
fn check_is_quiet_about_handlers_lexicals_and_subs_that_take_anything() {
    let statements = ".local pmc x, e\n.lex '$x', x\npush_eh caught\nany(1, 2)\n.return ()\n\
                      caught:\n.get_results (e)\nlocal_branch $P0, part\n.return ()\n\
                      part:\nlocal_return $P0\nend:";
    assert_eq!(warnings(&(main_with(statements) + ".sub any\n.end\n")), [""; 0]);
}

#[test]
fn only_a_terminal_gets_colour() {
    let scratch = Scratch::new();
    scratch.write("bad.pir", main_with("sya 1")).write("dies.pir", main_with("die 'oh'"));
    for file in ["bad.pir", "dies.pir"] {
        assert!(!scratch.run(file).fails(1, &[]).stderr.contains('\x1b'));
        let on_terminal = |no_colour: &str| {
            let mut script = scratch.command("script");
            script.env("CONURE", env!("CARGO_BIN_EXE_conure")).env("NO_COLOR", no_colour);
            Outcome::of(script.args(["-qc", &format!("\"$CONURE\" {file}"), "/dev/null"])).stdout
        };
        assert!(on_terminal("").contains("\x1b["));
        assert!(on_terminal("1").contains("-->") && !on_terminal("1").contains('\x1b'));
    }
}
