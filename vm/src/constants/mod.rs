//! Numbers that PIR knows by name. The built-in `.pasm` includes come from these definitions.

mod containers;
mod exceptions;
mod interpreter;
mod strings;
mod system;
mod unused;

pub(crate) use containers::{DataType, HashKeyType, Iteration};
pub(crate) use exceptions::{Check, ErrorKind, Severity};
pub(crate) use interpreter::{InterpreterGlobal, InterpreterInfo, SearchList, Warning};
pub(crate) use strings::{CharClass, StringInfo};
pub(crate) use system::{Standard, Stat, SystemFact, TimeField};

/// A file's name and its constants.
type Include = (&'static str, &'static [(&'static str, i64)]);

const GROUPS: &[&[Include]] = &[
    containers::INCLUDES,
    exceptions::INCLUDES,
    interpreter::INCLUDES,
    strings::INCLUDES,
    system::INCLUDES,
    unused::INCLUDES,
];

/// The text of the built-in include with this name.
pub(crate) fn built_in_include(file: &str) -> Option<String> {
    let mut parts = GROUPS.iter().copied().flatten().filter(|(name, _)| *name == file).peekable();
    parts.peek()?;
    let constants = parts.flat_map(|(_, constants)| *constants);
    Some(constants.map(|(name, value)| format!(".macro_const {name} {value}\n")).collect())
}

/// The value that a built-in include gives this name.
pub(crate) fn built_in_constant(name: &str) -> Option<i64> {
    let mut constants = GROUPS.iter().copied().flatten().flat_map(|(_, constants)| *constants);
    constants.find(|(known, _)| *known == name).map(|&(_, value)| value)
}

/// Defines enums whose variants each have a name in an include file, and a value.
macro_rules! constants {
    ($($(#[$doc:meta])* $enum:ident in $file:literal { $($variant:ident = $name:ident $value:expr,)* })*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            #[repr(i64)]
            pub(crate) enum $enum {
                $($variant = $value,)*
            }

            impl $enum {
                #[allow(dead_code, reason = "some constants are only ever written")]
                pub fn from_int(value: i64) -> Option<$enum> {
                    [$($enum::$variant),*].into_iter().find(|&variant| variant as i64 == value)
                }
            }
        )*

        pub(super) const INCLUDES: &[$crate::constants::Include] =
            &[$(($file, &[$((stringify!($name), $enum::$variant as i64)),*])),*];
    };
}
use constants;
