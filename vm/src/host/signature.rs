//! Signatures that the host spells as text.

use super::{Host, misuse};
use crate::call::{Entry, Role, Signature as Interned, SignatureId, TypedDoor};
use crate::error::HostResult;
use crate::prelude::*;
use arrayvec::ArrayVec;
use conure_pbc::{ConstantId, Name, Param, ParamKind};
use foldhash::HashMap;

/// The shape of a call, made once by [`Vm::signature`]. It lasts as long as its VM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Signature(u64);

impl Signature {
    /// A number that stands for the signature in another language.
    #[inline]
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// Undoes [`Signature::to_bits`]. Other numbers give signatures that every VM refuses.
    #[inline]
    pub fn from_bits(bits: u64) -> Signature {
        Signature(bits)
    }
}

const FEW_VALUES: usize = 12;

pub(super) struct Prepared {
    pub arguments: Interned,
    pub results: Interned,
    pub door: TypedDoor,
    /// What a call needs of those signatures, without following them.
    pub arguments_id: SignatureId,
    pub argument_types: ArrayVec<Type, FEW_VALUES>,
    pub result_types: ArrayVec<Type, FEW_VALUES>,
    /// Whether those types are the whole signature, and if so, whether they are all ints and nums.
    pub is_short: bool,
    pub is_numeric: bool,
}

impl Prepared {
    fn new(arguments: Interned, results: Interned) -> Prepared {
        let sides = [arguments, results];
        let [argument_types, result_types]: [ArrayVec<_, _>; 2] =
            sides.map(|side| side.entries.iter().map(|entry| entry.ty).take(FEW_VALUES).collect());
        let is_short = sides.iter().all(|side| side.entries.len() <= FEW_VALUES);
        let mut types = argument_types.iter().chain(&result_types);
        Prepared {
            arguments,
            results,
            door: TypedDoor::new(results.id),
            arguments_id: arguments.id,
            is_short,
            is_numeric: is_short && types.all(|ty| matches!(ty, Type::Int | Type::Num)),
            argument_types,
            result_types,
        }
    }
}

#[derive(Default)]
pub(super) struct Table {
    #[allow(clippy::vec_box, reason = "frames return into the boxes")]
    prepared: Vec<Box<Prepared>>,
    indexes: HashMap<(SignatureId, SignatureId), usize>,
}

impl Host {
    /// The result lives as long as the VM.
    #[inline(always)]
    pub(super) fn find_prepared<'vm>(&self, signature: Signature) -> Option<&'vm Prepared> {
        let prepared = self.signatures.prepared.get((signature.0 ^ self.tag) as usize)?;
        // SAFETY: the box is never changed, and never removed while the VM lives.
        Some(unsafe { &*std::ptr::from_ref::<Prepared>(prepared) })
    }

    #[inline(always)]
    pub(super) fn prepared<'vm>(&self, signature: Signature) -> HostResult<&'vm Prepared> {
        match self.find_prepared(signature) {
            Some(prepared) => Ok(prepared),
            None => Err(misuse(format_args!("the signature was not made by this VM"))),
        }
    }
}

impl Vm {
    /// Describes a call as `ARGUMENTS->RESULTS`. Each value is `I`, `N`, `S` or `P`, or one of:
    ///
    /// | Where | Spelling | PIR |
    /// |---|---|---|
    /// | passed or received | `Pi` | the invocant, which comes first |
    /// | | `I(width)` | `:named('width')` |
    /// | | `Pc` | `:call_sig` |
    /// | passed | `Pf`, `Pfn` | `:flat`, `:flat :named` |
    /// | | `Sn` | the name of the next value |
    /// | received | `Io`, `Io(width)`, `Ip` | `:optional`, and its `:opt_flag` |
    /// | | `Ps`, `Psn` | `:slurpy`, `:slurpy :named` |
    ///
    /// The same text always gives the same signature.
    pub fn signature(&mut self, text: &str) -> HostResult<Signature> {
        let (arguments, results) = self.parse_signature(text, true)?;
        Ok(self.prepare(arguments, results))
    }

    pub(super) fn prepare(&mut self, arguments: Interned, results: Interned) -> Signature {
        let Table { prepared, indexes } = &mut self.host.signatures;
        let index = indexes.entry((arguments.id, results.id)).or_insert_with(|| {
            prepared.push(Box::new(Prepared::new(arguments, results)));
            prepared.len() - 1
        });
        Signature(*index as u64 ^ self.host.tag)
    }

    pub(super) fn plain_signature(&mut self, types: &[Type]) -> Interned {
        self.signatures.intern(&types.iter().copied().map(Entry::plain).collect::<Vec<_>>())
    }

    /// A caller passes what is before the arrow and receives the rest; a callee does the opposite.
    pub(super) fn parse_signature(
        &mut self,
        text: &str,
        is_caller: bool,
    ) -> HostResult<(Interned, Interned)> {
        let sides = text.split_once("->").ok_or_else(|| "it has no '->'".to_owned());
        let parsed = sides.and_then(|(before, after)| {
            Ok((self.parse_list(before, is_caller)?, self.parse_list(after, !is_caller)?))
        });
        parsed.map_err(|reason| misuse(format_args!("malformed signature '{text}': {reason}")))
    }

    fn parse_list(&mut self, list: &str, is_passed: bool) -> std::result::Result<Interned, String> {
        let (mut entries, mut params) = (Vec::<Entry>::new(), Vec::new());
        let awaits_value =
            |entries: &[Entry]| entries.last().is_some_and(|entry| entry.role == Role::NameOfNext);
        let mut rest = list.trim_start();
        while !rest.is_empty() {
            let (ty, flags, name) = take_item(&mut rest)?;
            let is_named_already = awaits_value(&entries);
            let kind = match (ty, flags, is_passed) {
                (_, "", _) => ParamKind::Required,
                (Type::Pmc, "i", _) if entries.is_empty() && name.is_none() => ParamKind::Required,
                (Type::Str, "n", true) if name.is_none() && !is_named_already => {
                    entries.push(Entry { ty, role: Role::NameOfNext, name: None });
                    continue;
                }
                (_, "o", false) => ParamKind::Optional,
                (_, "p", false) => ParamKind::OptFlag,
                (_, "f", true) | (_, "s", false) => ParamKind::Rest,
                (_, "fn" | "nf", true) | (_, "sn" | "ns", false) => ParamKind::RestNamed,
                (_, "c", _) => ParamKind::CallSig,
                _ => {
                    return Err(format!(
                        "'{flags}' cannot mark value {} of '{list}'",
                        entries.len() + 1
                    ));
                }
            };
            let naming = match (name, is_named_already) {
                (None, false) => Name::Positional,
                (None, true) => Name::Dynamic,
                // The rules below ask only whether there is a name.
                (Some(_), false) => Name::Fixed(ConstantId(0)),
                (Some(name), true) => return Err(format!("the value '{name}' has two names")),
            };
            params.push(Param { ty, kind, name: naming });
            let name = name.map(|name| self.str(name));
            entries.push(Entry { ty, role: Role::of(kind, is_passed), name });
        }
        if awaits_value(&entries) {
            return Err("'Sn' must be followed by the value that it names".into());
        }
        let checked = match is_passed {
            true => conure_pbc::Signature::check_args(&params),
            false => conure_pbc::Signature::check_results(&params),
        };
        checked.map_err(|fault| format!("{}, in '{list}'", fault.reason))?;
        Ok(self.signatures.intern(&entries))
    }
}

/// Takes a type, its flags and its name from the start of `rest`.
fn take_item<'a>(
    rest: &mut &'a str,
) -> std::result::Result<(Type, &'a str, Option<&'a str>), String> {
    let mut types = ['I', 'N', 'S', 'P'].into_iter().zip(Type::ALL);
    let (ty, after_type) = types
        .find_map(|(letter, ty)| Some((ty, rest.strip_prefix(letter)?)))
        .ok_or_else(|| format!("expected I, N, S or P at '{rest}'"))?;
    let after_flags = after_type.trim_start_matches(|letter: char| letter.is_ascii_lowercase());
    let flags = &after_type[..after_type.len() - after_flags.len()];
    let (name, after_name) = match after_flags.strip_prefix('(').map(|text| text.split_once(')')) {
        Some(Some((name, after))) => (Some(name), after),
        Some(None) => return Err(format!("expected ')' after '{after_flags}'")),
        None => (None, after_flags),
    };
    *rest = after_name.trim_start();
    Ok((ty, flags, name))
}
