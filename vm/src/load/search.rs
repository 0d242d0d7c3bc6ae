//! Finds includes, libraries and languages on the search paths.

use super::{Failure, Loaded, Program, config};
use crate::constants::{InterpreterGlobal, SearchList, built_in_include};
use crate::outside::is_library;
use crate::prelude::*;
use conure_pbc::FileError;
use conure_pir::Source;
use std::path::{Path, PathBuf};

/// Searched last, and never for the name of something built in.
const CURRENT_FOLDER: &str = "./";

const PARROT_LIBRARY_ADVICE: &str = "if it belongs to Parrot's library, run `conure setup FOLDER \
    --parrot PARROT_SOURCES` once, and then pass `--prefix FOLDER` or set CONURE_PREFIX";

/// What a list holds until a program changes it.
pub(super) fn initial_folders(vm: &Vm, list: SearchList) -> Vec<PathBuf> {
    let options = &vm.options;
    let (chosen, below_prefix) = match list {
        SearchList::Include => (&options.include_paths, "runtime/parrot/include/"),
        SearchList::Library => (&options.library_paths, "runtime/parrot/library/"),
        SearchList::Lang => (&options.library_paths, "runtime/parrot/languages/"),
        SearchList::Dynext | SearchList::DynExts | SearchList::Size => return Vec::new(),
    };
    let mut folders = chosen.clone();
    if let Some(prefix) = &options.prefix {
        // Parrot's compilers include their parts by paths from the top of its tree.
        folders.extend((list == SearchList::Include).then(|| prefix.join("")));
        folders.push(prefix.join(below_prefix));
    }
    folders.push(CURRENT_FOLDER.into());
    folders
}

/// The array that holds a list, which programs may change.
pub(super) fn list_array(vm: &mut Vm, list: SearchList) -> Result<Pmc> {
    let lists = vm.interpreter_global(InterpreterGlobal::LibPaths as i64)?;
    vm.get_keyed(lists, Value::Int(list as i64), Type::Pmc)?.to_pmc(vm)
}

fn current_folders(vm: &mut Vm, list: SearchList) -> Result<Vec<PathBuf>> {
    if !vm.has_interpreter_global(InterpreterGlobal::LibPaths) {
        return Ok(initial_folders(vm, list));
    }
    let array = list_array(vm, list)?;
    (0..vm.elements(array)?)
        .map(|index| {
            let folder = vm.get_keyed(array, Value::Int(index), Type::Str)?.to_str(vm)?;
            vm.os_string(folder).map(PathBuf::from)
        })
        .collect()
}

struct Search {
    folders: Vec<PathBuf>,
    /// In a sandbox, the folders that the host chose; a program can add others to the lists.
    bounds: Option<Vec<PathBuf>>,
}

impl Search {
    fn new(vm: &mut Vm, list: SearchList, name: &str, is_built_in: bool) -> Result<Search> {
        vm.flush_all()?;
        let lists = [SearchList::Include, SearchList::Library, SearchList::Lang];
        let bounds = (!vm.options.access.files)
            .then(|| lists.into_iter().flat_map(|list| initial_folders(vm, list)).collect());
        if Path::new(name).is_absolute() {
            return Ok(Search { folders: vec![PathBuf::new()], bounds });
        }
        let mut folders = current_folders(vm, list)?;
        folders.retain(|folder| !is_built_in || folder != Path::new(CURRENT_FOLDER));
        Ok(Search { folders, bounds })
    }

    fn matches(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        self.folders.iter().map(move |folder| folder.join(name)).filter(|path| {
            self.bounds.as_ref().is_none_or(|bounds| is_library(path, bounds)) && path.exists()
        })
    }

    /// Lines that say where a failed search went, and what to do about it.
    fn advice(&self, option: &str) -> String {
        if self.bounds.is_some() {
            return format!(
                "\nthe sandbox loads only code on the search paths, which {option} extends"
            );
        }
        if self.folders == [PathBuf::new()] {
            return String::new();
        }
        let folders: Vec<_> = self.folders.iter().map(|path| path.to_string_lossy()).collect();
        format!(
            "\nlooked in: {}\nadd a folder with {option}; {PARROT_LIBRARY_ADVICE}",
            folders.join(", ")
        )
    }

    /// The first file under any of the names that `name` stands for.
    fn program(&self, name: &str) -> Loaded<Option<Program>> {
        let mut from_parrot = None;
        for path in spellings(name).iter().flat_map(|name| self.matches(name)) {
            let program = read(&path)?;
            if !is_from_parrot(&program) {
                return Ok(Some(program));
            }
            let sources = ["pir", "pasm"].map(|extension| path.with_extension(extension));
            if let Some(source) = sources.iter().find(|source| source.is_file()) {
                return read(source).map(Some);
            }
            from_parrot.get_or_insert(program);
        }
        // Loading it explains why it will not do.
        Ok(from_parrot)
    }
}

/// A library's bytecode and its source stand in for each other.
fn spellings(name: &str) -> Vec<String> {
    let (stem, extensions): (_, &[_]) = match name.rsplit_once('.') {
        Some((stem, "pbc")) => (stem, &["pbc", "pir", "pasm"]),
        Some((stem, "pir")) => (stem, &["pir", "pbc"]),
        _ => return vec![name.to_owned()],
    };
    extensions.iter().map(|extension| format!("{stem}.{extension}")).collect()
}

fn is_from_parrot(program: &Program) -> bool {
    let header = program.source.bytes.get(..8).unwrap_or_default();
    matches!(conure_pbc::decode(header), Err(FileError::WrittenByParrot))
}

pub(super) fn read(path: &Path) -> Loaded<Program> {
    Program::read_file(path).map_err(|report| Failure::Refused(ErrorKind::ExternalError, report))
}

fn not_found(message: String) -> Failure {
    Failure::Refused(ErrorKind::LibraryError, message)
}

/// What `.include name` means in the source called `from`.
pub(super) fn include(vm: &mut Vm, name: &str, from: &str) -> Loaded<Source> {
    let built_in = built_in_include(name);
    let mut search = Search::new(vm, SearchList::Include, name, built_in.is_some())?;
    let beside = Path::new(from).parent().filter(|folder| !folder.as_os_str().is_empty());
    if built_in.is_none() && !Path::new(name).is_absolute() {
        search.folders.extend(beside.map(Path::to_owned));
    }
    match (search.matches(name).next(), built_in) {
        (Some(path), _) => match Program::read_file(&path) {
            Ok(program) => Ok(program.source),
            Err(report) => Err(not_found(report.trim_start_matches("error: ").to_owned())),
        },
        (None, Some(text)) => Ok(Source { name: name.to_owned(), bytes: text.into_bytes() }),
        (None, None) => Err(not_found(format!("No such file or directory{}", search.advice("-I")))),
    }
}

/// What `load_bytecode name` means.
pub(super) fn library(vm: &mut Vm, name: &str) -> Loaded<Program> {
    let is_config = matches!(name, "config.pbc" | "config.pir");
    let search = Search::new(vm, SearchList::Library, name, is_config)?;
    match search.program(name)? {
        Some(program) if is_config && config::is_parrots_library(&program) => Ok(config::library()),
        Some(program) => Ok(program),
        None if is_config => Ok(config::library()),
        None => Err(not_found(format!(
            "\"load_bytecode\" couldn't find file '{name}'{}",
            search.advice("-L")
        ))),
    }
}

/// What `load_language name` means.
pub(super) fn language(vm: &mut Vm, name: &str) -> Loaded<Program> {
    let file = format!("{name}/{name}.pbc");
    let search = Search::new(vm, SearchList::Lang, &file, false)?;
    search.program(&file)?.ok_or_else(|| {
        not_found(format!(
            "\"load_language\" couldn't find a compiler module for the language '{name}'{}",
            search.advice("-L")
        ))
    })
}
