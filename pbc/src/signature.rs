//! Frozen call signatures.

use crate::{ConstantId, Type};
use serde::{Deserialize, Serialize};

/// The shape of a call. It names no register, so every call of one shape shares one constant.
///
/// An instruction's signature is followed by one operand for each of `args`, which it reads, and
/// then one register for each of `results`, which it writes. An entry with a [`Name::Dynamic`] has
/// an extra string operand just before its own. `return` and `set_args` have only `args`;
/// `get_params` and `get_results` have only `results`. A method's invocant is its first argument.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Signature {
    pub args: Vec<Param>,
    pub results: Vec<Param>,
}

/// One value that is passed or received.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Param {
    pub ty: Type,
    pub kind: ParamKind,
    pub name: Name,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ParamKind {
    Required,
    /// `:optional`; only where values are received.
    Optional,
    /// `:opt_flag`: an int that tells whether the `:optional` before it was passed.
    OptFlag,
    /// `:flat` where values are passed, `:slurpy` where they are received; a PMC.
    Rest,
    /// `:flat :named` or `:slurpy :named`; a PMC.
    RestNamed,
    /// `:call_sig`: a CallContext with all the values.
    CallSig,
}

/// Only `Required` and `Optional` entries have names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Name {
    Positional,
    /// A string constant.
    Fixed(ConstantId),
    /// The name is in a string register; only where values are passed.
    Dynamic,
}

impl Param {
    pub const fn positional(ty: Type) -> Param {
        Param { ty, kind: ParamKind::Required, name: Name::Positional }
    }
}
