//! The API for hosts: handles, calls in both directions, and operations on PMCs.
//!
//! A host holds no pointer into the heap, only handles, so a collection can run whenever it calls.

mod call;
mod function;
mod globals;
mod handle;
mod methods;
mod objects;
mod signature;
mod typed;
mod value;

pub use function::Call;
pub(crate) use function::FunctionType;
pub use handle::Handle;
pub use signature::Signature;
pub use typed::{FromValue, FromValues, ToValue, ToValues, TypedSub};
pub use value::Value;

use crate::error::HostResult;
use crate::prelude::*;
use crate::value::Value as Raw;
use crate::{Access, Error};
use std::hash::{BuildHasher, RandomState};

/// What a VM keeps for its host.
pub(crate) struct Host {
    /// Random bits mixed into each handle and signature, so that it means nothing to another VM.
    tag: u64,
    handles: handle::Handles,
    signatures: signature::Table,
    pub methods: methods::Cache,
    /// The host functions that are running, and those of their values that no window holds.
    running: Vec<Gc<function::Function>>,
    values: Vec<Raw>,
    /// The last exception that reached the host.
    pub exception: Pmc,
}

impl Default for Host {
    fn default() -> Host {
        Host {
            tag: RandomState::new().hash_one(()) & !handle::ALWAYS_SET,
            handles: Default::default(),
            signatures: Default::default(),
            methods: Default::default(),
            running: Vec::new(),
            values: Vec::new(),
            exception: Pmc::NULL,
        }
    }
}

impl Trace for Host {
    fn trace(&self, tracer: &mut Tracer) {
        let Host { tag: _, handles, signatures: _, methods, running, values, exception } = self;
        handles.trace(tracer);
        methods.trace(tracer);
        running.trace(tracer);
        values.trace(tracer);
        exception.trace(tracer);
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        if !self.running.is_empty() {
            function::lost_vm();
        }
    }
}

#[cold]
#[inline(never)]
fn misuse(message: std::fmt::Arguments<'_>) -> Error {
    Error::Misuse(message.to_string())
}

impl Vm {
    /// Replaces [`Options::access`](crate::Options::access). What is already open stays open.
    pub fn set_access(&mut self, access: Access) {
        self.options.access = access;
    }

    /// Sets the warnings that calls from the host start with, as flags of `warnings.pasm`.
    pub fn set_warnings(&mut self, flags: i64) {
        self.initial_switches.warnings = flags;
    }

    /// The Exception behind the last [`Error::Exception`], with its payload and type; or null.
    pub fn last_exception(&mut self) -> Handle {
        self.host.hold(self.host.exception)
    }

    /// Frees whatever neither a handle nor a program can reach. This also happens by itself.
    pub fn collect(&mut self) {
        self.collect_garbage(true);
    }

    /// Runs an operation that may hold anything while it calls PIR.
    #[inline]
    pub(crate) fn for_host<T>(&mut self, work: impl FnOnce(&mut Vm) -> Result<T>) -> HostResult<T> {
        self.enter(|vm| vm.without_roots(work))
    }

    /// Like `for_host`, on values from the host.
    #[inline]
    fn for_host_with<const N: usize, T>(
        &mut self,
        values: [Value<'_>; N],
        work: impl FnOnce(&mut Vm, [Raw; N]) -> Result<T>,
    ) -> HostResult<T> {
        // A host that runs no PIR reaches no other safepoint.
        if self.heap.collection_due {
            self.safepoint();
        }
        let mut imported = [Raw::default(); N];
        for (raw, value) in imported.iter_mut().zip(&values) {
            *raw = self.import(value)?;
        }
        self.for_host(|vm| work(vm, imported))
    }
}
