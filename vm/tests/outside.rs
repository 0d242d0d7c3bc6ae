//! What a host controls: the standard streams, and the reach of its programs.

mod support;

use conure::{Access, Error, Options, Program, Vm};
use std::io::{self, Write};
use support::captured;

struct Failing(io::ErrorKind);

impl Write for Failing {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(self.0.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Runs statements that are separated by ` ; `.
fn run(vm: &mut Vm, statements: &str) -> Result<(), Error> {
    let source = format!(".sub main :main\n{}\n.end\n", statements.replace(" ; ", "\n"));
    let module = vm.assemble(Program::new("test.pir", source))?;
    vm.run(&module, &["test.pir"])
}

fn trusting() -> Options {
    let mut options = Options::default();
    options.access = Access::ALL;
    options
}

#[test]
fn output_and_errors_keep_their_order() {
    let (mut vm, capture) = captured(trusting());
    run(&mut vm, "print 1 ; $P0 = getstderr ; print $P0, 2 ; print 3").unwrap();
    assert_eq!(capture.text(), "123");
}

#[test]
fn output_is_written_on_every_way_out() {
    for ending in ["exit 3", "die 'stop'", "end", ".return ()"] {
        let (mut vm, capture) = captured(trusting());
        let _ = run(&mut vm, &format!("print 'kept' ; {ending}"));
        assert_eq!(capture.text(), "kept", "{ending}");
    }
}

#[test]
fn input_comes_from_the_host() {
    let (mut vm, capture) = captured(trusting());
    vm.redirect_stdin(Box::new(&b"one\ntwo"[..]));
    let program =
        "$P0 = getstdin ; $S0 = $P0.'readline'() ; $S1 = $P0.'readall'() ; print $S1 ; print $S0";
    run(&mut vm, program).unwrap();
    assert_eq!(capture.text(), "twoone\n");
}

#[test]
fn a_failed_write_is_an_error() {
    let mut vm = Vm::new(trusting());
    vm.redirect_stdout(Box::new(Failing(io::ErrorKind::StorageFull)));
    let error = run(&mut vm, "print 'lost'").unwrap_err().to_string();
    assert!(error.starts_with("cannot write to standard output"), "{error}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_to_a_forgotten_handle_is_an_error() {
    let program = "$P0 = new 'FileHandle' ; $P0.'open'('/dev/full', 'w') ; print $P0, 'lost' ; \
        null $P0 ; sweep 1";
    let error = run(&mut Vm::new(trusting()), program).unwrap_err().to_string();
    assert!(error.starts_with("cannot write to '/dev/full': No space left"), "{error}");
}

#[test]
fn a_closed_pipe_ends_the_program_past_its_handlers() {
    let mut vm = Vm::new(trusting());
    vm.redirect_stdout(Box::new(Failing(io::ErrorKind::BrokenPipe)));
    let program = "push_eh caught ; again: say 'y' ; goto again ; caught: exit 9";
    assert_eq!(run(&mut vm, program), Err(Error::Exit(0)));
}

#[test]
fn a_closed_pipe_does_not_hide_how_the_program_ended() {
    let mut vm = Vm::new(trusting());
    vm.redirect_stdout(Box::new(Failing(io::ErrorKind::BrokenPipe)));
    assert_eq!(run(&mut vm, "say 'y' ; exit 3"), Err(Error::Exit(3)));
}

#[test]
fn each_vm_has_its_own_environment() {
    run(&mut Vm::new(trusting()), "$P0 = new 'Env' ; $P0['CONURE_TEST_OWN'] = 'a'").unwrap();
    let (mut other, capture) = captured(trusting());
    run(&mut other, "$P0 = new 'Env' ; $I0 = exists $P0['CONURE_TEST_OWN'] ; print $I0").unwrap();
    assert_eq!(capture.text(), "0");
}

#[test]
fn a_sandbox_refuses_each_way_outside() {
    let attempts = [
        ("files", "$P0 = new 'FileHandle' ; $P0.'open'('Cargo.toml')"),
        ("files", "$P0 = new 'FileHandle' ; $P0.'readall'('Cargo.toml')"),
        ("files", "$P0 = fdopen 99, 'r'"),
        ("files", "$P0 = new 'GzipHandle' ; $P0.'open'('a.gz')"),
        ("files", "$I0 = stat '.', 0"),
        ("files", "$P0 = new 'OS' ; $P0.'cwd'()"),
        ("files", "$P0 = new 'OS' ; $P0.'readdir'('.')"),
        ("files", "$P0 = new 'File' ; $P0.'exists'('.')"),
        ("files", "$P0 = new 'MappedByteArray' ; $P0.'open'('Cargo.toml')"),
        ("files", "$P0 = new 'PackfileView' ; $P0.'read_from_file'('a.pbc')"),
        ("files", "$P0 = compreg 'PIR' ; $P0.'compile_file'('a.pir')"),
        ("processes", "$I0 = spawnw 'true'"),
        ("processes", "$P0 = split ' ', 'true' ; $I0 = spawnw $P0"),
        ("processes", "$P0 = new 'FileHandle' ; $P0.'open'('true', 'rp')"),
        ("the environment", "$P0 = new 'Env' ; $S0 = $P0['PATH']"),
        ("the environment", "$P0 = new 'Env' ; $P0 = iter $P0"),
    ];
    for (what, attempt) in attempts {
        let error = run(&mut Vm::new(Options::default()), attempt).unwrap_err().to_string();
        assert!(error.starts_with(&format!("access to {what} is denied")), "{attempt}: {error}");
    }
}

#[test]
fn a_sandbox_loads_only_code_on_the_search_paths() {
    let top = tempfile::tempdir().unwrap();
    let (top, library) = (top.path(), top.path().join("library"));
    std::fs::create_dir(&library).unwrap();
    for file in ["library/inside.pir", "library/notes.txt", "outside.pir"] {
        std::fs::write(top.join(file), ".sub f :load\nprint 'loaded'\n.end\n").unwrap();
    }
    let mut options = Options::default();
    options.library_paths = vec![library];
    let (mut vm, capture) = captured(options);
    let top = top.display();
    for attempt in [
        "load_bytecode '../outside.pir'",
        "load_bytecode 'notes.txt'",
        &format!("load_bytecode '{top}/outside.pir'"),
        &format!(".include '{top}/outside.pir'"),
        &format!(
            ".include 'iglobals.pasm' ; .include 'libpaths.pasm' ; $P0 = getinterp ; \
            $P0 = $P0[.IGLOBALS_LIB_PATHS] ; $P0 = $P0[.PARROT_LIB_PATH_LIBRARY] ; \
            push $P0, '{top}' ; load_bytecode 'outside.pir'"
        ),
    ] {
        let error = run(&mut vm, attempt).unwrap_err().to_string();
        assert!(error.contains("the sandbox loads only"), "{attempt}: {error}");
    }
    run(&mut vm, "load_bytecode 'inside.pir'").unwrap();
    assert_eq!(capture.text(), "loaded");
}
