//! Handle: the methods that every kind of handle shares.

use crate::io::{Buffering, Handle};
use crate::prelude::*;

pub(crate) struct AbstractHandle;

impl PmcType for AbstractHandle {
    fn provides(&self) -> &'static [&'static str] {
        &["Handle"]
    }

    fn methods(&self) -> &'static [Method] {
        methods![
            print,
            readline,
            read,
            read_bytes,
            write_bytes,
            peek,
            eof,
            seek,
            tell,
            close,
            is_closed,
            isatty,
            get_fd,
            mode,
            encoding,
            record_separator,
            buffer_type,
            buffer_size,
        ]
    }

    fn instantiate(&self, vm: &mut Vm, _: Kind, _: Option<Value>) -> Result<Pmc> {
        raise!(vm, ErrorKind::InvalidOperation, "Handle cannot be instantiated directly")
    }
}

/// A handle is true while there may be more to read.
pub(super) fn is_usable(vm: &mut Vm, this: Pmc) -> Result<bool> {
    eof(vm, this).map(|is_at_end| !is_at_end)
}

/// Returns the number of bytes written.
pub(super) fn print(vm: &mut Vm, this: Pmc, text: Str) -> Result<i64> {
    Ok(Handle::of(vm, this)?.write(vm, text, false)? as i64)
}

fn readline(vm: &mut Vm, this: Pmc, separator: Option<Str>) -> Result<Str> {
    Handle::of(vm, this)?.read_line(vm, separator.unwrap_or_default())
}

fn read(vm: &mut Vm, this: Pmc, count: i64) -> Result<Str> {
    Handle::of(vm, this)?.read(vm, count)
}

/// A ByteBuffer of up to `count` bytes, or of all the rest.
fn read_bytes(vm: &mut Vm, this: Pmc, count: Option<i64>) -> Result<Pmc> {
    let bytes = Handle::of(vm, this)?.read_bytes(vm, count.unwrap_or(-1))?;
    Array::from_slice(vm, Kind::ByteBuffer, &bytes.to_bytes())
}

/// Writes up to `count` bytes of a ByteBuffer, and returns how many.
fn write_bytes(vm: &mut Vm, this: Pmc, buffer: Pmc, count: i64) -> Result<i64> {
    let Some(bytes) = buffer.array::<u8>().filter(|_| buffer.kind() == Kind::ByteBuffer) else {
        raise!(vm, ErrorKind::InvalidOperation, "write_bytes needs a ByteBuffer");
    };
    let bytes = vm.copy_range(bytes, 0..count.clamp(0, bytes.len() as i64) as usize)?;
    Handle::of(vm, this)?.write_bytes(vm, &bytes)?;
    Ok(bytes.len() as i64)
}

pub(super) fn flush(vm: &mut Vm, this: Pmc) -> Result<()> {
    Handle::of(vm, this)?.flush(vm)
}

fn peek(vm: &mut Vm, this: Pmc) -> Result<Str> {
    Handle::of(vm, this)?.peek(vm)
}

fn eof(vm: &mut Vm, this: Pmc) -> Result<bool> {
    Ok(Handle::of(vm, this)?.is_at_end(vm))
}

/// With `low`, the offset comes in two 32-bit halves.
fn seek(vm: &mut Vm, this: Pmc, whence: i64, offset: i64, low: Option<i64>) -> Result<Pmc> {
    let offset = low.map_or(offset, |low| offset << 32 | low);
    Handle::of(vm, this)?.seek(vm, "seek failed", whence, offset)?;
    Ok(this)
}

fn tell(vm: &mut Vm, this: Pmc) -> Result<i64> {
    Ok(Handle::of(vm, this)?.tell(vm))
}

/// Returns 0, or -1 if it was not open.
fn close(vm: &mut Vm, this: Pmc) -> Result<i64> {
    Ok(if Handle::of(vm, this)?.close(vm)? { 0 } else { -1 })
}

fn is_closed(vm: &mut Vm, this: Pmc) -> Result<bool> {
    Handle::of(vm, this).map(|handle| vm[handle].stream.is_none())
}

fn isatty(vm: &mut Vm, this: Pmc) -> Result<bool> {
    let handle = Handle::of(vm, this)?;
    Ok(vm[handle].stream.is_some_and(|stream| vm[stream].is_terminal()))
}

/// -1 if it has no descriptor.
pub(super) fn get_fd(vm: &mut Vm, this: Pmc) -> Result<i64> {
    let handle = Handle::of(vm, this)?;
    Ok(vm[handle].stream.and_then(|stream| vm[stream].descriptor()).unwrap_or(-1))
}

fn mode(vm: &mut Vm, this: Pmc) -> Result<Str> {
    Handle::of(vm, this).map(|handle| vm[handle].mode)
}

// Each setting takes an optional new value, and returns what it is then.

fn encoding(vm: &mut Vm, this: Pmc, name: Option<Str>) -> Result<Str> {
    let handle = Handle::of(vm, this)?;
    if let Some(name) = name {
        vm[handle].encoding = name.non_null().map(|name| vm.encoding_named(name)).transpose()?;
    }
    Ok(vm[handle].encoding.map_or(Str::NULL, |encoding| vm.str(encoding.name())))
}

fn record_separator(vm: &mut Vm, this: Pmc, separator: Option<Str>) -> Result<Str> {
    let handle = Handle::of(vm, this)?;
    if let Some(separator) = separator {
        vm[handle].separator = separator;
    }
    Ok(vm[handle].separator.non_null().unwrap_or_else(|| vm.str("\n")))
}

fn buffer_type(vm: &mut Vm, this: Pmc, name: Option<Str>) -> Result<Str> {
    let handle = Handle::of(vm, this)?;
    if let Some(name) = name {
        let Some(buffering) = Buffering::ALL.into_iter().find(|known| name == known.name()) else {
            raise!(vm, ErrorKind::InvalidOperation, "Unknown buffering type {name}");
        };
        vm[handle].buffering = buffering;
        vm.flush_all()?;
    }
    Ok(vm.str(vm[handle].buffering.name()))
}

fn buffer_size(vm: &mut Vm, this: Pmc, size: Option<i64>) -> Result<i64> {
    let handle = Handle::of(vm, this)?;
    if let Some(size) = size {
        let Ok(size) = usize::try_from(size) else {
            raise!(vm, ErrorKind::BadBufferSize, "a buffer cannot hold {size} bytes");
        };
        vm[handle].buffer_size = size;
    }
    Ok(vm[handle].buffer_size as i64)
}

/// The path and mode for `open`: those given, or else the last ones.
pub(super) fn path_and_mode(
    vm: &mut Vm,
    handle: Gc<Handle>,
    path: Option<Str>,
    mode: Option<Str>,
) -> (Str, Str) {
    let given = |value: Option<Str>, last: Str| value.and_then(Str::non_null).or(last.non_null());
    let path = given(path, vm[handle].path).unwrap_or_default();
    (path, given(mode, vm[handle].mode).unwrap_or_else(|| vm.str("r")))
}
