//! Budgets of ops, time and memory, and interrupts from other threads.
//!
//! Only a VM that has asked for them pays: its subs are lowered with `Charge` instructions, which
//! subtract from a count of ops and look at one flag. A budget that has run out stays so until the
//! host's call ends, so Rust code that swallows or replaces the error cannot lose it.

mod alarm;
mod steps;
mod temporaries;
mod waiting;

pub(crate) use alarm::Flag;
pub use alarm::Interrupter;
pub(crate) use steps::STEP;
pub(crate) use temporaries::Tally;

use crate::Error;
use crate::error::{HostResult, Pending};
use crate::prelude::*;
use alarm::Alarm;
use std::time::{Duration, Instant};

/// How far one op may go past the memory budget, since garbage cannot be collected during it.
const MEMORY_GRACE: usize = 16 << 20;

/// What each call from the host may use, with all that it calls in turn. `None` is no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Budgets {
    /// Ops are charged in bulk, and the same in every tier.
    pub max_ops: Option<u64>,
    /// Time on the wall clock.
    pub timeout: Option<Duration>,
    /// Bytes that the VM holds in all, whichever call allocated them.
    pub max_memory: Option<usize>,
}

/// Why a call was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    Ops,
    Timeout,
    Memory,
    Interrupt,
}

impl std::fmt::Display for Stop {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Stop::Ops => "op budget exceeded: the program ran more ops than its limit (max-ops)",
            Stop::Timeout => "time budget exceeded: the program ran past its time limit (timeout)",
            Stop::Memory => {
                "memory budget exceeded: the program needs more than its memory limit (max-memory)"
            }
            Stop::Interrupt => "the host interrupted the program",
        })
    }
}

/// What lowering must insert.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Metering {
    #[default]
    Off,
    Polls,
    Ops,
}

type Extender = Box<dyn FnMut(Stop, &mut Budgets) + Send>;

#[derive(Default)]
pub(crate) struct Meter {
    /// What is left of `ops_granted`. Native code keeps it in a register while it runs.
    pub ops_left: i64,
    ops_granted: i64,
    metering: Metering,
    /// The least that any sub has been lowered with.
    weakest_code: Option<Metering>,
    /// Those of the current call, which may have been extended.
    budgets: Budgets,
    started: Option<Instant>,
    stopped: Option<Stop>,
    alarm: Option<Alarm>,
    extender: Option<Extender>,
}

impl Budgets {
    fn metering(self) -> Metering {
        match self {
            Budgets { max_ops: Some(_), .. } => Metering::Ops,
            Budgets { timeout: None, max_memory: None, .. } => Metering::Off,
            _ => Metering::Polls,
        }
    }
}

impl Meter {
    pub fn new(budgets: Budgets) -> Meter {
        let metering = budgets.metering();
        let alarm = (metering != Metering::Off).then(Alarm::default);
        Meter { metering, alarm, ..Meter::default() }
    }

    #[inline(always)]
    pub fn is_on(&self) -> bool {
        self.metering != Metering::Off
    }

    #[cfg(feature = "jit")]
    pub fn counts_ops(&self) -> bool {
        self.metering == Metering::Ops
    }

    /// How to lower a sub now.
    pub fn for_lowering(&mut self) -> Metering {
        self.weakest_code.get_or_insert(self.metering);
        self.metering
    }

    /// The flag that asks running code to call `check_budgets`. It lives as long as the VM.
    pub fn flag(&self) -> &Flag {
        self.alarm().flag()
    }

    pub fn max_memory(&self) -> Option<usize> {
        self.budgets.max_memory
    }

    pub fn ticks(&self) -> u64 {
        self.alarm().ticks()
    }

    pub fn take_ticks(&self) -> u64 {
        self.alarm().take_ticks()
    }

    fn alarm(&self) -> &Alarm {
        self.alarm.as_ref().expect("a VM that meters has an alarm")
    }

    fn ops_used(&self) -> u64 {
        self.ops_granted.abs_diff(self.ops_left)
    }

    fn deadline(&self) -> Option<Instant> {
        self.started?.checked_add(self.budgets.timeout?)
    }

    fn raise_to(&mut self, wanted: Metering) -> HostResult<()> {
        if self.weakest_code.is_some_and(|weakest| weakest < wanted) {
            let advice = "code that has already run cannot be given this budget or \
                          interrupted; ask for that before the first call";
            return Err(Error::Misuse(advice.into()));
        }
        self.metering = self.metering.max(wanted);
        if self.is_on() {
            self.alarm.get_or_insert_default();
        }
        Ok(())
    }
}

impl Vm {
    /// Sets the budgets of each later call from the host. A call that exceeds one ends with
    /// [`Error::Stopped`], which PIR cannot catch, and the VM stays usable.
    ///
    /// # Errors
    /// Code runs without checks unless they were asked for before the VM's first call: by
    /// `max_ops` for `max_ops`, and by any budget or [`Vm::interrupter`] for the rest.
    pub fn set_budgets(&mut self, budgets: Budgets) -> HostResult<()> {
        self.meter.raise_to(budgets.metering())?;
        self.options.budgets = budgets;
        Ok(())
    }

    /// What the latest call has left of its ops and, as of now, of its time. Pass this to
    /// [`Vm::set_budgets`] to make several calls share one allowance.
    pub fn budgets_left(&self) -> Budgets {
        let (meter, Some(started)) = (&self.meter, self.meter.started) else {
            return self.options.budgets;
        };
        Budgets {
            max_ops: meter.budgets.max_ops.map(|ops| ops.saturating_sub(meter.ops_used())),
            timeout: meter.budgets.timeout.map(|time| time.saturating_sub(started.elapsed())),
            ..meter.budgets
        }
    }

    /// Calls `extender` whenever a budget runs out. If it raises that budget, the program carries
    /// on, and the change lasts until the host's call ends. It is not asked about interrupts.
    pub fn on_budget_exhausted(
        &mut self,
        extender: impl FnMut(Stop, &mut Budgets) + Send + 'static,
    ) {
        self.meter.extender = Some(Box::new(extender));
    }

    /// A way for other threads to stop this VM's calls.
    ///
    /// # Errors
    /// As for [`Vm::set_budgets`].
    pub fn interrupter(&mut self) -> HostResult<Interrupter> {
        self.meter.raise_to(Metering::Polls)?;
        Ok(self.meter.alarm().interrupter())
    }

    pub(crate) fn start_ticking(&mut self, interval: Duration) -> HostResult<()> {
        self.meter.raise_to(Metering::Polls)?;
        let started = self.meter.alarm().start_ticking(interval);
        started
            .map_err(|error| Error::Refused(format!("error: cannot start the profiler: {error}")))
    }

    /// Gives an outermost call from the host its budgets.
    #[cold]
    pub(crate) fn start_meter(&mut self) {
        let meter = &mut self.meter;
        (meter.started, meter.stopped) = (Some(Instant::now()), None);
        meter.ops_left = meter.ops_granted;
        // The host's own time belongs to no sub.
        meter.take_ticks();
        self.apply_budgets(self.options.budgets);
    }

    fn apply_budgets(&mut self, budgets: Budgets) {
        let meter = &mut self.meter;
        let earlier = std::mem::replace(&mut meter.budgets, budgets);
        let granted = budgets.max_ops.and_then(|ops| ops.try_into().ok()).unwrap_or(i64::MAX);
        meter.ops_left = granted.saturating_sub_unsigned(meter.ops_used());
        meter.ops_granted = granted;
        if meter.deadline().is_some_and(|deadline| !meter.alarm().ring_at(deadline)) {
            self.stop(Stop::Timeout);
        }
        if earlier.max_memory != budgets.max_memory {
            self.heap.set_budget(budgets.max_memory);
            self.stack.set_budgeted(budgets.max_memory.is_some());
            self.leave_native_code();
        }
    }

    /// Charges for work inside an op that may take long, and fails if the call must stop.
    #[inline(always)]
    pub(crate) fn spend(&mut self, ops: usize) -> Result<()> {
        if self.meter.is_on() { self.spend_metered(ops, 0) } else { Ok(()) }
    }

    /// Call this before allocating an amount that a program chose, in the heap or outside it.
    #[inline(always)]
    pub(crate) fn afford(&mut self, bytes: usize) -> Result<()> {
        const BYTES_PER_OP: usize = 1024;
        if self.meter.is_on() { self.spend_metered(bytes / BYTES_PER_OP, bytes) } else { Ok(()) }
    }

    /// Like `afford`, for Rust values that pile up during an op. They count until a full collection.
    #[inline(always)]
    pub(crate) fn claim(&mut self, bytes: usize) -> Result<()> {
        if self.meter.is_on() {
            self.afford(bytes)?;
            self.heap.note_allocation(bytes);
        }
        Ok(())
    }

    #[inline(never)]
    fn spend_metered(&mut self, ops: usize, bytes: usize) -> Result<()> {
        self.check_memory(bytes, MEMORY_GRACE);
        self.meter.ops_left = self.meter.ops_left.saturating_sub_unsigned(ops as u64);
        if self.meter.ops_left < 0 || self.meter.alarm().is_ringing() {
            return self.check_budgets();
        }
        Ok(())
    }

    /// For when the ops are used up or the flag is raised.
    #[cold]
    pub(crate) fn check_budgets(&mut self) -> Result<()> {
        if self.meter.stopped.is_none() {
            if self.meter.alarm().acknowledge() {
                self.stop(Stop::Interrupt);
            }
            self.enforce(Stop::Ops, |vm| vm.meter.ops_left < 0);
            self.enforce(Stop::Timeout, |vm| {
                vm.meter.deadline().is_some_and(|deadline| deadline <= Instant::now())
            });
        }
        self.meter.stopped.map_or(Ok(()), |stop| Err(self.unwind(Pending::Stopped(stop))))
    }

    /// Stops the call at its next check if `wanted` more bytes would pass the budget by over `grace`.
    pub(crate) fn check_memory(&mut self, wanted: usize, grace: usize) {
        self.enforce(Stop::Memory, |vm| {
            vm.meter.max_memory().is_some_and(|limit| {
                vm.memory_in_use().saturating_add(wanted) > limit.saturating_add(grace)
            })
        });
    }

    /// The bytes that count toward the memory budget, with garbage that is not collected yet.
    pub fn memory_in_use(&self) -> usize {
        let handlers = self.handlers.capacity() * size_of::<crate::call::Handler>();
        let calls = self.stack.footprint() + self.doors.footprint() + self.signatures.footprint();
        self.heap.footprint() + calls + handlers
    }

    fn enforce(&mut self, stop: Stop, is_exceeded: impl Fn(&Vm) -> bool) {
        while self.meter.stopped.is_none() && is_exceeded(self) {
            let mut budgets = self.meter.budgets;
            if let Some(extender) = &mut self.meter.extender {
                extender(stop, &mut budgets);
            }
            if budgets == self.meter.budgets {
                return self.stop(stop);
            }
            self.apply_budgets(budgets);
        }
    }

    fn stop(&mut self, stop: Stop) {
        self.meter.stopped = Some(stop);
        self.meter.alarm().ring();
    }
}
