//! Subs, continuations, exceptions and views of frames.

mod annotations;
mod call_context;
mod continuation;
mod exception;
mod exception_handler;
mod interpreter;
mod lex_pad;
mod native_method;
mod sub;
mod sub_facts;

pub(crate) use annotations::{annotation, annotations};
pub(crate) use call_context::{CallContext, CallContextType};
pub(crate) use continuation::{Continuation, ContinuationType};
pub(crate) use exception::{Exception, ExceptionType};
pub(crate) use exception_handler::{ExceptionHandler, ExceptionHandlerType};
pub(crate) use interpreter::InterpreterType;
pub(crate) use lex_pad::{LexInfoType, LexPad, LexPadType};
pub(crate) use native_method::NativeMethodType;
pub(crate) use sub::SubType;

use crate::prelude::*;
use crate::types::containers::body_of;

/// The body of a method's invocant, which may be an instance of a subclass.
#[inline]
fn invocant<T: Trace + 'static>(vm: &mut Vm, this: Pmc) -> Result<Gc<T>> {
    body_of(vm, vm.built_in_instance(this))
}

#[cold]
fn no_such_attribute(vm: &mut Vm, name: Str) -> Unwind {
    vm.error(ErrorKind::AttribNotFound, message!("No such attribute '{name}'"))
}

#[cold]
fn unknown_introspection(vm: &mut Vm, what: Str) -> Unwind {
    vm.error(ErrorKind::InvalidOperation, message!("Unknown introspection value '{what}'"))
}
