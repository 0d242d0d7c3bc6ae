//! FileHandle: a handle on a file, a pipe or a standard stream.

use super::handle::{flush, get_fd, is_usable, path_and_mode};
use crate::io::Handle;
use crate::prelude::*;

pub(crate) struct FileHandle;

impl PmcType for FileHandle {
    fn parent(&self) -> Option<Kind> {
        Some(Kind::Handle)
    }

    fn methods(&self) -> &'static [Method] {
        methods![open, readall, readline_interactive, flush, exit_status, get_fd as "handle"]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, _: Option<Value>) -> Result<Pmc> {
        Ok(vm.new_data(kind, Handle::default()))
    }

    /// The two share a position, and each is closed on its own.
    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let original = Handle::of(vm, this)?;
        let copy = vm.manage(vm[original].clone());
        if let Some(stream) = vm[copy].stream {
            copy.attach(vm, stream);
        }
        Ok(vm.new_boxed(Kind::FileHandle, copy))
    }

    fn get_bool(&self, vm: &mut Vm, this: Pmc) -> Result<bool> {
        is_usable(vm, this)
    }
}

fn open(vm: &mut Vm, this: Pmc, path: Option<Str>, mode: Option<Str>) -> Result<Pmc> {
    let handle = Handle::of(vm, this)?;
    let (path, mode) = path_and_mode(vm, handle, path, mode);
    handle.open(vm, path, mode)?;
    Ok(this)
}

/// The rest of an open handle, or the whole of the file at `path` in a closed handle's encoding.
fn readall(vm: &mut Vm, this: Pmc, path: Option<Str>) -> Result<Str> {
    let handle = Handle::of(vm, this)?;
    let Some(path) = path else { return handle.read_all(vm) };
    if vm[handle].stream.is_some() {
        let problem = "Cannot readall on a new file from an already open filehandle";
        return Err(vm.error(ErrorKind::PioError, problem));
    }
    let (file, mode) = (vm.manage(vm[handle].clone()), vm.str("r"));
    file.open(vm, path, mode)?;
    let text = file.read_all(vm);
    file.close(vm).and(text)
}

/// Prints the prompt, and reads a line without its end. Null when there are no more.
fn readline_interactive(vm: &mut Vm, this: Pmc, prompt: Option<Str>) -> Result<Str> {
    crate::ops::io::print(vm, prompt.unwrap_or_default().into())?;
    let newline = vm.str("\n");
    let line = Handle::of(vm, this)?.read_line(vm, newline)?;
    Ok(match line.chars().iter().next_back() {
        None => Str::NULL,
        Some(0x0A) => vm.substring(line, 0..line.len() - 1, line.encoding()),
        Some(_) => line,
    })
}

/// How the command of a pipe ended, once it is closed.
fn exit_status(vm: &mut Vm, this: Pmc) -> Result<i64> {
    Handle::of(vm, this).map(|handle| vm[handle].exit_status)
}
