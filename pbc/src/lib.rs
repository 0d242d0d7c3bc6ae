//! Conure's bytecode: the op table, modules, the verifier and the `.pbc` file format.
#![forbid(unsafe_code)]

mod code;
mod constant;
mod module;
mod op;
mod op_table;
mod signature;

pub use code::{Code, Instruction, Operand, Register, Type};
pub use constant::{Constant, ConstantId, Encoding, KeyPart, Text};
pub use module::{Annotation, Lexical, Line, Module, MultiType, Sub, SubFlags, SubId, Variable};
pub use op::{Effect, Op, OpInfo, OperandKind, Outcome};
pub use signature::{Name, Param, ParamKind, Signature};
