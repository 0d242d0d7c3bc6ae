//! What calls cost, by the counters, and how deep they go in each tier.

use crate::{Scratch, main_with};
use std::collections::HashMap;

/// The interpreter, native code at once, and native code that has guesses to rely on.
const TIERS: [&str; 3] = ["--no-jit", "--jit-threshold 0", "--jit-threshold 5"];

fn counters(scratch: &Scratch, line: &str) -> HashMap<String, u64> {
    let outcome = scratch.run(&format!("--stats {line}"));
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    let counter = |line: &str| {
        let (name, value) = line.split_once(": ").unwrap();
        (name.to_owned(), value.parse().unwrap())
    };
    outcome.stderr.lines().map(counter).collect()
}

#[test]
fn more_calls_of_fib_cost_nothing_more() {
    let scratch = Scratch::new();
    scratch.write("fib.pir", include_str!("../../benches/workloads/fib.pir"));
    let (few, many) =
        (counters(&scratch, "--no-jit fib.pir 10"), counters(&scratch, "--no-jit fib.pir 20"));
    assert_eq!((few["calls"], many["calls"]), (177, 21891));
    for name in ["allocations", "argument_copies", "signatures_built", "heap_frames"] {
        assert_eq!(few[name], many[name], "{name}");
    }
}

#[test]
fn named_method_multi_and_coroutine_calls_allocate_nothing() {
    let main = main_with(
        ".param pmc argv
        $I9 = argv[1]
        $P0 = newclass 'Box'
        $P0 = new $P0
        $P1 = get_global 'sized'
      again:
        $I0 = sized('width' => 2)
        $I0 = $P1('height' => 3, 'width' => $I9)
        $I0 = $P0.'size'(1)
        $I0 = pick($P0, 1)
        $I0 = pick(1, $P0)
        $I0 = counter($I0)
        dec $I9
        if $I9 goto again",
    );
    let subs = "
.sub sized
    .param int width :named('width')
    .param int height :named('height') :optional
    .return (width)
.end
.sub pick :multi(Box, int)
    .return (1)
.end
.sub pick :multi(int, Box)
    .return (2)
.end
.sub counter
    .param int total
  again:
    .yield (total)
    .param int more
    total += more
    goto again
.end
.namespace ['Box']
.sub size :method
    .param int scale :optional
    .return (scale)
.end
";
    let scratch = Scratch::new();
    scratch.write("calls.pir", main + subs);
    for tier in TIERS {
        let allocations =
            |turns: u32| counters(&scratch, &format!("{tier} calls.pir {turns}"))["allocations"];
        assert_eq!(allocations(100), allocations(900), "{tier}");
    }
}

const DEEP: &str = "\
.sub main :main
    .param pmc argv
    $I0 = argv[1]
    $I0 = even($I0)
    say $I0
    $I0 = argv[2]
    $I0 = sum($I0)
    say $I0
.end
.sub even
    .param int n
    if n == 0 goto done
    dec n
    .tailcall odd(n)
  done:
    .return (1)
.end
.sub odd
    .param int n
    dec n
    .tailcall even(n)
.end
.sub sum
    .param int n
    if n == 0 goto done
    $I0 = n - 1
    $I0 = sum($I0)
    n += $I0
  done:
    .return (n)
.end
";

#[test]
fn tail_calls_take_no_depth_and_recursion_goes_a_million_deep() {
    let scratch = Scratch::new();
    scratch.write("deep.pir", DEEP);
    for tier in TIERS {
        let outcome = scratch.run(&format!("{tier} --max-depth 20 deep.pir 2000000 3"));
        assert_eq!((outcome.stdout.as_str(), outcome.stderr.as_str()), ("1\n6\n", ""), "{tier}");
        let outcome = scratch.run(&format!("{tier} --max-depth 1000010 deep.pir 0 1000000"));
        assert_eq!(
            (outcome.stdout.as_str(), outcome.stderr.as_str()),
            ("1\n500000500000\n", ""),
            "{tier}"
        );
    }
}

#[test]
fn the_depth_limit_and_its_backtrace_are_the_same_in_every_tier() {
    let scratch = Scratch::new();
    scratch.write("deep.pir", DEEP);
    let run =
        |tier: &str, depth: u32| scratch.run(&format!("{tier} --max-depth 80 deep.pir 0 {depth}"));
    let refused =
        run("--no-optimize", 79).fails(1, &["maximum recursion depth exceeded", "deep.pir:27"]);
    for tier in TIERS {
        assert_eq!(run(tier, 78).stdout, "1\n3081\n", "{tier}");
        assert_eq!(run(tier, 79), refused, "{tier}");
    }
}

#[test]
fn a_wrong_count_is_placed_at_the_parameters_of_a_hot_sub() {
    let main = main_with("again:\ninc $I0\nshow($I0)\nif $I0 < 50 goto again\nshow()");
    let scratch = Scratch::new();
    scratch.write("hot.pir", main + ".sub show\n.param int n\n$P0 = getinterp\n.end\n");
    for tier in TIERS {
        scratch.run(&format!("{tier} hot.pir")).fails(1, &["too few", "'show' (hot.pir:9)"]);
    }
}

#[cfg(feature = "jit")]
#[test]
fn every_workload_gives_its_result_from_native_code() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../benches/workloads");
    let scratch = Scratch::new();
    for row in include_str!("../../benches/workloads/workloads.tsv").lines().skip(1) {
        let name = row.split('\t').next().unwrap();
        scratch.write("work.pir", std::fs::read(folder.join(format!("{name}.pir"))).unwrap());
        let size =
            if matches!(name, "tak" | "sieve" | "trees" | "hashes" | "sort") { 2 } else { 7 };
        let expected = scratch.run(&format!("--no-optimize work.pir {size}"));
        assert_eq!(expected.status, Some(0), "{name}");
        assert_eq!(scratch.run(&format!("--jit-threshold 2 work.pir {size}")), expected, "{name}");
    }
}
