//! `conure debug`, scripted through standard input.

use crate::{Outcome, Scratch, library_saying, main_with};

/// `commands` are separated by commas.
fn debug(scratch: &Scratch, arguments: &str, commands: &str) -> Outcome {
    let mut command = scratch.conure();
    command.arg("debug").args(arguments.split(' '));
    Outcome::of(command.write_stdin(commands.replace(',', "\n") + "\n"))
}

/// The place of each stop.
fn stops(file: &str, commands: &str) -> String {
    let output = debug(&Scratch::with_samples(), file, commands).stdout;
    let places =
        output.lines().filter_map(|line| Some(line.strip_prefix('\'')?.split_once(" at ")?.1));
    Vec::from_iter(places).join(" ")
}

#[test]
fn step_enters_calls_next_does_not_and_finish_leaves_them() {
    assert_eq!(stops("a.pir", "s,s,s,s"), "a.pir:4 a.pir:5 a.pir:12 a.pir:13 a.pir:6");
    assert_eq!(stops("a.pir", "n,,,"), "a.pir:4 a.pir:5 a.pir:6 a.pir:7 a.pir:4");
    assert_eq!(stops("a.pir", "b square,c,finish"), "a.pir:4 a.pir:12 a.pir:6");
}

#[test]
fn a_session_with_breakpoints_frames_and_variables() {
    let commands = "break 13,c,c,bt,print n $I7 i,up,locals,b,delete 1,c";
    debug(&Scratch::with_samples(), "a.pir", commands).prints(
        "\
'main' at a.pir:4
    4      inc i
Breakpoint 1 at a.pir:13
Breakpoint 1
'square' at a.pir:13
   13      .return ($I7)
Breakpoint 1
'square' at a.pir:13
   13      .return ($I7)
*0 'square' at a.pir:13
 1 'main' at a.pir:5
n = 2
$I7 = 4
There is no variable 'i' here; 'locals' lists them.
'main' at a.pir:5
    5      $I0 = square(i)
i = 2
sum = 1
$I0 = 1
Breakpoint 1 at a.pir:13
14
",
    );
}

#[test]
fn it_follows_annotations_and_stops_at_an_uncaught_exception() {
    assert_eq!(stops("toy.pir", "b a.toy:1,c,c"), "a.toy:2 a.toy:1 a.toy:1");
    let outcome =
        debug(&Scratch::with_samples(), "toy.pir", "c,p x,list,c").fails(1, &["Divide by zero"]);
    assert!(outcome.stdout.contains("Uncaught exception: Divide by zero\n'invert' at a.toy:1"));
    assert!(outcome.stdout.ends_with("x = 0\n    1> fun invert(x) = 1 / x\n    2  invert(0)\n"));
}

#[test]
fn catch_stops_at_exceptions_that_a_handler_takes() {
    let scratch = Scratch::new();
    scratch.write("a.pir", main_with("push_eh on\ndie 'oh'\non:\n.get_results ($P0)\nsay $P0"));
    assert!(!debug(&scratch, "a.pir", "c").output().contains("Exception"));
    let output = debug(&scratch, "a.pir", "catch on,c,c").output();
    assert!(
        output.ends_with("Exception: oh\n'main' at a.pir:3\n    3  die 'oh'\noh\n"),
        "{output}"
    );
}

#[test]
fn values_are_shown_without_running_the_programs_code() {
    let program = r#"
.sub main :main
    .param pmc argv
    .local pmc point, table, unset
    .lex '$table', table
    $P0 = newclass 'Point'
    addattribute $P0, 'x'
    point = new 'Point'
    table = new 'Hash'
    table['self'] = table
    $P1 = box 1.5
    setattribute point, 'x', $P1
    inner()
.end
.sub inner :outer('main')
    noop
.end
.namespace ['Point']
.sub get_string :vtable
    die 'asked'
.end
"#;
    let commands = "b inner,c,p $table,up,p point unset argv";
    let output = debug(Scratch::new().write("a.pir", program), "a.pir -t1", commands).output();
    for line in [
        r#"$table = Hash {"self": Hash {"self": Hash {... 1 more}}}"#,
        r#"point = Point {"x": Float(1.5)}"#,
        "unset = null",
        r#"argv = ResizableStringArray ["a.pir", "-t1"]"#,
    ] {
        assert!(output.contains(line), "{output}");
    }
}

#[test]
fn a_breakpoint_waits_for_a_library() {
    let scratch = Scratch::new();
    scratch.write("a.pir", main_with("load_bytecode 'b.pir'")).write("b.pir", library_saying("hi"));
    let output = debug(&scratch, "a.pir", "b b.pir:2,c").output();
    assert!(
        output.contains("no code has been loaded yet\nBreakpoint 1\n'announce' at "),
        "{output}"
    );
}

#[test]
fn wrong_commands_lose_nothing() {
    let output = debug(&Scratch::with_samples(), "a.pir", "jump,d 9,frame x,down,up,c").output();
    assert!(output.contains("'jump' is not a command") && output.contains("no breakpoint 9"));
    assert_eq!(output.matches("no such call").count(), 3);
    assert!(output.ends_with("14\n"));
}

#[test]
fn an_interrupt_returns_to_the_prompt() {
    // The child's parent is the debugger.
    let program = main_with("$I1 = 5\n$I0 = spawnw 'kill -INT $PPID'\nagain: goto again");
    let output = debug(Scratch::new().write("a.pir", program), "a.pir", "c,p $I1").output();
    assert!(
        output.contains("Interrupted\n'main' at a.pir:4") && output.ends_with("$I1 = 5\n"),
        "{output}"
    );
}
