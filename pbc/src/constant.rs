//! The entries of a module's constant table.

use crate::{Signature, SubId, Type};
use serde::{Deserialize, Deserializer, Serialize};

/// An index into [`crate::Module::constants`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ConstantId(pub u32);

/// Equal constants are stored once.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Constant {
    Int(i64),
    /// The bits of an `f64`, so that `-0.0` and NaN compare exactly.
    Num(u64),
    Str(Text),
    /// A Key PMC such as `['Geometry'; 'Point']`.
    Key(Vec<KeyPart>),
    /// A sub of this module, or what it returned if [`crate::Sub::result`] is set.
    Sub(SubId),
    /// `.const 'Type' name = "text"`: a built-in PMC set from a string. Both are string constants.
    Pmc {
        type_name: ConstantId,
        text: ConstantId,
    },
    Signature(Signature),
}

impl Constant {
    /// The type of this constant as an operand. A signature is no value.
    pub fn ty(&self) -> Option<Type> {
        match self {
            Constant::Int(_) => Some(Type::Int),
            Constant::Num(_) => Some(Type::Num),
            Constant::Str(_) => Some(Type::Str),
            Constant::Key(_) | Constant::Sub(_) | Constant::Pmc { .. } => Some(Type::Pmc),
            Constant::Signature(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum KeyPart {
    Int(i64),
    /// A string constant.
    Str(ConstantId),
}

/// A string's encoding, numbered as the `encoding` op reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[repr(u8)]
pub enum Encoding {
    Ascii,
    Latin1,
    Binary,
    Utf8,
    Utf16,
    Ucs2,
    Ucs4,
}

impl Encoding {
    pub const ALL: [Encoding; 7] =
        [Self::Ascii, Self::Latin1, Self::Binary, Self::Utf8, Self::Utf16, Self::Ucs2, Self::Ucs4];

    pub const fn name(self) -> &'static str {
        ["ascii", "iso-8859-1", "binary", "utf8", "utf16", "ucs2", "ucs4"][self as usize]
    }

    /// Also knows the aliases `unicode`, `platform` and `fixed_8`.
    pub fn from_name(name: &str) -> Option<Encoding> {
        match name {
            "unicode" | "platform" => Some(Encoding::Utf8),
            "fixed_8" => Some(Encoding::Ascii),
            _ => Encoding::ALL.into_iter().find(|encoding| encoding.name() == name),
        }
    }

    /// The largest code point that a string in this encoding can hold.
    pub const fn max_char(self) -> u32 {
        match self {
            Encoding::Ascii => 0x7F,
            Encoding::Latin1 | Encoding::Binary => 0xFF,
            Encoding::Ucs2 => 0xFFFF,
            Encoding::Utf8 | Encoding::Utf16 | Encoding::Ucs4 => char::MAX as u32,
        }
    }
}

/// A string constant: its characters, with the encoding as a label.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Text {
    pub encoding: Encoding,
    /// None is above `encoding.max_char()`. A byte of a binary string is the character of that code.
    #[serde(deserialize_with = "copy_of_borrowed")]
    pub chars: Box<str>,
}

/// Borrowing first means that a false length in a file is refused before anything is allocated.
fn copy_of_borrowed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Box<str>, D::Error> {
    <&str>::deserialize(deserializer).map(Box::from)
}
