//! A hash table that iterates in insertion order, where a new key takes the most recently freed place.
//!
//! A small table is scanned; a larger one chains its entries from buckets. Callers give each key's
//! hash code, which is never 0.

use crate::heap::Slab;
use crate::prelude::*;

/// Where an entry lies. It does not change until the entry is removed.
pub(crate) type Place = usize;

const FIRST_CAPACITY: usize = 3;
const LARGEST_SCANNED: usize = 8;
const QUADRUPLED: std::ops::Range<usize> = 32..1024;
/// Ends a chain. No table has this place.
const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Entry<K, V> {
    /// 0 if the place is free.
    code: u32,
    /// The next place in the same bucket, or the next free one.
    next: u32,
    key: K,
    value: V,
}

impl<K: Trace, V: Trace> Trace for Entry<K, V> {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        if self.code != 0 {
            self.key.trace(tracer);
            self.value.trace(tracer);
        }
    }
}

pub(crate) struct OrderedTable<K, V> {
    entries: Slab<Entry<K, V>>,
    /// A power of two of them, or none.
    buckets: Slab<u32>,
    len: u32,
    last_freed: u32,
    /// Every place below this one is free.
    lowest_used: u32,
}

impl<K, V> Default for OrderedTable<K, V> {
    #[inline(always)]
    fn default() -> Self {
        let (entries, buckets) = Default::default();
        OrderedTable { entries, buckets, len: 0, last_freed: END, lowest_used: 0 }
    }
}

impl<K: Trace, V: Trace> Trace for OrderedTable<K, V> {
    fn trace(&self, tracer: &mut Tracer) {
        self.entries.trace(tracer);
        self.buckets.trace(tracer);
    }
}

impl<K: Copy, V: Copy> OrderedTable<K, V> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// The place of the first key with this hash code that `matches`.
    #[inline(always)]
    pub fn find(&self, code: u32, mut matches: impl FnMut(K) -> bool) -> Option<Place> {
        if self.buckets.is_empty() {
            for (place, entry) in self.entries.iter().enumerate() {
                if entry.code == code && matches(entry.key) {
                    return Some(place);
                }
            }
            return None;
        }
        let mut place = self.buckets[self.bucket(code)] as usize;
        loop {
            let entry = self.entries.get(place)?;
            if entry.code == code && matches(entry.key) {
                return Some(place);
            }
            place = entry.next as usize;
        }
    }

    #[inline(always)]
    fn bucket(&self, code: u32) -> usize {
        code as usize & (self.buckets.len() - 1)
    }

    #[inline(always)]
    pub fn key(&self, place: Place) -> K {
        self.entries[place].key
    }

    #[inline(always)]
    pub fn value(&self, place: Place) -> V {
        self.entries[place].value
    }

    #[inline(always)]
    pub fn value_mut(&mut self, place: Place) -> &mut V {
        &mut self.entries[place].value
    }

    /// The first place in use from `start` on.
    #[inline]
    pub fn next_used(&self, start: Place) -> Option<Place> {
        let start = start.max(self.lowest_used as usize);
        Some(start + self.entries.get(start..)?.iter().position(|entry| entry.code != 0)?)
    }

    pub fn starts_with_gap(&self) -> bool {
        self.entries.get(self.lowest_used as usize).is_some_and(|entry| entry.code == 0)
    }

    /// Lets later iterations skip the free places at the front.
    pub fn skip_gap(&mut self) {
        self.lowest_used = self.next_used(0).unwrap_or(self.entries.len()) as u32;
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, V)> {
        self.used().map(|entry| (entry.key, entry.value))
    }

    /// Visits no free place after the last entry, so a table that has shrunk is quick again.
    fn used(&self) -> impl Iterator<Item = &Entry<K, V>> {
        let entries = self.entries[self.lowest_used as usize..].iter();
        entries.filter(|entry| entry.code != 0).take(self.len())
    }

    /// Adds a key that the table lacks. `table` finds the table, which lies in the heap.
    #[inline(always)]
    pub fn add(
        vm: &mut Vm,
        table: impl Fn(&mut Vm) -> &mut Self,
        code: u32,
        key: K,
        value: V,
    ) -> Result<Place> {
        let this = table(vm);
        if this.last_freed == END && this.entries.is_full() {
            Self::grow(vm, &table)?;
        }
        Ok(table(vm).occupy(Entry { code, next: END, key, value }))
    }

    #[inline(always)]
    fn occupy(&mut self, entry: Entry<K, V>) -> Place {
        let mut place = self.last_freed as usize;
        if let Some(free) = self.entries.get_mut(place) {
            self.last_freed = std::mem::replace(free, entry).next;
            self.lowest_used = self.lowest_used.min(place as u32);
        } else {
            place = self.entries.len();
            self.entries.push(entry);
        }
        self.len += 1;
        if !self.buckets.is_empty() {
            self.link(place);
        }
        place
    }

    #[inline(always)]
    fn link(&mut self, place: Place) {
        let bucket = self.bucket(self.entries[place].code);
        self.entries[place].next = std::mem::replace(&mut self.buckets[bucket], place as u32);
    }

    /// Only for a table with no free place. It is unchanged if this fails.
    #[inline(never)]
    fn grow(vm: &mut Vm, table: impl Fn(&mut Vm) -> &mut Self) -> Result<()> {
        let capacity = match table(vm).entries.len() {
            0 => FIRST_CAPACITY,
            len if len < LARGEST_SCANNED => LARGEST_SCANNED,
            // Each growth relinks every entry, and a middling table is cheap to overshoot.
            len if QUADRUPLED.contains(&len) => len * 4,
            len => len * 2,
        };
        let Self { mut entries, mut buckets, .. } = Self::with_capacity(vm, capacity)?;
        let (len, heads) = (table(vm).entries.len(), &mut *buckets);
        vm.in_steps(len, |vm, range| {
            let mask = heads.len().wrapping_sub(1);
            for (&entry, place) in table(vm).entries[range.clone()].iter().zip(range.start as u32..)
            {
                let head = heads.get_mut(entry.code as usize & mask);
                let next = head.map_or(END, |head| std::mem::replace(head, place));
                entries.push(Entry { next, ..entry });
            }
        })?;
        let this = table(vm);
        (this.entries, this.buckets) = (entries, buckets);
        Ok(())
    }

    #[inline(always)]
    pub fn with_capacity(vm: &mut Vm, capacity: usize) -> Result<Self> {
        let mut table = Self { entries: Slab::new(vm, &[], capacity)?, ..Self::default() };
        if capacity > LARGEST_SCANNED {
            table.buckets = Slab::filled(vm, END, (capacity * 2).next_power_of_two())?;
        }
        Ok(table)
    }

    /// A table with the same keys in the same order, and no free places. `table` is as for `add`.
    #[inline]
    pub fn copy(vm: &mut Vm, table: impl Fn(&Vm) -> &Self) -> Result<Self> {
        let mut copy = Self::with_capacity(vm, table(vm).len())?;
        for entry in table(vm).used() {
            copy.occupy(*entry);
        }
        Ok(copy)
    }

    /// Frees a place that is in use.
    #[inline]
    pub fn remove(&mut self, place: Place) {
        let Entry { code, next, .. } = self.entries[place];
        if !self.buckets.is_empty() {
            let bucket = self.bucket(code);
            let mut link = &mut self.buckets[bucket];
            while *link as usize != place {
                let following = *link as usize;
                link = &mut self.entries[following].next;
            }
            *link = next;
        }
        let entry = &mut self.entries[place];
        (entry.code, entry.next) = (0, self.last_freed);
        self.last_freed = place as u32;
        self.len -= 1;
    }
}

impl<V: Copy> OrderedTable<Str, V> {
    #[inline(always)]
    pub fn find_name(&self, name: Str) -> Option<Place> {
        self.find(name.hash_code(), |key| key == name)
    }
}
