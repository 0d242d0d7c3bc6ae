//! Frozen images that outlive the process that wrote them.

use crate::{Scratch, main_with};

#[test]
fn an_image_of_version_1_opens() {
    let scratch = Scratch::new();
    scratch.write("version_1.image", include_bytes!("../images/version_1.image"));
    scratch.write("open.pir", include_str!("../images/version_1.pir"));
    scratch.run("open.pir").prints(include_str!("../images/version_1.out"));
}

/// A program that saves the `$P0` that these statements make.
fn saving(statements: &str) -> String {
    let save = "$S0 = freeze $P0\n$P1 = new 'FileHandle'\n$P1.'open'('image', 'w')\n\
                $P1.'encoding'('binary')\nprint $P1, $S0";
    main_with(&format!("{statements}\n{save}"))
}

/// A program that thaws the saved image into `$P0`.
fn loading(before: &str, after: &str) -> String {
    let load = "$P1 = new 'FileHandle'\n$P1.'encoding'('binary')\n\
                $S0 = $P1.'readall'('image')\n$P0 = thaw $S0";
    main_with(&format!("{before}\n{load}\n{after}"))
}

#[test]
fn attributes_are_matched_by_name() {
    let scratch = Scratch::new();
    let class = "$P0 = newclass 'Point'";
    let point = "addattribute $P0, 'x'\n$P0 = new $P0\n$P1 = box 3\nsetattribute $P0, 'x', $P1";
    scratch.write("save.pir", saving(&format!("{class}\n{point}"))).run("save.pir").prints("");

    let grown = format!("{class}\naddattribute $P0, 'w'\naddattribute $P0, 'x'");
    let show = "$P1 = getattribute $P0, 'x'\nsay $P1";
    scratch.write("grown.pir", loading(&grown, show)).run("grown.pir").prints("3\n");
    let shrunk = scratch.write("shrunk.pir", loading(class, show)).run("shrunk.pir");
    shrunk.fails(1, &["'Point' has no attribute 'x'"]);
}

#[test]
fn a_sub_must_be_loaded() {
    let scratch = Scratch::new();
    let save = saving("$P0 = get_global 'helper'") + ".sub helper\n.end\n";
    scratch.write("save.pir", save).run("save.pir").prints("");
    let load = scratch.write("load.pir", loading("", "")).run("load.pir");
    load.fails(1, &["the sub 'helper' is not loaded"]);
}
