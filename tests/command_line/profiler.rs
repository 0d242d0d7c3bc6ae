//! `--profile`. The programs run for a fixed time, and no test depends on how much they get done.

use crate::{Scratch, main_with};

/// Repeats `statements`, which start on line 5, for long enough to be sampled.
fn repeating(statements: &str) -> String {
    main_with(&format!(
        "$N0 = time\n$N0 += 0.5\nagain:\n{statements}\n$N1 = time\nif $N1 < $N0 goto again"
    ))
}

fn profile(scratch: &Scratch, options: &str, output: &str) -> (String, String) {
    let summary = scratch.run(&format!("{options} --profile={output} a.pir")).fails(0, &[]).stderr;
    (summary, String::from_utf8(scratch.read(output)).unwrap())
}

#[test]
fn time_goes_to_the_sub_that_spent_it_in_every_tier() {
    let subs = ".sub outer\ninner()\n.end\n";
    let inner = ".sub inner\n$I0 = 0\nspin:\ninc $I0\nif $I0 < 100000 goto spin\n.end\n";
    let scratch = Scratch::new();
    scratch.write("a.pir", repeating("outer()") + subs + inner);
    for options in ["--no-jit", "--jit-threshold 0", "--jit-threshold 5"] {
        let (summary, folded) = profile(&scratch, options, "out");
        assert!(folded.contains("main;outer;inner "), "{folded}");
        let stacks = folded.lines().map(|line| line.rsplit_once(' ').unwrap());
        let counts = stacks.map(|(stack, count)| {
            assert!("main;outer;inner".starts_with(stack), "{folded}");
            count.parse::<u64>().unwrap()
        });
        assert!(summary.starts_with(&format!("{} samples\n", counts.sum::<u64>())), "{summary}");
        assert!(summary.contains(" 100.0%  main (a.pir:2)\n"), "{summary}");
    }
}

#[test]
fn a_long_op_counts_for_its_own_sub_even_one_with_no_loop() {
    let scratch = Scratch::new();
    let nap = ".sub nap\n.annotate 'file', 'a.toy'\n.annotate 'line', 7\nsleep 0.3\n.end\n";
    let (summary, _) = profile(scratch.write("a.pir", main_with("nap()") + nap), "", "out");
    assert!(summary.lines().nth(2).unwrap().ends_with("%  nap (a.toy:7)"), "{summary}");
}

#[test]
fn calls_off_the_fast_path_are_listed_with_the_reason() {
    let subs = ".sub one\n.param int a\nsleep 0.01\n.end\n.sub any\n.param pmc a :slurpy\nsleep 0.01\n.end\n";
    let calls = "one(1)\none('2')\nany(3)\n$P0 = split '', '4'\none($P0 :flat)";
    let (summary, _) = profile(Scratch::new().write("a.pir", repeating(calls) + subs), "", "out");
    let (_, calls) = summary.split_once("off the fast path:\n").unwrap();
    for call in
        ["6, in main: it converts", "7, in main: it fills a :slurpy", "9, in main: it flattens"]
    {
        assert!(calls.contains(&format!("a.pir:{call}")), "{summary}");
    }
    assert_eq!(calls.lines().count(), 3, "{summary}");
}

#[test]
fn names_stay_text() {
    let name = r#""<b>&a;b 1\n""#;
    let scratch = Scratch::new();
    scratch.write(
        "a.pir",
        main_with(&format!("{name}()")) + &format!(".sub {name}\nsleep 0.3\n.end\n"),
    );
    assert!(profile(&scratch, "", "out").1.contains(r"main;<b>&a::b_1\n "));
    let svg = profile(&scratch, "", "out.svg").1;
    assert!(svg.contains(r"<title>&lt;b&gt;&amp;a::b_1\n (") && !svg.contains("<b>"));
}

#[test]
fn a_profile_destroys_neither_the_program_nor_an_earlier_profile() {
    let scratch = Scratch::with_samples();
    scratch.run("--profile=a.pir a.pir").fails(1, &["both the input"]);
    scratch.write("out", "earlier").run("--profile=out absent.pir").fails(1, &["no profile"]);
    assert_eq!(scratch.read("out"), b"earlier");
}
