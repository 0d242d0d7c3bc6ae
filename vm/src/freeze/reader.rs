//! Turns an image into PMCs. Each is made after those in its fields, except to close a cycle.

use super::image::{Field, Image, Record};
use super::{Fields, damaged, is_found_by_name};
use crate::budget::Tally;
use crate::prelude::*;

/// About what a PMC takes while the image is read, beyond its `Record`.
const RECORD_BYTES: usize = 64;

#[derive(Clone, Copy)]
enum Progress {
    Unseen,
    /// Its fields are being made. One of them that leads back here gets the stand-in.
    Started {
        stand_in: Pmc,
    },
    Made(Pmc),
}

struct Reader<'a> {
    kinds: Vec<Kind>,
    strings: Vec<Str>,
    records: &'a [Record],
    progress: Vec<Progress>,
}

impl Vm {
    /// The PMC in an image that `freeze` made, in this or any earlier release.
    pub(crate) fn thaw(&mut self, bytes: &[u8]) -> Result<Pmc> {
        let image = Image::decode(self, bytes)?;
        let kinds = image.type_names.iter().map(|name| kind_named(self, name));
        let kinds = kinds.collect::<Result<_>>()?;
        let (strings, records) = (image.strings, &image.records);
        self.hold(records.len() * RECORD_BYTES)?;
        let progress = vec![Progress::Unseen; records.len()];
        let mut reader = Reader { kinds, strings, records, progress };
        let pmcs = (0..records.len()).map(|index| reader.make_reachable(self, index));
        let pmcs = pmcs.collect::<Result<Vec<_>>>()?;
        for (&pmc, record) in pmcs.iter().zip(records) {
            if !is_found_by_name(pmc.kind()) {
                if let Some(index) = record.properties {
                    let properties = entry(self, &pmcs, index)?;
                    pmc.set_properties(self, properties);
                }
                pmc.set_read_only(record.is_read_only);
            }
        }
        pmcs.iter().try_for_each(|&pmc| self.finish_thaw(pmc))?;
        Ok(pmcs.first().copied().unwrap_or_default())
    }
}

pub(crate) fn kind_named(vm: &mut Vm, name: &str) -> Result<Kind> {
    Kind::from_name(name).map_or_else(
        || raise!(vm, ErrorKind::NoClass, "cannot thaw: this Conure has no type {name:?}"),
        Ok,
    )
}

fn entry<T: Copy>(vm: &mut Vm, table: &[T], index: u32) -> Result<T> {
    table.get(index as usize).copied().ok_or_else(|| damaged(vm, "an index is out of range"))
}

impl Reader<'_> {
    /// Makes a record's PMC and all that its fields reach.
    fn make_reachable(&mut self, vm: &mut Vm, root: usize) -> Result<Pmc> {
        let mut unfinished = Vec::new();
        let mut next = Some(root);
        loop {
            if let Some(index) = next
                && let Some(progress @ Progress::Unseen) = self.progress.get_mut(index)
            {
                *progress = Progress::Started { stand_in: Pmc::NULL };
                unfinished.push((index, self.records[index].fields.iter()));
            }
            let Some((index, fields)) = unfinished.last_mut() else {
                return self.pmc(vm, root as u32);
            };
            next = fields.find_map(|field| match *field {
                Field::Pmc(Some(index)) => Some(index as usize),
                _ => None,
            });
            if next.is_none() {
                self.make(vm, *index)?;
                unfinished.pop();
            }
        }
    }

    fn make(&mut self, vm: &mut Vm, index: usize) -> Result<()> {
        vm.spend(1)?;
        let record = &self.records[index];
        let kind = entry(vm, &self.kinds, record.type_name)?;
        let (mut values, mut tally) = (Vec::with_capacity(record.fields.len()), Tally::default());
        for &field in &record.fields {
            tally.add(vm, size_of::<Value>())?;
            values.push(self.value(vm, field)?);
        }
        let mut pmc = kind.vtable().thaw(vm, kind, &mut Fields(&values))?;
        if let Progress::Started { stand_in } = self.progress[index]
            && !stand_in.is_null()
        {
            if is_found_by_name(kind) {
                return Err(damaged(vm, "a class or namespace contains itself"));
            }
            stand_in.become_pmc(vm, pmc);
            pmc = stand_in;
        }
        self.progress[index] = Progress::Made(pmc);
        Ok(())
    }

    fn value(&mut self, vm: &mut Vm, field: Field) -> Result<Value> {
        Ok(match field {
            Field::Int(int) => int.into(),
            Field::Num(num) => num.into(),
            Field::Str(None) => Str::NULL.into(),
            Field::Str(Some(index)) => entry(vm, &self.strings, index)?.into(),
            Field::Pmc(None) => Pmc::NULL.into(),
            Field::Pmc(Some(index)) => self.pmc(vm, index)?.into(),
        })
    }

    fn pmc(&mut self, vm: &mut Vm, index: u32) -> Result<Pmc> {
        Ok(match entry(vm, &self.progress, index)? {
            Progress::Made(pmc) => pmc,
            Progress::Started { stand_in } if !stand_in.is_null() => stand_in,
            Progress::Started { .. } | Progress::Unseen => {
                let stand_in = vm.new_empty(Kind::Undef);
                self.progress[index as usize] = Progress::Started { stand_in };
                stand_in
            }
        })
    }
}
