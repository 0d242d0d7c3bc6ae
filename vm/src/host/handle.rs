//! Handles: the host's roots.

use super::{Host, misuse};
use crate::error::HostResult;
use crate::prelude::*;
use slotmap::{DefaultKey, Key, KeyData, SlotMap};

/// Keeps a PMC alive until it is [released](Handle::release) or its VM is dropped. Using it after
/// that, or with another VM, is an [`Error::Misuse`](crate::Error::Misuse).
///
/// The handles that a host function receives or makes are released when it returns; it can
/// [`keep`](Handle::keep) one for longer. Two handles to one PMC are not equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Handle(u64);

/// The lowest bit of a key's version, which is odd. No tag has it, so no live handle is 0.
pub(super) const ALWAYS_SET: u64 = 1 << 32;

#[derive(Default)]
pub(super) struct Handles {
    pmcs: SlotMap<DefaultKey, Pmc>,
    /// Those that end with a running host function, each with the number that were running.
    scoped: Vec<(DefaultKey, usize)>,
}

impl Trace for Handles {
    fn trace(&self, tracer: &mut Tracer) {
        self.pmcs.values().for_each(|pmc| pmc.trace(tracer));
    }
}

impl Host {
    #[inline]
    pub(super) fn hold(&mut self, pmc: Pmc) -> Handle {
        let handle = self.hold_lasting(pmc);
        if !self.running.is_empty() && !handle.is_null() {
            let key = self.key(handle);
            let Handles { pmcs, scoped } = &mut self.handles;
            // A host function can run for ever, releasing handles as it goes.
            if scoped.len() > 2 * pmcs.capacity() {
                scoped.retain(|&(key, _)| pmcs.contains_key(key));
            }
            scoped.push((key, self.running.len()));
        }
        handle
    }

    #[inline]
    fn hold_lasting(&mut self, pmc: Pmc) -> Handle {
        if pmc.is_null() {
            return Handle::NULL;
        }
        Handle(self.handles.pmcs.insert(pmc).data().as_ffi() ^ self.tag)
    }

    /// Releases the handles of a host function that is no longer running.
    #[inline]
    pub(super) fn release_scoped(&mut self) {
        let Handles { pmcs, scoped } = &mut self.handles;
        while let Some((key, _)) = scoped.pop_if(|(_, depth)| *depth > self.running.len()) {
            pmcs.remove(key);
        }
    }

    #[inline(always)]
    fn key(&self, handle: Handle) -> DefaultKey {
        KeyData::from_ffi(handle.0 ^ self.tag).into()
    }

    #[inline(always)]
    pub(super) fn find(&self, handle: Handle) -> Option<Pmc> {
        self.handles.pmcs.get(self.key(handle)).copied()
    }

    #[inline(always)]
    pub(super) fn pmc(&self, handle: Handle) -> HostResult<Pmc> {
        match self.find(handle) {
            Some(pmc) => Ok(pmc),
            None if handle.is_null() => Ok(Pmc::NULL),
            None => Err(misuse(format_args!("the handle was released, or belongs to another VM"))),
        }
    }
}

impl Handle {
    /// The null PMC, in every VM. It needs no release.
    pub const NULL: Handle = Handle(0);

    #[inline]
    pub fn is_null(self) -> bool {
        self == Handle::NULL
    }

    /// A number that stands for the handle in another language; 0 for null.
    #[inline]
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// Undoes [`Handle::to_bits`]. Other numbers give handles that every VM refuses.
    #[inline]
    pub fn from_bits(bits: u64) -> Handle {
        Handle(bits)
    }

    /// Lets the PMC be collected, unless something else refers to it.
    #[inline]
    pub fn release(self, vm: &mut Vm) -> HostResult<()> {
        let key = vm.host.key(self);
        vm.host.pmc(self).map(|_| _ = vm.host.handles.pmcs.remove(key))
    }

    /// Another handle to the same PMC, which outlasts any running host function.
    pub fn keep(self, vm: &mut Vm) -> HostResult<Handle> {
        vm.host.pmc(self).map(|pmc| vm.host.hold_lasting(pmc))
    }

    /// A number that is equal for two live handles just when they name the same PMC.
    pub fn identity(self, vm: &Vm) -> HostResult<usize> {
        vm.host.pmc(self).map(Pmc::address)
    }
}
