//! The type reference, made from the list of types and their tables of methods.

use super::{Kind, Method};

const INTRODUCTION: &str = "\
# Built-in types

This page is made from `vm/src/pmc/kind.rs` and each type's table of methods. After changing those, run
`UPDATE_DOCS=1 cargo test -p conure --lib reference`.

`new 'Name'` makes a PMC of a type. A type also has its parent's methods, and `does` its parent's roles. A `bool` is an
int that is 0 or 1, `any` is a value of any type, and `?` marks a parameter that may be left out.
[Numbers](numbers.md), [Strings](strings.md), [Containers](containers.md), [Objects](objects.md), [Calls](calls.md),
[Input and output](io.md) and [Loading](loading.md) describe how the types behave.
";

/// PIR's words for the Rust type of a parameter or a result.
fn in_pir(rust: &str) -> String {
    let paths = rust.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | ':'));
    let names = paths.filter_map(|path| path.rsplit(':').next()).filter(|name| !name.is_empty());
    let words = names.filter(|&name| name != "Option").map(|name| match name {
        "i64" => "int",
        "f64" => "num",
        "Str" => "string",
        "Pmc" => "pmc",
        "bool" => "bool",
        "Value" => "any",
        "Rest" => "any...",
        "Named" => "named...",
        other => panic!("the reference has no word for {other}"),
    });
    Vec::from_iter(words).join(", ") + if rust.contains("Option<") { "?" } else { "" }
}

fn signature(method: &Method) -> String {
    let (parameters, results) = (method.rust_types)();
    let parameters = Vec::from_iter(parameters[1..].iter().map(|rust| in_pir(rust))).join(", ");
    let results = in_pir(results);
    let arrow = if results.is_empty() { "" } else { " -> " };
    format!("{}({parameters}){arrow}{results}", method.name)
}

fn type_reference() -> String {
    let mut page = INTRODUCTION.to_owned();
    for (kind, summary) in Kind::ALL.iter().zip(Kind::SUMMARIES) {
        let vtable = kind.vtable();
        page += &format!("\n## {}\n\n{}", kind.name(), summary.trim());
        if let Some(parent) = vtable.parent().map(Kind::name) {
            page += &format!(" Its parent is [{parent}](#{}).", parent.to_lowercase());
        }
        if !vtable.provides().is_empty() {
            page += &format!(" It does `{}`.", vtable.provides().join("`, `"));
        }
        page += "\n";
        let mut methods = Vec::from_iter(vtable.methods().iter().map(signature));
        methods.sort();
        if !methods.is_empty() {
            page += &format!("\n```\n{}\n```\n", methods.join("\n"));
        }
    }
    page
}

#[test]
fn the_type_reference_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/types.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, type_reference()).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap() == type_reference();
    assert!(
        is_current,
        "docs/types.md is stale; run UPDATE_DOCS=1 cargo test -p conure --lib reference"
    );
}
