//! Runs a program in one mode, and keeps all that can be observed.

use crate::support::captured;
use conure::{Error, Options, Program};

/// Far more than any generated program needs.
const MAX_OPS: u64 = 5_000_000;

#[derive(Clone, Copy)]
pub struct Mode {
    optimize: bool,
    jit_threshold: Option<u32>,
    gc_stress: bool,
    has_budget: bool,
}

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub output: String,
    /// `None` is a panic.
    pub ending: Option<Result<(), Error>>,
}

impl Outcome {
    pub fn is_from_a_run(&self) -> bool {
        matches!(self.ending, Some(Ok(()) | Err(Error::Exception { .. })))
    }
}

impl Mode {
    pub const UNOPTIMIZED: Mode =
        Mode { optimize: false, jit_threshold: None, gc_stress: false, has_budget: true };

    /// The interpreter, native code from the start, and native code after a short profile.
    pub fn rivals(seed: u64) -> impl Iterator<Item = Mode> {
        let thresholds = [None, Some(0), Some(2 + (seed % 11) as u32)];
        thresholds.into_iter().zip(0..).map(move |(jit_threshold, place)| Mode {
            optimize: true,
            jit_threshold,
            gc_stress: seed % 8 == place,
            has_budget: seed % 7 == place,
        })
    }

    pub fn run(self, text: &str) -> Outcome {
        let mut options = Options::default();
        options.optimize = self.optimize;
        options.jit_threshold = self.jit_threshold;
        options.gc_stress = self.gc_stress;
        options.budgets.max_ops = self.has_budget.then_some(MAX_OPS);
        let (mut vm, capture) = captured(options);
        let ending = std::panic::catch_unwind(std::panic::AssertUnwindSafe(move || {
            let module = vm.assemble(Program::new("random.pir", text))?;
            vm.run(&module, &["random.pir"])
        }));
        Outcome { output: capture.text(), ending: ending.ok() }
    }

    pub fn differs_on(self, text: &str) -> bool {
        let expected = Mode::UNOPTIMIZED.run(text);
        expected.is_from_a_run() && self.run(text) != expected
    }
}

/// As options of the command.
impl std::fmt::Display for Mode {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.jit_threshold {
            _ if !self.optimize => write!(formatter, "--no-optimize")?,
            None => write!(formatter, "--no-jit")?,
            Some(threshold) => write!(formatter, "--jit-threshold {threshold}")?,
        }
        if self.has_budget {
            write!(formatter, " --max-ops {MAX_OPS}")?;
        }
        formatter.write_str(if self.gc_stress { " --gc-stress" } else { "" })
    }
}
