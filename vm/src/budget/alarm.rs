//! The flag that running code polls, and the ways to raise it: a timer, an interrupt and a tick.
//!
//! A raised flag only asks for a look at the budgets, so one that is raised late does no harm.

use std::iter::{repeat, repeat_n};
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// A number, so that native code can check it and a count that must stay above it in one comparison.
#[derive(Debug)]
#[repr(transparent)]
pub(crate) struct Flag(AtomicI64);

impl Default for Flag {
    fn default() -> Flag {
        Flag(Flag::LOWERED.into())
    }
}

impl Flag {
    pub const LOWERED: i64 = 6;

    #[inline(always)]
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed) != Flag::LOWERED
    }

    fn set(&self, is_raised: bool) {
        self.0.store(if is_raised { i64::MAX } else { Flag::LOWERED }, Ordering::Relaxed);
    }
}

#[derive(Debug, Default)]
struct Shared {
    flag: Flag,
    /// What long ops look at. A tick does not set it, because they cannot take a sample.
    is_ringing: AtomicBool,
    /// The profiler's, since the last sample.
    ticks: AtomicU64,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Debug, Default)]
struct State {
    deadline: Option<Instant>,
    has_timer: bool,
    is_interrupted: bool,
    is_dropped: bool,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait<'a>(&self, state: MutexGuard<'a, State>, time: Duration) -> MutexGuard<'a, State> {
        self.changed.wait_timeout(state, time).unwrap_or_else(PoisonError::into_inner).0
    }

    fn ring(&self) {
        self.is_ringing.store(true, Ordering::Relaxed);
        self.flag.set(true);
        self.changed.notify_all();
    }

    fn run_timer(&self) {
        let mut state = self.lock();
        while !state.is_dropped {
            let now = Instant::now();
            if state.deadline.take_if(|deadline| *deadline <= now).is_some() {
                self.ring();
            }
            let time = state.deadline.map_or(Duration::MAX, |deadline| deadline - now);
            state = self.wait(state, time);
        }
    }
}

/// Stops a VM's calls from any thread. It may outlive the VM.
#[derive(Clone, Debug)]
pub struct Interrupter(Arc<Shared>);

impl Interrupter {
    /// Ends the running call with [`crate::Stop::Interrupt`]; if none is running, the next one.
    pub fn interrupt(&self) {
        let mut state = self.0.lock();
        state.is_interrupted = true;
        self.0.ring();
    }
}

#[derive(Default)]
pub(super) struct Alarm(Arc<Shared>);

impl Alarm {
    pub fn flag(&self) -> &Flag {
        &self.0.flag
    }

    pub fn is_ringing(&self) -> bool {
        self.0.is_ringing.load(Ordering::Relaxed)
    }

    pub fn ring(&self) {
        self.0.ring();
    }

    pub fn interrupter(&self) -> Interrupter {
        Interrupter(self.0.clone())
    }

    /// Lowers the flag unless a sample is due, and says whether an interrupt was waiting.
    pub fn acknowledge(&self) -> bool {
        let mut state = self.0.lock();
        self.0.is_ringing.store(false, Ordering::Relaxed);
        self.0.flag.set(self.ticks() > 0);
        std::mem::take(&mut state.is_interrupted)
    }

    /// Says whether the system could provide the timer's thread.
    pub fn ring_at(&self, deadline: Instant) -> bool {
        let mut state = self.0.lock();
        // A timer that wakes too early just waits again, so most calls need not wake it.
        if state.deadline.replace(deadline).is_none_or(|earlier| deadline < earlier) {
            self.0.changed.notify_all();
        }
        if !state.has_timer {
            let shared = self.0.clone();
            let timer = std::thread::Builder::new().name("conure timer".into());
            state.has_timer = timer.spawn(move || shared.run_timer()).is_ok();
        }
        state.has_timer
    }

    /// Counts intervals and raises the flag, until the alarm is dropped. A longer run has samples
    /// to spare, so the flag is then raised once for several intervals.
    pub fn start_ticking(&self, interval: Duration) -> std::io::Result<()> {
        const RAISES_PER_STRIDE: usize = 25;
        const LONGEST_STRIDE: u32 = 5;
        let shared = self.0.clone();
        let tick = move || {
            let early = (1..LONGEST_STRIDE).flat_map(|stride| repeat_n(stride, RAISES_PER_STRIDE));
            let strides = early.chain(repeat(LONGEST_STRIDE));
            for stride in strides.take_while(|_| !shared.lock().is_dropped) {
                std::thread::sleep(interval * stride);
                shared.ticks.fetch_add(stride.into(), Ordering::Relaxed);
                shared.flag.set(true);
            }
        };
        std::thread::Builder::new().name("conure sampler".into()).spawn(tick).map(drop)
    }

    pub fn ticks(&self) -> u64 {
        self.0.ticks.load(Ordering::Relaxed)
    }

    pub fn take_ticks(&self) -> u64 {
        self.0.ticks.swap(0, Ordering::Relaxed)
    }

    /// Returns after `time`, or sooner.
    pub fn doze(&self, time: Duration) {
        let state = self.0.lock();
        if !self.is_ringing() {
            drop(self.0.wait(state, time));
        }
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        self.0.lock().is_dropped = true;
        self.0.changed.notify_all();
    }
}
