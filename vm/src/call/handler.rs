//! The stack of installed exception handlers, and of the switches that a frame's callees inherit.

use crate::code::Instruction;
use crate::constants::{Check, Warning};
use crate::prelude::*;

/// What `errorson` and `warningson` set.
#[derive(Clone, Copy)]
pub(crate) struct Switches {
    pub errors: i64,
    pub warnings: i64,
}

impl Switches {
    pub const DEFAULT: Switches = Switches { errors: Check::ParamCount as i64, warnings: 0 };
}

#[derive(Clone, Copy)]
pub(crate) enum Installed {
    Label(*const Instruction),
    Pmc(Pmc),
    Switches(Switches),
}

#[derive(Clone, Copy)]
pub(crate) struct Handler {
    /// The frame that installed it.
    pub(super) window: *mut u64,
    /// Grows toward the top of the stack, so that `rethrow` can find the handlers below one.
    pub(super) serial: u64,
    pub installed: Installed,
}

// SAFETY: the pointers are into the stack and code of the VM that owns the handler.
unsafe impl Send for Handler {}

impl Trace for Handler {
    fn trace(&self, tracer: &mut Tracer) {
        if let Installed::Pmc(handler) = self.installed {
            handler.trace(tracer);
        }
    }
}

impl Handler {
    pub fn catches(&self) -> bool {
        !matches!(self.installed, Installed::Switches(_))
    }
}

impl Vm {
    #[inline]
    fn install(&mut self, window: *mut u64, installed: Installed) {
        self.handlers_installed += 1;
        if self.handlers.len() == self.handlers.capacity() {
            self.heap.note_allocation(size_of_val(&self.handlers[..]));
        }
        self.handlers.push(Handler { window, serial: self.handlers_installed, installed });
    }

    #[inline]
    pub(crate) fn push_label_handler(&mut self, window: *mut u64, target: *const Instruction) {
        self.install(window, Installed::Label(target));
    }

    pub(crate) fn push_handler(&mut self, handler: Pmc) {
        self.install(self.stack.top.window, Installed::Pmc(handler));
    }

    #[inline]
    fn first_handler_at(&self, window: *mut u64) -> usize {
        self.handlers
            .iter()
            .rposition(|handler| handler.window < window)
            .map_or(0, |below| below + 1)
    }

    /// The handlers that a frame on the stack has installed, oldest first.
    pub(crate) fn handlers_of(&self, window: *mut u64) -> impl Iterator<Item = &Handler> {
        let own = self.handlers[self.first_handler_at(window)..].iter();
        own.filter(move |handler| handler.window == window && handler.catches())
    }

    /// Removes the newest handler of the running frame, at `window`, and says whether it had one.
    #[inline]
    pub(crate) fn pop_handler(&mut self, window: *mut u64) -> bool {
        let newest = self
            .handlers
            .iter()
            .rposition(Handler::catches)
            .filter(|&index| self.handlers[index].window == window);
        newest.map(|index| self.handlers.remove(index)).is_some()
    }

    /// Removes the running frame's handlers that are newer than the one with this serial.
    pub(crate) fn pop_handlers_after(&mut self, serial: u64) {
        while self
            .handlers
            .iter()
            .rfind(|handler| handler.catches())
            .is_some_and(|newest| newest.serial > serial)
            && self.pop_handler(self.stack.top.window)
        {}
    }

    #[inline(always)]
    pub(super) fn has_handlers(&self, window: *mut u64) -> bool {
        self.handlers.last().is_some_and(|handler| handler.window >= window)
    }

    #[inline(always)]
    pub(crate) fn drop_handlers(&mut self, window: *mut u64) {
        while self.has_handlers(window) {
            self.handlers.pop();
        }
    }

    pub(super) fn take_handlers(&mut self, window: *mut u64) -> Vec<Handler> {
        self.handlers.split_off(self.first_handler_at(window))
    }

    pub(super) fn restore_handlers(&mut self, handlers: Vec<Handler>, window: *mut u64) {
        handlers.into_iter().for_each(|handler| self.install(window, handler.installed));
    }

    #[inline]
    pub(crate) fn switches(&self) -> Switches {
        let own = |handler: &Handler| match handler.installed {
            Installed::Switches(switches) => Some(switches),
            _ => None,
        };
        let set = self.has_set_switches.then(|| self.handlers.iter().rev().find_map(own));
        set.flatten().unwrap_or(self.initial_switches)
    }

    /// Changes the switches for the running frame and its callees.
    pub(crate) fn set_switches(&mut self, switches: Switches) {
        let window = self.stack.top.window;
        let first = self.first_handler_at(window);
        match self.handlers[first..].iter_mut().find(|handler| !handler.catches()) {
            Some(own) => own.installed = Installed::Switches(switches),
            None => self.install(window, Installed::Switches(switches)),
        }
        if !std::mem::replace(&mut self.has_set_switches, true) {
            // Native code binds results without a check.
            self.invalidate_caches();
        }
    }

    /// Whether `errorson` is in force for this check.
    #[inline]
    pub(crate) fn checks(&self, check: Check) -> bool {
        self.switches().errors & check as i64 != 0
    }

    /// Prints a warning and its place, if `warningson` is in force for its kind.
    pub(crate) fn warn(&mut self, kind: Warning, message: &str) -> Result<()> {
        let Some(call) = self.running().filter(|_| self.switches().warnings & kind as i64 != 0)
        else {
            return Ok(());
        };
        let place = self.describe_place(call.routine(self), call.source(self));
        self.write_stderr(&format!("{message}\ncurrent instr.: {place}\n"))
    }
}
