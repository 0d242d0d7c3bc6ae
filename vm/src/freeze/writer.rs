//! Turns a graph of PMCs into an image.

use super::image::{Field, Image, Record};
use super::is_found_by_name;
use crate::prelude::*;
use foldhash::HashMap;
use std::hash::Hash;

/// About what a PMC, a field and a character take while the image is made.
const RECORD_BYTES: usize = 128;
const FIELD_BYTES: usize = 32;
const CHARACTER_BYTES: usize = 8;

/// Numbers things in the order in which they are first met.
struct Numbering<K, T> {
    numbers: HashMap<K, u32>,
    items: Vec<T>,
}

impl<K: Hash + Eq, T> Numbering<K, T> {
    fn new() -> Self {
        Numbering { numbers: HashMap::default(), items: Vec::new() }
    }

    fn number(&mut self, identity: K, item: T) -> u32 {
        *self.numbers.entry(identity).or_insert_with(|| {
            self.items.push(item);
            self.items.len() as u32 - 1
        })
    }
}

impl Vm {
    /// The image of everything that `root` reaches.
    pub(crate) fn freeze(&mut self, root: Pmc) -> Result<Vec<u8>> {
        let (mut pmcs, mut strings, mut kinds) =
            (Numbering::new(), Numbering::new(), Numbering::new());
        let mut records = Vec::new();
        root.non_null().map(|root| pmcs.number(root, root));
        while let Some(&pmc) = pmcs.items.get(records.len()) {
            let (kind, fields) = (pmc.kind(), self.frozen_fields(pmc)?);
            self.claim(RECORD_BYTES + fields.len() * FIELD_BYTES)?;
            let mut reference = |pmc: Pmc| pmc.non_null().map(|pmc| pmcs.number(pmc, pmc));
            let fields = fields.into_iter().map(|field| match field {
                Value::Int(int) => Field::Int(int),
                Value::Num(num) => Field::Num(num.get()),
                Value::Str(text) => Field::Str(
                    text.non_null().map(|text| strings.number((text, text.encoding()), text)),
                ),
                Value::Pmc(pmc) => Field::Pmc(reference(pmc)),
            });
            records.push(Record {
                fields: fields.collect(),
                type_name: kinds.number(kind, kind.name()),
                is_read_only: pmc.is_read_only(),
                properties: (!is_found_by_name(kind))
                    .then(|| reference(pmc.properties(self)))
                    .flatten(),
            });
        }
        strings.items.iter().try_for_each(|text| self.claim(text.len() * CHARACTER_BYTES))?;
        let strings =
            strings.items.iter().map(|text| (text.encoding(), text.chars().iter().collect()));
        Ok(Image { type_names: kinds.items, strings: strings.collect(), records }.encode())
    }
}
