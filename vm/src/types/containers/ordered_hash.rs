//! OrderedHash, in which an int key is a position and any other key a name, and its iterator.

use super::hash::key_text;
use super::{
    OrderedTable, Path, Place, body_of, is_defined, iterator_entries, or_absent, stop_iteration,
    unsupported,
};
use crate::constants::Iteration;
use crate::pmc::Access;
use crate::prelude::*;
use std::collections::VecDeque;
use std::ops::Range;

#[derive(Default)]
struct OrderedHash {
    /// Each value is paired with a serial number, which grows with each new name.
    table: OrderedTable<Str, (u64, Pmc)>,
    /// The places in use, by serial number.
    order: VecDeque<u32>,
    next_serial: u64,
}

impl Trace for OrderedHash {
    fn trace(&self, tracer: &mut Tracer) {
        self.table.trace(tracer);
    }

    fn outside_bytes(&self) -> usize {
        self.order.outside_bytes()
    }
}

impl OrderedHash {
    fn serial(&self, place: Place) -> u64 {
        self.table.value(place).0
    }

    /// How many entries are older than `serial`.
    fn position_of(&self, serial: u64) -> usize {
        self.order.partition_point(|&place| self.serial(place as usize) < serial)
    }

    fn place_at(&self, position: i64) -> Option<Place> {
        Some(*self.order.get(usize::try_from(position).ok()?)? as usize)
    }

    /// A negative position counts from the end, and stops at the start.
    fn wrapped(&self, key: Value) -> Value {
        match key {
            Value::Int(position @ ..0) => (position + self.order.len() as i64).max(0).into(),
            _ => key,
        }
    }

    fn entries(&self) -> impl Iterator<Item = (Str, Pmc)> {
        let places = self.order.iter().map(|&place| place as usize);
        places.map(|place| (self.table.key(place), self.table.value(place).1))
    }
}

fn find(vm: &mut Vm, hash: Gc<OrderedHash>, key: Value) -> Result<Option<Place>> {
    if let Value::Int(position) = key {
        return Ok(vm[hash].place_at(position));
    }
    let name = key_text(vm, key)?;
    Ok(vm[hash].table.find_name(name))
}

/// Null if there is none.
fn element(vm: &mut Vm, hash: Gc<OrderedHash>, key: Value) -> Result<Pmc> {
    Ok(find(vm, hash, key)?.map_or(Pmc::NULL, |place| vm[hash].table.value(place).1))
}

fn store(vm: &mut Vm, hash: Gc<OrderedHash>, name: Str, value: Pmc) -> Result<()> {
    if let Some(place) = vm[hash].table.find_name(name) {
        vm[hash].table.value_mut(place).1 = value;
        return Ok(());
    }
    let entry = (vm[hash].next_serial, value);
    let place = OrderedTable::add(vm, |vm| &mut vm[hash].table, name.hash_code(), name, entry)?;
    vm[hash].order.push_back(place as u32);
    vm[hash].next_serial += 1;
    vm.heap.note_allocation(size_of::<u32>());
    Ok(())
}

fn from_entries(vm: &mut Vm, entries: Vec<(Str, Pmc)>) -> Result<Pmc> {
    let hash = vm.manage(OrderedHash::default());
    entries.into_iter().try_for_each(|(name, value)| store(vm, hash, name, value))?;
    Ok(vm.new_boxed(Kind::OrderedHash, hash))
}

pub(crate) struct OrderedHashType;

impl PmcType for OrderedHashType {
    from_elements!(get_integer, get_number, get_bool);

    fn provides(&self) -> &'static [&'static str] {
        &["array", "hash"]
    }

    fn instantiate(&self, vm: &mut Vm, kind: Kind, _: Option<Value>) -> Result<Pmc> {
        Ok(vm.new_data(kind, OrderedHash::default()))
    }

    fn clone_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let hash = body_of::<OrderedHash>(vm, this)?;
        from_entries(vm, vm[hash].entries().collect())
    }

    fn elements(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        let hash = body_of::<OrderedHash>(vm, this)?;
        Ok(vm[hash].order.len() as i64)
    }

    fn get_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, want: Type) -> Result<Value> {
        if let Some(path) = Path::of(key) {
            return path.get(vm, this, want);
        }
        let hash = body_of::<OrderedHash>(vm, this)?;
        let value = element(vm, hash, vm[hash].wrapped(key))?;
        Ok(or_absent(vm, value, want))
    }

    /// A position past the end becomes the name of a new entry.
    fn set_keyed(&self, vm: &mut Vm, this: Pmc, key: Value, value: Value) -> Result<()> {
        if let Some(path) = Path::of(key) {
            return path.set(vm, this, value);
        }
        let (value, hash) = (value.to_pmc(vm)?, body_of::<OrderedHash>(vm, this)?);
        let name = match vm[hash].wrapped(key) {
            Value::Int(position) if let Some(place) = vm[hash].place_at(position) => {
                vm[hash].table.key(place)
            }
            key => key_text(vm, key)?,
        };
        store(vm, hash, name, value)
    }

    fn exists_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<bool> {
        if let Some(path) = Path::of(key) {
            return path.exists(vm, this);
        }
        let hash = body_of(vm, this)?;
        Ok(find(vm, hash, key)?.is_some())
    }

    fn defined_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<bool> {
        if let Some(path) = Path::of(key) {
            return path.defined(vm, this);
        }
        let hash = body_of(vm, this)?;
        let value = element(vm, hash, key)?;
        is_defined(vm, value.into())
    }

    fn delete_keyed(&self, vm: &mut Vm, this: Pmc, key: Value) -> Result<()> {
        if let Some(path) = Path::of(key) {
            return path.delete(vm, this);
        }
        let hash = body_of(vm, this)?;
        if let Some(place) = find(vm, hash, key)? {
            let hash = &mut vm[hash];
            hash.order.remove(hash.position_of(hash.serial(place)));
            hash.table.remove(place);
        }
        Ok(())
    }

    /// The new entry's name is a control character and a number, and no other has it.
    fn push(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        let (value, hash) = (value.to_pmc(vm)?, body_of::<OrderedHash>(vm, this)?);
        let mut number = vm[hash].order.len() as u64;
        loop {
            let name = vm.str(&format!("\x01{number}"));
            if vm[hash].table.find_name(name).is_none() {
                return store(vm, hash, name, value);
            }
            number = vm[hash].next_serial.max(number + 1);
        }
    }

    fn get_iter(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let hash = body_of::<OrderedHash>(vm, this)?;
        let serials = 0..vm[hash].next_serial;
        Ok(vm.new_data(Kind::OrderedHashIterator, NameIterator { aggregate: this, hash, serials }))
    }

    fn frozen_fields(&self, vm: &mut Vm, this: Pmc) -> Result<Vec<Value>> {
        let hash = body_of::<OrderedHash>(vm, this)?;
        Ok(vm[hash].entries().flat_map(|(name, value)| [name.into(), value.into()]).collect())
    }

    fn thaw(&self, vm: &mut Vm, _: Kind, fields: &mut Fields) -> Result<Pmc> {
        let mut entries = Vec::new();
        while !fields.is_empty() {
            entries.push((fields.take(vm)?, fields.take(vm)?));
        }
        from_entries(vm, entries)
    }
}

struct NameIterator {
    aggregate: Pmc,
    hash: Gc<OrderedHash>,
    /// Those of the entries still to come.
    serials: Range<u64>,
}
impl_trace!(NameIterator { aggregate, hash } ignoring { serials });

impl NameIterator {
    fn positions(&self, vm: &Vm) -> Range<usize> {
        let hash = &vm[self.hash];
        hash.position_of(self.serials.start)..hash.position_of(self.serials.end)
    }
}

/// Takes the first or last name that is still to come.
fn take_name(vm: &mut Vm, this: Pmc, from_end: bool) -> Result<Value> {
    let iterator = body_of::<NameIterator>(vm, this)?;
    let mut positions = vm[iterator].positions(vm);
    let position = if from_end { positions.next_back() } else { positions.next() };
    let Some(position) = position else { return stop_iteration(vm) };
    let hash = &vm[vm[iterator].hash];
    let place = hash.order[position] as usize;
    let (name, serial) = (hash.table.key(place), hash.serial(place));
    let serials = &mut vm[iterator].serials;
    *serials = if from_end { serials.start..serial } else { serial + 1..serials.end };
    Ok(name.into())
}

pub(crate) struct OrderedHashIteratorType;

impl PmcType for OrderedHashIteratorType {
    from_elements!(get_bool);
    iterator_entries!();

    fn instantiate(&self, vm: &mut Vm, _: Kind, initializer: Option<Value>) -> Result<Pmc> {
        match initializer {
            Some(Value::Pmc(aggregate)) => OrderedHashType.get_iter(vm, aggregate),
            _ => raise!(vm, ErrorKind::InvalidOperation, "Iterator init without aggregate"),
        }
    }

    fn clone_pmc(&self, _: &mut Vm, _: Pmc) -> Result<Pmc> {
        Ok(Pmc::NULL)
    }

    fn get_pmc(&self, vm: &mut Vm, this: Pmc) -> Result<Pmc> {
        let iterator = body_of::<NameIterator>(vm, this)?;
        Ok(vm[iterator].aggregate)
    }

    fn set_native(&self, vm: &mut Vm, this: Pmc, value: Value) -> Result<()> {
        use Iteration::{FromEnd, FromStart, FromStartKeys};
        let Value::Int(start) = value else {
            return unsupported(vm, this, Access::SetNative(value.ty()));
        };
        if !matches!(Iteration::from_int(start), Some(FromStart | FromStartKeys | FromEnd)) {
            raise!(vm, ErrorKind::InvalidOperation, "OrderedHashIterator: unknown iterator type");
        }
        let iterator = body_of::<NameIterator>(vm, this)?;
        vm[iterator].serials = 0..vm[vm[iterator].hash].next_serial;
        Ok(())
    }

    fn elements(&self, vm: &mut Vm, this: Pmc) -> Result<i64> {
        let iterator = body_of::<NameIterator>(vm, this)?;
        Ok(vm[iterator].positions(vm).len() as i64)
    }

    fn shift(&self, vm: &mut Vm, this: Pmc, _: Type) -> Result<Value> {
        take_name(vm, this, false)
    }

    fn pop(&self, vm: &mut Vm, this: Pmc, _: Type) -> Result<Value> {
        take_name(vm, this, true)
    }
}
