//! The running form of a module.
mod instruction;
pub(crate) use instruction::Instruction;
