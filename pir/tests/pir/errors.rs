use crate::{TestHost, error, in_sub};

#[test]
fn several_errors_come_in_one_run_with_advice() {
    let text = "\
.sub main :mian
    .local int count
    pritn 'hello'
\tcuont = 1
    $I0 = length $P0
    $P0 = dlfunc $P1, 'puts', 'it'
    say utf8:\"é\", .CONST
    $I0 = count -1
    goto fnish
  finish:
.end
.sub open
";
    let errors = TestHost::default().assemble(text).unwrap_err();
    assert_eq!((errors.errors[5].line, errors.errors[5].column), (7, 19));
    insta::assert_snapshot!(errors);
}

#[test]
fn an_error_shows_the_macros_and_includes_that_led_to_it() {
    let macros =
        ".macro inner(x)\n    add .x, 'one'\n.endm\n.macro outer(x)\n    .inner(.x)\n.endm\n";
    let mut host = TestHost::with(&[("macros.pir", macros), ("body.pir", ".outer($I0)\n")]);
    insta::assert_snapshot!(
        host.assemble(in_sub(".include 'macros.pir'\n.include 'body.pir'")).unwrap_err()
    );
}

#[test]
fn mistakes_are_named() {
    for (body, message) in [
        ("a:\na:", "Label 'a' already defined"),
        (".local int a\n.local pmc a", "duplicated identifier"),
        (".lex 'a', $P0\n.lex 'a', $P1", "Multiple declarations of lexical 'a'"),
        (".const int a = 1\na = 2", "a constant cannot be changed"),
        (".const pmc a = 'b'", "wrong .const value"),
        ("$P0.lower()", "Bareword method name 'lower' not allowed"),
        ("$S0()", "Sub isn't a PMC"),
        ("$S0.'m'()", "object isn't a PMC"),
        ("say $str", "'$str' is not a valid register name"),
        ("f('a' => 1, 2)", "named arguments must follow all positional arguments"),
        (".param int a :named\n.param int b", "named parameters must follow all positional"),
        (".param int a :named('a') :named('b')", "more than one name"),
        (".param int a :slurpy", "must be a pmc"),
        ("set_args '0', 1, 2", "1 flags for 2 values"),
        ("get_params '0', 1", "a constant cannot receive"),
        (".begin_call\n.end_call", "expected '.call'"),
        (".begin_return", "this has no '.end_return'"),
        ("a: if null $I0 goto a", "has no form for the operands (int, label)"),
        ("$I0 = 1 + 2 + 3", "one operator"),
        (".include 'gone.pir'", "cannot include 'gone.pir': no such file"),
        (".macro m(a)\n.endm\n.m(1, 2)", "Macro 'm' requires 1 arguments, but 2 given"),
        (".macro m(a)\n.endm\n.m(1", "End of file reached"),
        (".macro m", "End of file reached"),
        ("goto .$a", "Invalid LABEL outside of macro"),
        (".end\n.sub f :outer('g')", "Undefined :outer sub 'g'."),
        (".end\n.sub f :vtable", "'f' is not a vtable"),
        (".end\nsay 1", "all code belongs in a sub"),
    ] {
        let found = error(&in_sub(body));
        assert!(found.contains(message), "{body}: {found}");
    }
}

#[test]
fn mutated_sources_give_errors_with_places_and_never_panic() {
    let original = br#".macro m(a)
.label $l:
.macro_local int v
if .a goto .$l
.endm
.macro_const C utf8:"\x{e9}"
.sub f :method :multi(_, ['A']) :immediate
.param int a :optional
.param int b :opt_flag
.annotate 'k', 1
.const 'Sub' s = 'f'
.m({a < -1.5e3})
($P0, $S0 :named('n')) = self.'m'(.C, <<'E', s :flat)
text
E
=pod
=cut
.begin_call
.set_arg $P0[a; 0x1]
.call s, $P0
x: .get_result a
.end_call
set_args '(0x200, 0)', 'n', 1
.end
"#;
    let mut rng = fastrand::Rng::with_seed(7);
    let mut refused = 0;
    for _ in 0..2000 {
        let mut text = original.to_vec();
        for _ in 0..rng.usize(1..4) {
            let (at, from) = (rng.usize(..=text.len()), rng.usize(..original.len() - 12));
            match rng.u8(..8) {
                0 => text.truncate(at),
                1 | 2 => text.insert(at, rng.u8(..)),
                3 | 4 => drop(text.drain(at..text.len().min(at + rng.usize(..12)))),
                _ => drop(text.splice(at..at, original[from..][..rng.usize(..12)].iter().copied())),
            }
        }
        for error in
            TestHost::default().assemble(&text).err().into_iter().flat_map(|all| all.errors)
        {
            refused += 1;
            assert!(error.to_string().contains(&format!("test.pir:{}:", error.line)), "{error}");
            assert!(!error.message.contains(", instruction "), "only the verifier saw: {error}");
        }
    }
    assert!(refused > 1000);
}
