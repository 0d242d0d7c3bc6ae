//! Budgets, and interrupts from other threads.

use crate::machine::{Machine, Status, enter};
use crate::pointers::{Out, UserData};
use conure::{Budgets, Error, Interrupter, Stop};
use std::time::Duration;

/// Zero is no limit.
#[derive(Clone, Copy)]
#[repr(C)]
struct Limits {
    max_ops: u64,
    timeout_microseconds: u64,
    max_memory: usize,
}

impl From<Limits> for Budgets {
    fn from(Limits { max_ops, timeout_microseconds, max_memory }: Limits) -> Budgets {
        Budgets {
            max_ops: (max_ops > 0).then_some(max_ops),
            timeout: (timeout_microseconds > 0)
                .then(|| Duration::from_micros(timeout_microseconds)),
            max_memory: (max_memory > 0).then_some(max_memory),
        }
    }
}

impl From<Budgets> for Limits {
    fn from(budgets: Budgets) -> Limits {
        Limits {
            max_ops: budgets.max_ops.unwrap_or(0),
            timeout_microseconds: budgets.timeout.map_or(0, |time| time.as_micros() as u64),
            max_memory: budgets.max_memory.unwrap_or(0),
        }
    }
}

fn number(stop: Stop) -> Reason {
    match stop {
        Stop::Ops => 1,
        Stop::Timeout => 2,
        Stop::Memory => 3,
        _ => 4,
    }
}

#[unsafe(no_mangle)]
extern "C" fn conure_set_budgets(vm: Option<&Machine>, budgets: Limits) -> Status {
    enter(vm, |vm, _| vm.set_budgets(budgets.into()))
}

#[unsafe(no_mangle)]
extern "C" fn conure_stop_reason(vm: Option<&Machine>) -> Reason {
    match vm.and_then(Machine::last_error) {
        Some(Error::Stopped { reason, .. }) => number(reason),
        _ => 0,
    }
}

/// A `conure_stop`.
type Reason = u32;
type Extender = extern "C" fn(data: UserData, reason: Reason, budgets: &mut Limits);

#[unsafe(no_mangle)]
extern "C" fn conure_on_budget_exhausted(
    vm: Option<&Machine>,
    extender: Option<Extender>,
    data: UserData,
) -> Status {
    enter(vm, |vm, _| {
        vm.on_budget_exhausted(move |stop, budgets| {
            let mut limits = Limits::from(*budgets);
            if let Some(extender) = extender {
                extender(data, number(stop), &mut limits);
            }
            *budgets = limits.into();
        });
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn conure_interrupter_new(
    vm: Option<&Machine>,
    interrupter: Out<Box<Interrupter>>,
) -> Status {
    enter(vm, |vm, _| interrupter.fill(|| vm.interrupter().map(Box::new)))
}

#[unsafe(no_mangle)]
extern "C" fn conure_interrupt(interrupter: Option<&Interrupter>) {
    interrupter.into_iter().for_each(Interrupter::interrupt);
}

#[unsafe(no_mangle)]
extern "C" fn conure_interrupter_free(interrupter: Option<Box<Interrupter>>) {
    drop(interrupter);
}
