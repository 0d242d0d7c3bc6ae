//! The Rust API, and above all its safety with the collector.

mod support;

use conure::{Error, Handle, Options, Program, Type, Value, Vm};
use std::assert_matches;
use std::sync::{Arc, Mutex};

const LIBRARY: &str = include_str!("../../tests/embedding/library.pir");

fn load(vm: &mut Vm, source: &str) {
    let module = vm.assemble(Program::new("test.pir", source)).unwrap();
    vm.load(&module).unwrap();
}

/// Runs `test` in every mode that changes how calls are made or what is collected.
fn in_each_mode(source: &str, test: impl Fn(&mut Vm) -> Result<(), Error>) {
    for (optimize, gc_stress, jit_threshold) in
        [(true, false, None), (false, false, None), (true, true, None), (true, true, Some(0))]
    {
        let mut options = Options::default();
        (options.optimize, options.gc_stress, options.jit_threshold) =
            (optimize, gc_stress, jit_threshold);
        let mut vm = Vm::new(options);
        load(&mut vm, LIBRARY);
        load(&mut vm, source);
        // The first call of a sub lowers it, and later ones take the fast path.
        (0..3).for_each(|_| test(&mut vm).unwrap());
    }
}

fn stat(vm: &Vm, name: &str) -> u64 {
    vm.stats().into_iter().find(|stat| stat.0 == name).unwrap().1
}

#[test]
fn typed_subs_take_and_give_each_type() {
    in_each_mode("", |vm| {
        let reverse = vm
            .find_sub("reverse")?
            .typed::<(i64, f64, &str, Handle), (Handle, String, f64, i64)>(vm)?;
        let (boxed, short_lived) = (vm.box_value("kept")?, String::from("né"));
        let (pmc, text, num, int) = reverse.call(vm, (1, 2.5, &short_lived, boxed))?;
        assert_eq!((text.as_str(), num, int), ("né", 2.5, 1));
        assert_eq!(pmc.identity(vm)?, boxed.identity(vm)?);
        let swap = vm.find_sub("swap")?.typed::<(&[u8], i64), (f64, Vec<u8>)>(vm)?;
        assert_eq!(swap.call(vm, (b"\xff", 7))?, (7.0, vec![0xff]));
        Ok(())
    });
}

#[test]
fn a_typed_sub_is_checked_when_it_is_made() {
    in_each_mode("", |vm| {
        let wrong_count = vm.find_sub("add")?.typed::<i64, i64>(vm).unwrap_err();
        assert!(
            matches!(wrong_count, Error::Misuse(text) if text.starts_with("too few positional"))
        );
        let not_a_sub = vm.box_value(1)?.typed::<(), ()>(vm).unwrap_err();
        assert_matches!(not_a_sub, Error::Misuse(text) if text.contains("Integer"));
        let signature = vm.signature("II->I")?;
        let wrong_type = vm.find_sub("add")?.call_with(vm, signature, |_, _| "1".into(), |_, _| {});
        assert_eq!(wrong_type, Err(Error::Misuse("the signature wants Int, not Str".into())));
        Ok(())
    });
}

#[test]
fn a_call_with_numbers_allocates_nothing() -> Result<(), Error> {
    let mut vm = Vm::new(Options::default());
    load(&mut vm, LIBRARY);
    let add = vm.find_sub("add")?.typed::<(i64, i64), i64>(&mut vm)?;
    let before = ["allocations", "signatures_built"].map(|name| stat(&vm, name));
    assert_eq!((0..100).try_fold(0, |sum, int| add.call(&mut vm, (sum, int)))?, 4950);
    assert_eq!(["allocations", "signatures_built"].map(|name| stat(&vm, name)), before);
    Ok(())
}

#[test]
fn converting_one_result_may_run_pir_and_keeps_the_others() {
    let source = ".sub three\n$P0 = new ['Geometry';'Point']\n$S0 = repeat 'ab', 2\n.return ($S0, $P0, $P0)\n.end";
    in_each_mode(source, |vm| {
        let three = vm.find_sub("three")?.typed::<(), (String, String, String)>(vm)?;
        assert_eq!(three.call(vm, ())?, ("abab".into(), "a point".into(), "a point".into()));
        Ok(())
    });
}

#[test]
fn values_survive_a_host_function_that_calls_back_in() {
    let source = "
.sub direct
    $S0 = repeat 'x', 3
    $S1 = repeat 'y', 2
    $P0 = box $S1
    $S0 = glue($S0, $P0)
    $S0 .= $S1
    .return ($S0)
.end
.sub converted
    .tailcall glue(12, 34)
.end
.sub sorted
    $P0 = split '', 'cab'
    $P1 = new 'ResizablePMCArray'
    $P1.'append'($P0)
    $P2 = get_global 'order'
    $P1.'sort'($P2)
    $S0 = join '', $P1
    .return ($S0)
.end";
    fn churn(vm: &mut Vm) -> Result<(), Error> {
        vm.find_sub("churn")?.call(vm, &[20.into()])?;
        vm.collect();
        vm.find_sub("churn")?.call(vm, &[20.into()]).map(drop)
    }
    in_each_mode(source, |vm| {
        let glue = vm.function_with("SP->S", |call| {
            // Nothing else refers to the function now.
            call.vm().set_global("glue", Value::Null)?;
            churn(call.vm())?;
            let mut parts = Vec::new();
            call.arguments(|_, part| parts.push(part.into_owned()));
            let [Value::Str(text), Value::Pmc(pmc)] = &parts[..] else { panic!("{parts:?}") };
            let Value::Str(rest) = pmc.value(call.vm(), Type::Str)? else { panic!() };
            call.set_results(|_, _| format!("{text}{rest}").into())?;
            churn(call.vm())
        })?;
        let order =
            vm.function(|vm, (a, b): (String, String)| churn(vm).map(|()| a.cmp(&b) as i64));
        vm.set_global("order", order)?;
        for (name, result) in [("direct", "xxxyyyy"), ("converted", "1234"), ("sorted", "abc")] {
            vm.set_global("glue", glue)?;
            assert_eq!(vm.find_sub(name)?.call(vm, &[])?, [result.into()]);
        }
        Ok(())
    });
}

/// Counts the closures that are still alive.
fn make_and_drop_functions(vm: &mut Vm, runs_pir: bool) -> Result<usize, Error> {
    let (alive, length, text) = (Arc::new(()), vm.find_sub("length")?, "x".repeat(20_000));
    for _ in 0..1000 {
        let held = alive.clone();
        vm.function(move |_, ()| Ok(Arc::strong_count(&held) as i64)).release(vm)?;
        match runs_pir {
            true => drop(length.call(vm, &[text.as_str().into()])?),
            false => vm.box_value(text.as_str())?.release(vm)?,
        }
    }
    Ok(Arc::strong_count(&alive))
}

#[test]
fn garbage_is_collected_wherever_the_host_loops() -> Result<(), Error> {
    let mut vm = Vm::new(Options::default());
    load(&mut vm, LIBRARY);
    for runs_pir in [false, true] {
        assert!(make_and_drop_functions(&mut vm, runs_pir)? < 300);
        let function =
            vm.function(move |vm, _: i64| Ok(make_and_drop_functions(vm, runs_pir)? as i64));
        let attempt = vm.find_sub("attempt")?.typed::<(Handle, i64), i64>(&mut vm)?;
        assert!((1..300).contains(&attempt.call(&mut vm, (function, 0))?));
    }
    Ok(())
}

#[test]
fn a_panic_in_a_host_function_is_an_exception() {
    in_each_mode("", |vm| {
        let function = vm.function(|_, _: i64| -> Result<(), Error> {
            std::panic::resume_unwind(Box::new("oh"))
        });
        let caught = vm.find_sub("attempt")?.call(vm, &[function.into(), 0.into()])?;
        assert_eq!(caught, ["a host function panicked: oh".into(), Value::Null]);
        Ok(())
    });
}

#[test]
fn a_continuation_cannot_leave_a_host_function() {
    let source = "
.sub outer
    $P0 = new 'Continuation'
    set_label $P0, escaped
    $S0 = invoke_it($P0)
    .return ($S0)
  escaped:
    .return ('escaped')
.end";
    in_each_mode(source, |vm| {
        let function =
            vm.function(|vm, callee: Handle| Ok(callee.call(vm, &[]).unwrap_err().to_string()));
        vm.set_global("invoke_it", function)?;
        let result = vm.find_sub("outer")?.typed::<(), String>(vm)?.call(vm, ())?;
        assert_eq!(result, "a continuation tried to leave a call that the host made");
        Ok(())
    });
}

#[test]
fn a_continuation_from_an_earlier_call_returns_to_this_one() {
    let source = "
.sub mark
    $P0 = new 'Continuation'
    set_label $P0, again
    set_global 'saved', $P0
    .return (1)
  again:
    .return (2)
.end
.sub resume
    $P0 = get_global 'saved'
    $P0()
.end";
    in_each_mode(source, |vm| {
        let (mark, resume) = (vm.find_sub("mark")?, vm.find_sub("resume")?);
        assert_eq!(mark.typed::<(), i64>(vm)?.call(vm, ())?, 1);
        assert_eq!(resume.typed::<(), i64>(vm)?.call(vm, ())?, 2);
        assert_eq!(resume.call(vm, &[])?, [2.into()]);
        Ok(())
    });
}

#[test]
fn a_method_that_is_replaced_is_found_afresh() {
    let source = "
.sub new_subclass
    $P0 = subclass ['Geometry'; 'Point']
    .return ($P0)
.end";
    in_each_mode(source, |vm| {
        let class = vm.find_sub("new_subclass")?.typed::<(), Handle>(vm)?.call(vm, ())?;
        let point = vm.make(class, Handle::NULL)?;
        point.set_attribute(vm, "x", 1)?;
        assert_eq!(point.call_method(vm, "moved", &[2.into()])?, [3.into()]);
        let method = vm.function(|_, (_, step): (Handle, i64)| Ok(-step));
        class.call_method(vm, "add_method", &["moved".into(), method.into()])?;
        assert_eq!(point.call_method(vm, "moved", &[2.into()])?, [(-2).into()]);
        Ok(())
    });
}

#[test]
fn output_is_flushed_before_a_host_function_runs() -> Result<(), Error> {
    let ((mut vm, capture), seen) =
        (support::captured(Options::default()), Arc::new(Mutex::new(String::new())));
    let noted = seen.clone();
    let look = vm.function(move |_, ()| {
        *noted.lock().unwrap() = capture.text();
        Ok(())
    });
    vm.set_global("look", look)?;
    load(&mut vm, ".sub start :load\nprint 'before'\nlook()\nprint 'after'\n.end");
    assert_eq!(*seen.lock().unwrap(), "before");
    Ok(())
}

#[test]
fn a_search_path_counts_after_a_program_has_seen_the_lists() -> Result<(), Error> {
    let (mut vm, folder) = (Vm::new(Options::default()), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("late.pir"), ".sub late\n.return (5)\n.end").unwrap();
    load(
        &mut vm,
        ".include 'iglobals.pasm'\n.sub look :load\n$P0 = getinterp\n$P0 = $P0[.IGLOBALS_LIB_PATHS]\n.end",
    );
    vm.add_library_path(folder.path())?;
    load(&mut vm, ".sub start :load\nload_bytecode 'late.pir'\n.end");
    assert_eq!(vm.find_sub("late")?.call(&mut vm, &[])?, [5.into()]);
    Ok(())
}

#[test]
fn any_text_is_a_signature_or_an_error() {
    let (mut vm, mut random) = (Vm::new(Options::default()), fastrand::Rng::with_seed(7));
    load(&mut vm, LIBRARY);
    let (echo, mut accepted) = (vm.find_sub("echo").unwrap(), 0);
    let pieces = ["I", "N", "S", "P", "P", "i", "f", "n", "s", "o", "p", "c", "(a)", "(", " ", "é"];
    for _ in 0..3000 {
        let mut side = || {
            (0..random.usize(..5)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>()
        };
        let text = format!("{}->{}", side(), side());
        let zero = |_, ty| match ty {
            Type::Int => Value::Int(0),
            Type::Num => Value::Num(0.0),
            Type::Str => "name".into(),
            Type::Pmc => Value::Null,
        };
        match vm.signature(&text) {
            Ok(signature) => {
                let outcome = echo.call_with(&mut vm, signature, zero, |_, _| {});
                assert_matches!(outcome, Ok(()) | Err(Error::Exception { .. }), "{text}");
                accepted += 1;
            }
            Err(error) => assert!(error.to_string().starts_with("malformed signature"), "{text}"),
        }
    }
    assert!(accepted > 100);
}
