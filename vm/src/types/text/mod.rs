//! Strings as PMCs, and what builds and reads them.

mod builder;
mod byte_buffer;
mod iterator;
mod string;
mod string_methods;

pub(crate) use builder::StringBuilder;
pub(crate) use byte_buffer::ByteBuffer;
pub(crate) use iterator::StringIterator;
pub(crate) use string::StringPmc;
