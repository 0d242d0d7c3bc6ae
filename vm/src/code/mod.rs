//! The running form of a module. It is private, and made for each sub at its first call.
//!
//! `build` turns a sub's instructions into a [`Body`], `flow` and `slots` place its variables in a
//! window, and `emit` writes the instructions that the interpreter runs. The JIT reads the same body.

mod body;
mod build;
mod charges;
mod emit;
mod flow;
mod handlers;
mod instruction;
mod keys;
mod lowered;
mod routine;
mod scope;
mod slots;
mod sub;
mod unit;

pub(crate) use body::{Action, Body, Buffer, Call, Input, Node, Var};
pub(crate) use flow::Flow;
pub(crate) use instruction::{CAPTURED, Code, DOOR, Instruction};
pub(crate) use lowered::Lowered;
pub(crate) use routine::Routine;
pub(crate) use scope::{Pad, Scope};
pub(crate) use sub::Sub;
#[cfg(feature = "jit")]
pub(crate) use sub::SubExtras;
pub(crate) use unit::Unit;
