//! Throwing: finds the handler before anything is unwound, and captures only what it can observe.

use super::handler::Installed;
use super::{Frame, Point, Resume, View};
use crate::Error;
use crate::constants::Severity;
use crate::error::Pending;
use crate::prelude::*;
use crate::types::control::{Continuation, Exception, ExceptionHandler};

#[derive(Clone, Copy)]
pub(crate) struct Throw {
    /// An Exception, or an instance of a subclass.
    pub exception: Pmc,
    /// Whether a handler can resume after the op that threw.
    pub is_resumable: bool,
    /// Whether only handlers below the last one to catch it are tried.
    pub is_rethrow: bool,
}

/// A backtrace longer than this shows only its two ends.
const LONGEST_BACKTRACE: usize = 100;

impl Vm {
    /// Deals with what is pending, as far as the interpreter loop with this floor can.
    /// On `Ok`, the loop carries on at `stack.top`; on `Err`, it has no frames left.
    #[cold]
    pub(crate) fn handle_pending(&mut self, floor: *mut u64) -> Result<()> {
        loop {
            if self.meter.is_on() && !matches!(self.pending, Pending::Uncaught(_)) {
                // The rest is paid for, and may pass more loops in one tier than in the other.
                let is_new = matches!(self.pending, Pending::Error { .. } | Pending::Throw(_));
                // A failure takes the place of what was pending.
                let _ = self.spend(is_new.into());
            }
            let outcome = match std::mem::take(&mut self.pending) {
                Pending::Stopped(reason) => {
                    let backtrace = self.running().map(|view| self.describe_calls(view));
                    let error = Error::Stopped { reason, backtrace: backtrace.unwrap_or_default() };
                    Err(self.unwind(Pending::Uncaught(error)))
                }
                Pending::Error { kind, message } => {
                    let message = self.str(&message);
                    let exception =
                        Exception::create(self, Severity::Error as i64, kind as i64, message);
                    // An HLL's class may run PIR, which cannot be done at the recursion limit.
                    let exception = match kind {
                        ErrorKind::InternalPanic => exception,
                        _ => Exception::for_hll(self, exception).unwrap_or(exception),
                    };
                    self.throw(Throw { exception, is_resumable: false, is_rethrow: false })
                }
                Pending::Throw(throw) => self.throw(throw),
                Pending::Jump(target) => match self.carry_out_jump(target, floor) {
                    Err(unwind)
                        if matches!(self.pending, Pending::Jump(_))
                            && self.stack.top.window < floor =>
                    {
                        return Err(unwind);
                    }
                    outcome => outcome,
                },
                Pending::Catch(handler) if handler.window >= floor => {
                    self.unwind_frames(handler.window.wrapping_add(1));
                    self.stack.top = handler;
                    Ok(())
                }
                reason => {
                    self.unwind_frames(floor);
                    return Err(self.unwind(reason));
                }
            };
            if outcome.is_ok() {
                return Ok(());
            }
        }
    }

    /// Makes the jump to a handler pending, or else the end of the host's call.
    fn throw(&mut self, throw: Throw) -> Result<()> {
        let exception = throw.exception;
        let Some(data) = Exception::of(self, exception) else {
            raise!(self, ErrorKind::Unimplemented, "Not a throwable object");
        };
        if self.watch.is_some() {
            self.report_throw(data, false)?;
        }
        let below = self[data].caught_by.filter(|_| throw.is_rethrow).unwrap_or(u64::MAX);
        let floor = self.doors.host_floor(self.stack.top);
        let mut index = self.handlers.partition_point(|handler| handler.serial < below);
        while let Some(&handler) = index
            .checked_sub(1)
            .and_then(|next| self.handlers.get(next))
            .filter(|handler| handler.window >= floor)
        {
            index -= 1;
            let (reason, routine, mut pmc) = match handler.installed {
                Installed::Switches(_) => continue,
                Installed::Label(pc) => {
                    let frame = Frame { window: handler.window, pc };
                    let types = frame.routine().map(|it| self[it].lowered().types_caught_at(pc));
                    if types.is_some_and(|types| !types.is_empty() && !self[data].is_among(types)) {
                        continue;
                    }
                    (Pending::Catch(frame), frame.routine(), Pmc::NULL)
                }
                Installed::Pmc(pmc) => {
                    // An error while asking must not be offered to the same handler.
                    self.handlers[index].installed = Installed::Switches(self.switches());
                    let target = ExceptionHandler::target_for(self, pmc, exception);
                    if let Some(asked) =
                        self.handlers.get_mut(index).filter(|asked| asked.serial == handler.serial)
                    {
                        asked.installed = handler.installed;
                    }
                    // What cannot even be asked is passed over: it would be offered that error too.
                    if target.is_err() && matches!(self.pending, Pending::Error { .. }) {
                        self.pending = Pending::Nothing;
                        continue;
                    }
                    let Some(target) = target? else { continue };
                    (Pending::Jump(target), target.home.map(|home| self[home].routine), pmc)
                }
            };
            if routine.is_none_or(|routine| self[routine].shows_exceptions()) {
                self.record_origin(data, throw);
                if let Pending::Catch(label) = reason {
                    let home = self.capture(label);
                    pmc = ExceptionHandler::for_label(self, home, label.pc)?;
                }
            }
            (self[data].caught_by, self[data].handler) = (Some(handler.serial), pmc);
            self.delivered.clear();
            self.delivered.positional.push(exception.into());
            return Err(self.unwind(reason));
        }
        self.leave_uncaught(data, throw)
    }

    /// Captures the thrower, for the exception's backtrace and its `resume`.
    fn record_origin(&mut self, data: Gc<Exception>, throw: Throw) {
        let Frame { pc, .. } = self.stack.top;
        let Some(routine) = self.stack.top.routine() else { return };
        if throw.is_rethrow && self[data].thrower.is_some() {
            return;
        }
        let thrower = self.resume_at(pc);
        self[data].thrower = Some(thrower);
        if throw.is_resumable {
            let point = Point::At(self[routine].lowered().after(pc));
            self[data].resume = Continuation::create(self, Some(Resume { point, ..thrower }));
        }
    }

    fn leave_uncaught(&mut self, data: Gc<Exception>, throw: Throw) -> Result<()> {
        let Exception { severity, exit_code, .. } = self[data];
        if severity == Severity::Exit as i64 {
            return Err(self.unwind(Pending::Exit(exit_code)));
        }
        if severity < Severity::Error as i64 && (throw.is_resumable || !self[data].resume.is_null())
        {
            self.record_origin(data, throw);
            let message = self.get_string(throw.exception)?;
            self.write_stderr(&if message.is_empty() {
                "Warning\n".into()
            } else {
                format!("{message}\n")
            })?;
            let resume = self[data].resume;
            return self.with_arguments(|vm, none| vm.invoke(resume, none).map(drop));
        }
        if !throw.is_rethrow {
            self[data].thrower = None;
        }
        self.report_throw(data, true)?;
        let error = self.describe_uncaught(throw.exception);
        Err(self.unwind(Pending::Uncaught(error)))
    }

    pub(crate) fn describe_uncaught(&mut self, exception: Pmc) -> Error {
        self.host.exception = exception;
        let data = Exception::of(self, exception);
        let thrower = data.and_then(|data| View::of_resume(self, self[data].thrower?));
        let thrower = thrower.or(self.running());
        thrower.into_iter().for_each(|thrower| self.explain_uncaught(data, thrower));
        let backtrace = thrower.map(|view| self.describe_calls(view));
        let message = data
            .map(|data| message!("{}", self[data].message))
            .filter(|message| !message.is_empty());
        let message = message.unwrap_or_else(|| "No exception handler and no message".into());
        Error::Exception { message, backtrace: backtrace.unwrap_or_default() }
    }

    /// One line for a call and for each of its callers.
    pub(crate) fn describe_calls(&self, innermost: View) -> Vec<String> {
        // There may be millions, so they are never all held at once.
        let calls = || innermost.with_callers(self).enumerate();
        let count = calls().count();
        let describe = |(index, call): (usize, View)| {
            let lead = if index == 0 { "current instr.:" } else { "called from Sub" };
            format!("{lead} {}", self.describe_place(call.routine(self), call.source(self)))
        };
        if count <= LONGEST_BACKTRACE {
            return calls().map(describe).collect();
        }
        let (end, skipped) = (LONGEST_BACKTRACE / 2, count - LONGEST_BACKTRACE);
        let mut lines: Vec<String> = calls().take(end).map(describe).collect();
        lines.push(format!("... {skipped} more frames ..."));
        lines.extend(calls().skip(end + skipped).map(describe));
        lines
    }
}
