//! Subs, continuations, exceptions and views of frames.

mod call_context;
mod continuation;
mod exception;
mod exception_handler;
mod native_method;
mod sub;

pub(crate) use call_context::CallContext;
pub(crate) use continuation::{Continuation, ContinuationType};
pub(crate) use exception::{Exception, ExceptionType};
pub(crate) use exception_handler::{ExceptionHandler, ExceptionHandlerType};
pub(crate) use native_method::NativeMethodType;
pub(crate) use sub::SubType;
