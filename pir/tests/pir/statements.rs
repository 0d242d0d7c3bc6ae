use crate::{assemble, code, in_sub};
use conure_pbc::{Constant, Op};

fn check(cases: &[(&str, &str)]) {
    for &(body, expected) in cases {
        assert_eq!(code(body), expected, "{body}");
    }
}

#[test]
fn operators_become_ops() {
    check(&[
        ("$I7 = $I9 + 1", "add $I0, $I1, 1"),
        ("$I0 >>>= 2", "lsr $I0, $I0, 2"),
        ("$I0 //= 2", "fdiv $I0, $I0, 2"),
        ("inc $I0", "inc $I0"),
        ("$P0 += 1", "add $P0, 1"),
        ("$P0 = $P0 + 1", "add $P0, $P0, 1"),
        ("$S0 .= 'a'", "concat $S0, $S0, \"a\""),
        ("$S0 = $S1 . 'a'", "concat $S0, $S1, \"a\""),
        ("$I0 = -$I1", "neg $I0, $I1"),
        ("$I0 = !$I1", "not $I0, $I1"),
        ("$I0 = ~$I1", "bnot $I0, $I1"),
        ("$I0 = $I1 ~~ $I2", "xor $I0, $I1, $I2"),
        ("$I0 = $S0 > 'a'", "islt $I0, \"a\", $S0"),
        ("$I0 = $P0 >= $P1", "isge $I0, $P0, $P1"),
        ("$P0 = null", "null $P0"),
    ]);
}

#[test]
fn ints_become_nums_only_where_no_form_takes_them() {
    check(&[
        ("$N0 = 1 / 2", "div $N0, 1.0, 2.0"),
        ("$N0 = $I0 * $I1", "set $N1, $I0 | set $N2, $I1 | mul $N0, $N1, $N2"),
        (
            "$N0 += $I0\n$N0 -= $I0",
            "set $N1, $I0 | add $N0, $N0, $N1 | set $N1, $I0 | sub $N0, $N0, $N1",
        ),
        ("$N0 = $N0 ** 2", "pow $N0, $N0, 2"),
    ]);
}

#[test]
fn conditions_become_branches() {
    check(&[
        ("a: if $I0 < 3 goto a", "L0: | lt $I0, 3, L0"),
        ("a: unless $I0 < 3 goto a", "L0: | le 3, $I0, L0"),
        ("a: unless $P0 < 3 goto a", "L0: | ge $P0, 3, L0"),
        ("a: unless null $S0 goto a", "L0: | unless_null $S0, L0"),
        ("if $P0, print\nprint:", "if $P0, L1 | L1:"),
        ("goto last\n.return (1)\nlast:", "branch L2 | .return (1) | L2:"),
    ]);
}

#[test]
fn keys_are_plain_values_constants_or_made() {
    check(&[
        ("$I0 = $P0[1]", "set $I0, $P0[1]"),
        ("$P0['a'; 2] = $S0", "set $P0[\"a\"; 2], $S0"),
        ("$I0 = exists $P0[$S0; 1]", "set $P1, [$S0; 1] | exists $I0, $P0[$P1]"),
        ("$P0 = new ['Hash']", "new $P0, [\"Hash\"]"),
        ("$P0 = get_global [$S0], 'x'", "set $P1, [$S0] | get_global $P0, $P1, \"x\""),
    ]);
}

#[test]
fn an_op_may_name_its_operand_types() {
    check(&[("set_i_ic $I0, 3", "set $I0, 3"), ("add_i_i $I0, $I1", "add $I0, $I0, $I1")]);
}

#[test]
fn tell_can_give_two_halves() {
    check(&[(
        "$I0 = tell $I1, $P0",
        "tell $I1, $P0 | shr $I0, $I1, 32 | band $I1, $I1, 4294967295",
    )]);
}

#[test]
fn variables_may_share_the_names_of_ops() {
    check(&[(
        ".local pmc iter\niter = iter $P0\n$P0 = iter\n$P0 = iter[0]\niter[0] = 1",
        "iter $P0, $P1 | set $P1, $P0 | set $P1, $P0[0] | set $P0[0], 1",
    )]);
}

#[test]
fn named_constants_take_their_declared_type() {
    check(&[
        (".const num two = 2\nsay two", "say 2.0"),
        (".const int one = 1.5\nsay one", "say 1"),
        (".const string version = 20\nsay version", "say \"20\""),
        (".const 'Float' $P0 = '1.5'", ".const \"Float\" $P0 = \"1.5\""),
    ]);
}

#[test]
fn a_call_is_one_op() {
    check(&[
        ("$I0 = f(1, 'a' => 2.5)", "$I0 = \"f\"(1, 2.5 :named(\"a\"))"),
        ("f($S0 => 1, $P0 :flat :named)", "\"f\"($S0 => 1, $P0 :flat :named)"),
        ("($I0 :optional, $I1 :opt_flag) = $P0()", "($I0 :optional, $I1 :opt_flag) = $P0()"),
        ("('a' => $I0) = $P0.$S0()", "($I0 :named(\"a\")) = $P0.$S0()"),
        (".local string m\n$P0.m()", ".local string m | $P0.m()"),
        ("$P0.utf8:\"\\xb1\"()", "$P0.utf8:\"\\x{b1}\"()"),
        (".tailcall $P0.'m'(1)", ".tailcall $P0.\"m\"(1)"),
    ]);
}

#[test]
fn long_forms_mean_the_same_as_short_ones() {
    check(&[
        (".begin_call\n.set_arg 1\n.call $P0\n.get_result $I0\n.end_call", "$I0 = $P0(1)"),
        (".begin_call\n.set_arg 1\n.invocant $P0\n.call 'm'\n.end_call", "$P0.\"m\"(1)"),
        (".begin_return\n.set_return $P0 :flat\n.end_return", ".return ($P0 :flat)"),
        (".begin_yield\n.set_yield 1\n.end_yield", ".yield (1)"),
        (
            "set_label $P1, back\n.begin_call\n.call $P0, $P1\nback:\n.get_result $I0\n.end_call",
            "set_label $P0, L3 | set_args \"()\" | invoke $P1, $P0 | L3: | get_results \"(0x0)\", $I0",
        ),
        (
            ".begin_call\n.call f\nback:\n.end_call",
            "find_sub_not_null $P0, \"f\" | set_args \"()\" | invokecc $P0 | get_results \"()\"",
        ),
    ]);
}

#[test]
fn flag_strings_become_signatures() {
    check(&[
        (
            "set_args '0, 0b100000, 512, 0', 1, $P0, 'a', 2",
            "set_args \"(0x0, 0x20, 0x200, 0x0)\", 1, $P0, \"a\", 2",
        ),
        ("get_results '(0x82, 0x100)', $P0, $I0", "get_results \"(0x80, 0x100)\", $P0, $I0"),
    ]);
}

#[test]
fn calls_of_one_shape_share_a_signature() {
    let module = assemble(in_sub("$I0 = f(1)\n$I1 = g($I0)\n$P0 = $P1\nend"));
    let signatures =
        module.constants.iter().filter(|constant| matches!(constant, Constant::Signature(_)));
    assert_eq!(signatures.count(), 1);
    let ops = Vec::from_iter(module.subs[0].code.iter().map(|instruction| instruction.op));
    assert_eq!(ops, [Op::call, Op::call, Op::set_pmc, Op::end]);
}
