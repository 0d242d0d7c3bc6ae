//! The bytes of an image: a magic number, a version, a CRC-32 of the rest, then an [`Image`].
//!
//! The body is bincode's form of that type, written and read an item at a time for the budgets' sake.
//! The fields and variants of the types here keep their order for ever. Nothing in them nests, so
//! neither writing nor reading recurses.

use super::damaged;
use crate::budget::Tally;
use crate::prelude::*;
use bincode::config::standard;
use serde::{Deserialize, Serialize};

const MAGIC: &[u8; 8] = b"\xFECNI\r\n\x1A\n";
const VERSION: u32 = 1;

pub(super) struct Image<'a> {
    pub type_names: Vec<&'a str>,
    /// Each is its encoding and a list of code points.
    pub strings: Vec<Str>,
    /// The first is the root. There is none if that is null.
    pub records: Vec<Record>,
}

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
    pub fn encode(&self, vm: &mut Vm) -> Result<Vec<u8>> {
        let header = [MAGIC.as_slice(), &VERSION.to_le_bytes(), &[0; 4]].concat();
        let body_start = header.len();
        let mut out = Encoder { vm, bytes: header, tally: Tally::default() };
        out.list(self.type_names.iter(), Encoder::put)?;
        out.list(self.strings.iter(), |out, text| {
            out.put(text.encoding())?;
            out.list(text.chars().iter(), Encoder::put)
        })?;
        out.list(self.records.iter(), |out, record| {
            out.put((record.type_name, record.is_read_only, record.properties))?;
            out.list(record.fields.iter(), Encoder::put)
        })?;
        let checksum = crc32fast::hash(&out.bytes[body_start..]);
        out.bytes[body_start - 4..body_start].copy_from_slice(&checksum.to_le_bytes());
        Ok(out.bytes)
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
        let mut input = Decoder { vm, rest: body, tally: Tally::default() };
        let type_names = input.list(Decoder::take)?;
        let strings = input.list(Decoder::string)?;
        let records = input.list(|input| {
            let (type_name, is_read_only, properties) = input.take()?;
            Ok(Record { type_name, is_read_only, properties, fields: input.list(Decoder::take)? })
        })?;
        if !input.rest.is_empty() {
            return Err(damaged(vm, "malformed tables"));
        }
        Ok(Image { type_names, strings, records })
    }
}

struct Encoder<'vm> {
    vm: &'vm mut Vm,
    bytes: Vec<u8>,
    tally: Tally,
}

impl Encoder<'_> {
    #[inline]
    fn put(&mut self, item: impl Serialize) -> Result<()> {
        let size = bincode::serde::encode_into_std_write(item, &mut self.bytes, standard())
            .expect("plain data can be written to memory");
        self.tally.add(self.vm, size)
    }

    fn list<T>(
        &mut self,
        mut items: impl ExactSizeIterator<Item = T>,
        put: impl Fn(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        self.put(items.len())?;
        items.try_for_each(|item| put(self, item))
    }
}

struct Decoder<'vm, 'a> {
    vm: &'vm mut Vm,
    rest: &'a [u8],
    tally: Tally,
}

impl<'a> Decoder<'_, 'a> {
    #[inline]
    fn take<T: Deserialize<'a>>(&mut self) -> Result<T> {
        let (item, size) = bincode::serde::borrow_decode_from_slice(self.rest, standard())
            .map_err(|_| damaged(self.vm, "malformed tables"))?;
        self.rest = &self.rest[size..];
        Ok(item)
    }

    fn list<T>(&mut self, take: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        /// A damaged count must not be believed, so a longer list grows as its items arrive.
        const MOST_RESERVED: usize = 4096;
        let len: usize = self.take()?;
        let mut items = Vec::with_capacity(len.min(MOST_RESERVED));
        for _ in 0..len {
            self.tally.add(self.vm, size_of::<T>())?;
            items.push(take(self)?);
        }
        Ok(items)
    }

    fn string(&mut self) -> Result<Str> {
        let (encoding, codes): (Encoding, Vec<u32>) = (self.take()?, self.list(Self::take)?);
        if codes.iter().any(|&code| code > encoding.max_char()) {
            return Err(damaged(self.vm, "a character does not fit its encoding"));
        }
        self.vm.try_str_from_chars(Chars::Wide(&codes), encoding)
    }
}
