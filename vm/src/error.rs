//! How Rust code leaves an op early: by an exception, a jump to a continuation, or the program's end.

use crate::prelude::*;
use std::fmt::Write;

/// Why a call from the host did not return.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// PIR threw an exception and did not catch it. The backtrace has one line for each frame.
    Exception { message: String, backtrace: Vec<String> },
    /// A budget ran out, or the host interrupted the call.
    Stopped { reason: crate::Stop, backtrace: Vec<String> },
    /// The program asked to end, with this status.
    Exit(i64),
    /// A file could not be read, assembled or verified. The text is a whole report.
    Refused(String),
    /// The host passed a stale handle, a malformed signature, a name that means nothing or the like.
    Misuse(String),
}

impl std::fmt::Display for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Error::Exception { message, backtrace } => {
                formatter.write_str(message)?;
                backtrace.iter().try_for_each(|line| write!(formatter, "\n{line}"))
            }
            Error::Refused(report) | Error::Misuse(report) => formatter.write_str(report),
            Error::Stopped { reason, backtrace } => {
                reason.fmt(formatter)?;
                backtrace.iter().try_for_each(|line| write!(formatter, "\n{line}"))
            }
            Error::Exit(status) => write!(formatter, "the program exited with status {status}"),
        }
    }
}

impl std::error::Error for Error {}

impl Error {
    /// What a host function returns to throw an exception that PIR can catch.
    pub fn exception(message: impl Into<String>) -> Error {
        Error::Exception { message: message.into(), backtrace: Vec::new() }
    }
}

pub(crate) type HostResult<T> = std::result::Result<T, Error>;

pub(crate) type Result<T> = std::result::Result<T, Unwind>;

/// Says that the reason is waiting in `Vm::pending`. Pass it on with `?`; only the interpreter may
/// swallow it.
#[derive(Debug)]
#[must_use]
pub(crate) struct Unwind(());

#[derive(Default)]
pub(crate) enum Pending {
    #[default]
    Nothing,
    /// An error of the VM's own, which cannot be resumed. No Exception PMC exists for it yet.
    Error { kind: ErrorKind, message: String },
    /// Ends the program at once; no handler sees it.
    Exit(i64),
    /// A budget has run out; no handler sees it.
    Stopped(crate::Stop),
    /// An exception whose handler is still to be found.
    Throw(crate::call::Throw),
    /// An exception on its way to the label that catches it.
    Catch(crate::call::Frame),
    /// A continuation was invoked; its values are in `Vm::delivered`.
    Jump(crate::call::Resume),
    /// An exception that nothing catches, on its way to the host.
    Uncaught(Error),
}

impl Unwind {
    /// For the interpreter, when an op's wrapper has reported one.
    pub(crate) const PENDING: Unwind = Unwind(());
}

impl Vm {
    #[cold]
    pub(crate) fn unwind(&mut self, reason: Pending) -> Unwind {
        self.pending = reason;
        Unwind(())
    }

    /// Starts an exception that PIR can catch. `raise!` is the usual way to call this.
    #[cold]
    #[inline(never)]
    pub(crate) fn error(&mut self, kind: ErrorKind, message: impl Into<String>) -> Unwind {
        self.unwind(Pending::Error { kind, message: message.into() })
    }
}

/// A message may quote a program's string, of any length, so it is cut after this many bytes.
const LONGEST_MESSAGE: usize = 256 << 10;

#[cold]
pub(crate) fn abridged(message: std::fmt::Arguments<'_>) -> String {
    struct Bounded(String);
    impl Write for Bounded {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            let kept = text.floor_char_boundary(LONGEST_MESSAGE - self.0.len());
            self.0 += &text[..kept];
            if kept == text.len() { Ok(()) } else { Err(std::fmt::Error) }
        }
    }
    let mut text = Bounded(String::new());
    match text.write_fmt(message) {
        Ok(()) => text.0,
        Err(_) => text.0 + "...",
    }
}

/// Like `format!`, for a message that quotes a program's string.
macro_rules! message {
    ($($message:tt)+) => { $crate::error::abridged(format_args!($($message)+)) };
}
pub(crate) use message;

/// Returns from the function with an exception: `raise!(vm, ErrorKind::OutOfBounds, "no {index}")`.
macro_rules! raise {
    ($vm:expr, $kind:expr, $($message:tt)+) => {{
        let message = $crate::error::message!($($message)+);
        return Err($vm.error($kind, message));
    }};
}
pub(crate) use raise;
