//! Tables of names, and their passage to and from PIR's arrays and hashes.

use crate::prelude::*;

/// A map from names that remembers the order of insertion.
pub(super) type Table<T> = indexmap::IndexMap<Str, T, foldhash::fast::RandomState>;

/// The characters of a name that can be compared with the names that are built in.
pub(super) fn plain_text(name: &Str) -> Option<&str> {
    match name.chars() {
        Chars::Narrow(bytes) => std::str::from_utf8(bytes).ok(),
        Chars::Wide(_) => None,
    }
}

impl Vm {
    pub(super) fn hash_of(&mut self, entries: impl IntoIterator<Item = (Str, Pmc)>) -> Result<Pmc> {
        let hash = self.new_pmc(Kind::Hash)?;
        for (name, value) in entries {
            self.set_keyed(hash, name.into(), value.into())?;
        }
        Ok(hash)
    }

    pub(super) fn list_of(&mut self, items: &[Pmc]) -> Result<Pmc> {
        Array::from_slice(self, Kind::ResizablePMCArray, items)
    }

    pub(super) fn items_of(&mut self, array: Pmc) -> Result<Vec<Pmc>> {
        (0..self.elements(array)?)
            .map(|index| {
                self.claim(size_of::<Pmc>()).and_then(|()| self.item_of(array, index.into()))
            })
            .collect()
    }

    pub(super) fn strings_of(&mut self, array: Pmc) -> Result<Vec<Str>> {
        (0..self.elements(array)?)
            .map(|index| {
                self.claim(size_of::<Str>())?;
                self.get_keyed(array, index.into(), Type::Str)?.to_str(self)
            })
            .collect()
    }

    pub(super) fn entries_of(&mut self, hash: Pmc) -> Result<Vec<(Str, Pmc)>> {
        let (iterator, mut entries) = (self.get_iter(hash)?, Vec::new());
        while self.get_bool(iterator)? {
            self.claim(size_of::<(Str, Pmc)>())?;
            let name = self.shift(iterator, Type::Str)?.to_str(self)?;
            entries.push((name, self.item_of(hash, name.into())?));
        }
        Ok(entries)
    }

    pub(super) fn item_of(&mut self, aggregate: Pmc, key: Value) -> Result<Pmc> {
        self.get_keyed(aggregate, key, Type::Pmc)?.to_pmc(self)
    }

    /// An entry of a hash of options, unless it is absent or null.
    pub(super) fn option_of(&mut self, options: Pmc, name: &str) -> Result<Option<Pmc>> {
        let name = self.str(name);
        Ok(self.item_of(options, name.into())?.non_null())
    }

    pub(crate) fn does_interface(&mut self, pmc: Pmc, interface: &str) -> Result<bool> {
        let interface = self.str(interface);
        self.does(pmc, interface.into())
    }
}

/// Null, or the Null PMC that stands for it in an aggregate.
pub(super) fn is_nothing(pmc: Pmc) -> bool {
    pmc.kind() == Kind::Null
}
