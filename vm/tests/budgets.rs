//! Budgets and interrupts, through the Rust API, in every tier.

use conure::{Budgets, Error, Options, Program, Stop, Vm};
use std::assert_matches;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

const NONE: Budgets = Budgets { max_ops: None, timeout: None, max_memory: None };
const OPS: Budgets = Budgets { max_ops: Some(20_000), ..NONE };
const TIME: Budgets = Budgets { timeout: Some(Duration::from_millis(30)), ..NONE };
const MEMORY: Budgets = Budgets { max_memory: Some(8 << 20), ..NONE };

/// The bodies of main subs that never end. `|` separates lines.
const ENDLESS: &[&str] = &[
    "again: goto again",
    "push_eh again | again: push_eh again | inc $I0 | if $I0 goto again",
    "set_addr $I0, again | again: jump $I0",
    "$P0 = new 'ResizableIntegerArray' | local_branch $P0, back | push $P0, 1 | back: push $P0, 1 | local_return $P0",
    "push_eh again | again: die 'once more'",
    "$P0 = new 'Continuation' | set_label $P0, again | again: $P0()",
    ".tailcall main()",
    "tree(60) | .end | .sub tree | .param int n | unless n goto leaf | dec n | tree(n) | tree(n) | leaf:",
    "again: turn() | goto again | .end | .sub turn | again: .yield () | goto again",
    ".end | .sub early :immediate | again: goto again",
    "$P0 = compreg 'PIR' | push_eh done | $P0(\".sub x :immediate\\nl: goto l\\n.end\") | done:",
    "$P0 = newclass 'Tree' | $P0 = new $P0 | $I0 = $P0[60] | .end | .namespace ['Tree'] \
     | .sub at :vtable('get_integer_keyed') | .param int n | unless n goto leaf | dec n \
     | $I0 = self[n] | $I0 = self[n] | leaf: .return (0)",
];

fn vms(budgets: Budgets) -> impl Iterator<Item = Vm> {
    [(false, None), (true, None), (true, Some(0))].into_iter().map(move |(optimize, threshold)| {
        let mut options = Options::default();
        (options.optimize, options.jit_threshold, options.budgets) = (optimize, threshold, budgets);
        Vm::new(options)
    })
}

fn run(vm: &mut Vm, body: &str) -> Result<(), Error> {
    let source = format!(".sub main :main\n{}\n.end\n", body.replace('|', "\n"));
    let module = vm.assemble(Program::new("budget.pir", source))?;
    vm.run(&module, &["budget"])
}

#[track_caller]
fn assert_stops(vm: &mut Vm, body: &str, expected: Stop) {
    let outcome = run(vm, body);
    let is_right = matches!(outcome, Err(Error::Stopped { reason, .. }) if reason == expected);
    assert!(is_right, "{body}\n{outcome:?}");
}

fn assert_all_stop(budgets: Budgets, bodies: &[&str], expected: Stop) {
    for body in bodies {
        for mut vm in vms(budgets) {
            assert_stops(&mut vm, body, expected);
            vm.set_budgets(Budgets { timeout: None, ..budgets }).unwrap();
            assert_eq!(run(&mut vm, "exit 7"), Err(Error::Exit(7)), "after {body}");
        }
    }
}

fn count_to(limit: u32) -> String {
    format!("again: inc $I0 | if $I0 < {limit} goto again")
}

#[test]
fn nothing_outlasts_the_ops() {
    assert_all_stop(OPS, ENDLESS, Stop::Ops);
}

#[test]
fn nothing_outlasts_the_timeout() {
    assert_all_stop(TIME, ENDLESS, Stop::Timeout);
}

#[test]
fn single_long_operations_are_stopped() {
    let long = [
        "$P0 = new 'BigInt' | $P0 = 3 | $P0 = $P0.'pow'(3000000)",
        "$S0 = repeat 'ab', 2000000000",
        "$P0 = new 'FixedIntegerArray', 2000000 | $P0.'sort'()",
        "$P0 = box 1 | again: $P0 = pair($P0) | inc $I0 \
         | if $I0 < 60 goto again | $S0 = get_repr $P0 | .end | .sub pair | .param pmc half \
         | $P0 = new 'FixedPMCArray', 2 | $P0[0] = half | $P0[1] = half | .return ($P0)",
    ];
    assert_all_stop(OPS, &long, Stop::Ops);
    assert_all_stop(TIME, &long[1..], Stop::Timeout);
    assert_stops(&mut vms(TIME).next().unwrap(), long[0], Stop::Timeout);
    assert_all_stop(TIME, &["push_eh done | sleep 1000 | done:"], Stop::Timeout);
}

#[test]
fn nothing_outgrows_the_memory() {
    let greedy = [
        "push_eh done | $S0 = repeat 'a', 1000000000 | done:",
        "$P0 = new 'ResizableIntegerArray' | push_eh done | $P0 = 1000000000 | done:",
        "again: $P1 = new 'FixedPMCArray', 20 | $P1[0] = $P0 | $P0 = $P1 | goto again",
        "$S0 = 'a' | again: $S0 .= $S0 | goto again",
        "$P0 = new 'Hash' | again: $P1 = new 'Hash' | $P1['a'] = $P0 | $P1['b'] = $P0 | $P0 = $P1 \
         | inc $I0 | if $I0 < 60 goto again | $P0 = clone $P0",
        "$P0 = new 'FixedBooleanArray', 4000000 | $S0 = freeze $P0",
        "$P0 = new 'FixedIntegerArray', 900000 | main($P0 :flat)",
        "$P0 = compreg 'PIR' | $P1 = new 'ResizablePMCArray' | $S0 = repeat 'a', 100000 \
         | $S0 = \".sub x :anon\\nsay '\" . $S0 | $S0 .= \"'\\n.end\" \
         | again: $P2 = $P0($S0) | push $P1, $P2 | inc $I0 | if $I0 < 200 goto again",
        "sweepoff | again: $S0 = repeat 'a', 1000 | goto again",
        "again: push_eh again | goto again",
        "$P0 = getinterp | $P0.'recursion_limit'(16000000) | down() | .end | .sub down | down() | noop",
        "$P0 = new 'StringHandle' | $P0.'open'('m', 'w') | $S0 = repeat 'a', 9999 | again: print $P0, $S0 | goto again",
    ];
    assert_all_stop(MEMORY, &greedy, Stop::Memory);
}

#[test]
fn garbage_does_not_use_up_the_memory() {
    for mut vm in vms(MEMORY) {
        let body = "again: $S0 = repeat 'a', 2000000 | inc $I0 | if $I0 < 100 goto again";
        assert_eq!(run(&mut vm, body), Ok(()));
        assert!(vm.memory_in_use() < 12 << 20);
    }
}

#[test]
fn each_call_has_the_whole_budget_and_every_tier_charges_alike() {
    for mut vm in vms(OPS) {
        for _ in 0..3 {
            assert_eq!(run(&mut vm, &count_to(9_000)), Ok(()));
            assert_eq!(vm.budgets_left().max_ops, Some(2_000));
        }
        assert_stops(&mut vm, &count_to(10_001), Stop::Ops);
    }
}

#[test]
fn the_host_can_extend_a_budget_in_place() {
    for mut vm in vms(OPS) {
        let asked = Arc::new(AtomicU32::new(0));
        let count = asked.clone();
        vm.on_budget_exhausted(move |reason, budgets| {
            assert_eq!(reason, Stop::Ops);
            if count.fetch_add(1, Ordering::Relaxed) < 4 {
                budgets.max_ops = budgets.max_ops.map(|ops| ops + 20_000);
            }
        });
        assert_eq!(run(&mut vm, &(count_to(45_000) + " | exit $I0")), Err(Error::Exit(45_000)));
        assert_eq!(asked.load(Ordering::Relaxed), 4);
        assert_stops(&mut vm, &count_to(45_000), Stop::Ops);
    }
    for mut vm in vms(MEMORY) {
        vm.on_budget_exhausted(|_, budgets| budgets.max_memory = Some(64 << 20));
        assert_eq!(run(&mut vm, "$S0 = repeat 'a', 40000000"), Ok(()));
    }
}

#[test]
fn another_thread_can_interrupt() {
    for (mut vm, body) in vms(NONE).zip(["sleep 1000", ENDLESS[0], ENDLESS[0]]) {
        let interrupter = vm.interrupter().unwrap();
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(50));
            interrupter.interrupt();
        });
        assert_stops(&mut vm, body, Stop::Interrupt);
        assert_eq!(run(&mut vm, &count_to(10)), Ok(()));
    }
}

#[test]
fn a_budget_that_could_not_hold_is_refused() {
    let mut vm = Vm::new(Options::default());
    run(&mut vm, "noop").unwrap();
    assert!(vm.set_budgets(TIME).unwrap_err().to_string().contains("before the first call"));
    assert!(vm.interrupter().is_err());
}

#[test]
fn compiling_deep_in_a_recursion_fits_a_small_thread() {
    let body = "down(900) | .end | .sub down | .param int n | unless n goto bottom | dec n \
                | $P0 = get_global 'down' | $P1 = new 'FixedPMCArray', 1 | $P1[0] = n \
                | $P0($P1 :flat) | .return () | bottom: last() | .end | .sub last | exit 7";
    let thread = std::thread::Builder::new().stack_size(512 << 10);
    let outcomes = thread.spawn(|| Vec::from_iter(vms(NONE).map(|mut vm| run(&mut vm, body))));
    assert_eq!(outcomes.unwrap().join().unwrap(), vec![Err(Error::Exit(7)); 3]);
}

#[test]
fn each_typed_call_has_the_whole_budget() {
    let source = ".sub count\n.param int limit\nagain: inc $I0\nif $I0 != limit goto again\n\
                  .return ($I0)\n.end";
    for mut vm in vms(OPS) {
        let module = vm.assemble(Program::new("count.pir", source)).unwrap();
        vm.load(&module).unwrap();
        let count = vm.find_sub("count").unwrap().typed::<(i64,), i64>(&mut vm).unwrap();
        for _ in 0..3 {
            assert_eq!(count.call(&mut vm, (9_000,)), Ok(9_000));
            let outcome = count.call(&mut vm, (-1,));
            assert_matches!(outcome, Err(Error::Stopped { reason: Stop::Ops, .. }));
        }
    }
}

#[test]
fn signatures_go_with_their_modules() {
    let mut vm = Vm::new(Options::default());
    let source = r#"
        .sub main :main
          again:
            $P0 = get_hll_global 'names'
            unless null $P0 goto counted
            $P0 = box 0
            set_hll_global 'names', $P0
          counted:
            inc $P0
            $S0 = $P0
            $S1 = repeat 'x', 2000
            $S0 .= $S1
            $S0 = concat ".sub made :anon\n.param int a :optional :named('", $S0
            $S0 .= "')\n.end\n"
            $P1 = compreg 'PIR'
            $P1 = $P1($S0)
            $P1 = $P1.'first_sub_in_const_table'()
            $P1()
            inc $I0
            if $I0 < 1500 goto again
            sweep 1
            sweep 1
        .end"#;
    let module = vm.assemble(Program::new("churn.pir", source)).unwrap();
    let used = [(); 4].map(|()| vm.run(&module, &["churn"]).map(|_| vm.memory_in_use()).unwrap());
    assert!(used[3] < used[1] + (2 << 20), "{used:?}");
}

#[test]
fn the_copies_that_an_op_makes_count_as_memory() {
    for conversion in ["$S1 = upcase $S0", "$S1 = escape $S0", "$S1 = compose $S0"] {
        let mut vm = Vm::new(Options::default());
        vm.set_budgets(Budgets { max_memory: Some(1 << 20), ..NONE }).unwrap();
        let text = r#"$S0 = repeat utf8:"\u0390\u0344", 1500000"#;
        let source = format!(".sub main :main\n{text}\n{conversion}\n.end\n");
        let module = vm.assemble(Program::new("copy.pir", source)).unwrap();
        let outcome = vm.run(&module, &["copy"]);
        assert!(
            matches!(outcome, Err(Error::Stopped { reason: Stop::Memory, .. })),
            "{conversion}"
        );
    }
}
