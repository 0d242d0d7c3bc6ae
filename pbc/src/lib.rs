//! Conure's bytecode: the op table, modules, the verifier and the `.pbc` file format.
#![forbid(unsafe_code)]

mod code;
mod constant;
mod describe;
mod disassemble;
mod file;
mod merge;
mod module;
mod op;
mod op_table;
mod pool;
mod quote;
mod reference;
mod signature;
mod sub_index;
mod verify;
mod vtable;

pub use code::{Code, Instruction, Operand, Position, Register, Type};
pub use constant::{Constant, ConstantId, Encoding, KeyPart, Text};
pub use disassemble::disassemble;
pub use file::{FORMAT_VERSION, FileError, decode, encode, is_bytecode, replace_file, write_file};
pub use merge::{extract, merge};
pub use module::{Annotation, Lexical, Line, Module, MultiType, Sub, SubFlags, SubId, Variable};
pub use op::{Effect, Op, OpInfo, OperandKind, Outcome};
pub use pool::ConstantPool;
pub use quote::{num_literal, string_literal};
pub use reference::op_reference;
pub use signature::{Name, Param, ParamKind, Signature, SignatureFault, flag_bits};
pub use sub_index::{SubIndex, SubNames};
pub use verify::{Verified, VerifyError, verify};
pub use vtable::VTABLE_ENTRIES;
