//! How much time the JIT may take from the program.
//!
//! A small program that gets hot is nearly always a kernel, which compiling repays at once. A large
//! one, such as a compiler, spreads its time thinly, and may spend only a share of what it has run.

use std::time::{Duration, Instant};

/// Nothing is compiled until something has been hot for this long.
const PATIENCE: Duration = Duration::from_millis(2);
/// What a program may spend at once if it has run no more than `SMALL_PROGRAM` nodes.
const ADVANCE: Duration = Duration::from_millis(30);
const SMALL_PROGRAM: u32 = 1000;
/// It earns one part in this many of its running time.
const SHARE: u32 = 100;

#[derive(Default)]
pub(super) struct Allowance {
    first_hot: Option<Instant>,
    spent: Duration,
    /// The size of all the code that has been lowered.
    pub nodes: u32,
}

impl Allowance {
    pub fn available(&mut self) -> Duration {
        let elapsed = self.first_hot.get_or_insert_with(Instant::now).elapsed();
        if elapsed < PATIENCE {
            return Duration::ZERO;
        }
        let advance = ADVANCE / (self.nodes / SMALL_PROGRAM + 1).saturating_pow(2);
        (advance + elapsed / SHARE).saturating_sub(self.spent)
    }

    pub fn spend(&mut self, time: Duration) {
        self.spent += time;
    }
}
