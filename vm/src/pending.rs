//! Scaffolding for what is still being written. Delete each item as its real form lands.
#![allow(unused_variables)]

pub(crate) use crate::code::Unit;
use crate::prelude::*;

pub(crate) struct Missing;
impl PmcType for Missing {}

fn missing<T>(vm: &mut Vm, what: &str) -> Result<T> {
    raise!(vm, ErrorKind::Unimplemented, "not written yet: {what}")
}

// ---- Ops: a function in `ops::FAMILY` takes the place of the one here.

pub(crate) mod ops {
    use crate::ops::{Label, rust_type};
    use crate::prelude::*;

    macro_rules! stub {
        (control $($row:tt)*) => {};
        ($family:ident $id:ident ($($input:ident: $kind:ident),*) -> Any) => {
            pub(crate) fn $id(vm: &mut Vm, $($input: rust_type!($kind),)* want: Type) -> Result<Value> {
                super::missing(vm, stringify!($id))
            }
        };
        ($family:ident $id:ident ($($input:ident: $kind:ident),*) $(-> $outcome:ident)?) => {
            #[allow(unused_parens)]
            pub(crate) fn $id(vm: &mut Vm, $($input: rust_type!($kind)),*) -> Result<($(rust_type!($outcome))?)> {
                super::missing(vm, stringify!($id))
            }
        };
    }

    macro_rules! stubs {
        ($($family:ident {$($(#[$doc:meta])+ $id:ident = $mnemonic:ident $inputs:tt $(-> $outcome:ident)? $([$effect:ident])?;)*})*) => {
            $($(stub!($family $id $inputs $(-> $outcome)?);)*)*
        };
    }

    conure_pbc::for_each_op!(stubs);
}
