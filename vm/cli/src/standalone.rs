//! Standalone executables: a copy of `conure` with a program after its end.
//!
//! What is appended is the search paths, the bytecode, the length of each as a little-endian `u64`,
//! and [`MAGIC`]. Each path is a letter (`I`, `L` or `P`), the path, and a zero byte.

use crate::arguments::SearchPaths;
use crate::files::{self, cannot};
use conure::{Error, Format, Module, Program};
use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::{ffi::OsStrExt, fs::FileExt};
use std::path::{Path, PathBuf};

const MAGIC: [u8; 8] = *b"\xFECNREXE\n";
const TRAILER_SIZE: u64 = 24;

pub struct Bundle {
    pub program: Program,
    pub paths: SearchPaths,
}

impl Bundle {
    pub fn of_this_executable() -> Option<Bundle> {
        let path = std::env::current_exe().ok()?;
        let file = File::open(&path).ok()?;
        let mut end = file.metadata().ok()?.len();
        let mut take_last = |size: u64| {
            end = end.checked_sub(size)?;
            let mut bytes = vec![0; size as usize];
            file.read_exact_at(&mut bytes, end).ok().map(|()| bytes)
        };
        let trailer = take_last(TRAILER_SIZE)?;
        let &[paths_size, code_size, MAGIC] = trailer.as_chunks().0 else { return None };
        // Past this point the file is a bundle, so damage must be reported, which assembling does.
        let [code, paths] = [code_size, paths_size]
            .map(|size| take_last(u64::from_le_bytes(size)).unwrap_or_default());
        let program = Program::new(path.to_string_lossy(), code).with_format(Format::Bytecode);
        Some(Bundle { program, paths: decode_paths(&paths) })
    }
}

pub fn write(output: &Path, module: &Module, paths: &SearchPaths) -> Result<(), Error> {
    let runtime = std::env::current_exe().and_then(std::fs::read);
    let mut bytes = runtime.map_err(cannot("read", "conure".as_ref()))?;
    let parts = [encode_paths(paths)?, module.to_bytes()];
    bytes.extend(parts.concat());
    bytes.extend(parts.iter().flat_map(|part| (part.len() as u64).to_le_bytes()));
    bytes.extend(MAGIC);
    files::write_executable(output, &bytes)
}

/// The paths become absolute, because the executable may be run from anywhere.
fn encode_paths(paths: &SearchPaths) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    for (letter, folders) in
        [(b'I', &paths.include[..]), (b'L', &paths.library), (b'P', paths.prefix.as_slice())]
    {
        for folder in folders {
            let folder = std::path::absolute(folder).map_err(cannot("find", folder))?;
            bytes.extend([&[letter], folder.as_os_str().as_bytes(), &[0]].concat());
        }
    }
    Ok(bytes)
}

fn decode_paths(bytes: &[u8]) -> SearchPaths {
    let mut paths = SearchPaths::default();
    for (letter, folder) in bytes.split(|&byte| byte == 0).filter_map(<[u8]>::split_first) {
        let folder = PathBuf::from(OsStr::from_bytes(folder));
        match letter {
            b'I' => paths.include.push(folder),
            b'L' => paths.library.push(folder),
            _ => paths.prefix = Some(folder),
        }
    }
    paths
}
