//! Compiles real hosts against both C libraries, and runs them.

mod headers;
mod toolchain;

use std::path::Path;
use std::process::Command;
use toolchain::{Installation, output_of, project_path};

const VALGRIND_OPTIONS: &[&str] = &[
    "--quiet",
    "--error-exitcode=99",
    "--leak-check=full",
    "--errors-for-leak-kinds=definite,indirect",
    "--show-leak-kinds=definite,indirect",
];

fn static_flags(installed: &Installation) -> String {
    installed.pkg_config(&["--cflags", "--libs", "--static"]).replace("-lconure", "-l:libconure.a")
}

fn under_valgrind(program: &Path) -> Option<Command> {
    let is_installed = Command::new("valgrind").arg("--version").output().is_ok();
    let mut command = Command::new("valgrind");
    command.args(VALGRIND_OPTIONS).arg(program);
    is_installed.then_some(command)
}

/// A host checks itself, and prints nothing.
fn check_host(name: &str) {
    let (installed, folder) = (Installation::new(), project_path("tests/embedding"));
    let [shared, fixed] = [installed.shared_flags(), static_flags(&installed)]
        .map(|flags| installed.compile(&folder.join(name), &flags));
    for mut command in
        [under_valgrind(&shared).unwrap_or(Command::new(shared)), Command::new(fixed)]
    {
        let scratch = tempfile::tempdir().unwrap();
        assert_eq!(output_of(command.arg(scratch.path()).current_dir(&folder)), "");
    }
}

macro_rules! hosts {
    ($($name:ident . $extension:ident),*) => {$(
        #[test]
        fn $name() {
            check_host(concat!(stringify!($name), ".", stringify!($extension)));
        }
    )*};
}
hosts!(
    budgets.c,
    calls.c,
    errors.c,
    from_cpp.cpp,
    functions.c,
    lifetimes.c,
    parrot_api.c,
    pmcs.c,
    surroundings.c
);

#[test]
fn the_benchmarks_hosts_give_their_sums() {
    let (installed, folder) = (Installation::new(), project_path("benches/embedding"));
    let [host, tasks] = ["host.c", "tasks.c"]
        .map(|name| installed.compile(&folder.join(name), &installed.shared_flags()));
    let (source, bytecode) = (folder.join("add.pir"), installed.path("add.pbc"));
    let module =
        conure::Vm::new(Default::default()).assemble(conure::Program::read(&source).unwrap());
    module.unwrap().write(&bytecode).unwrap();
    for code in [source, bytecode] {
        assert_eq!(output_of(Command::new(&host).arg(code).arg("8000")), "28000\n");
    }
    for (task, sum) in [
        ("strings", "924000"),
        ("method", "24000"),
        ("callback", "28000"),
        ("two-threads", "28000"),
    ] {
        let output = output_of(Command::new(&tasks).args([task, "8000"]).current_dir(&folder));
        assert_eq!(output.trim(), sum, "{task}");
    }
}

/// The one block of the guide in this language, and the output that follows it.
fn example(language: &str) -> (String, String) {
    let guide = std::fs::read_to_string(project_path("docs/embedding.md")).unwrap();
    let mut blocks = guide.split("```").skip(1).step_by(2);
    let code = blocks.find_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).unwrap();
    (code.into(), blocks.next().unwrap().strip_prefix("text\n").unwrap().into())
}

#[test]
fn the_guides_c_example_runs() {
    let (installed, (code, expected)) = (Installation::new(), example("c"));
    std::fs::write(installed.path("example.c"), code).unwrap();
    let program = installed.compile(&installed.path("example.c"), &installed.shared_flags());
    assert_eq!(output_of(&mut Command::new(program)), expected);
}

#[test]
fn the_guides_python_example_runs() {
    let (installed, (code, expected)) = (Installation::new(), example("python"));
    let mut python = Command::new("python3");
    assert_eq!(
        output_of(python.args(["-c", &code]).arg(installed.path("lib/libconure.so"))),
        expected
    );
}

#[test]
fn pkg_config_knows_the_version() {
    assert_eq!(Installation::new().pkg_config(&["--modversion"]).trim(), env!("CARGO_PKG_VERSION"));
}
