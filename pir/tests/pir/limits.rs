use crate::{TestHost, assemble, error, in_sub};

fn repeated(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

#[test]
fn recursion_in_macros_and_includes_is_refused() {
    assert!(error(".macro m\n.m\n.endm\n.m\n").contains("macros are nested deeper than the limit"));
    assert!(error(".macro m .m .endm\n.m()").contains("limit"));
    let mut host = TestHost::with(&[("self.pir", ".include 'self.pir'\n")]);
    let errors = host.assemble(".include 'self.pir'").unwrap_err();
    assert_eq!(errors.errors[0].message, "includes are nested deeper than the limit of 200");
    assert!(errors.to_string().lines().count() < 50);
}

#[test]
fn macros_that_multiply_are_refused() {
    let doubling = repeated(40, |n| format!(".macro m{}(a)\n.m{n}({{.a .a}})\n.endm\n", n + 1));
    let found = error(&format!(".macro m0(a)\n.endm\n{doubling}.m40(x)"));
    assert!(found.contains("limit of 1000000 tokens"), "{found}");
}

#[test]
fn arity_is_limited() {
    let call = |count: usize| in_sub(&format!("f({}$I0)", "$I0, ".repeat(count - 1)));
    assert_eq!(assemble(call(65_535)).subs[0].code.len(), 2);
    assert_eq!(error(&call(65_536)), "more than 65535 values in one list");
}

#[test]
fn nesting_is_limited() {
    let subs = repeated(1000, |n| format!(".sub s{} :outer(s{n})\n.end\n", n + 1));
    assert_eq!(error(&format!(".sub s0\n.end\n{subs}")), "subs nest deeper than the limit of 1000");
    let path = "'a';".repeat(64);
    assert_eq!(
        error(&format!(".namespace [{path}'a']")),
        "namespaces nest deeper than the limit of 64"
    );
    let keys = repeated(65, |n| format!(".annotate 'k{n}', 1\n"));
    assert_eq!(error(&in_sub(&keys)), "more annotation keys than the limit of 64");
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let errors = TestHost::default().assemble(in_sub(&"oops\n".repeat(1000))).unwrap_err();
    assert_eq!(errors.errors.len(), 20);
    assert!(errors.to_string().ends_with("Too many errors. Correct some first."));
}
