//! Numbers and the other single values. The String PMC is in `text`.

pub(crate) mod big_int;
mod big_num;
mod boolean;
mod complex;
mod complex_functions;
mod float;
mod integer;
mod null;
pub(crate) mod shared;
mod undef;

pub(crate) use big_int::BigInt;
pub(crate) use big_num::BigNum;
pub(crate) use boolean::Boolean;
pub(crate) use complex::Complex;
pub(crate) use float::Float;
pub(crate) use integer::Integer;
pub(crate) use null::Null;
pub(crate) use shared::{Scalar, scalar_entries};
pub(crate) use undef::Undef;
