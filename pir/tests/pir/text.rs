use crate::{TestHost, assemble, brief, code, error, in_sub};

#[test]
fn literals_have_their_values() {
    for (literal, value) in [
        ("010", "10"),
        ("0o10", "8"),
        ("0b11", "3"),
        ("0xFFFFFFFFFFFFFFFF", "-1"),
        ("-9223372036854775808", "-9223372036854775808"),
        ("9223372036854775808", "9.223372036854776e18"),
        ("1.", "1.0"),
        ("-.5e1", "-5.0"),
        (r"'a\n\'", r#""a\\n\\""#),
        (r#""\e\x414\101\cA\x{7f}\"\$\\""#, r#""\x{1b}A4A\x{1}\x{7f}\"$\\""#),
        (r#"utf8:"é\u00e9\U0001F99C""#, r#"utf8:"\x{e9}\x{e9}\x{1f99c}""#),
        (r#"iso-8859-1:"é""#, r#"iso-8859-1:"\x{c3}\x{a9}""#),
        (r#"unicode:"a""#, r#"utf8:"a""#),
    ] {
        assert_eq!(code(&format!("say {literal}")), format!("say {value}"));
    }
}

#[test]
fn bad_literals_are_refused() {
    for (literal, message) in [
        (r#""a\qb""#, r"Illegal escape sequence \q in 'a\qb'"),
        (r#""\u123y""#, "Illegal escape sequence"),
        (r#""\xe9""#, "Lossy conversion"),
        ("'é'", "Invalid character in ASCII string"),
        (r#"utf8:"\x{D800}""#, "Invalid character U+D800"),
        (r#"ucs2:"\x{12345}""#, "Invalid character U+12345"),
        (r#"ebcdic:"a""#, "encoding 'ebcdic' not found"),
        ("\"open", "not closed"),
        ("<<'END'", "the heredoc never ends"),
        ("0x10000000000000000", "integer of 64 bits"),
    ] {
        let found = error(&in_sub(&format!("say {literal}")));
        assert!(found.contains(message), "{literal}: {found}");
    }
}

#[test]
fn heredocs_follow_their_line() {
    assert_eq!(
        code("f(<<'A', <<\"B\", 1) # note\n\\t\n=pod\nA\n\\t\n B\nB\nsay 2"),
        r#""f"("\\t\n=pod\n", "\t\n B\n", 1) | say 2"#
    );
}

#[test]
fn ordinary_files_just_work() {
    let plain = assemble(".sub main\nsay <<'E'\na\nE\n.end\n");
    let odd = b"\xEF\xBB\xBF=pod \xFF\r\n=cut\r\n.sub\tmain # \xE9\xC3\xA9\r\n\tsay <<'E'\r\na\r\nE\r\n.end";
    assert_eq!(brief(&assemble(odd)), brief(&plain));
}

#[test]
fn lines_are_counted_through_heredocs_pod_includes_and_directives() {
    let mut host = TestHost::with(&[("inner.pir", "\nnoop")]);
    let body =
        "say <<'E'\na\nE\n=pod\n=cut\nnoop\n.include 'inner.pir'\n.file 'x.y'\n.line 50\nnoop";
    let module = host.assemble(in_sub(body)).unwrap();
    let lines = module.subs[0].lines.iter().map(|line| (module.text(line.file), line.line));
    let expected = [("test.pir", 2), ("test.pir", 7), ("inner.pir", 2), ("x.y", 50), ("x.y", 51)];
    assert_eq!(Vec::from_iter(lines), expected);
}
