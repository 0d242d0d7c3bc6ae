//! The table of each PMC's property hash.

use super::Pmc;
use super::cell::{Cell, GRANULE};
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

pub(super) type Properties = HashMap<Cell, Pmc, BuildHasherDefault<NeighbourHasher>>;

/// How many granules' entries lie together.
const NEIGHBOURS: u64 = 16;

/// Keeps the entries of neighbouring cells together, since they are made and traced together.
#[derive(Default)]
pub(super) struct NeighbourHasher(u64);

impl Hasher for NeighbourHasher {
    fn write(&mut self, _: &[u8]) {
        unreachable!("a cell is hashed as its address")
    }

    #[inline(always)]
    fn write_usize(&mut self, address: usize) {
        const SPREAD: u64 = 0x9E37_79B9_7F4A_7C15;
        let granule = (address / GRANULE) as u64;
        let place = ((granule / NEIGHBOURS).wrapping_mul(SPREAD) >> 32) + granule % NEIGHBOURS;
        // The table places an entry by the low bits, and tells it from others by the high ones.
        self.0 = granule.wrapping_mul(SPREAD) & !0 << 40 | place;
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}
