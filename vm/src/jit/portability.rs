//! Checks that translation is not specific to the machine that runs the tests.

use super::{backend, translate};
use crate::{Options, Program, Vm};
use std::time::{Duration, Instant};

#[test]
fn the_workloads_compile_for_aarch64() {
    let target = cranelift_codegen::isa::lookup_by_name("aarch64-unknown-linux-gnu").unwrap();
    let target = target.finish(backend::flags()).unwrap();
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../benches/workloads");
    let table = std::fs::read_to_string(folder.join("workloads.tsv")).unwrap();
    let mut regions = 0;
    for name in table.lines().skip(1).flat_map(|row| row.split('\t').next()) {
        let mut vm = Vm::new(Options { jit_threshold: Some(1), ..Options::default() });
        vm.redirect_stdout(Box::new(std::io::sink()));
        let module =
            vm.assemble(Program::read(folder.join(format!("{name}.pir"))).unwrap()).unwrap();
        vm.run(&module, &[name, "5"]).unwrap();
        let compiled: Vec<_> =
            vm.jit.regions.iter().map(|region| (region.routine, region.trigger)).collect();
        for (routine, trigger) in compiled {
            let node = vm[routine].lowered().loop_of_trigger(trigger);
            let deadline = Instant::now() + Duration::from_secs(3600);
            if let Ok((functions, _)) = translate::region(&mut vm, routine, node, 0, deadline) {
                let (code, _) = backend::assemble(&*target, functions).expect(name);
                assert!(!code.is_empty() && code.len() % 4 == 0, "{name}");
                regions += 1;
            }
        }
    }
    assert!(regions >= 20, "only {regions} regions were compiled");
}
