//! The commands other than running and assembling.

use crate::{Outcome, Scratch, library_saying, main_with};

#[test]
fn check_reports_every_file_and_runs_nothing() {
    let scratch = Scratch::new();
    scratch.write("good.pir", ".sub a :immediate\nsay 1\n.end\n.sub b :postcomp\nsay 2\n.end\n");
    scratch.write("bad.pir", main_with("sya 1\nprnit 2"));
    scratch.run("check good.pir").prints("");
    let outcome = scratch.run("check bad.pir good.pir absent.pir");
    assert_eq!(outcome.fails(1, &["bad.pir:2", "bad.pir:3", "absent.pir"]).stdout, "");
}

#[test]
fn a_thousand_calls_of_one_shape_share_one_signature() {
    let scratch = Scratch::new();
    let signature_table = |calls: usize| {
        let body = String::from_iter((0..calls).map(|n| format!("$S{n} = f($I{n}, $N{n})\n")));
        scratch.write("calls.pir", main_with(&body)).run("-o calls.pbc calls.pir").prints("");
        let listing = scratch.run("disasm calls.pbc").output();
        Vec::from_iter(listing.lines().filter(|line| line.contains("int, num")).map(String::from))
    };
    assert_eq!(signature_table(1000).len(), 1);
    assert_eq!(signature_table(1000), signature_table(1));
}

#[test]
fn a_listing_assembles_again() {
    let scratch = Scratch::new();
    let twice = ".sub twice\n.param int n\nn *= 2\n.return (n)\n.end\n";
    scratch.write("a.pir", main_with("$I0 = twice(21)\nsay $I0") + twice);
    scratch.run("-o a.pbc a.pir").prints("");
    scratch.run("disasm -o listing.pir a.pbc").prints("");
    scratch.run("listing.pir").prints("42\n");
}

#[test]
fn merged_modules_call_each_other_and_keep_the_first_main() {
    let scratch = Scratch::new();
    scratch.write("a.pir", main_with("helper()")).run("-o a.pbc a.pir").prints("");
    scratch.write("b.pir", ".sub helper\nsay 'helped'\n.end\n.sub other :main\nsay 'no'\n.end\n");
    scratch.run("merge -o all.pbc a.pbc b.pir").prints("");
    scratch.run("all.pbc").prints("helped\n");
}

#[test]
fn an_executable_takes_every_argument_and_keeps_its_search_paths() {
    let (scratch, elsewhere) = (Scratch::new(), Scratch::new());
    let program = ".param pmc argv\nload_bytecode 'library.pbc'\n$S0 = argv[1]\nsay $S0\nexit 3";
    scratch.write("tool.pir", main_with(program)).write("lib/library.pir", library_saying("found"));
    scratch.run("exe -L lib tool.pir").prints("");
    let outcome = Outcome::of(elsewhere.command(scratch.path("tool")).arg("--help"));
    assert_eq!(outcome.fails(3, &[]).stdout, "found\n--help\n");
}

#[test]
fn an_executable_never_replaces_its_source() {
    let scratch = Scratch::new();
    scratch.write("tool", main_with("say 1")).run("exe tool").fails(1, &["both the input"]);
}

#[test]
fn config_prints_one_value_or_a_table() {
    let scratch = Scratch::new();
    scratch.run("config intvalsize").prints("8\n");
    scratch.run("config slash VERSION").prints("slash => '/'\nVERSION => '8.2.0'\n");
    scratch.run("--prefix /opt/birds config prefix").prints("/opt/birds\n");
    assert!(scratch.run("config").output().contains("\nnumvalsize => '8'\n"));
    scratch.run("config nonsense").fails(1, &["no such key: 'nonsense'"]);
}

#[test]
fn completions_know_the_options() {
    let script = Scratch::new().run("completions bash").output();
    assert!(script.contains("--jit-threshold") && script.contains("disasm"));
}

/// A stand-in for Parrot's sources, with one library and an NQP that prints its first argument.
fn with_parrot_sources() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("sources/runtime/parrot/library/Greeting.pir", library_saying("hello"));
    let nqp = main_with(".param pmc argv\n$S0 = argv[1]\nsay $S0");
    scratch.write("sources/ext/nqp-rx/src/stage0/NQP-s0.pir", nqp);
    scratch
}

#[test]
fn setup_makes_parrots_commands() {
    let scratch = with_parrot_sources();
    let folder = "a $folder's name";
    for _ in ["made", "refreshed"] {
        let outcome = Outcome::of(scratch.conure().args(["setup", folder, "--parrot", "sources"]));
        assert!(
            outcome.fails(0, &["left out", "PGE.pbc"]).stdout.contains("Assembled 2 libraries")
        );
    }
    let run = |name: &str, arguments: &[&str]| {
        Outcome::of(scratch.command(scratch.path(folder).join(name)).args(arguments))
    };
    scratch.write("a.pir", main_with("load_bytecode 'Greeting.pbc'"));
    run("parrot", &["-o", "a.pbc", "a.pir"]).prints("");
    run("pbc_merge", &["-o", "all.pbc", "a.pbc"]).prints("");
    assert!(run("pbc_disassemble", &["all.pbc"]).output().contains("Greeting.pbc"));
    run("pbc_to_exe", &["all.pbc", "--install"]).prints("");
    Outcome::of(&mut scratch.command(scratch.path("installable_all"))).prints("hello\n");
    assert!(run("parrot_config", &["prefix"]).output().ends_with(&format!("/{folder}\n")));
    run("parrot-nqp", &["--target=pir"]).prints("--target=pir\n");
}

#[test]
fn setup_overwrites_nothing_of_the_users() {
    let scratch = with_parrot_sources();
    scratch.write("sources/parrot", "the real one");
    scratch.run("setup sources --parrot sources").fails(1, &["is not empty"]);
    assert_eq!(scratch.read("sources/parrot"), b"the real one");
    scratch.run("setup new --parrot absent").fails(1, &["'absent' is not Parrot's sources"]);
    assert!(!scratch.path("new").exists());
}
