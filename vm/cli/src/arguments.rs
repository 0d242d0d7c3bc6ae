//! The command line's grammar.

use clap::{Args, Parser, Subcommand, ValueHint};
use conure::{Access, Budgets, Format, Options};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

const AFTER_HELP: &str = "\
Environment:
  PARROT_INCLUDE, PARROT_LIBRARY  Folders searched after those of -I and -L, separated as in PATH

Exit status:
  The program's own; 1 for an uncaught exception, a refused file or a limit; 2 for a wrong command line.

Parrot's tuning options (-O, -R, -X, -g, --gc-*, --hash-seed, --leak-test) are accepted and do nothing.";

/// Runs PIR, PASM and bytecode
#[derive(Parser)]
#[command(
    name = "conure",
    version,
    override_usage = "conure [OPTIONS] FILE [ARGS...]\n       conure -o OUT.pbc FILE\n       conure COMMAND ...",
    after_help = AFTER_HELP,
    disable_help_subcommand = true,
    subcommand_negates_reqs = true,
    args_override_self = true
)]
pub struct Arguments {
    #[command(subcommand)]
    pub tool: Option<Tool>,
    /// The program, or - for standard input, and then the program's own arguments
    #[arg(
        value_name = "FILE",
        required_unless_present = "runtime_prefix",
        trailing_var_arg = true,
        value_hint = ValueHint::FilePath
    )]
    pub command: Vec<OsString>,
    /// Assemble to this file, or to standard output for -, and do not run
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Run from bytecode; with -o, run after writing it
    #[arg(short, long)]
    pub run_pbc: bool,
    /// Print the source with its includes and macros expanded
    #[arg(short = 'E', long, conflicts_with_all = ["output", "run_pbc"])]
    pub pre_process_only: bool,
    /// Read FILE as PASM, whatever its name
    #[arg(short = 'a', long)]
    pasm: bool,
    /// Read FILE as bytecode, whatever its name
    #[arg(short = 'c', long, conflicts_with = "pasm")]
    pbc: bool,
    /// Print the folder that --prefix chooses
    #[arg(long)]
    pub runtime_prefix: bool,
    #[command(flatten)]
    pub paths: SearchPaths,
    #[command(flatten)]
    pub running: Running,
    #[command(flatten)]
    pub watching: Watching,
    #[command(flatten)]
    parrot_only: ParrotOnly,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Search paths")]
pub struct SearchPaths {
    /// Search DIR for includes; the last given is searched first
    #[arg(short = 'I', long, value_name = "DIR", global = true)]
    pub include: Vec<PathBuf>,
    /// Search DIR for libraries and languages; the last given is searched first
    #[arg(short = 'L', long, value_name = "DIR", global = true)]
    pub library: Vec<PathBuf>,
    /// Use Parrot's libraries from a folder made by `conure setup`
    #[arg(long, value_name = "DIR", env = "CONURE_PREFIX", global = true)]
    pub prefix: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// Interpret only
    #[arg(long)]
    no_jit: bool,
    /// Calls or loop turns before a sub is compiled; 0 compiles each at its first call
    #[arg(long, value_name = "N")]
    jit_threshold: Option<u32>,
    /// Interpret with no proofs, fusion, slot reuse or inline caches
    #[arg(long)]
    no_optimize: bool,
    /// The recursion limit [default: 1000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_depth: Option<u32>,
    /// Stop the program after about this many ops
    #[arg(long, value_name = "N")]
    max_ops: Option<u64>,
    /// Stop the program after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Stop the program if it needs more memory than this, such as 64M or 2G
    #[arg(long, value_name = "SIZE", value_parser = size)]
    max_memory: Option<usize>,
    /// Allow no files, processes or environment, beyond the standard streams and the libraries
    #[arg(long)]
    pub sandbox: bool,
    /// Turn every warning on
    #[arg(short, long)]
    warnings: bool,
    /// Never collect garbage
    #[arg(short = 'G', long)]
    no_gc: bool,
    /// Collect garbage at every chance
    #[arg(long, conflicts_with = "no_gc")]
    gc_stress: bool,
    /// Print counters to standard error at exit
    #[arg(long)]
    pub stats: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Watching")]
pub struct Watching {
    /// Print each instruction and its values to standard error; a LEVEL of 0 turns this off
    #[arg(short, long, value_name = "LEVEL", num_args = 0..=1, require_equals = true, default_missing_value = "1")]
    trace: Option<String>,
    /// Write which lines and subs ran to FILE, in lcov's format
    #[arg(long, value_name = "FILE")]
    pub coverage: Option<PathBuf>,
    /// Print where the time went, and write folded stacks to FILE, or a flame graph to FILE.svg
    #[arg(long, value_name = "FILE")]
    pub profile: Option<PathBuf>,
}

impl Watching {
    pub fn traces(&self) -> bool {
        self.trace.as_ref().is_some_and(|level| level != "0")
    }
}

/// Accepted so that Parrot's command lines work.
#[derive(Args)]
struct ParrotOnly {
    #[arg(short = 'O', long, hide = true, num_args = 0..=1, require_equals = true)]
    optimize: Option<Option<String>>,
    #[arg(short = 'R', long, hide = true, aliases = [
        "dynext", "gc", "gc-dynamic-threshold", "gc-min-threshold", "gc-nursery-size",
        "gc-threshold", "hash-seed", "numthreads",
    ], short_aliases = ['X', 'g'])]
    runcore: Vec<OsString>,
    #[arg(long, hide = true, aliases = ["gc-debug", "leak-test", "destroy-at-end"])]
    output_pbc: bool,
}

#[derive(Subcommand)]
pub enum Tool {
    /// Report every error and warning in some files, running none of their code
    Check {
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
    },
    /// Run a program under the debugger, which takes commands from standard input
    Debug {
        /// The program, and then its own arguments
        #[arg(value_name = "FILE", required = true, trailing_var_arg = true, value_hint = ValueHint::FilePath)]
        command: Vec<OsString>,
    },
    /// List a module, with its signature table, in a form that assembles again
    Disasm {
        /// Bytecode, or a source to assemble first
        file: PathBuf,
        /// Write the listing to this file
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Link modules into one
    Merge {
        /// The bytecode file to write
        #[arg(short, long, value_name = "OUT.pbc")]
        output: PathBuf,
        /// Bytecode or sources; the first :main sub among them stays the main one
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
    },
    /// Make a standalone executable, which keeps the search paths given here
    Exe {
        /// Bytecode or a source
        file: PathBuf,
        /// The executable to write [default: FILE without its extension]
        #[arg(short, long, value_name = "OUT")]
        output: Option<PathBuf>,
        /// Name it installable_FILE, as Parrot's pbc_to_exe does
        #[arg(short, long, conflicts_with = "output")]
        install: bool,
    },
    /// Print the configuration hash, or some of its values
    Config {
        #[arg(value_name = "KEY")]
        keys: Vec<String>,
        #[arg(long, hide = true)]
        dump: bool,
    },
    /// Make a folder with Parrot's libraries, and commands named as Parrot's are
    Setup {
        /// The folder to make or refresh; put it on PATH, or pass it as --prefix
        folder: PathBuf,
        /// A copy of Parrot's sources
        #[arg(long, value_name = "DIR", env = "PARROT_SRC")]
        parrot: PathBuf,
    },
    /// Print a script that completes this command line in a shell
    Completions { shell: clap_complete::Shell },
}

impl Arguments {
    /// Exits with status 2 if the command line is wrong.
    pub fn from_environment() -> Arguments {
        let words: Vec<OsString> = std::env::args_os().collect();
        let mut arguments = Arguments::parse_from(words.iter().map(with_level_marked));
        if let Some(Tool::Debug { command }) = &arguments.tool {
            arguments.command = command.clone();
        }
        arguments.command = words[words.len() - arguments.command.len()..].to_vec();
        arguments
    }

    /// Empty for a tool that runs no program.
    pub fn program(&self) -> &Path {
        self.command.first().map_or(Path::new(""), Path::new)
    }

    pub fn format(&self) -> Option<Format> {
        self.pasm.then_some(Format::Pasm).or(self.pbc.then_some(Format::Bytecode))
    }
}

/// Parrot attaches an optional level to its letter, as in `-O2`, where clap needs `-O=2`.
fn with_level_marked(word: &OsString) -> OsString {
    match word.to_str().and_then(|word| word.split_at_checked(2)) {
        Some((option @ ("-O" | "-t"), level)) if !level.is_empty() => {
            format!("{option}={level}").into()
        }
        _ => word.clone(),
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("expected a number of seconds, such as 2 or 0.5")
}

fn size(text: &str) -> Result<usize, &'static str> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text);
    bytes.map(|bytes| bytes as usize).map_err(|_| "expected a size, such as 500K, 64M or 2G")
}

impl SearchPaths {
    /// The default options, with these paths and then the environment's.
    pub fn options(&self) -> Options {
        let folders = |given: &[PathBuf], variable| {
            let inherited = std::env::var_os(variable).unwrap_or_default();
            let inherited = std::env::split_paths(&inherited);
            let folders = given.iter().rev().cloned().chain(inherited);
            folders.filter(|folder| !folder.as_os_str().is_empty()).collect()
        };
        let mut options = Options::default();
        options.include_paths = folders(&self.include, "PARROT_INCLUDE");
        options.library_paths = folders(&self.library, "PARROT_LIBRARY");
        options.prefix = self.prefix.clone();
        options.access = Access::ALL;
        options.colour = crate::report::uses_colour();
        options
    }
}

impl Running {
    pub fn apply_to(&self, mut options: Options) -> Options {
        let compiles = !self.no_jit && !self.no_optimize;
        options.jit_threshold = self.jit_threshold.or(options.jit_threshold).filter(|_| compiles);
        options.optimize = !self.no_optimize;
        options.max_depth = self.max_depth.map_or(options.max_depth, |depth| depth as usize);
        options.access = if self.sandbox { Access::NONE } else { Access::ALL };
        options.budgets =
            Budgets { max_ops: self.max_ops, timeout: self.timeout, max_memory: self.max_memory };
        options.warnings = self.warnings;
        options.collect_garbage = !self.no_gc;
        options.gc_stress = self.gc_stress;
        options.count_ops = self.stats;
        options
    }
}
