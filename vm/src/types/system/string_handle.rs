//! StringHandle: a handle on text in memory.
//!
//! Writes append, and reads advance a position of their own. It can always do both, whatever its
//! mode; closing it only rewinds.

use super::handle::{self, is_usable, path_and_mode};
use crate::io::{Handle, Mode, Stream};
use crate::prelude::*;

pub(crate) struct StringHandle;

impl PmcType for StringHandle {
    fn parent(&self) -> Option<Kind> {
        Some(Kind::Handle)
    }

    fn methods(&self) -> &'static [Method] {
        methods![print, print as "puts", open, set_mode, readall, flush]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, _: Option<Value>) -> Result<Pmc> {
        Ok(vm.new_data(kind, Handle { reads: true, writes: true, ..Handle::default() }))
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let original = Handle::of(vm, this)?;
        let mut copy = vm[original].clone();
        vm.afford(copy.stream.map_or(0, |stream| vm[stream].outside_bytes()))?;
        copy.stream = copy.stream.map(|stream| vm.manage(vm[stream].copy_in_memory()));
        Ok(vm.new_data(Kind::StringHandle, copy))
    }

    fn get_bool(&self, vm: &mut Vm, this: Pmc) -> Result<bool> {
        is_usable(vm, this)
    }
}

/// The body, with contents that are empty if it had none.
fn opened(vm: &mut Vm, this: Pmc) -> Result<Gc<Handle>> {
    let handle = Handle::of(vm, this)?;
    if vm[handle].stream.is_none() {
        vm[handle].stream = Some(vm.manage(Stream::in_memory()));
    }
    Ok(handle)
}

/// Keeps the contents. The name is only a label.
fn open(vm: &mut Vm, this: Pmc, name: Option<Str>, mode: Option<Str>) -> Result<Pmc> {
    let handle = Handle::of(vm, this)?;
    let (name, mode) = path_and_mode(vm, handle, name, mode);
    set_mode(vm, this, mode)?;
    vm[handle].path = name;
    opened(vm, this).map(|_| this)
}

fn set_mode(vm: &mut Vm, this: Pmc, letters: Str) -> Result<()> {
    let handle = Handle::of(vm, this)?;
    if Mode::require(vm, letters)?.is_binary {
        vm[handle].encoding = Some(Encoding::Binary);
    }
    vm[handle].mode = letters;
    Ok(())
}

fn print(vm: &mut Vm, this: Pmc, text: Str) -> Result<i64> {
    opened(vm, this)?;
    handle::print(vm, this, text)
}

fn readall(vm: &mut Vm, this: Pmc, _name: Option<Str>) -> Result<Str> {
    opened(vm, this)?.read_all(vm)
}

/// Discards the contents.
fn flush(vm: &mut Vm, this: Pmc) -> Result<()> {
    Handle::of(vm, this).map(|handle| vm[handle].stream = None)
}
