//! ByteBuffer: a growable array of bytes that converts to and from strings.

use crate::prelude::*;
use crate::string::encoding::prefix_len;
use crate::types::containers::wrong_body;
use std::ops::Range;

pub(crate) struct ByteBuffer;

fn bytes_of(vm: &mut Vm, this: Pmc) -> Result<Array<u8>> {
    this.array().ok_or_else(|| wrong_body(vm, this))
}

fn size(vm: &mut Vm, size: Value) -> Result<usize> {
    size.to_int(vm)?.try_into().map_err(|_| vm.error(ErrorKind::OutOfBounds, "illegal argument"))
}

impl PmcType for ByteBuffer {
    fn methods(&self) -> &'static [Method] {
        methods![get_string, get_string_as, get_chars]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, initializer: Option<Value>) -> Result<Pmc> {
        let len = initializer.map_or(Ok(0), |len| size(vm, len))?;
        Ok(Array::<u8>::new(vm, kind, len, len)?.0)
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let bytes = bytes_of(vm, this).and_then(|bytes| vm.copy_items::<_, u8>(bytes))?;
        Array::from_slice(vm, Kind::ByteBuffer, &bytes)
    }

    fn elements(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        Ok(bytes_of(vm, this)?.len() as i64)
    }

    /// A string gives its bytes; a number is the new size.
    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        if let Value::Int(_) | Value::Num(_) = value {
            let len = size(vm, value)?;
            return bytes_of(vm, this)?.resize(vm, len);
        }
        let text = value.to_str(vm)?;
        let (source, bytes) = (vm.encode(&text, text.encoding())?, bytes_of(vm, this)?);
        bytes.resize(vm, source.len())?;
        bytes.items_mut(vm).copy_from_slice(&source);
        Ok(())
    }

    /// A byte outside the buffer is 0.
    fn get_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, _: Type) -> Result<Value> {
        let index = key.to_int(vm)?;
        Ok(Value::Int(bytes_of(vm, this)?.get(index as usize).unwrap_or(0).into()))
    }

    fn set_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, value: Value) -> Result<()> {
        let (index, byte) = (key.to_int(vm)?, value.to_int(vm)? as u8);
        let Ok(index) = usize::try_from(index) else {
            return Err(vm.error(ErrorKind::InvalidOperation, "Negative position not allowed"));
        };
        let bytes = bytes_of(vm, this)?;
        if index >= bytes.len() {
            bytes.resize(vm, index + 1)?;
        }
        bytes.items_mut(vm)[index] = byte;
        Ok(())
    }

    fn push(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let byte = value.to_int(vm)? as u8;
        bytes_of(vm, this)?.push(vm, byte)
    }

    fn get_iter(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        Kind::ArrayIterator.vtable().instantiate(vm, Kind::ArrayIterator, Some(this.into()))
    }
}

/// Decodes the bytes that `choose` picks.
fn decode(
    vm: &mut Vm,
    this: Pmc,
    encoding: Encoding,
    choose: impl FnOnce(&[u8]) -> Option<Range<usize>>,
) -> Result<Str> {
    let bytes = bytes_of(vm, this)?;
    let Some(range) = choose(bytes.items(vm)).filter(|range| range.end <= bytes.len()) else {
        raise!(vm, ErrorKind::OutOfBounds, "index out of bounds");
    };
    let chosen = vm.copy_range::<_, u8>(bytes, range)?;
    vm.str_from_bytes(&chosen, encoding)
}

fn get_string(vm: &mut Vm, this: Pmc, encoding: Str) -> Result<Str> {
    let encoding = vm.encoding_named(encoding)?;
    decode(vm, this, encoding, |bytes| Some(0..bytes.len()))
}

/// Decodes the buffer in the encoding that `model` has.
fn get_string_as(vm: &mut Vm, this: Pmc, model: Str) -> Result<Str> {
    decode(vm, this, model.encoding(), |bytes| Some(0..bytes.len()))
}

/// Decodes `count` characters from the byte at `start`; all the rest if `count` is negative.
fn get_chars(vm: &mut Vm, this: Pmc, start: i64, count: i64, encoding: Str) -> Result<Str> {
    let encoding = vm.encoding_named(encoding)?;
    decode(vm, this, encoding, |bytes| {
        let (start, rest) = (start as usize, bytes.get(start as usize..)?);
        let len = usize::try_from(count)
            .map_or(Some(rest.len()), |count| prefix_len(rest, count, encoding))?;
        Some(start..start + len)
    })
}
