//! Calls: signatures, binding, frames and the ways to leave them.

mod arguments;

pub(crate) use arguments::Arguments;
