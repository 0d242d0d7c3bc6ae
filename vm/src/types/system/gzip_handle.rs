//! GzipHandle: a handle on a gzip file, and zlib's functions on strings.

use super::handle::{flush, is_usable, print};
use crate::io::Handle;
use crate::prelude::*;
use flate2::Compression;
use flate2::bufread::{ZlibDecoder, ZlibEncoder};
use std::io::Read;

pub(crate) struct GzipHandle;

impl PmcType for GzipHandle {
    fn parent(&self) -> Option<Kind> {
        Some(Kind::Handle)
    }

    fn methods(&self) -> &'static [Method] {
        methods![open, flush, print as "puts", compress, uncompress, crc32]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, _: Option<Value>) -> Result<Pmc> {
        Ok(vm.new_data(kind, Handle { encoding: Some(Encoding::Binary), ..Handle::default() }))
    }

    fn get_bool(&self, vm: &mut Vm, this: Pmc) -> Result<bool> {
        is_usable(vm, this)
    }
}

fn open(vm: &mut Vm, this: Pmc, path: Str, mode: Option<Str>) -> Result<Pmc> {
    let mode = mode.unwrap_or_else(|| vm.str("rb"));
    Handle::of(vm, this)?.open_gzip(vm, path, mode).map(|()| this)
}

/// All that `coder` gives, as a binary string.
fn drain(vm: &mut Vm, coder: impl Read) -> Result<Str> {
    // So few bytes may stand for a thousand times as many.
    const STEP: usize = 1 << 12;
    let (mut bytes, mut coder) = (Vec::new(), coder.take(Str::MAX_LEN as u64 + 1));
    let outcome = loop {
        match coder.by_ref().take(STEP as u64).read_to_end(&mut bytes) {
            Ok(STEP) => vm.claim(STEP)?,
            outcome => break outcome,
        }
    };
    match outcome {
        Ok(_) => vm.str_from_bytes(&bytes, Encoding::Binary),
        Err(error) if error.kind() == std::io::ErrorKind::OutOfMemory => {
            raise!(vm, ErrorKind::AllocationError, "cannot allocate the result")
        }
        Err(error) => raise!(vm, ErrorKind::InvalidOperation, "input data corrupted: {error}"),
    }
}

fn compress(vm: &mut Vm, _: Pmc, text: Str) -> Result<Str> {
    let bytes = vm.encode(&text, text.encoding())?;
    drain(vm, ZlibEncoder::new(&*bytes, Compression::default()))
}

fn uncompress(vm: &mut Vm, _: Pmc, packed: Str) -> Result<Str> {
    let bytes = vm.encode(&packed, packed.encoding())?;
    drain(vm, ZlibDecoder::new(&*bytes))
}

/// Continues the checksum `so_far`, which starts at 0.
fn crc32(vm: &mut Vm, _: Pmc, so_far: i64, text: Str) -> Result<i64> {
    let mut hasher = crc32fast::Hasher::new_with_initial(so_far as u32);
    hasher.update(&vm.encode(&text, text.encoding())?);
    Ok(hasher.finalize().into())
}
