//! Builds a constant table in which equal constants are stored once.

use crate::{Constant, ConstantId, Encoding, Param, Signature, Text};
use hashbrown::{DefaultHashBuilder, HashTable, hash_table::Entry};
use std::hash::BuildHasher;

/// Ids are given in order of first use, so they do not depend on the hasher's seed.
#[derive(Default)]
pub struct ConstantPool {
    constants: Vec<Constant>,
    ids: HashTable<ConstantId>,
    hasher: DefaultHashBuilder,
}

/// A constant that need not be allocated in order to be looked up.
#[derive(Clone, Copy, PartialEq, Hash)]
enum Borrowed<'a> {
    Text(Encoding, &'a str),
    Signature(&'a [Param], &'a [Param]),
    Other(&'a Constant),
}

impl<'a> Borrowed<'a> {
    fn of(constant: &'a Constant) -> Self {
        match constant {
            Constant::Str(text) => Borrowed::Text(text.encoding, &text.chars),
            Constant::Signature(Signature { args, results }) => Borrowed::Signature(args, results),
            other => Borrowed::Other(other),
        }
    }

    fn to_constant(self) -> Constant {
        match self {
            Borrowed::Text(encoding, chars) => {
                Constant::Str(Text { encoding, chars: chars.into() })
            }
            Borrowed::Signature(args, results) => {
                Constant::Signature(Signature { args: args.to_vec(), results: results.to_vec() })
            }
            Borrowed::Other(constant) => constant.clone(),
        }
    }
}

impl ConstantPool {
    pub fn add(&mut self, constant: &Constant) -> ConstantId {
        self.intern(Borrowed::of(constant))
    }

    pub fn add_text(&mut self, encoding: Encoding, chars: &str) -> ConstantId {
        self.intern(Borrowed::Text(encoding, chars))
    }

    pub fn add_signature(&mut self, args: &[Param], results: &[Param]) -> ConstantId {
        self.intern(Borrowed::Signature(args, results))
    }

    pub fn constants(&self) -> &[Constant] {
        &self.constants
    }

    pub fn into_constants(self) -> Vec<Constant> {
        self.constants
    }

    fn intern(&mut self, wanted: Borrowed) -> ConstantId {
        let stored = |id: &ConstantId| Borrowed::of(&self.constants[id.0 as usize]);
        let hash = self.hasher.hash_one(wanted);
        match self.ids.entry(hash, |id| stored(id) == wanted, |id| self.hasher.hash_one(stored(id)))
        {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                let id = ConstantId(self.constants.len() as u32);
                entry.insert(id);
                self.constants.push(wanted.to_constant());
                id
            }
        }
    }
}
