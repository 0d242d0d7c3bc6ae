//! Numbers that PIR knows by name. The built-in `.pasm` includes come from these definitions.

mod exceptions;

pub(crate) use exceptions::{Check, ErrorKind, Severity};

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

        pub(super) const INCLUDES: &[(&str, &[(&str, i64)])] =
            &[$(($file, &[$((stringify!($name), $enum::$variant as i64)),*])),*];
    };
}
use constants;
