//! Calls: signatures, binding, frames and the ways to leave them.

mod arguments;
mod bind;
mod coroutine;
mod door;
mod forward;
mod frame;
mod handler;
mod home;
mod invoke;
mod plan;
mod signature;
mod site;
mod throw;
mod view;

pub(crate) use arguments::Arguments;
pub(crate) use coroutine::CoroutineState;
pub(crate) use door::{Doors, TypedDoor, with_stack_room};
pub(crate) use frame::{Frame, HEADER_SLOTS, Place, Stack};
pub(crate) use handler::{Handler, Installed, Switches};
pub(crate) use home::{Home, Point, Resume};
pub(crate) use invoke::Link;
pub(crate) use plan::{Plan, Source, match_values};
pub(crate) use signature::{Entry, Role, Signature, SignatureId, Signatures};
pub(crate) use site::{CallSite, Location, Target};
pub(crate) use throw::Throw;
pub(crate) use view::View;
