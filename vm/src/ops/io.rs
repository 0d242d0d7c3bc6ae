//! The `io` family of ops.

use crate::constants::{Standard, Stat};
use crate::io::{Handle, Mode};
use crate::prelude::*;
use crate::types::system::file_fact;
use std::fs::{self, Metadata};
use std::path::Path;

#[inline(always)]
fn write(vm: &mut Vm, which: Standard, value: Value, ends_line: bool) -> Result<()> {
    // The conversion can run PIR, which can replace the handle.
    let text = match value {
        // Only here does Parrot spell these in lower case.
        Value::Num(num) if !num.get().is_finite() => vm.str(&num.get().to_string().to_lowercase()),
        _ => value.to_str(vm)?,
    };
    let handle = vm.standard_handle(which);
    Handle::of(vm, handle)?.write(vm, text, ends_line).map(drop)
}

pub(crate) fn print(vm: &mut Vm, value: Value) -> Result<()> {
    write(vm, Standard::Output, value, false)
}

pub(crate) fn say(vm: &mut Vm, value: Value) -> Result<()> {
    if matches!(value, Value::Pmc(Pmc::NULL)) {
        raise!(vm, ErrorKind::UnexpectedNull, "Null PMC in say");
    }
    write(vm, Standard::Output, value, true)
}

pub(crate) fn printerr(vm: &mut Vm, value: Value) -> Result<()> {
    write(vm, Standard::Error, value, false)
}

pub(crate) fn print_to(vm: &mut Vm, handle: Pmc, value: Value) -> Result<()> {
    let text = value.to_str(vm)?;
    Handle::of(vm, handle)?.write(vm, text, false).map(drop)
}

macro_rules! standard_handles {
    ($($which:ident: $get:ident, $set:ident;)*) => {$(
        pub(crate) fn $get(vm: &mut Vm) -> Pmc {
            vm.standard_handle(Standard::$which)
        }

        pub(crate) fn $set(vm: &mut Vm, handle: Pmc) {
            vm.set_standard_handle(Standard::$which, handle);
        }
    )*};
}

standard_handles! {
    Input: getstdin, setstdin;
    Output: getstdout, setstdout;
    Error: getstderr, setstderr;
}

pub(crate) fn open_to_read(vm: &mut Vm, path: Str) -> Result<Pmc> {
    let mode = vm.str("r");
    open(vm, path, mode)
}

pub(crate) fn open(vm: &mut Vm, path: Str, mode: Str) -> Result<Pmc> {
    if path.is_null() || mode.is_null() {
        raise!(vm, ErrorKind::UnexpectedNull, "Invalid open: the path or the mode is null");
    }
    let handle = vm.manage(Handle::default());
    handle.open(vm, path, mode)?;
    Ok(vm.new_boxed(Kind::FileHandle, handle))
}

pub(crate) fn fdopen(vm: &mut Vm, descriptor: i64, letters: Str) -> Result<Pmc> {
    let Some(mode) = Mode::parse(letters) else { return Ok(Pmc::NULL) };
    let handle = vm.manage(Handle::default());
    handle.open_descriptor(vm, descriptor, letters, mode)?;
    Ok(vm.new_boxed(Kind::FileHandle, handle))
}

pub(crate) fn close(vm: &mut Vm, handle: Pmc) -> Result<()> {
    if handle.is_null() { Ok(()) } else { Handle::of(vm, handle)?.close(vm).map(drop) }
}

pub(crate) fn read_stdin(vm: &mut Vm, count: i64) -> Result<Str> {
    let handle = getstdin(vm);
    read(vm, handle, count)
}

pub(crate) fn read(vm: &mut Vm, handle: Pmc, count: i64) -> Result<Str> {
    Handle::of(vm, handle)?.read(vm, count)
}

pub(crate) fn readline(vm: &mut Vm, handle: Pmc) -> Result<Str> {
    Handle::of(vm, handle)?.read_line(vm, Str::NULL)
}

pub(crate) fn peek_stdin(vm: &mut Vm) -> Result<Str> {
    let handle = getstdin(vm);
    peek(vm, handle)
}

pub(crate) fn peek(vm: &mut Vm, handle: Pmc) -> Result<Str> {
    Handle::of(vm, handle)?.peek(vm)
}

pub(crate) fn seek(vm: &mut Vm, handle: Pmc, offset: i64, from: i64) -> Result<()> {
    seek_or_fail(vm, "seek failed (32bit)", handle, offset, from)
}

pub(crate) fn seek_wide(vm: &mut Vm, handle: Pmc, high: i64, low: i64, from: i64) -> Result<()> {
    seek_or_fail(vm, "seek failed (64bit)", handle, high << 32 | low, from)
}

fn seek_or_fail(vm: &mut Vm, label: &str, handle: Pmc, offset: i64, from: i64) -> Result<()> {
    if handle.is_null() {
        raise!(vm, ErrorKind::PioError, "{label}: the handle is null");
    }
    Handle::of(vm, handle)?.seek(vm, label, from, offset)
}

pub(crate) fn tell(vm: &mut Vm, handle: Pmc) -> Result<i64> {
    if handle.is_null() { Ok(-1) } else { Ok(Handle::of(vm, handle)?.tell(vm)) }
}

pub(crate) fn stat(vm: &mut Vm, path: Str, what: i64) -> Result<i64> {
    ask(vm, path, what, |path| fs::metadata(path))
}

pub(crate) fn lstat(vm: &mut Vm, path: Str, what: i64) -> Result<i64> {
    ask(vm, path, what, |path| fs::symlink_metadata(path))
}

fn ask(
    vm: &mut Vm,
    path: Str,
    what: i64,
    inspect: fn(&Path) -> std::io::Result<Metadata>,
) -> Result<i64> {
    match Stat::from_int(what) {
        Some(Stat::Exists) => Ok(inspect(&vm.reach_path(path)?).is_ok().into()),
        what => {
            let metadata = vm.on_path("stat", path, inspect)?;
            Ok(what.map_or(-1, |what| file_fact(&metadata, what)))
        }
    }
}
