//! Interned identifiers and string values, and tables keyed by them.

use string_interner::{DefaultStringInterner, DefaultSymbol, Symbol};

pub type Name = DefaultSymbol;

#[derive(Default)]
pub struct Names(DefaultStringInterner);

impl Names {
    pub fn intern(&mut self, text: &str) -> Name {
        self.0.get_or_intern(text)
    }
}

impl std::ops::Index<Name> for Names {
    type Output = str;

    fn index(&self, name: Name) -> &str {
        self.0.resolve(name).expect("a name from this interner")
    }
}

/// A map that needs no hashing, and is cleared in time that depends only on what it holds.
pub struct NameMap<T> {
    /// By name: one more than the index of its entry, or 0.
    slots: Vec<u32>,
    entries: Vec<(Name, T)>,
}

impl<T> Default for NameMap<T> {
    fn default() -> Self {
        NameMap { slots: Vec::new(), entries: Vec::new() }
    }
}

impl<T> NameMap<T> {
    pub fn get(&self, name: Name) -> Option<&T> {
        let index = self.slots.get(name.to_usize())?.checked_sub(1)?;
        Some(&self.entries[index as usize].1)
    }

    /// Returns the value that this replaces.
    pub fn insert(&mut self, name: Name, value: T) -> Option<T> {
        if self.slots.len() <= name.to_usize() {
            self.slots.resize((name.to_usize() + 1).next_multiple_of(64), 0);
        }
        match &mut self.slots[name.to_usize()] {
            slot @ 0 => {
                self.entries.push((name, value));
                *slot = self.entries.len() as u32;
                None
            }
            slot => Some(std::mem::replace(&mut self.entries[*slot as usize - 1].1, value)),
        }
    }

    /// In the order of first insertion.
    pub fn entries(&self) -> &[(Name, T)] {
        &self.entries
    }

    pub fn names(&self) -> impl Iterator<Item = Name> {
        self.entries.iter().map(|&(name, _)| name)
    }

    pub fn clear(&mut self) {
        for (name, _) in self.entries.drain(..) {
            self.slots[name.to_usize()] = 0;
        }
    }
}
