//! What each op does: one function for each row of the op table, in the module of its family.
//!
//! A function takes the VM and then the row's inputs: `i64`, `f64`, `Str`, `Pmc`, `Value` for `Any` and
//! `Key`, and [`Label`]. If the outcome is `Any`, a last parameter gives the wanted `Type`, and the
//! `Value` returned is converted to it. It returns its outcome, or a `Result` of that; a `Branch` is a
//! `bool`, and an `Int` may be one. The interpreter and native code both call these functions.

pub(crate) mod aggregates;
pub(crate) mod arithmetic;
pub(crate) mod bits;
pub(crate) mod comparisons;
mod dispatch;
pub(crate) mod exceptions;
pub(crate) mod globals;
pub(crate) mod introspection;
pub(crate) mod io;
pub(crate) mod lexicals;
pub(crate) mod loading;
pub(crate) mod math;
pub(crate) mod moves;
pub(crate) mod objects;
pub(crate) mod pmcs;
pub(crate) mod strings;
pub(crate) mod system;

pub(crate) use dispatch::{Flow, Label, function_of};
