use crate::{TestHost, assemble, brief, code, source};
use conure_pir::{Syntax, preprocess};

const LOOP: &str = ".macro Loop(test, body)\n.label $top:\n.body\nif .test goto .$top\n.endm\n";

#[test]
fn arguments_in_braces_span_lines_and_labels_are_unique() {
    assert_eq!(
        code(&format!("{LOOP}.Loop($I0 < 3, {{\n.Loop($I1, {{ f(1, 2) }})\ninc $I0\n}})")),
        "L0: | \"f\"(1, 2) | if $I0, L0 | inc $I1 | lt $I1, 3, L0"
    );
}

#[test]
fn macro_locals_are_separate_in_each_expansion() {
    assert_eq!(
        code(".macro m(v)\n.macro_local int x\n.x = .v\n.endm\n.m(1)\n.m(2)"),
        ".local int x@1 | .local int x@2 | set x@1, 1 | set x@2, 2"
    );
}

#[test]
fn small_macros_work_within_a_line() {
    let macros =
        ".macro_const A 4\n.macro_const R $S9\n.macro five\n5\n.endm\n.macro NL()\n.endm\n";
    assert_eq!(
        code(&format!("{macros}.R = .A .NL() say .five\nsay .five()")),
        "set $S0, 4 | say 5 | say 5"
    );
}

#[test]
fn preprocessed_text_is_the_same_program() {
    let text = format!(
        ".include 'a.pasm'\n{LOOP}.sub main :main # entry\n.Loop($P0, {{ $S0 = $P0.'m'(.A, <<'E') \nx\nE\n}})\n\
         $S0 = $S0 . 'a'\n$P0[1; 2] = -1.5\n.end"
    );
    let mut host = TestHost::with(&[("a.pasm", ".macro_const A 1")]);
    let expanded = preprocess(source("test.pir", &text), Syntax::Pir, &mut host).unwrap();
    assert_eq!(brief(&assemble(&expanded)), brief(&host.assemble(&text).unwrap()));
    insta::assert_snapshot!(expanded);
}
