//! Conure: a register VM for PIR whose calls cost almost nothing.
#![cfg_attr(not(feature = "jit"), allow(dead_code, unused_imports))]

mod call;
mod code;
mod constants;
mod error;
mod freeze;
mod heap;
mod interpreter;
mod io;
#[cfg_attr(not(feature = "jit"), path = "no_jit.rs")]
mod jit;
mod load;
mod ops;
mod outside;
mod pmc;
mod string;
mod types;
mod value;
mod vm;

pub use conure_pbc::replace_file;
pub use error::Error;
pub use load::{Format, Module, Program};
pub use outside::Access;
pub use vm::{Options, Vm};

/// What nearly every op and built-in type needs.
mod prelude {
    pub(crate) use crate::Vm;
    pub(crate) use crate::call::Arguments;
    pub(crate) use crate::constants::ErrorKind;
    pub(crate) use crate::error::{Result, Unwind, raise};
    pub(crate) use crate::freeze::Fields;
    pub(crate) use crate::heap::{Array, Chars, Gc, Pmc, Str, Trace, Tracer, impl_trace};
    pub(crate) use crate::pmc::{Kind, Method, PmcType, methods};
    pub(crate) use crate::value::Value;
    pub(crate) use conure_pbc::{Encoding, Type};
}
