//! Runs a program in one mode, and keeps all that can be observed.

use crate::support::captured;
use conure::{Error, Options, Program};

/// Far more than any generated program that ends needs.
const MAX_OPS: u64 = 5_000_000;

#[derive(Clone, Copy)]
pub struct Mode {
    optimize: bool,
    jit_threshold: Option<u32>,
    gc_stress: bool,
    max_ops: Option<u64>,
}

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub output: String,
    /// `None` is a panic.
    pub ending: Option<Result<(), Error>>,
}

impl Outcome {
    pub fn is_from_a_run(&self) -> bool {
        matches!(self.ending, Some(Ok(()) | Err(Error::Exception { .. }))) || self.was_stopped()
    }

    fn was_stopped(&self) -> bool {
        matches!(self.ending, Some(Err(Error::Stopped { .. })))
    }
}

impl Mode {
    /// The reference. Some programs get so few ops that they stop, which must be at the same place.
    pub fn unoptimized(seed: u64) -> Mode {
        let max_ops = if seed % 5 == 4 { 1000 + seed % 4999 } else { MAX_OPS };
        Mode { optimize: false, jit_threshold: None, gc_stress: false, max_ops: Some(max_ops) }
    }

    /// The interpreter, native code from the start, and native code after a short profile.
    pub fn rivals(self, seed: u64, expected: &Outcome) -> impl Iterator<Item = Mode> {
        let thresholds = [None, Some(0), Some(2 + (seed % 11) as u32)];
        thresholds.into_iter().zip(0..).map(move |(jit_threshold, place)| Mode {
            optimize: true,
            jit_threshold,
            gc_stress: seed % 8 == place,
            max_ops: self.max_ops.filter(|_| expected.was_stopped() || seed % 7 == place),
        })
    }

    pub fn run(self, text: &str) -> Outcome {
        let mut options = Options::default();
        options.optimize = self.optimize;
        options.jit_threshold = self.jit_threshold;
        options.gc_stress = self.gc_stress;
        options.budgets.max_ops = self.max_ops;
        let (mut vm, capture) = captured(options);
        let ending = std::panic::catch_unwind(std::panic::AssertUnwindSafe(move || {
            let module = vm.assemble(Program::new("random.pir", text))?;
            vm.run(&module, &["random.pir"])
        }));
        Outcome { output: capture.text(), ending: ending.ok() }
    }

    pub fn differs_on(self, reference: Mode, text: &str) -> bool {
        let expected = reference.run(text);
        let is_comparable = self.max_ops.is_some() || !expected.was_stopped();
        expected.is_from_a_run() && is_comparable && self.run(text) != expected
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
        if let Some(max_ops) = self.max_ops {
            write!(formatter, " --max-ops {max_ops}")?;
        }
        formatter.write_str(if self.gc_stress { " --gc-stress" } else { "" })
    }
}
