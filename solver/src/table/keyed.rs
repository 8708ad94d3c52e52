//! The general engine's blocks: class keys in rising order, each with its verdict.
//!
//! ```text
//! | key - previous key, for each key | code, for each key | views, for each key |    all LEB128
//!
//! code   0 draw    2 * depth + 1 loss    2 * depth + 2 win     (depth 0 without depths)
//! ```
//!
//! The first entry's "previous key" is the block's first address, which is its own key.
//!
//! The views are there only if some symmetry moves the start. A key is then that of an orbit, and
//! has an entry for each view; bit `v` of its views says whether view `v` can arise.

use std::ops::Range;
use std::sync::Arc;

use kalmar_bitboards::Rules;
use kalmar_bitboards::internal::Key;
use kalmar_language::internal::{Orbits, ViewSet};

use super::block::{Address, Block, Classes};
use super::{Extent, Frame, IndexRecord, Table};
use crate::table::{Value, Verdict};

/// The most entries that a block has.
pub(crate) const BLOCK_ENTRIES: usize = 8192;
/// What an entry takes in memory.
pub(super) const ENTRY_BYTES: u64 = (size_of::<Key>() + size_of::<Verdict>()) as u64;
const LAST_TIER: u32 = 255;

/// The tier of a position: its number of pieces, so that a reader can skip the other tiers.
pub(crate) fn tier(rules: &Rules, key: Key) -> u32 {
    rules.batch().pieces(key).min(LAST_TIER)
}

pub(super) fn address(
    rules: &Rules,
    orbits: Option<&dyn Orbits>,
    class_key: Key,
) -> Option<Address> {
    let (place, views) = orbits.map_or(Some((class_key, 1)), |orbits| orbits.locate(class_key))?;
    Some(Address { tier: tier(rules, class_key), place, view: views.trailing_zeros() as usize })
}

/// For each key of a block, the views that can arise.
pub(crate) struct Reach {
    pub orbits: Arc<dyn Orbits>,
    pub views: Vec<ViewSet>,
}

impl Reach {
    /// Appends the classes of some entries, given the keys and verdicts of the block.
    pub fn classes(&self, stored: &Classes, entries: Range<usize>, out: &mut Classes) {
        let count = self.orbits.views();
        for (at, view) in entries.map(|entry| (entry / count, entry % count)) {
            if self.views[at] >> view & 1 == 1
                && let Some(key) = self.orbits.member(stored.keys[at], view)
            {
                out.keys.push(key);
                out.verdicts.push(stored.verdicts[at]);
            }
        }
    }
}

/// One block of a tier, from its class keys in rising order. The record's `verdicts` is to be
/// set to where the frame is put.
pub(crate) fn encode(
    tier: u32,
    entries: &[(Key, Verdict)],
    reach: Option<&Reach>,
) -> (IndexRecord, Frame) {
    let first = entries.first().map_or(0, |entry| entry.0);
    let mut plain = Vec::new();
    let mut previous = first;
    for &(key, _) in entries {
        write_varint(key - std::mem::replace(&mut previous, key), &mut plain);
    }
    for &(_, Verdict { value, depth }) in entries {
        let twice = 2 * u128::from(depth.unwrap_or(0));
        let code = match value {
            Value::Draw => 0,
            Value::Loss => twice + 1,
            Value::Win => twice + 2,
        };
        write_varint(code, &mut plain);
    }
    for &views in reach.iter().flat_map(|reach| &reach.views) {
        write_varint(views.into(), &mut plain);
    }
    let pieces = (tier, if tier == LAST_TIER { u32::MAX } else { tier });
    let entries = (entries.len() * reach.map_or(1, |reach| reach.orbits.views())) as u32;
    let nowhere = Extent::default();
    let record = IndexRecord { tier, first, pieces, entries, verdicts: nowhere, reach: nowhere };
    (record, Frame::new(&plain, 1))
}

pub(super) struct KeyedBlock {
    stored: Classes,
    reach: Option<Reach>,
}

impl KeyedBlock {
    /// `None` if the bytes are not such a block.
    pub fn decode(
        record: &IndexRecord,
        mut plain: &[u8],
        has_depths: bool,
        orbits: Option<Arc<dyn Orbits>>,
    ) -> Option<KeyedBlock> {
        let count = orbits.as_ref().map_or(1, |orbits| orbits.views());
        let entries = record.entries as usize / count;
        if entries > BLOCK_ENTRIES || entries * count != record.entries as usize {
            return None;
        }
        let mut keys = Vec::with_capacity(entries);
        let mut verdicts = Vec::with_capacity(entries);
        for _ in 0..entries {
            keys.push(keys.last().unwrap_or(&record.first).checked_add(read_varint(&mut plain)?)?);
        }
        for _ in 0..entries {
            let verdict = match read_varint(&mut plain)? {
                0 => Verdict::DRAW,
                code if code % 2 == 1 => Verdict::loss(u32::try_from(code / 2).ok()?),
                code => Verdict::win(u32::try_from(code / 2 - 1).ok()?),
            };
            verdicts.push(if has_depths { verdict } else { verdict.without_depth() });
        }
        let mut reach = orbits.map(|orbits| Reach { orbits, views: Vec::new() });
        if let Some(reach) = &mut reach {
            let views = (0..entries).map(|_| ViewSet::try_from(read_varint(&mut plain)?).ok());
            reach.views = views.collect::<Option<_>>()?;
        }
        plain.is_empty().then_some(KeyedBlock { stored: Classes { keys, verdicts }, reach })
    }
}

impl Block for KeyedBlock {
    fn bytes(&self) -> usize {
        let views = self.reach.as_ref().map_or(0, |reach| size_of_val(&reach.views[..]));
        size_of_val(&self.stored.keys[..]) + size_of_val(&self.stored.verdicts[..]) + views
    }

    fn get(&self, address: Address) -> Option<Verdict> {
        let at = self.stored.keys.binary_search(&address.place).ok()?;
        let arises = self.reach.as_ref().is_none_or(|it| it.views[at] >> address.view & 1 == 1);
        arises.then(|| self.stored.verdicts[at])
    }

    fn classes(&self, _: &Table, entries: Range<u32>, out: &mut Classes) {
        let entries = entries.start as usize..entries.end as usize;
        if let Some(reach) = &self.reach {
            return reach.classes(&self.stored, entries, out);
        }
        out.keys.extend(&self.stored.keys[entries.clone()]);
        out.verdicts.extend(&self.stored.verdicts[entries]);
    }
}

pub(super) fn write_varint(mut number: u128, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

pub(super) fn read_varint(bytes: &mut &[u8]) -> Option<u128> {
    let mut number = 0;
    for shift in (0..u128::BITS).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u128::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}
