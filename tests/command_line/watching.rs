//! The trace and coverage.

use crate::{Scratch, main_with};

#[test]
fn a_trace_shows_each_instruction_with_its_values() {
    let scratch = Scratch::with_samples();
    let outcome = scratch.run("-t a.pir").fails(0, &[]);
    let start = "\
a.pir:4: main: i = inc i=0
a.pir:5: main: $I0 = call \"square\", i=1
  a.pir:12: square: $I7 = mul n=1, n=1
  a.pir:13: square: return_values $I7=1
a.pir:6: main: sum = add sum=0, $I0=1
a.pir:7: main: lt i=1, 3, line 4
";
    assert!(outcome.stderr.starts_with(start), "{}", outcome.stderr);
    assert_eq!((outcome.stdout.as_str(), outcome.stderr.lines().count()), ("14\n", 20));
    scratch.run("-t0 a.pir").prints("14\n");
    scratch.run("-t1 toy.pir").fails(1, &["  a.toy:1: invert: throws \"Divide by zero\"\n"]);
}

/// The tracefile of a run, on one line and without the folder.
fn coverage(scratch: &Scratch, file: &str) -> String {
    scratch.run(&format!("--coverage=out.info {file}"));
    let folder = scratch.path("").canonicalize().unwrap();
    let text = String::from_utf8(scratch.read("out.info")).unwrap();
    text.replace(&format!("{}/", folder.display()), "").replace('\n', " ")
}

#[test]
fn coverage_counts_lines_and_subs() {
    let expected = "SF:a.pir FN:4,main FN:11,square FN:16,unused FNDA:1,main FNDA:3,square \
                    FNDA:0,unused FNF:3 FNH:2 DA:4,3 DA:5,3 DA:6,3 DA:7,3 DA:8,1 DA:9,1 DA:11,3 \
                    DA:12,3 DA:13,3 DA:16,0 LF:10 LH:9 end_of_record ";
    assert_eq!(coverage(&Scratch::with_samples(), "a.pir"), expected);
}

#[test]
fn coverage_follows_annotations_and_survives_an_exception() {
    let expected = "SF:a.toy FN:1,invert FN:2,main FNDA:1,invert FNDA:1,main FNF:2 FNH:2 \
                    DA:1,1 DA:2,1 LF:2 LH:2 end_of_record ";
    assert_eq!(coverage(&Scratch::with_samples(), "toy.pir"), expected);
}

#[test]
fn coverage_keeps_names_apart_and_leaves_out_code_with_no_file() {
    let scratch = Scratch::new();
    let eval = main_with("$P0 = compreg 'PIR'\n$P0(\".sub x\\n.end\\n\")");
    scratch.write("a.pir", eval + &".sub \"a,b\\nSF:c\"\n.end\n".repeat(2));
    let text = coverage(&scratch, "a.pir");
    assert!(text.contains(r"FN:6,a\x2cb\nSF:c FN:8,a\x2cb\nSF:c@8 "), "{text}");
    assert_eq!(text.matches("end_of_record").count(), 1);
}

#[test]
fn coverage_destroys_neither_the_program_nor_earlier_results() {
    let scratch = Scratch::with_samples();
    scratch.run("--coverage=a.pir a.pir").fails(1, &["both the input"]);
    let earlier = coverage(&scratch, "a.pir");
    assert_eq!(coverage(&scratch, "absent.pir"), earlier);
    scratch.run("--coverage=no/folder a.pir").fails(1, &["cannot write 'no/folder'"]);
}
