//! How includes, libraries and languages are found.

use crate::{Outcome, Scratch, library_saying, main_with};

/// How a file written by Parrot starts.
pub const PARROT_BYTECODE: &[u8] = b"\xFEPBC\r\n\x1A\n\x08\x00\x00\x08\x02\x00\x0d\x01";

fn loading(name: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("main.pir", main_with(&format!("load_bytecode '{name}'")));
    scratch
}

#[test]
fn the_last_option_is_searched_first_then_the_environment_then_here() {
    let scratch = Scratch::new();
    scratch.write("main.pir", main_with(".include 'part.pir'\nload_bytecode 'library.pir'"));
    for folder in ["a", "b", "c", "."] {
        scratch.write(format!("{folder}/part.pir"), format!("print '{folder}'\n"));
        scratch.write(format!("{folder}/library.pir"), library_saying(folder));
    }
    let run_with_environment = |arguments: &[&str]| {
        let variables = [("PARROT_INCLUDE", "absent:c"), ("PARROT_LIBRARY", "absent:c")];
        Outcome::of(scratch.conure().envs(variables).args(arguments))
    };
    run_with_environment(&["-I", "a", "-Ib", "-L", "b", "-La", "main.pir"]).prints("ba\n");
    run_with_environment(&["main.pir"]).prints("cc\n");
    scratch.run("main.pir").prints("..\n");
}

#[test]
fn an_include_is_found_beside_the_file_that_names_it() {
    let scratch = Scratch::new();
    scratch
        .write("src/main.pir", main_with(".include 'part.pir'"))
        .write("src/part.pir", "say 1\n");
    scratch.run("src/main.pir").prints("1\n");
}

#[test]
fn only_a_chosen_folder_replaces_a_built_in_include() {
    let scratch = Scratch::new();
    scratch.write("main.pir", main_with(".include 'iglobals.pasm'\nsay .IGLOBALS_LIB_PATHS"));
    for folder in [".", "mine"] {
        scratch.write(format!("{folder}/iglobals.pasm"), ".macro_const IGLOBALS_LIB_PATHS 77\n");
    }
    scratch.run("main.pir").prints("9\n");
    scratch.run("-I mine main.pir").prints("77\n");
}

#[test]
fn a_failed_search_says_where_it_looked_and_what_to_do() {
    let scratch = loading("PGE.pbc");
    let advice = ["looked in: two, one, ./", "conure setup"];
    scratch
        .run("-L one -L two main.pir")
        .fails(1, &["couldn't find file 'PGE.pbc'"])
        .fails(1, &advice);
    scratch.write("include.pir", ".include 'hllmacros.pir'\n");
    scratch.run("-I one -I two include.pir").fails(1, &["'hllmacros.pir'"]).fails(1, &advice);
}

#[test]
fn bytecode_and_source_stand_in_for_each_other() {
    let scratch = loading("library.pbc");
    scratch.write("library.pasm", ".pcc_sub :load announce:\nsay 'pasm'\nreturncc\n");
    scratch.run("main.pir").prints("pasm\n");
    scratch.write("library.pir", library_saying("pir")).run("main.pir").prints("pir\n");
    scratch.write("other.pir", library_saying("pbc")).run("-o library.pbc other.pir").prints("");
    scratch.run("main.pir").prints("pbc\n");
    loading("library.pir")
        .write("library.pbc", scratch.read("library.pbc"))
        .run("main.pir")
        .prints("pbc\n");
}

#[test]
fn parrots_bytecode_gives_way_to_its_source() {
    let scratch = loading("library.pbc");
    scratch.write("built/library.pbc", PARROT_BYTECODE);
    scratch.run("-L built main.pir").fails(1, &["built/library.pbc", "written by Parrot"]);
    scratch.write("library.pir", library_saying("here")).run("-L built main.pir").prints("here\n");
    scratch.write("built/library.pir", library_saying("beside"));
    scratch.run("-L built main.pir").prints("beside\n");
}

#[test]
fn the_built_in_config_library_replaces_parrots_but_not_a_users() {
    let scratch = Scratch::new();
    let program = "load_bytecode 'config.pbc'\n$P0 = _config()\n$S0 = $P0['intvalsize']\nsay $S0";
    scratch.write("main.pir", main_with(program));
    scratch.write("parrot/config.pir", ".sub _config\ndie 'config.fpmc'\n.end\n");
    scratch.run("-L parrot main.pir").prints("8\n");
    scratch.write("mine/config.pir", ".sub _config\ndie 'my own'\n.end\n");
    scratch.run("-L mine main.pir").fails(1, &["my own"]);
}

#[test]
fn a_sandbox_loads_only_code_below_the_search_paths() {
    let (scratch, outside) = (Scratch::new(), Scratch::new());
    outside.write("library.pir", library_saying("loaded"));
    scratch.write("notes.txt", "say 'private'\n");
    let folder = outside.path("").display().to_string();
    let run = |options: &str, statements: &str| {
        scratch.write("main.pir", main_with(statements)).run(&format!("{options} main.pir"))
    };
    run(&format!("--sandbox -L {folder}"), "load_bytecode 'library.pbc'").prints("loaded\n");
    for statements in [
        format!("load_bytecode '{folder}library.pir'"),
        format!("load_bytecode '../..{folder}library.pir'"),
        format!(
            "$P0 = getinterp\n$P0 = $P0[9]\n$P0 = $P0[1]\npush $P0, '{folder}'\nload_bytecode 'library.pir'"
        ),
        format!("$P0 = compreg 'PIR'\n$P0.'compile_file'('{folder}library.pir')"),
        "$P0 = compreg 'PASM'\n$P0 = $P0('end')\n$P0.'write_to_file'('a.pbc')".to_owned(),
        ".include 'notes.txt'".to_owned(),
    ] {
        run("--sandbox", &statements).fails(1, &["sandbox"]);
    }
}
