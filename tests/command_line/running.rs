//! Options, arguments and exit statuses.

use crate::{Outcome, Scratch, main_with};

const ECHO: &str = ".param pmc argv\n$S0 = join '|', argv\nsay $S0";

#[test]
fn everything_after_the_file_is_the_programs() {
    let scratch = Scratch::new();
    scratch.write("echo.pir", main_with(ECHO));
    scratch.run("echo.pir -o x -O2 --help -- check").prints("echo.pir|-o|x|-O2|--help|--|check\n");
    scratch.run("echo.pir check").prints("echo.pir|check\n");
    scratch.run("echo.pir -- a").prints("echo.pir|--|a\n");
}

#[test]
fn a_dash_is_standard_input() {
    let scratch = Scratch::new();
    Outcome::of(scratch.conure().args(["-", "a"]).write_stdin(main_with(ECHO))).prints("-|a\n");
}

#[test]
fn the_status_is_the_programs() {
    let scratch = Scratch::new();
    let outcome = scratch.write("exit.pir", main_with("print 'so far'\nexit 42")).run("exit.pir");
    assert_eq!(outcome, Outcome { status: Some(42), stdout: "so far".into(), stderr: "".into() });
    scratch.write("return.pir", main_with(".return (3)")).run("return.pir").prints("");
}

#[test]
fn an_uncaught_exception_is_status_1_and_keeps_the_output() {
    let scratch = Scratch::new();
    scratch.write("die.pir", main_with("print 'before'\ndie 'it broke'"));
    assert_eq!(
        scratch.run("die.pir").fails(1, &["it broke", "main", "die.pir:3"]).stdout,
        "before"
    );
}

#[test]
fn a_refused_file_is_status_1() {
    let scratch = Scratch::new();
    scratch.run("absent.pir").fails(1, &["cannot read 'absent.pir'"]);
    scratch.write("folder/file", "").run("folder").fails(1, &["'folder' is a directory"]);
    scratch.write("typo.pir", main_with("sya 1")).run("typo.pir").fails(1, &["typo.pir:2", "sya"]);
}

#[test]
fn a_wrong_command_line_is_status_2() {
    let scratch = Scratch::new();
    scratch.run("").fails(2, &["Usage:"]);
    scratch.run("--no-jjit x.pir").fails(2, &["--no-jit"]);
    scratch.run("--max-depth 0 x.pir").fails(2, &["--max-depth"]);
}

#[test]
fn parrots_tuning_options_are_accepted() {
    let scratch = Scratch::new();
    scratch.write("echo.pir", main_with(ECHO));
    let tuning = "-O2 --optimize=1 -R fast -X dynext -g ms2 --gc=gms --gc-nursery-size=0.01 \
                  --gc-debug --hash-seed F00F --leak-test --output-pbc -G -O";
    scratch.run(&format!("{tuning} echo.pir")).prints("echo.pir\n");
}

#[test]
fn pasm_is_known_by_name_or_by_option() {
    let scratch = Scratch::new();
    let pasm = "set I0, 7\nsay I0\nend\n";
    scratch.write("seven.pasm", pasm).run("seven.pasm").prints("7\n");
    scratch.write("seven", pasm).run("-a seven").prints("7\n");
    scratch.run("seven").fails(1, &["seven:1"]);
}

#[test]
fn preprocessing_expands_and_runs_nothing() {
    let scratch = Scratch::new();
    scratch.write("m.pir", ".macro_const N 12\n.sub m :immediate\nsay .N\n.end\n");
    scratch.run("-E m.pir").prints(".sub m :immediate\n    say 12\n.end\n");
}

#[test]
fn an_ordinary_text_file_works() {
    let scratch = Scratch::new();
    scratch.write("dos.pir", "\u{FEFF}.sub m\r\nsay 'hi'\r\n.end").run("dos.pir").prints("hi\n");
}

#[test]
fn a_file_with_only_carriage_returns_is_refused() {
    let scratch = Scratch::new();
    scratch.write("old.pir", "# note\r.sub m\rsay 'hi'\r.end\r");
    scratch.run("old.pir").fails(1, &["old.pir:1", "carriage return"]);
}

#[test]
fn spaces_after_cut_still_end_pod() {
    let scratch = Scratch::new();
    scratch.write("pod.pir", "=head1 A\n\n=cut  \n.sub m\nsay 'hi'\n.end\n");
    scratch.run("pod.pir").prints("hi\n");
}

#[test]
fn max_depth_moves_the_recursion_limit() {
    let scratch = Scratch::new();
    let descend =
        ".sub down\n.param int n\nif n == 0 goto done\n$I0 = n - 1\ndown($I0)\ndone:\n.end";
    scratch.write("deep.pir", main_with("down(2000)\nsay 'back'") + descend);
    scratch.run("deep.pir").fails(1, &["maximum recursion depth exceeded"]);
    scratch.run("--max-depth 3000 deep.pir").prints("back\n");
}

#[test]
fn stats_go_to_standard_error_and_repeat() {
    let scratch = Scratch::new();
    scratch.write("hi.pir", main_with("say 'hi'"));
    let first = scratch.run("--no-jit --stats hi.pir").fails(0, &["ops: ", "calls: "]);
    assert_eq!(first.stdout, "hi\n");
    assert_eq!(scratch.run("--no-jit --stats hi.pir"), first);
}

#[test]
fn generated_handlers_and_looks_at_a_frame_capture_nothing() {
    let routine = "
        .sub routine
            .lex 'x', $P9
            $P0 = new ['ExceptionHandler'], 65536
            set_label $P0, returned
            push_eh $P0
            $P0 = new 'ExceptionHandler'
            set_label $P0, looped
            $P0.'handle_types'(65544, 65545)
            push_eh $P0
            leave()
            .return ()
          looped:
            .get_results ($P1)
            .return ('looped')
          returned:
            .get_results ($P1)
            $P0 = getattribute $P1, 'payload'
            .return ($P0)
        .end
        .sub leave
            $P0 = getinterp
            $P1 = $P0['lexpad'; 1]
            $P1 = $P0['annotations'; 1]
            $P1 = $P0['sub'; 1]
            $P0 = new 'Exception', 65536
            setattribute $P0, 'payload', $P1
            throw $P0
        .end\n";
    let scratch = Scratch::new();
    scratch.write("leave.pir", main_with("$P0 = routine()\nsay $P0") + routine);
    let outcome = scratch.run("--stats leave.pir").fails(0, &["heap_frames: 0\n"]);
    assert_eq!(outcome.stdout, "routine\n");
}
