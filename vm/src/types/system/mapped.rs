//! MappedByteArray: the bytes of a file, mapped into memory.

use crate::outside::Contact;
use crate::prelude::*;
use crate::string::encoding::prefix_len;
use crate::types::containers::wrong_body;
use memmap2::{MmapOptions, MmapRaw};
use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;

pub(crate) struct MappedByteArray;

struct Mapping {
    file: File,
    bytes: MmapRaw,
    is_writable: bool,
    /// The `Contact::count` at which the file was last seen to be whole.
    checked_at: u64,
}

#[derive(Default)]
struct Body {
    mapping: Option<Mapping>,
}

impl Trace for Body {
    fn trace(&self, _: &mut Tracer) {}

    /// Enough that forgotten mappings are collected before descriptors run out.
    fn outside_bytes(&self) -> usize {
        32 << 10
    }
}

impl Mapping {
    fn new(path: &Path, is_writable: bool) -> io::Result<Mapping> {
        let file = File::options().read(true).write(is_writable).open(path)?;
        let options = MmapOptions::new();
        let bytes =
            if is_writable { options.map_raw(&file) } else { options.map_raw_read_only(&file) }?;
        Ok(Mapping { file, bytes, is_writable, checked_at: 0 })
    }

    // Another process can change the bytes at any time, so no reference to them is ever made.

    fn get(&self, index: usize) -> Option<u8> {
        // SAFETY: the index is inside the mapping, which is readable.
        (index < self.bytes.len())
            .then(|| unsafe { self.bytes.as_ptr().add(index).read_volatile() })
    }

    fn set(&mut self, index: usize, byte: u8) -> Option<()> {
        // SAFETY: the index is inside the mapping, which is writable.
        (self.is_writable && index < self.bytes.len())
            .then(|| unsafe { self.bytes.as_mut_ptr().add(index).write_volatile(byte) })
    }

    fn copy(&self, range: Range<usize>) -> Option<Vec<u8>> {
        (range.end <= self.bytes.len()).then(|| range.flat_map(|index| self.get(index)).collect())
    }
}

fn body(vm: &mut Vm, this: Pmc) -> Result<Gc<Body>> {
    this.data().ok_or_else(|| wrong_body(vm, this))
}

/// Uses the mapping; `None` from `work` means that an index was out of bounds.
fn with_mapping<T>(
    vm: &mut Vm,
    this: Pmc,
    work: impl FnOnce(&mut Mapping) -> Option<T>,
) -> Result<T> {
    let (body, contact) = (body(vm, this)?, vm.state::<Contact>());
    let now = vm[contact].count;
    let Some(mapping) = &mut vm[body].mapping else {
        raise!(vm, ErrorKind::InvalidOperation, "MappedByteArray: not mapped");
    };
    // Touching a page past the file's end is fatal, and the program may just have cut it short.
    if mapping.checked_at != now {
        if !mapping.file.metadata().is_ok_and(|file| file.len() >= mapping.bytes.len() as u64) {
            raise!(vm, ErrorKind::PioError, "MappedByteArray: the mapped file has shrunk");
        }
        mapping.checked_at = now;
    }
    work(mapping).ok_or_else(|| vm.error(ErrorKind::OutOfBounds, "index out of bounds"))
}

impl PmcType for MappedByteArray {
    fn methods(&self) -> &'static [Method] {
        methods![supported, open, close, get_string, get_chars, get_utf8]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, path: Option<Value>) -> Result<Pmc> {
        let this = vm.new_data(kind, Body::default());
        match path {
            None => {}
            Some(Value::Pmc(path)) if path.kind() == Kind::String => {
                let path = vm.get_string(path)?;
                open(vm, this, path, None)?;
            }
            Some(_) => {
                let problem = "*feature unknown*: a MappedByteArray is made from a file's name";
                return Err(vm.error(ErrorKind::Unimplemented, problem));
            }
        }
        Ok(this)
    }

    fn get_bool(&self, vm: &mut Vm, this: Pmc) -> Result<bool> {
        body(vm, this).map(|body| vm[body].mapping.is_some())
    }

    fn elements(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        let body = body(vm, this)?;
        Ok(vm[body].mapping.as_ref().map_or(0, |mapping| mapping.bytes.len() as i64))
    }

    fn get_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, _: Type) -> Result<Value> {
        let index = key.to_int(vm)?;
        let byte = with_mapping(vm, this, |mapping| mapping.get(index.try_into().ok()?))?;
        Ok(Value::Int(byte.into()))
    }

    fn set_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, value: Value) -> Result<()> {
        let (index, byte) = (key.to_int(vm)?, value.to_int(vm)? as u8);
        if !with_mapping(vm, this, |mapping| Some(mapping.is_writable))? {
            raise!(vm, ErrorKind::InvalidOperation, "MappedByteArray: mapped only for reading");
        }
        with_mapping(vm, this, |mapping| mapping.set(index.try_into().ok()?, byte))
    }
}

fn supported(_: &mut Vm, _: Pmc) -> Result<bool> {
    Ok(true)
}

/// The mode is `r` (the default), `w` or `rw`.
fn open(vm: &mut Vm, this: Pmc, name: Str, mode: Option<Str>) -> Result<()> {
    let body = body(vm, this)?;
    let is_writable = match mode.and_then(Str::non_null) {
        Some(mode) if mode == "w" || mode == "rw" => true,
        Some(mode) if mode != "r" => {
            raise!(vm, ErrorKind::InvalidOperation, "invalid open mapped mode '{mode}'")
        }
        _ => false,
    };
    let mapping = Mapping::new(&vm.reach_path(name)?, is_writable).map_err(|error| {
        let reason = vm.record_failure(&error);
        vm.error(ErrorKind::InvalidOperation, message!("cannot open file '{name}': {reason}"))
    })?;
    vm[body].mapping = Some(mapping);
    Ok(())
}

/// Returns 0, or 1 if nothing was mapped.
fn close(vm: &mut Vm, this: Pmc) -> Result<bool> {
    body(vm, this).map(|body| vm[body].mapping.take().is_none())
}

fn hold_copy(vm: &mut Vm, this: Pmc, count: i64) -> Result<()> {
    let len = MappedByteArray.elements(vm, this)?;
    vm.hold(count.clamp(0, len) as usize)
}

/// The text in `count` bytes from the byte `start`.
fn get_string(vm: &mut Vm, this: Pmc, start: i64, count: i64, encoding: Str) -> Result<Str> {
    let encoding = vm.encoding_named(encoding)?;
    hold_copy(vm, this, count)?;
    let bytes = with_mapping(vm, this, |mapping| {
        let start = usize::try_from(start).ok()?;
        mapping.copy(start..start.checked_add(count.try_into().ok()?)?)
    })?;
    vm.str_from_bytes(&bytes, encoding)
}

/// `count` characters from the byte `start`.
fn get_chars(vm: &mut Vm, this: Pmc, start: i64, count: i64, encoding: Str) -> Result<Str> {
    let encoding = vm.encoding_named(encoding)?;
    chars_at(vm, this, start, count, encoding)
}

fn get_utf8(vm: &mut Vm, this: Pmc, start: i64, count: i64) -> Result<Str> {
    chars_at(vm, this, start, count, Encoding::Utf8)
}

fn chars_at(vm: &mut Vm, this: Pmc, start: i64, count: i64, encoding: Encoding) -> Result<Str> {
    hold_copy(vm, this, count.saturating_mul(char::MAX_LEN_UTF8 as i64))?;
    let bytes = with_mapping(vm, this, |mapping| {
        let (start, count) = (usize::try_from(start).ok()?, usize::try_from(count).ok()?);
        let longest = count.saturating_mul(char::MAX_LEN_UTF8);
        let room = mapping.bytes.len().checked_sub(start)?;
        let mut bytes = mapping.copy(start..start + longest.min(room))?;
        bytes.truncate(prefix_len(&bytes, count, encoding)?);
        Some(bytes)
    })?;
    vm.str_from_bytes(&bytes, encoding)
}
