//! The body of a Hash, and direct access to it.
//!
//! Two things are put off until a program can tell: a key that spells an int is kept as that int,
//! and an int, num or string value is boxed when it is first read as a PMC.

use super::hash_iterator::IteratedKey;
use super::{OrderedTable, Place, absent};
use crate::constants::HashKeyType;
use crate::heap::{Layout, Shape};
use crate::prelude::*;
use crate::value::Packed;
use std::hash::BuildHasher;
use std::sync::LazyLock;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum KeyForm {
    Text,
    Int,
    /// Compared by `hashvalue` and `is_equal`.
    Pmc,
}

impl KeyForm {
    pub fn number(self) -> HashKeyType {
        match self {
            KeyForm::Text => HashKeyType::String,
            KeyForm::Int => HashKeyType::Int,
            KeyForm::Pmc => HashKeyType::Pmc,
        }
    }
}

pub(super) struct HashBody {
    pub table: OrderedTable<Packed, Packed>,
    pub keys: KeyForm,
    pub values: Type,
}
impl_trace!(HashBody { table } ignoring { keys, values });

impl HashBody {
    #[inline]
    pub fn new(keys: KeyForm, values: Type) -> HashBody {
        HashBody { table: OrderedTable::default(), keys, values }
    }

    pub fn entries(&self) -> impl Iterator<Item = (Value, Value)> {
        self.table.iter().map(|(key, value)| (key.get(), value.get()))
    }
}

/// A handle to the entries of a Hash. Keys here have one part: [`super::Path`] handles the others.
#[derive(Clone, Copy)]
pub(crate) struct Hash(pub(super) Gc<HashBody>);

impl Trace for Hash {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }
}

/// The outcome of looking for a key.
enum Search {
    Found(Place),
    /// The key as it would be stored, and its hash code.
    Missing(Value, u32),
}

impl Pmc {
    /// The body, if it is a Hash's. Check `is_read_only` before changing it.
    #[inline(always)]
    pub(crate) fn hash(self) -> Option<Hash> {
        self.data().map(Hash)
    }

    /// The body of a Hash that is exactly that, and writable.
    #[inline(always)]
    pub(crate) fn plain_hash(self) -> Option<Hash> {
        (self.guard_shape() == Hash::SHAPE).then(|| self.hash())?
    }
}

impl Vm {
    /// An empty Hash, whatever the HLL.
    #[inline]
    pub(crate) fn new_hash(&mut self) -> (Pmc, Hash) {
        let body = self.manage(HashBody::new(KeyForm::Text, Type::Pmc));
        (self.new_boxed(Kind::Hash, body), Hash(body))
    }
}

impl Hash {
    pub const SHAPE: Shape = Shape::built_in(Kind::Hash, Layout::Boxed);

    #[inline(always)]
    pub fn len(self, vm: &Vm) -> usize {
        vm[self.0].table.len()
    }

    #[inline(always)]
    pub fn has_text_keys(self, vm: &Vm) -> bool {
        vm[self.0].keys == KeyForm::Text
    }

    /// Makes room for some entries in a hash that is new.
    #[inline(always)]
    pub fn reserve(self, vm: &mut Vm, count: usize) -> Result<()> {
        OrderedTable::with_capacity(vm, count).map(|table| vm[self.0].table = table)
    }

    /// Whether its keys are names and its values PMCs, like those of a `:slurpy :named` parameter.
    #[inline(always)]
    pub fn is_ordinary(self, vm: &Vm) -> bool {
        self.has_text_keys(vm) && vm[self.0].values == Type::Pmc
    }

    /// A Hash with the same keys, whose values are the same PMCs.
    #[inline]
    pub fn share_values(self, vm: &mut Vm) -> Result<Pmc> {
        let mut cursor = 0;
        while self.next_entry(vm, &mut cursor).is_some() {}
        Ok(self.copy(vm, Kind::Hash)?.0)
    }

    /// Values that are not boxed yet get a box of their own in the copy.
    #[inline]
    pub(super) fn copy(self, vm: &mut Vm, kind: Kind) -> Result<(Pmc, Hash)> {
        let table = OrderedTable::copy(vm, |vm| &vm[self.0].table)?;
        let copy = vm.manage(HashBody { table, keys: vm[self.0].keys, values: vm[self.0].values });
        Ok((vm.new_boxed(kind, copy), Hash(copy)))
    }

    /// The value at `key`, or what an absent one reads as. The caller converts it to `want`.
    #[inline(always)]
    pub fn get(self, vm: &mut Vm, key: Value, want: Type) -> Result<Value> {
        Ok(match self.find(vm, key)? {
            Some(place) => self.value_at(vm, place, want),
            None => absent(vm, want),
        })
    }

    /// The value at `key`, or null.
    #[inline(always)]
    pub fn get_pmc(self, vm: &mut Vm, key: Value) -> Result<Pmc> {
        self.get(vm, key, Type::Pmc)?.to_pmc(vm)
    }

    #[inline(always)]
    pub fn exists(self, vm: &mut Vm, key: Value) -> Result<bool> {
        Ok(self.find(vm, key)?.is_some())
    }

    #[inline(always)]
    pub fn set(self, vm: &mut Vm, key: Value, value: Value) -> Result<()> {
        let values = vm[self.0].values;
        let value = if values == Type::Pmc && !vm.has_hll_maps {
            value
        } else {
            value.convert(vm, values)?
        };
        self.store(vm, key, value)
    }

    #[inline(always)]
    pub(super) fn store(self, vm: &mut Vm, key: Value, value: Value) -> Result<()> {
        match self.search(vm, key)? {
            Search::Found(place) => *vm[self.0].table.value_mut(place) = value.into(),
            Search::Missing(key, code) => {
                OrderedTable::add(vm, |vm| &mut vm[self.0].table, code, key.into(), value.into())?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn delete(self, vm: &mut Vm, key: Value) -> Result<()> {
        if let Some(place) = self.find(vm, key)? {
            vm[self.0].table.remove(place);
        }
        Ok(())
    }

    /// The key and value of the first entry from `cursor` on, which starts at 0 and is advanced.
    /// A key that spells an int is given as that int.
    #[inline]
    pub fn next_entry(self, vm: &mut Vm, cursor: &mut Place) -> Option<(Value, Value)> {
        let place = vm[self.0].table.next_used(*cursor)?;
        *cursor = place + 1;
        Some((vm[self.0].table.key(place).get(), self.value_at(vm, place, Type::Pmc)))
    }

    #[inline(always)]
    fn value_at(self, vm: &mut Vm, place: Place, want: Type) -> Value {
        let value = vm[self.0].table.value(place).get();
        if want != Type::Pmc || value.ty() == Type::Pmc || vm[self.0].values != Type::Pmc {
            return value;
        }
        let boxed = Value::Pmc(value.to_core_pmc(vm));
        *vm[self.0].table.value_mut(place) = boxed.into();
        boxed
    }

    #[inline(always)]
    pub(super) fn find(self, vm: &mut Vm, key: Value) -> Result<Option<Place>> {
        Ok(match self.search(vm, key)? {
            Search::Found(place) => Some(place),
            Search::Missing(..) => None,
        })
    }

    #[inline(always)]
    fn search(self, vm: &mut Vm, key: Value) -> Result<Search> {
        let body = &vm[self.0];
        match (key, body.keys) {
            (Value::Str(text), KeyForm::Text) if !text.is_null() => Ok(body.search_text(text)),
            (Value::Int(int), KeyForm::Text | KeyForm::Int) => Ok(body.search_int(int)),
            _ => self.search_converted(vm, key),
        }
    }

    #[inline(never)]
    fn search_converted(self, vm: &mut Vm, key: Value) -> Result<Search> {
        let key = IteratedKey::unwrap(vm, key);
        match (vm[self.0].keys, key) {
            (KeyForm::Pmc, _) => {
                let key = key.to_pmc(vm)?;
                self.search_pmc(vm, key)
            }
            (KeyForm::Int, _) | (_, Value::Int(_)) => {
                let int = key.to_int(vm)?;
                Ok(vm[self.0].search_int(int))
            }
            (KeyForm::Text, _) => {
                let text = key_text(vm, key)?;
                Ok(vm[self.0].search_text(text))
            }
        }
    }

    /// Comparing keys may run PIR that changes the table, so no place is held meanwhile.
    fn search_pmc(self, vm: &mut Vm, key: Pmc) -> Result<Search> {
        let code = int_code(vm.hashvalue(key)?);
        let mut rivals = Vec::new();
        let same = vm[self.0].table.find(code, |known| match known.get() {
            Value::Pmc(known) if known != key => {
                rivals.push(known);
                false
            }
            known => known.ty() == Type::Pmc,
        });
        if let Some(place) = same {
            return Ok(Search::Found(place));
        }
        let mut equal = key;
        for rival in rivals {
            if rival.kind() == key.kind() && vm.is_equal(rival, key)? {
                equal = rival;
                break;
            }
        }
        let place = vm[self.0]
            .table
            .find(code, |known| matches!(known.get(), Value::Pmc(pmc) if pmc == equal));
        Ok(place.map_or(Search::Missing(key.into(), code), Search::Found))
    }
}

impl HashBody {
    #[inline(always)]
    fn search_text(&self, text: Str) -> Search {
        let code = text.hash_code();
        match self.table.find(code, |key| matches!(key.get(), Value::Str(known) if known == text)) {
            Some(place) => Search::Found(place),
            None if may_spell_int(text)
                && let Some(int) = spelled_int(text) =>
            {
                self.search_int(int)
            }
            None => Search::Missing(text.into(), code),
        }
    }

    #[inline(always)]
    fn search_int(&self, int: i64) -> Search {
        let code = int_code(int);
        let place =
            self.table.find(code, |key| matches!(key.get(), Value::Int(known) if known == int));
        place.map_or(Search::Missing(int.into(), code), Search::Found)
    }
}

/// A key as a string, which must not be null.
pub(super) fn key_text(vm: &mut Vm, key: Value) -> Result<Str> {
    let text = match key {
        Value::Pmc(pmc) if pmc.guard_shape() == Shape::STRING => pmc.str().unwrap_or_default(),
        _ => key.to_str(vm)?,
    };
    let text = text.non_null();
    text.ok_or_else(|| vm.error(ErrorKind::UnexpectedNull, "hash: can't use null as key"))
}

/// Never 0, and unpredictable, so that keys cannot be chosen to collide.
#[inline(always)]
fn int_code(int: i64) -> u32 {
    static HASHER: LazyLock<foldhash::quality::RandomState> = LazyLock::new(Default::default);
    HASHER.hash_one(int) as u32 | 1 << 31
}

#[inline(always)]
fn may_spell_int(text: Str) -> bool {
    text.chars().get(0).is_some_and(|first| (u32::from(b'-')..=u32::from(b'9')).contains(&first))
}

/// The int that prints as exactly `text`.
#[inline(never)]
fn spelled_int(text: Str) -> Option<i64> {
    let chars = text.chars();
    let is_negative = chars.get(0)? == u32::from(b'-');
    let digits = chars.slice(usize::from(is_negative)..chars.len());
    if digits.get(0)? == u32::from(b'0') {
        return (chars.len() == 1).then_some(0);
    }
    // The smallest int has no positive counterpart, so the sum is kept negative.
    let negated = digits.iter().try_fold(0_i64, |sum, code| {
        sum.checked_mul(10)?.checked_sub(char::from_u32(code)?.to_digit(10)?.into())
    })?;
    if is_negative { Some(negated) } else { negated.checked_neg() }
}
