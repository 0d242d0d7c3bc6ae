use crate::{TestHost, assemble, brief, code, error, source};
use conure_pbc::{Constant, Module, Op, Operand, Sub};
use conure_pir::Syntax;

/// For each call or `.const 'Sub'` in the first sub named `caller`, the sub to which it is bound.
fn bindings(module: &Module) -> Vec<Option<u32>> {
    let caller = module.subs.iter().find(|sub| module.text(sub.name) == "caller").unwrap();
    let operands = caller.code.iter().flat_map(|instruction| instruction.operands());
    let bound = operands.filter_map(|operand| match operand {
        Operand::Constant(id) if let Constant::Sub(sub) = module.constant(id) => Some(Some(sub.0)),
        Operand::Constant(id) if let Constant::Str(_) = module.constant(id) => Some(None),
        _ => None,
    });
    bound.collect()
}

#[test]
fn a_call_is_bound_to_the_first_plain_sub_of_its_namespace() {
    let module = assemble(
        ".sub caller\nlater()\n'multi'()\nforeign()\n.tailcall caller()\n.end
         .sub later\n.end\n.sub later\n.end\n.sub multi :multi()\n.end
         .namespace ['Other']\n.sub foreign\n.end",
    );
    assert_eq!(bindings(&module), [Some(1), None, None, Some(0)]);
}

#[test]
fn a_call_prefers_its_own_hll() {
    let module =
        assemble(".sub f\n.end\n.sub g\n.end\n.HLL 'x'\n.sub f\n.end\n.sub caller\nf()\ng()\n.end");
    assert_eq!(bindings(&module), [Some(2), Some(1)]);
}

#[test]
fn a_lexical_keeps_a_call_unbound() {
    let module = assemble(
        ".sub outer\n.lex 'f', $P0\n.end
         .sub caller :outer('outer')\nf()\ng()\nh()\n.lex 'g', $P0\n.end
         .sub f\n.lex 'h', $P0\n.end\n.sub g\n.end\n.sub h\n.end",
    );
    assert_eq!(bindings(&module), [None, None, Some(4)]);
}

#[test]
fn a_sub_constant_is_found_by_subid_then_name_then_at_run_time() {
    let module = assemble(
        ".sub caller\n.const 'Sub' a = 'f'\n.const 'Sub' b = 'g'\n.const 'Sub' c = 'none'\n.end
         .sub f :subid('x')\n.end\n.sub g :subid('f')\n.end",
    );
    assert_eq!(bindings(&module), [Some(2), Some(2), None]);
    assert_eq!(module.subs[0].code.iter().nth(2).unwrap().op, Op::find_sub_not_null);
}

#[test]
fn an_outer_sub_may_be_the_one_that_is_compiling() {
    let sub = &assemble(".sub f :outer(running)\n.end").subs[0];
    assert_eq!((sub.outer, sub.flags.outer_is_compiler), (None, true));
}

#[test]
fn an_hll_keeps_its_spelling_and_resets_the_namespace() {
    let module = assemble(".namespace ['A']\n.HLL 'Tcl'\n.sub f\n.end");
    let sub = &module.subs[0];
    assert_eq!(
        (module.text(sub.hll), module.text(sub.hll_name), sub.namespace.len()),
        ("tcl", "Tcl", 0)
    );
}

#[test]
fn flags_decide_what_the_namespace_lists() {
    for (flags, entry) in [
        ("", Some("name")),
        (":anon :nsentry('x')", None),
        (":method", None),
        (":vtable", None),
        (":method :nsentry", Some("name")),
        (":method :multi(_)", Some("name")),
        (":nsentry('x')", Some("x")),
    ] {
        let module = assemble(format!(".sub name {flags}\n.end"));
        assert_eq!(module.subs[0].nsentry.map(|id| module.text(id)), entry, "{flags}");
    }
}

#[test]
fn each_run_of_params_is_one_get_params() {
    assert_eq!(
        code(".param int a\n.local int x\n.param int b :named\n.yield (a)\n.param int c"),
        ".param int a | .param int b :named(\"b\") | .local int x | .local int c | .yield (a) \
         | get_params \"(0x0)\", c"
    );
    let method = assemble(".sub m :method\nagain: goto again\n.end");
    assert_eq!(brief(&method), ".sub \"m\" :method(\"m\") | L1: | branch L1 | .end");
}

#[test]
fn a_method_receives_its_invocant_once() {
    let implicit = brief(&assemble(".sub m :method\n.param int a\n.yield ()\n.param int b\n.end"));
    let explicit = ".sub m :method\n.param pmc self\n.param int a\n.yield ()\n.param int b\n.end";
    assert_eq!(brief(&assemble(explicit)), implicit);
    assert!(implicit.contains(".yield () | get_params \"(0x0)\", b"), "{implicit}");
}

#[test]
fn annotations_carry_over_to_later_subs() {
    let module = assemble(".sub f\n.annotate 'a', 1\nnoop\n.annotate 'a', 2\n.end\n.sub g\n.end");
    assert!(brief(&module).ends_with(".sub \"g\" | .annotate \"a\", 2 | .return () | .end"));
}

#[test]
fn only_a_global_constant_outlives_its_sub() {
    let text = ".const int a = 1\n.sub f\n.globalconst int b = 2\n.const int c = 3\n.end\n.sub g\nsay a\nsay b\n";
    assert!(brief(&assemble(format!("{text}.end"))).contains("say 1 | say 2"));
    assert_eq!(error(&format!("{text}say c\n.end")), "undefined identifier 'c'");
}

#[test]
fn immediate_subs_see_each_sub_once_and_what_they_need_again() {
    let mut host = TestHost::default();
    let text = ".sub helper\nlater()\n.end\n.sub unused\n.end\n.sub first :immediate\n.end
                .sub later\n.end\n.sub second :immediate\nhelper()\n.end\n.sub last\n.end";
    let module = host.assemble(text).unwrap();
    assert_eq!(module.subs[4].result.as_deref(), Some(&b"second"[..]));
    let shown = host.runs.iter().map(|(module, sub)| {
        let name = |sub: &Sub| {
            format!("{}{}", module.text(sub.name), if sub.flags.anon { "*" } else { "" })
        };
        format!("{} in {}", sub.0, Vec::from_iter(module.subs.iter().map(name)).join(" "))
    });
    assert_eq!(Vec::from_iter(shown), ["2 in helper unused first", "2 in helper* later second"]);
}

#[test]
fn no_immediate_sub_runs_after_an_error() {
    let mut host = TestHost::default();
    let errors =
        host.assemble(".sub fails :immediate\n.end\n.sub next :immediate\n.end").unwrap_err();
    assert_eq!(errors.errors[0].message, "this :immediate sub failed: it threw");
    assert_eq!(host.runs.len(), 1);
}

#[test]
fn pasm_has_bare_registers_and_ends_the_program() {
    let text = "set I5, 1\n.namespace ['A']\n.pcc_sub :main start:\n.const 'Sub' P0 = 'start'\nif I1, start";
    let module =
        conure_pir::assemble(source("a.pasm", text), Syntax::Pasm, &mut TestHost::default());
    assert_eq!(
        brief(&module.unwrap()),
        ".sub \"\" :anon | set $I0, 1 | end | .end | .namespace [\"A\"] | .sub \"start\" :main | L0: \
         | .const 'Sub' $P0 = \"start\" | if $I0, L0 | end | .end"
    );
}
