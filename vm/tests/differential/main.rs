//! Random programs must do the same in every mode of the VM.
//!
//! `CONURE_FIRST_SEED` and `CONURE_SEEDS` choose the programs of a longer run.

mod check;
mod generate;
mod source;
#[path = "../support/mod.rs"]
mod support;

use check::{Mode, Outcome};

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect(name))
}

#[test]
fn every_mode_agrees_on_random_programs() {
    let (first, count) = (setting("CONURE_FIRST_SEED", 0), setting("CONURE_SEEDS", 24));
    // A crash or a hang reports nothing, so the program is left where it can be found.
    let latest = format!("{}/random-from-{first}.pir", env!("CARGO_TARGET_TMPDIR"));
    println!("The program being run is in {latest}");
    let (mut differing, mut lines) = (Vec::new(), 0);
    for (seed, done) in (first..first + count).zip(1..) {
        let source = generate::program(seed);
        let text = source.to_string();
        std::fs::write(&latest, format!("{text}# seed {seed}\n")).unwrap();
        let reference = Mode::unoptimized(seed);
        let expected = reference.run(&text);
        lines += expected.output.lines().count() as u64;
        if !expected.is_from_a_run() {
            println!("seed {seed} does not run to its end: {:?}", expected.ending);
            differing.push(seed);
        } else if let Some(mode) =
            reference.rivals(seed, &expected).find(|mode| mode.run(&text) != expected)
        {
            println!("seed {seed} differs under {mode}");
            report(
                &source.reduced(|text| mode.differs_on(reference, text)).to_string(),
                [reference, mode],
            );
            differing.push(seed);
        }
        if done % 1000 == 0 {
            println!("{done} programs run, {} differ", differing.len());
        }
    }
    assert!(differing.is_empty(), "these seeds differ: {differing:?}");
    assert!(lines >= count, "{count} programs printed only {lines} lines");
}

fn report(text: &str, modes: [Mode; 2]) {
    let outcomes = modes.map(|mode| (mode, mode.run(text)));
    let [expected, found] = outcomes.each_ref().map(|(_, outcome)| outcome.output.lines());
    let agreed = expected.zip(found).take_while(|(expected, found)| expected == found).count();
    println!("{text}");
    for (mode, Outcome { output, ending }) in &outcomes {
        let next: Vec<&str> = output.lines().skip(agreed).take(3).collect();
        println!("{mode}: after {agreed} lines prints {next:?}, and ends with {ending:?}");
    }
}
