//! The least rank of each key among the position nodes of a claim.

use std::hash::{BuildHasher, RandomState};

use hashbrown::HashTable;

use crate::fault::{Fault, Result};

#[derive(Default)]
pub struct RankTable {
    /// The keys of all nodes, end to end.
    keys: Vec<u8>,
    slots: HashTable<Slot>,
    /// It is seeded at random, so that no file can force collisions.
    hasher: RandomState,
}

struct Slot {
    start: usize,
    len: u32,
    rank: u32,
}

impl Slot {
    fn key<'a>(&self, keys: &'a [u8]) -> &'a [u8] {
        &keys[self.start..][..self.len as usize]
    }
}

impl RankTable {
    pub fn get(&self, key: &[u8]) -> Option<usize> {
        let slot = self.slots.find(self.hasher.hash_one(key), |slot| slot.key(&self.keys) == key);
        slot.map(|slot| slot.rank as usize)
    }

    /// Nodes must be added in the order of their ranks.
    pub fn add(&mut self, key: &[u8], rank: usize) -> Result<()> {
        let RankTable { keys, slots, hasher } = self;
        let rehash = |slot: &Slot| hasher.hash_one(slot.key(keys));
        let rank = u32::try_from(rank).map_err(|_| Fault::too_large("over 2^32 nodes".into()))?;
        slots.try_reserve(1, rehash).map_err(Fault::out_of_memory)?;
        let entry = slots.entry(hasher.hash_one(key), |slot| slot.key(keys) == key, rehash);
        entry.or_insert(Slot { start: keys.len(), len: key.len() as u32, rank });
        keys.try_reserve(key.len()).map_err(Fault::out_of_memory)?;
        keys.extend_from_slice(key);
        Ok(())
    }

    /// The most that it takes while one more node is added. To grow, it holds its slots and twice
    /// as many new ones.
    pub fn peak_bytes(&self) -> usize {
        let is_full = self.slots.len() == self.slots.capacity();
        self.keys.len() + self.slots.allocation_size() * if is_full { 3 } else { 1 }
    }
}
