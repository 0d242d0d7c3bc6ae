//! HashIterator, and the HashIteratorKey that it yields.

use super::hash::KeyForm;
use super::{
    Hash, Place, absent, body_of, iterator_entries, stop_iteration, unsupported, wrong_body,
};
use crate::constants::Iteration;
use crate::pmc::Access;
use crate::prelude::*;

/// Yields no more keys than the hash had at the start, so a loop that adds keys ends.
struct HashIterator {
    aggregate: Pmc,
    hash: Hash,
    cursor: Place,
    remaining: usize,
}
impl_trace!(HashIterator { aggregate, hash } ignoring { cursor, remaining });

impl HashIterator {
    fn new(vm: &mut Vm, aggregate: Pmc) -> Result<HashIterator> {
        let hash =
            vm.built_in_instance(aggregate).hash().ok_or_else(|| wrong_body(vm, aggregate))?;
        if vm[hash.0].table.starts_with_gap() {
            vm[hash.0].table.skip_gap();
        }
        Ok(HashIterator { aggregate, hash, cursor: 0, remaining: hash.len(vm) })
    }

    #[inline]
    fn next_place(&self, vm: &Vm) -> Option<Place> {
        (self.remaining != 0).then(|| vm[self.hash.0].table.next_used(self.cursor))?
    }
}

pub(super) fn iterate(vm: &mut Vm, aggregate: Pmc) -> Result<Pmc> {
    let iterator = HashIterator::new(vm, aggregate)?;
    Ok(vm.new_data(Kind::HashIterator, iterator))
}

impl Hash {
    /// A stored key as programs see it.
    pub(super) fn visible_key(self, vm: &mut Vm, key: Value) -> Result<Value> {
        if vm[self.0].keys == KeyForm::Text { key.convert(vm, Type::Str) } else { Ok(key) }
    }
}

pub(crate) struct HashIteratorType;

impl PmcType for HashIteratorType {
    iterator_entries!();

    fn instantiate(&self, vm: &mut Vm, _: Kind, initializer: Option<Value>) -> Result<Pmc> {
        match initializer {
            Some(Value::Pmc(aggregate)) => iterate(vm, aggregate),
            _ => raise!(vm, ErrorKind::InvalidOperation, "Iterator init without aggregate"),
        }
    }

    fn clone_pmc(&self, _: &mut Vm, _: Pmc) -> Result<Pmc> {
        Ok(Pmc::NULL)
    }

    fn get_bool(&self, vm: &mut Vm, this: Pmc) -> Result<bool> {
        let iterator = body_of::<HashIterator>(vm, this)?;
        Ok(vm[iterator].next_place(vm).is_some())
    }

    fn get_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let iterator = body_of::<HashIterator>(vm, this)?;
        Ok(vm[iterator].aggregate)
    }

    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let Value::Int(start) = value else {
            return unsupported(vm, this, Access::SetNative(value.ty()));
        };
        if start != Iteration::FromStart as i64 {
            raise!(vm, ErrorKind::InvalidOperation, "HashIterator: unknown iterator type");
        }
        let iterator = body_of::<HashIterator>(vm, this)?;
        vm[iterator] = HashIterator::new(vm, vm[iterator].aggregate)?;
        Ok(())
    }

    fn elements(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        let iterator = body_of::<HashIterator>(vm, this)?;
        Ok(vm[iterator].remaining as i64)
    }

    fn shift(&self, vm: &mut Vm, this: Pmc, want: Type) -> Result<Value> {
        let iterator = body_of::<HashIterator>(vm, this)?;
        let Some(place) = vm[iterator].next_place(vm) else {
            return if want == Type::Str { Ok(absent(vm, want)) } else { stop_iteration(vm) };
        };
        let state = &mut vm[iterator];
        (state.cursor, state.remaining) = (place + 1, state.remaining - 1);
        let hash = state.hash;
        let key = vm[hash.0].table.key(place).get();
        Ok(match want {
            Type::Pmc => vm.new_data(Kind::HashIteratorKey, IteratedKey { hash, key }).into(),
            _ => key,
        })
    }
}

/// The body of a HashIteratorKey that came from a hash.
#[derive(Clone, Copy)]
pub(super) struct IteratedKey {
    hash: Hash,
    key: Value,
}
impl_trace!(IteratedKey { hash, key });

impl IteratedKey {
    fn of(vm: &Vm, pmc: Pmc) -> Option<IteratedKey> {
        pmc.data::<IteratedKey>().map(|body| vm[body])
    }

    /// The key that a HashIteratorKey stands for; any other key as it is.
    pub fn unwrap(vm: &Vm, key: Value) -> Value {
        let Value::Pmc(pmc) = key else { return key };
        IteratedKey::of(vm, pmc).map_or(key, |iterated| iterated.key)
    }
}

pub(crate) struct HashIteratorKeyType;

impl PmcType for HashIteratorKeyType {
    fn methods(&self) -> &'static [Method] {
        methods![key, value]
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        Ok(match IteratedKey::of(vm, this) {
            Some(iterated) => vm.new_data(Kind::HashIteratorKey, iterated),
            None => vm.new_empty(Kind::HashIteratorKey),
        })
    }

    fn get_integer(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        match IteratedKey::of(vm, this) {
            Some(IteratedKey { hash, key }) if vm[hash.0].keys != KeyForm::Text => {
                vm.descend(|vm| key.to_int(vm))
            }
            _ => Ok(-1),
        }
    }

    fn get_string(&self, vm: &mut Vm, this: Pmc) -> Result<Str> {
        match IteratedKey::of(vm, this).map(|iterated| iterated.key) {
            Some(Value::Pmc(key)) => vm.descend(|vm| vm.get_string(key)),
            Some(key) => key.to_str(vm),
            None => Ok(vm.empty_str()),
        }
    }
}

fn key(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    let Some(IteratedKey { hash, key }) = IteratedKey::of(vm, this) else { return Ok(Pmc::NULL) };
    hash.visible_key(vm, key)?.to_pmc(vm)
}

/// What the hash now holds at this key.
fn value(vm: &mut Vm, this: Pmc) -> Result<Pmc> {
    let Some(IteratedKey { hash, key }) = IteratedKey::of(vm, this) else { return Ok(Pmc::NULL) };
    hash.get_pmc(vm, key)
}
