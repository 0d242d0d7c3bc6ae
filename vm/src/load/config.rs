//! The configuration hash, and the library that returns it.

use super::Program;
use crate::Vm;
use std::env::consts;

/// The release of Parrot whose behaviour Conure follows.
const PARROT_VERSION: [&str; 3] = ["8", "2", "0"];

const LIBRARY: &str = "\
.include 'iglobals.pasm'
.sub '_config'
    $P0 = getinterp
    $P0 = $P0[.IGLOBALS_CONFIG_HASH]
    .return ($P0)
.end
";

pub(super) fn library() -> Program {
    Program::new("config.pir", LIBRARY)
}

/// Parrot's own `config` library cannot work here: it thaws a file in Parrot's private format.
pub(super) fn is_parrots_library(program: &Program) -> bool {
    String::from_utf8_lossy(&program.source.bytes).contains("config.fpmc")
}

/// As Parrot's configuration spells it.
pub(crate) fn cpu_architecture() -> &'static str {
    if consts::ARCH == "x86_64" { "amd64" } else { consts::ARCH }
}

/// As Parrot's configuration spells it.
pub(crate) fn os_name() -> &'static str {
    if consts::OS == "macos" { "darwin" } else { consts::OS }
}

impl Vm {
    /// The keys and values of the configuration hash, sorted by key.
    pub fn configuration(&self) -> Vec<(&'static str, String)> {
        let prefix = self.options.prefix.as_deref().unwrap_or(".".as_ref());
        // A sandboxed program learns neither the working folder nor the environment from here.
        let access = self.options.access;
        let absolute = std::path::absolute(prefix).ok().filter(|_| access.files);
        let prefix = absolute.unwrap_or_else(|| prefix.to_owned());
        let temporary = if access.environment { std::env::temp_dir() } else { "/tmp".into() };
        let folder = |name: &str| prefix.join(name).to_string_lossy().into_owned();
        let top = prefix.to_string_lossy().into_owned();
        let flag = |is_set: bool| u8::from(is_set).to_string();
        let (cpu, system) = (cpu_architecture(), os_name());
        vec![
            ("DEVEL", String::new()),
            ("MAJOR", PARROT_VERSION[0].into()),
            ("MINOR", PARROT_VERSION[1].into()),
            ("PATCH", PARROT_VERSION[2].into()),
            ("VERSION", PARROT_VERSION.join(".")),
            ("bigendian", flag(cfg!(target_endian = "big"))),
            ("bindir", top.clone()),
            ("build_dir", top.clone()),
            ("conure_version", env!("CARGO_PKG_VERSION").into()),
            ("cpuarch", cpu.into()),
            ("datadir", folder("share")),
            ("docdir", folder("share/doc")),
            ("exe", consts::EXE_SUFFIX.into()),
            ("gmp", "define".into()),
            ("has_icu", flag(true)),
            ("has_negative_zero", flag(true)),
            ("has_threads", flag(false)),
            ("has_zlib", flag(true)),
            ("includedir", folder("include")),
            ("installed", flag(false)),
            ("intvalsize", size_of::<i64>().to_string()),
            ("libdir", folder("runtime")),
            ("load_ext", consts::DLL_SUFFIX.into()),
            ("mandir", folder("share/man")),
            ("numvalsize", size_of::<f64>().to_string()),
            ("o", ".o".into()),
            ("osname", system.into()),
            ("perl", "perl".into()),
            ("platform", system.into()),
            ("prefix", top),
            ("ptrsize", size_of::<usize>().to_string()),
            ("share_ext", consts::DLL_SUFFIX.into()),
            ("slash", std::path::MAIN_SEPARATOR.into()),
            ("srcdir", folder("src")),
            ("tempdir", temporary.to_string_lossy().into_owned()),
            ("test_prog", "parrot".into()),
            ("unsetenv", flag(true)),
            ("versiondir", "/parrot".into()),
            ("win32", flag(cfg!(windows))),
        ]
    }
}
