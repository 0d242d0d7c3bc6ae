//! Keeps the headers from drifting: the C compiler compares them with the Rust definitions.

use crate::toolchain::{Installation, output_of, project_path};
use regex_lite::Regex;
use std::collections::BTreeSet;
use std::process::Command;

fn text_of(folders: &[&str]) -> String {
    let entries = folders.iter().flat_map(|folder| project_path(folder).read_dir().unwrap());
    let files = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    files.map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

fn c_type(rust: &str) -> String {
    let inside = |wrapper: &str| rust.strip_circumfix(wrapper, '>');
    if let Some(target) = inside("Out<").or(rust.strip_prefix("*mut ")) {
        return format!("{} *", c_type(target));
    }
    if let Some(target) = inside("Option<") {
        return c_type(target);
    }
    match rust {
        "" => "void",
        "&Interpreter" | "Box<Interpreter>" | "Pmc" => "Parrot_PMC",
        "&Machine" => "conure_vm *",
        "Machine" => "conure_vm",
        "&Module" => "const conure_module *",
        "Box<Module>" => "conure_module *",
        "Status" => "conure_status",
        "Handle" => "conure_handle",
        "Signature" => "conure_signature",
        "Any" => "conure_any",
        "CType" => "conure_type",
        "CString" => "conure_string",
        "CValue" => "conure_value",
        "*const CValue" => "const conure_value *",
        "Function" => "conure_function",
        "Destructor" => "conure_destructor",
        "Writer" => "conure_writer",
        "Text" | "*const c_char" => "const char *",
        "WideText" => "const wchar_t *",
        "Items<Text>" => "const char *const *",
        "Words" => "const char **",
        "Items<u8>" => "const void *",
        "Octets" => "const unsigned char *",
        "UserData" => "void *",
        "InitArgs" => "Parrot_Init_Args *",
        "Str" => "Parrot_String",
        "Int" => "Parrot_Int",
        "UInt" => "Parrot_UInt",
        "Limits" => "conure_budgets",
        "&mut Limits" => "conure_budgets *",
        "Reason" => "conure_stop",
        "Extender" => "conure_extender",
        "&Interrupter" => "const conure_interrupter *",
        "Box<Interrupter>" => "conure_interrupter *",
        "usize" => "size_t",
        "i64" => "int64_t",
        "u32" => "uint32_t",
        "f64" => "double",
        "c_char" => "char",
        "c_int" => "int",
        "bool" | "wchar_t" | "..." => rust,
        _ => panic!("no C type for {rust}"),
    }
    .into()
}

/// The C types of the result and the parameters of a function that the pattern below matched.
fn c_signature(found: &regex_lite::Captures<'_>) -> (String, String) {
    let parameters = found["parameters"].split(',').filter_map(|one| one.split_once(": "));
    let types: Vec<String> = parameters.map(|(_, ty)| c_type(ty.trim())).collect();
    let result = c_type(found.name("result").map_or("", |result| result.as_str()));
    (result, if types.is_empty() { "void".into() } else { types.join(", ") })
}

#[test]
fn the_headers_declare_what_the_library_defines() {
    const SIGNATURE: &str = r"\((?<parameters>[^)]*)\)(?: -> (?<result>[^{;]*?))?\s*[{;]";
    let rust = text_of(&["vm/capi/src", "vm/capi/src/parrot"]);
    let (mut defined, mut c) = (BTreeSet::new(), String::from("#include \"imcc/api.h\"\n"));
    let function = Regex::new(&format!(r#"extern "C" fn (?<name>\w+){SIGNATURE}"#)).unwrap();
    for found in function.captures_iter(&rust) {
        let (result, parameters) = c_signature(&found);
        c += &format!("{result} {}({parameters});\n", &found["name"]);
        defined.insert(found["name"].to_owned());
    }
    let callback =
        Regex::new(&format!(r#"type (?<name>\w+) =\s+extern "C" fn{SIGNATURE}"#)).unwrap();
    for found in callback.captures_iter(&rust) {
        let (name, (result, parameters)) = (&found["name"], c_signature(&found));
        c += &format!("extern {} {name}; extern {result} (*{name})({parameters});\n", c_type(name));
    }
    let installed = Installation::new();
    let source = installed.path("prototypes.c");
    std::fs::write(&source, c).unwrap();
    let mut compiler = Command::new("cc");
    compiler.args(["-fsyntax-only", "-Werror", "-I"]).arg(installed.path("include"));
    output_of(compiler.arg(source));

    let headers = text_of(&["vm/include", "vm/include/parrot", "vm/include/imcc"]);
    let declaration = Regex::new(r"(?m)^(?:const )?\w+ \*?(\w+)\(").unwrap();
    let declared = declaration.captures_iter(&headers).map(|found| found[1].to_owned());
    assert_eq!(declared.collect::<BTreeSet<_>>(), defined);
}
