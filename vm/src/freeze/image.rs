//! The bytes of an image: a magic number, a version, a CRC-32 of the rest, then an [`Image`].
//!
//! The fields and variants of the types here keep their order for ever. Nothing in them nests, so
//! neither writing nor reading recurses.

use super::damaged;
use crate::prelude::*;
use serde::{Deserialize, Serialize};

const MAGIC: &[u8; 8] = b"\xFECNI\r\n\x1A\n";
const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Image<'a> {
    #[serde(borrow)]
    pub type_names: Vec<&'a str>,
    pub strings: Vec<(Encoding, Vec<u32>)>,
    /// The first is the root. There is none if that is null.
    pub records: Vec<Record>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub type_name: u32,
    pub is_read_only: bool,
    pub properties: Option<u32>,
    pub fields: Vec<Field>,
}

/// A string or PMC is an index into its table, or null.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Field {
    Int(i64),
    Num(f64),
    Str(Option<u32>),
    Pmc(Option<u32>),
}

impl<'a> Image<'a> {
    pub fn encode(&self) -> Vec<u8> {
        let body = bincode::serde::encode_to_vec(self, bincode::config::standard())
            .expect("plain data can be written to memory");
        let checksum = crc32fast::hash(&body);
        [MAGIC.as_slice(), &VERSION.to_le_bytes(), &checksum.to_le_bytes(), &body].concat()
    }

    pub fn decode(vm: &mut Vm, bytes: &'a [u8]) -> Result<Image<'a>> {
        let Some(mut body) = bytes.strip_prefix(MAGIC) else {
            raise!(vm, ErrorKind::MalformedPackfile, "cannot thaw: this is not a Conure image");
        };
        let mut word = || Some(u32::from_le_bytes(body.split_off(..4)?.try_into().ok()?));
        let (version, checksum) = word().zip(word()).ok_or_else(|| damaged(vm, "cut short"))?;
        if version != VERSION {
            raise!(
                vm,
                ErrorKind::MalformedPackfile,
                "cannot thaw: the image has version {version}, and this Conure reads version {VERSION}"
            );
        }
        if checksum != crc32fast::hash(body) {
            return Err(damaged(vm, "wrong checksum"));
        }
        match bincode::serde::borrow_decode_from_slice(body, bincode::config::standard()) {
            Ok((image, used)) if used == body.len() => Ok(image),
            _ => Err(damaged(vm, "malformed tables")),
        }
    }
}
