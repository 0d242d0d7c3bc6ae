//! Buffered input and output: a handle turns text into the bytes of a stream, over a device.
//!
//! A stream with unwritten output is listed, which keeps it alive. The list is flushed before the VM
//! waits or touches the outside, so a handle that is collected has nothing left to lose.

mod device;
mod handle;
mod mode;
mod open;
mod read;
mod standard;
mod stream;
mod write;

pub(crate) use handle::{Buffering, Handle};
pub(crate) use mode::Mode;
pub(crate) use standard::Streams;
pub(crate) use stream::Stream;
