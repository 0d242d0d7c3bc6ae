//! Builds the C libraries, installs them in a temporary folder, and compiles hosts.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Cargo starts tests in their package's folder.
pub fn project_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// Panics unless the command succeeds.
pub fn output_of(command: &mut Command) -> String {
    // Cargo points this at its own folders, which would hide what was installed.
    let output = command.env_remove("LD_LIBRARY_PATH").output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert!(output.status.success(), "{command:?}: {}\n{stdout}{stderr}", output.status);
    stdout.into_owned()
}

/// Cargo builds no C library for a test, so this asks for them, optimised for a benchmark.
fn built_libraries() -> &'static Path {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    FOLDER.get_or_init(|| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--package", env!("CARGO_PKG_NAME"), "--message-format=json"]);
        cargo.args((!cfg!(debug_assertions)).then_some("--release"));
        let report = output_of(cargo.args(cfg!(feature = "jit").then_some("--features=jit")));
        let library = report.split('"').find(|text| text.ends_with("/libconure.so"));
        Path::new(library.expect("Cargo names what it built")).parent().unwrap().to_owned()
    })
}

/// The layout that docs/embedding.md describes.
pub struct Installation {
    prefix: tempfile::TempDir,
    programs: AtomicUsize,
}

impl Installation {
    pub fn new() -> Installation {
        let installed = Installation { prefix: tempfile::tempdir().unwrap(), programs: 0.into() };
        std::fs::create_dir_all(installed.path("lib/pkgconfig")).unwrap();
        for (original, link) in [
            (project_path("vm/include"), "include"),
            (built_libraries().join("libconure.so"), "lib/libconure.so"),
            (built_libraries().join("libconure.a"), "lib/libconure.a"),
        ] {
            std::os::unix::fs::symlink(original, installed.path(link)).unwrap();
        }
        let description = installed.path("lib/pkgconfig/conure.pc");
        std::fs::copy(project_path("vm/capi/conure.pc"), description).unwrap();
        installed
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.prefix.path().join(name)
    }

    pub fn pkg_config(&self, options: &[&str]) -> String {
        let mut command = Command::new("pkg-config");
        output_of(
            command.env("PKG_CONFIG_PATH", self.path("lib/pkgconfig")).args(options).arg("conure"),
        )
    }

    pub fn shared_flags(&self) -> String {
        format!(
            "{} -Wl,-rpath,{}",
            self.pkg_config(&["--cflags", "--libs"]),
            self.path("lib").display()
        )
    }

    /// Gives the program.
    pub fn compile(&self, source: &Path, flags: &str) -> PathBuf {
        let is_c = source.extension().is_some_and(|extension| extension == "c");
        let program = self.path(&format!("host-{}", self.programs.fetch_add(1, Ordering::Relaxed)));
        let mut compiler = Command::new(if is_c { "cc" } else { "c++" });
        compiler.args([if is_c { "-std=gnu99" } else { "-std=c++11" }, "-O2", "-pthread"]);
        compiler
            .args(["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-o"])
            .arg(&program)
            .arg(source);
        output_of(compiler.args(flags.split_whitespace()));
        program
    }
}
