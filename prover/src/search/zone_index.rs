//! A set of zones that can find one around a position.
//!
//! It is a decision tree. A branch parts the zones that forbid one atom from the rest, and knows
//! what all the zones of either part forbid. A lookup skips a part that the position violates.

use crate::bits::{fast, ones, tune};
use crate::rules::position::{Atoms, Zone};

/// What a zone takes, with the spare room of its leaf and its share of the branches.
pub const ZONE_BYTES: usize = 72;

pub struct ZoneIndex {
    nodes: Vec<Node>,
    pub len: usize,
    /// How often each atom was true in a sample of the lookups.
    frequencies: Box<[[u32; 64]; 4]>,
    lookups: u32,
    pending: Vec<u32>,
}

enum Node {
    /// Its parts are the node of this number, which has the zones that allow the atom, and the next.
    Branch { common: [Zone; 2], parts: u32, letter: u8, cell: u8 },
    /// Zones, and the number that was stored with each.
    Leaf(Vec<Zone>, Vec<u32>),
}

impl Default for ZoneIndex {
    fn default() -> ZoneIndex {
        let nodes = vec![Node::Leaf(Vec::new(), Vec::new())];
        ZoneIndex { nodes, len: 0, frequencies: Box::new([[1; 64]; 4]), lookups: 0, pending: Vec::new() }
    }
}

impl ZoneIndex {
    pub fn find(&mut self, atoms: Atoms) -> Option<(Zone, u32)> {
        self.lookups = self.lookups.wrapping_add(1);
        if self.lookups.is_multiple_of(64) || self.lookups < 256 {
            for (counts, cells) in self.frequencies.iter_mut().zip(atoms.0) {
                ones(cells).for_each(|cell| counts[cell as usize] += 1);
            }
        }
        fast!({
            self.pending.clear();
            let mut next = 0;
            loop {
                match &self.nodes[next as usize] {
                    Node::Branch { common, parts, .. } => match (common[0].meets(atoms), common[1].meets(atoms)) {
                        (true, true) => next = self.pending.pop()?,
                        (false, false) => {
                            self.pending.push(parts + 1);
                            next = *parts;
                        }
                        (is_first_out, _) => next = parts + u32::from(is_first_out),
                    },
                    Node::Leaf(zones, numbers) => {
                        for (place, zone) in zones.iter().enumerate().rev() {
                            if !zone.meets(atoms) {
                                return Some((*zone, numbers[place]));
                            }
                        }
                        next = self.pending.pop()?;
                    }
                }
            }
        })
    }

    pub fn insert(&mut self, zone: Zone, number: u32) {
        let mut next = 0;
        loop {
            match &mut self.nodes[next] {
                Node::Branch { common, parts, letter, cell } => {
                    let part = (zone.0[usize::from(*letter)] >> *cell & 1) as usize;
                    common[part] = common[part] & zone;
                    next = *parts as usize + part;
                }
                Node::Leaf(zones, numbers) => {
                    // Of two zones one within the other, only the wider is kept.
                    if zones.iter().any(|&known| known - zone == Atoms::NONE) {
                        return;
                    }
                    while let Some(place) = zones.iter().position(|&known| zone - known == Atoms::NONE) {
                        zones.remove(place);
                        numbers.remove(place);
                        self.len -= 1;
                    }
                    zones.push(zone);
                    numbers.push(number);
                    self.len += 1;
                    if zones.len() == tune!("LEAF", 32.0) as usize {
                        self.split(next);
                    }
                    return;
                }
            }
        }
    }

    /// Splits a leaf by an atom that parts its zones evenly, and that positions often have.
    fn split(&mut self, leaf: usize) {
        let parts = self.nodes.len() as u32;
        let Node::Leaf(zones, numbers) = &self.nodes[leaf] else { return };
        let mut counts = [[0u64; 64]; 4];
        for zone in zones {
            for (counts, cells) in counts.iter_mut().zip(zone.0) {
                ones(cells).for_each(|cell| counts[cell as usize] += 1);
            }
        }
        let gain = |&(letter, cell): &(usize, usize)| {
            let count = counts[letter][cell];
            count * (zones.len() as u64 - count) * u64::from(self.frequencies[letter][cell])
        };
        let atoms = (0..4).flat_map(|letter| (0..64).map(move |cell| (letter, cell)));
        let (letter, cell) = atoms.max_by_key(gain).unwrap_or_default();
        let mut common = [Atoms::ALL; 2];
        let mut leaves = [(); 2].map(|()| (Vec::new(), Vec::new()));
        for (&zone, &number) in zones.iter().zip(numbers) {
            let part = (zone.0[letter] >> cell & 1) as usize;
            common[part] = common[part] & zone;
            leaves[part].0.push(zone);
            leaves[part].1.push(number);
        }
        self.nodes.extend(leaves.map(|(zones, numbers)| Node::Leaf(zones, numbers)));
        self.nodes[leaf] = Node::Branch { common, parts, letter: letter as u8, cell: cell as u8 };
    }

    pub fn iter(&self) -> impl Iterator<Item = (Zone, u32)> {
        self.nodes.iter().flat_map(|node| {
            let (zones, numbers) = match node {
                Node::Leaf(zones, numbers) => (&zones[..], &numbers[..]),
                Node::Branch { .. } => Default::default(),
            };
            zones.iter().copied().zip(numbers.iter().copied())
        })
    }

    /// Drops the zones whose numbers are below `least`.
    pub fn retain(&mut self, least: u32) {
        let nodes = std::mem::replace(&mut self.nodes, ZoneIndex::default().nodes);
        self.len = 0;
        for node in nodes {
            let Node::Leaf(zones, numbers) = node else { continue };
            for (zone, number) in zones.into_iter().zip(numbers).filter(|it| it.1 >= least) {
                self.insert(zone, number);
            }
        }
    }
}
