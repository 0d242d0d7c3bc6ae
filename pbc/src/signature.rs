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

    fn is_named(&self) -> bool {
        self.name != Name::Positional || self.kind == ParamKind::RestNamed
    }
}

/// The bits of the flag words that `set_args`, `get_params` and their kin take in PIR.
pub mod flag_bits {
    pub const REST: u64 = 0x20;
    pub const OPTIONAL: u64 = 0x80;
    pub const OPT_FLAG: u64 = 0x100;
    pub const NAMED: u64 = 0x200;
    pub const CALL_SIG: u64 = 0x1000;
}

/// Why one entry of a signature is not allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SignatureFault {
    pub entry: usize,
    pub reason: &'static str,
}

impl Signature {
    /// The most entries in `args`, and in `results`.
    pub const ARITY_LIMIT: usize = 65_535;

    /// Checks values that are passed: positional ones come before named ones.
    pub fn check_args(args: &[Param]) -> Result<(), SignatureFault> {
        let mut named = false;
        check_each(args, |arg| {
            match arg.kind {
                ParamKind::Optional | ParamKind::OptFlag => {
                    return Err("only a value that is received can be :optional or :opt_flag");
                }
                _ if arg.is_named() => named = true,
                _ if named => return Err("named arguments must follow all positional arguments"),
                _ => {}
            }
            Ok(())
        })
    }

    /// Checks values that are received: positional ones, a slurpy array, named ones, a slurpy hash.
    pub fn check_results(results: &[Param]) -> Result<(), SignatureFault> {
        let (mut rest, mut named, mut rest_named, mut after_optional) =
            (false, false, false, false);
        check_each(results, |result| {
            match result.kind {
                _ if result.name == Name::Dynamic => {
                    return Err("the name of a parameter must be a string constant");
                }
                ParamKind::OptFlag if result.ty != Type::Int => {
                    return Err(":opt_flag parameter must be of type 'int'");
                }
                ParamKind::OptFlag if !after_optional => {
                    return Err(":opt_flag must come directly after an :optional parameter");
                }
                ParamKind::OptFlag | ParamKind::CallSig => {}
                _ if rest_named => return Err("a :slurpy :named parameter must be the last"),
                ParamKind::RestNamed => rest_named = true,
                _ if result.is_named() => named = true,
                _ if named => return Err("named parameters must follow all positional parameters"),
                _ if rest => return Err("a :slurpy parameter must be the last positional one"),
                kind => rest = kind == ParamKind::Rest,
            }
            after_optional = result.kind == ParamKind::Optional;
            Ok(())
        })
    }
}

/// Applies the rules that hold in both directions, and then `rule`.
fn check_each(
    params: &[Param],
    mut rule: impl FnMut(&Param) -> Result<(), &'static str>,
) -> Result<(), SignatureFault> {
    params.iter().enumerate().try_for_each(|(entry, param)| {
        match param.kind {
            _ if entry == Signature::ARITY_LIMIT => Err("more than 65535 values in one list"),
            ParamKind::Required | ParamKind::Optional => rule(param),
            _ if param.name != Name::Positional => {
                Err("a :flat, :slurpy, :opt_flag or :call_sig value cannot have a name")
            }
            ParamKind::OptFlag => rule(param),
            _ if param.ty != Type::Pmc => Err("a :flat, :slurpy or :call_sig value must be a pmc"),
            _ => rule(param),
        }
        .map_err(|reason| SignatureFault { entry, reason })
    })
}
