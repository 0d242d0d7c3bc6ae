//! What the op table says about each op, as data.

use crate::Type;

/// What an input operand may be: a register or a constant, unless stated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandKind {
    Int,
    Num,
    Str,
    Pmc,
    /// A value of any type.
    Any,
    /// A value of any type, written in brackets after the operand before it.
    Key,
    /// A label whose address is taken.
    Label,
    /// A signature constant, followed by the operands that it describes.
    Signature,
}

impl OperandKind {
    pub fn accepts(self, ty: Type) -> bool {
        match self {
            OperandKind::Any | OperandKind::Key => true,
            OperandKind::Label | OperandKind::Signature => false,
            _ => self as u8 == ty as u8,
        }
    }
}

/// What an op yields. A value goes to a register, written as the first operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Nothing,
    Int,
    Num,
    Str,
    Pmc,
    /// A value of whichever type the register has.
    Any,
    /// A decision to jump to the label that is the last operand.
    Branch,
    /// Control never reaches the next instruction.
    Leave,
}

impl Outcome {
    /// What the first operand must be, if the op writes it.
    pub const fn result(self) -> Option<OperandKind> {
        match self {
            Outcome::Int => Some(OperandKind::Int),
            Outcome::Num => Some(OperandKind::Num),
            Outcome::Str => Some(OperandKind::Str),
            Outcome::Pmc => Some(OperandKind::Pmc),
            Outcome::Any => Some(OperandKind::Any),
            Outcome::Nothing | Outcome::Branch | Outcome::Leave => None,
        }
    }
}

/// How much of the VM an op can touch. Lowering and the JIT rely on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(non_camel_case_types)]
pub enum Effect {
    /// Never runs PIR or looks at a frame, and if it throws it has done nothing else.
    leaf,
    /// Is one vtable call, whose result is the op's. An override can be resumed.
    vtable,
    /// May do anything.
    any,
}

#[derive(Debug)]
pub struct OpInfo {
    /// Identifies the op in files, and is the name of its function in the VM.
    pub id: &'static str,
    /// What PIR calls it. Several ops share one mnemonic.
    pub mnemonic: &'static str,
    pub inputs: &'static [(&'static str, OperandKind)],
    pub outcome: Outcome,
    pub effect: Effect,
    pub doc: &'static str,
}

macro_rules! or_default {
    ($kind:ident, $default:ident) => {
        $kind::$default
    };
    ($kind:ident, $default:ident, $given:ident) => {
        $kind::$given
    };
}

macro_rules! define_ops {
    ($($family:ident {$(
        $(#[doc = $doc:literal])+
        $id:ident = $mnemonic:ident($($input:ident: $kind:ident),*) $(-> $outcome:ident)? $([$effect:ident])?;
    )*})*) => {
        /// One form of an op. Its number is not stable; files name it by [`OpInfo::id`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(non_camel_case_types)]
        #[repr(u16)]
        pub enum Op {
            $($($(#[doc = $doc])+ $id,)*)*
        }

        static INFO: &[OpInfo] = &[$($(OpInfo {
            id: stringify!($id),
            mnemonic: stringify!($mnemonic),
            inputs: &[$((stringify!($input), OperandKind::$kind)),*],
            outcome: or_default!(Outcome, Nothing $(, $outcome)?),
            effect: or_default!(Effect, any $(, $effect)?),
            doc: concat!($($doc),+),
        },)*)*];

        impl Op {
            /// Every op, in the table's order, which is also the order in which PIR tries forms.
            pub const ALL: &[Op] = &[$($(Op::$id,)*)*];

            /// The ops of each family, with its name.
            pub const FAMILIES: &[(&str, &[Op])] = &[$((stringify!($family), &[$(Op::$id),*])),*];

            pub fn from_id(id: &str) -> Option<Op> {
                match id {
                    $($(stringify!($id) => Some(Op::$id),)*)*
                    _ => None,
                }
            }
        }
    };
}

crate::for_each_op!(define_ops);

impl Op {
    #[inline]
    pub fn info(self) -> &'static OpInfo {
        &INFO[self as usize]
    }

    /// Whether input number `input` may have this type. Some `Any` inputs take only a few types.
    #[inline]
    pub fn accepts(self, input: usize, ty: Type) -> bool {
        use Op::*;
        let kind = self.info().inputs[input].1;
        if kind != OperandKind::Any {
            return kind.accepts(ty);
        }
        match (self, input) {
            (call | call_method | tail_call | tail_call_method, _)
            | (callmethodcc | callmethod | tailcallmethod, _)
            | (if_null | unless_null | isnull | eq_addr | ne_addr | issame | isntsame, _)
            | (newclass | subclass | subclass_named | get_class | does | isa | die | spawnw, _)
            | (new | new_with, 0) => matches!(ty, Type::Str | Type::Pmc),
            (new_with | root_new_with, _) => matches!(ty, Type::Int | Type::Pmc),
            (box_value | set_native, _) => ty != Type::Pmc,
            _ => true,
        }
    }

    /// Whether its two inputs must have one type.
    pub fn compares_identity(self) -> bool {
        matches!(self, Op::eq_addr | Op::ne_addr | Op::issame | Op::isntsame)
    }

    /// Whether control can reach the next instruction.
    pub fn falls_through(self) -> bool {
        self != Op::branch && self.info().outcome != Outcome::Leave
    }

    /// Whether it makes its sub a coroutine.
    pub fn yields(self) -> bool {
        matches!(self, Op::yield_values | Op::yield_explicit)
    }

    /// Whether its signature describes only values that it receives.
    pub fn only_receives(self) -> bool {
        matches!(self, Op::get_params | Op::get_results)
    }

    /// Whether a signature and its operands follow its other inputs.
    pub fn has_signature(self) -> bool {
        self.info().inputs.last().is_some_and(|&(_, kind)| kind == OperandKind::Signature)
    }

    /// How PIR writes this form, with types for operands: `set any, pmc[key]`.
    pub fn form(self) -> String {
        let info = self.info();
        let result = info.outcome.result().map(|kind| (kind, type_list(|ty| kind.accepts(ty))));
        let inputs = info.inputs.iter().enumerate().map(|(input, &(_, kind))| match kind {
            OperandKind::Key => (kind, "[key]".to_owned()),
            OperandKind::Label => (kind, "label".to_owned()),
            OperandKind::Signature => (kind, "signature".to_owned()),
            _ => (kind, type_list(|ty| self.accepts(input, ty))),
        });
        let target =
            (info.outcome == Outcome::Branch).then(|| (OperandKind::Label, "label".into()));
        let mut form = info.mnemonic.to_owned();
        for (index, (kind, text)) in result.into_iter().chain(inputs).chain(target).enumerate() {
            form += match (index, kind) {
                (_, OperandKind::Key) => "",
                (0, _) => " ",
                _ => ", ",
            };
            form += &text;
        }
        form
    }
}

fn type_list(accepts: impl Fn(Type) -> bool) -> String {
    let types: Vec<_> =
        Type::ALL.into_iter().filter(|&ty| accepts(ty)).map(Type::keyword).collect();
    if types.len() == Type::ALL.len() { "any".to_owned() } else { types.join("/") }
}
