//! What all PMCs share: the list of built-in types, the vtable, and built-in methods.

pub(crate) mod defaults;
mod entry;
mod kind;
mod method;
pub(crate) mod operators;
#[cfg(test)]
mod reference;
mod vtable;

pub(crate) use defaults::not_implemented;
pub(crate) use entry::{Access, Arithmetic, Unary, entry_name};
pub(crate) use kind::Kind;
pub(crate) use method::{Method, MethodFunction, Named, Rest, methods};
pub(crate) use vtable::{Invocation, PmcType};
