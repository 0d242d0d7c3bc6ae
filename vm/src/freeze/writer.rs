//! Turns a graph of PMCs into an image.

use super::image::{Field, Image, Record};
use super::is_found_by_name;
use crate::budget::Tally;
use crate::prelude::*;
use foldhash::HashMap;
use std::hash::Hash;

/// About what a PMC and a field take while the image is made.
const RECORD_BYTES: usize = 128;
const FIELD_BYTES: usize = 48;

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
        let (mut records, mut tally) = (Vec::new(), Tally::default());
        root.non_null().map(|root| pmcs.number(root, root));
        while let Some(&pmc) = pmcs.items.get(records.len()) {
            let (kind, fields) = (pmc.kind(), self.frozen_fields(pmc)?);
            tally.add(self, RECORD_BYTES)?;
            let mut reference = |pmc: Pmc| pmc.non_null().map(|pmc| pmcs.number(pmc, pmc));
            let mut numbered = |field| match field {
                Value::Int(int) => Field::Int(int),
                Value::Num(num) => Field::Num(num.get()),
                Value::Str(text) => Field::Str(
                    text.non_null().map(|text| strings.number((text, text.encoding()), text)),
                ),
                Value::Pmc(pmc) => Field::Pmc(reference(pmc)),
            };
            let fields = fields
                .into_iter()
                .map(|field| tally.add(self, FIELD_BYTES).map(|()| numbered(field)));
            records.push(Record {
                fields: fields.collect::<Result<_>>()?,
                type_name: kinds.number(kind, kind.name()),
                is_read_only: pmc.is_read_only(),
                properties: (!is_found_by_name(kind))
                    .then(|| reference(pmc.properties(self)))
                    .flatten(),
            });
        }
        Image { type_names: kinds.items, strings: strings.items, records }.encode(self)
    }
}
