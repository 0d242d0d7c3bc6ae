//! Conure: a register VM for PIR whose calls cost almost nothing.
//!
//! ```
//! use conure::{Options, Program, Vm};
//!
//! let source = "
//! .sub add
//!     .param int a
//!     .param int b
//!     $I0 = a + b
//!     .return ($I0)
//! .end";
//! let mut vm = Vm::new(Options::default());
//! let module = vm.assemble(Program::new("add.pir", source))?;
//! vm.load(&module)?;
//! let add = vm.find_sub("add")?.typed::<(i64, i64), i64>(&mut vm)?;
//! assert_eq!(add.call(&mut vm, (2, 3))?, 5);
//! # Ok::<(), conure::Error>(())
//! ```
//!
//! A [`Vm`] can move between threads, and many can load one [`Module`]. It starts in a sandbox: see
//! [`Options::access`]. A [`Handle`] names one of its PMCs, and [`Vm::function`] lets PIR call Rust.
#![cfg_attr(not(feature = "jit"), allow(dead_code, unused_imports))]

mod budget;
mod call;
mod code;
mod constants;
mod error;
mod freeze;
mod heap;
mod host;
mod interpreter;
mod io;
#[cfg_attr(not(feature = "jit"), path = "no_jit.rs")]
mod jit;
mod load;
mod ops;
mod outside;
mod pmc;
mod recent;
mod string;
mod tools;
mod types;
mod value;
mod vm;

pub use budget::{Budgets, Interrupter, Stop};
pub use conure_pbc::{Type, replace_file};
pub use error::Error;
pub use host::{
    Call, FromValue, FromValues, Handle, Signature, ToValue, ToValues, TypedSub, Value,
};
pub use load::{Format, Module, Program};
pub use outside::Access;
pub use tools::{
    ActiveCall, FileCoverage, Observer, Pause, Remark, RemarkKind, Samples, SlowCall, SourceLine,
};
pub use vm::{Options, Vm};

/// What nearly every op and built-in type needs.
mod prelude {
    pub(crate) use crate::Vm;
    pub(crate) use crate::call::Arguments;
    pub(crate) use crate::constants::ErrorKind;
    pub(crate) use crate::error::{Result, Unwind, message, raise};
    pub(crate) use crate::freeze::Fields;
    pub(crate) use crate::heap::{Array, Chars, Gc, Pmc, Str, Trace, Tracer, impl_trace};
    pub(crate) use crate::pmc::defaults::from_elements;
    pub(crate) use crate::pmc::{Kind, Method, PmcType, methods};
    pub(crate) use crate::value::Value;
    pub(crate) use conure_pbc::{Encoding, Type};
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
struct EmbeddingGuide;
