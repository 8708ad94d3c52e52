//! Dense numbers for keys.
//!
//! The keys lie in an array, in the order in which they came. An open-addressed table of 2^n slots
//! finds them, and the bits that a number does not need spare most looks at the wrong key:
//!
//! ```text
//! 31              n             0
//!  | bits of hash | number + 1 |      0 is an empty slot
//! ```

use std::hint::select_unpredictable;

use kalmar_bitboards::internal::Key;
use kalmar_system::memory::{Pages, huge_pages};

use super::packed::Packed;
use crate::util::memory::faulted_pages;
use crate::util::prefetch::prefetch_address;
use crate::{Error, Result};

/// The number of a key that is not there.
pub(crate) const ABSENT: u32 = u32::MAX;
/// The most keys that an index holds.
pub(crate) const MAX_KEYS: usize = capacity(u32::BITS) as usize;
const MIN_SLOT_BITS: u32 = 10;
/// How many keys ahead memory is asked for.
const LEAD: usize = 32;

pub(crate) struct Index {
    keys: Packed,
    key_bits: u32,
    len: usize,
    slots: Pages,
    slot_bits: u32,
}

const fn capacity(slot_bits: u32) -> u64 {
    3 << (slot_bits - 2)
}

fn slot_bits_for(keys: f64) -> u32 {
    ((keys / 0.75).log2().ceil() as u32).max(MIN_SLOT_BITS)
}

impl Index {
    pub fn new(key_bits: u32) -> Result<Index> {
        let slot_bits = MIN_SLOT_BITS;
        let keys = Packed::new(capacity(slot_bits) as usize, key_bits, huge_pages)?;
        Ok(Index { keys, key_bits, len: 0, slots: huge_pages(4 << slot_bits)?, slot_bits })
    }

    /// The most memory that an index takes while it grows to `keys` keys.
    pub fn peak_bytes(keys: f64, key_bits: u32) -> f64 {
        let width = Packed::width(key_bits) as f64;
        let slot_bits = slot_bits_for(keys);
        let slots = f64::from(slot_bits).exp2();
        // When it last grew, three eighths as many keys as it has slots were copied.
        (keys * width + 4.0 * slots).max(0.75 * slots * width)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn key(&self, number: u32) -> Key {
        self.keys.get(number as usize)
    }

    /// The keys as they are stored.
    pub fn key_bytes(&self) -> &[u8] {
        self.keys.bytes(self.len)
    }

    /// Gives up finding keys, and the memory that it takes.
    pub fn into_keys(self) -> Packed {
        self.keys
    }

    /// A key's number, or [`ABSENT`].
    #[inline]
    pub fn number(&self, key: Key) -> u32 {
        self.probe(hash(key), |number| self.key(number) == key).unwrap_or(ABSENT)
    }

    /// Appends [`Index::number`] of each key. It is a software pipeline: a key's slot is asked for,
    /// then the key that the slot names, and only then are they compared.
    pub fn numbers(&self, keys: &[Key], out: &mut Vec<u32>) {
        let first = out.len();
        out.resize(first + keys.len(), ABSENT);
        let numbers = &mut out[first..];
        let mut hashes = [0; LEAD];
        for at in 0..keys.len() + 2 * LEAD {
            if let Some(&key) = keys.get(at.wrapping_sub(2 * LEAD)) {
                let number = &mut numbers[at - 2 * LEAD];
                let is_named = *number != ABSENT;
                if is_named & (self.key(select_unpredictable(is_named, *number, 0)) != key) {
                    *number = self.number(key);
                }
            }
            if let Some(number) = numbers.get_mut(at.wrapping_sub(LEAD)) {
                *number = self.first_tagged(hashes[at % LEAD]);
                self.keys.prefetch(select_unpredictable(*number == ABSENT, 0, *number) as usize);
            }
            if let Some(&key) = keys.get(at) {
                hashes[at % LEAD] = self.prefetch_slot(key);
            }
        }
    }

    /// Tells `numbered` the number of each key, which for a new one is the next.
    pub fn insert(&mut self, keys: &[Key], mut numbered: impl FnMut(u32)) -> Result<()> {
        self.reserve(keys.len())?;
        self.each_prefetched(
            keys.len(),
            |_, at| keys[at],
            |index, at, hash| {
                let found = index.probe(hash, |number| index.key(number) == keys[at]);
                numbered(found.unwrap_or_else(|empty| {
                    index.keys.set(index.len, keys[at]);
                    index.fill(empty, index.len as u32);
                    index.len += 1;
                    index.len as u32 - 1
                }));
            },
        );
        Ok(())
    }

    fn reserve(&mut self, more: usize) -> Result<()> {
        let wanted = self.len + more;
        if wanted as u64 <= capacity(self.slot_bits) {
            return Ok(());
        }
        if wanted > MAX_KEYS {
            return Err(Error::TooLarge(format!("there are over {MAX_KEYS} symmetry classes")));
        }
        // The old slots go first, and the new ones come last, so that neither is held beside both
        // arrays of keys.
        let slot_bits = slot_bits_for(wanted as f64);
        self.slots = huge_pages(4 << MIN_SLOT_BITS)?;
        let mut keys = Packed::new(capacity(slot_bits) as usize, self.key_bits, huge_pages)?;
        keys.copy_in(0, self.key_bytes());
        self.keys = keys;
        (self.slots, self.slot_bits) = (faulted_pages(4 << slot_bits)?, slot_bits);
        self.each_prefetched(
            self.len,
            |index, number| index.keys.get(number),
            |index, number, hash| {
                if let Err(empty) = index.probe(hash, |_| false) {
                    index.fill(empty, number as u32);
                }
            },
        );
        Ok(())
    }

    /// Calls `each` with the place and the hash of so many keys, whose slots were asked for earlier.
    #[inline]
    fn each_prefetched(
        &mut self,
        len: usize,
        key: impl Fn(&Index, usize) -> Key,
        mut each: impl FnMut(&mut Index, usize, u64),
    ) {
        let mut hashes = [0; LEAD];
        for at in 0..len + LEAD {
            if at >= LEAD {
                each(self, at - LEAD, hashes[at % LEAD]);
            }
            if at < len {
                hashes[at % LEAD] = self.prefetch_slot(key(self, at));
            }
        }
    }

    /// The first number with a hash's tag, or [`ABSENT`]. The first few slots are tried without a
    /// branch, since how many it takes cannot be predicted.
    #[inline]
    fn first_tagged(&self, hash: u64) -> u32 {
        let (Empty { at, tag }, mask) = (self.home(hash), self.mask());
        let window = self.slots()[at as usize..].first_chunk::<4>().unwrap_or(&[u32::MAX; 4]);
        let first = window.iter().rfold(u32::MAX, |later, &slot| {
            select_unpredictable((slot == 0) | (slot & !mask == tag), slot, later)
        });
        match first {
            u32::MAX => self.probe(hash, |_| true).unwrap_or(ABSENT),
            slot => (slot & mask).wrapping_sub(1),
        }
    }

    /// The first number under a hash that `accept` takes, or else the empty slot.
    #[inline]
    fn probe(&self, hash: u64, accept: impl Fn(u32) -> bool) -> Result<u32, Empty> {
        let (slots, mask) = (self.slots(), self.mask());
        let Empty { mut at, tag } = self.home(hash);
        loop {
            match slots[at as usize] {
                0 => return Err(Empty { at, tag }),
                slot if slot & !mask == tag && accept((slot & mask) - 1) => {
                    return Ok((slot & mask) - 1);
                }
                _ => at = at.wrapping_add(1) & mask,
            }
        }
    }

    #[inline]
    fn fill(&mut self, Empty { at, tag }: Empty, number: u32) {
        bytemuck::cast_slice_mut(&mut self.slots)[at as usize] = tag | (number + 1);
    }

    /// Starts to fetch a key's first slots, and gives its hash.
    #[inline]
    fn prefetch_slot(&self, key: Key) -> u64 {
        let hash = hash(key);
        let first = self.slots().as_ptr().wrapping_add(self.home(hash).at as usize);
        prefetch_address(first.cast());
        prefetch_address(first.wrapping_add(3).cast());
        hash
    }

    /// Where a hash goes in an empty table.
    #[inline]
    fn home(&self, hash: u64) -> Empty {
        Empty { at: hash as u32 & self.mask(), tag: (hash >> 32) as u32 & !self.mask() }
    }

    /// The bits of a slot that hold a number.
    #[inline]
    fn mask(&self) -> u32 {
        u32::MAX >> (u32::BITS - self.slot_bits)
    }

    #[inline]
    fn slots(&self) -> &[u32] {
        bytemuck::cast_slice(&self.slots)
    }
}

/// Where a key would go, and the bits of its hash that would go there.
struct Empty {
    at: u32,
    tag: u32,
}

/// All 64 bits must be well mixed, since the low ones pick a slot and the high ones a tag.
#[inline]
pub(crate) fn hash(key: Key) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = |word: u64| {
        let product = u128::from(word) * u128::from(ODD);
        product as u64 ^ (product >> 64) as u64
    };
    mixed(mixed(key as u64) ^ (key >> 64) as u64)
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn numbers_keys_of_every_width_as_a_map_does() {
        let mut random = kalmar_bitboards::internal::Random::seed_from_u64(1);
        for bits in [1, 8, 14, 33, 64, 65, 128] {
            let mut draw = || random.random::<Key>() >> (128 - bits) & random.random::<Key>();
            let keys: Vec<Key> = (0..20_000).map(|_| draw()).collect();
            let mut index = Index::new(bits).unwrap();
            let mut map = HashMap::new();
            for keys in keys.chunks(700) {
                let mut before = Vec::new();
                let mut after = Vec::new();
                index.numbers(keys, &mut before);
                let known = keys.iter().map(|key| map.get(key).copied().unwrap_or(ABSENT));
                assert!(known.eq(before));
                index.insert(keys, |number| after.push(number)).unwrap();
                for (&key, number) in keys.iter().zip(after) {
                    let next = map.len() as u32;
                    assert_eq!((number, index.key(number)), (*map.entry(key).or_insert(next), key));
                }
            }
        }
    }
}
