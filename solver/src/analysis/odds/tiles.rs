//! A graph's moves, as a cache-blocked sparse matrix.
//!
//! Nodes are split into *bands* as targets and into smaller *strips* as sources. A *tile* holds
//! the moves from one strip into one band. So one thread owns a band, whose sums stay in its
//! cache, and it skips every tile whose strip holds no probability. A move is one word:
//!
//! ```text
//!  31                16  15 13    12    11                 0
//! | target in its band | zeros | is best | source in its strip |
//! ```

use rayon::prelude::*;

/// The nodes of a band and of a strip.
pub(super) const BAND: usize = 1 << 16;
pub(super) const STRIP: usize = 1 << 12;

/// What each node of a strip sends along one move: first along any, and then along a best one.
pub(super) type Shares = [u64; 2 * STRIP];

/// The moves into one band.
#[derive(Default)]
pub(super) struct Band {
    moves: Vec<u32>,
    /// Each tile's strip and number of moves.
    tiles: Vec<(u32, u32)>,
}

/// All the moves.
#[derive(Default)]
pub(super) struct Tiles {
    pub bands: Vec<Band>,
    pub moves: u64,
    tiles: u64,
}

impl Tiles {
    /// Adds the bands that this many nodes need.
    pub fn cover(&mut self, nodes: usize) {
        self.bands.resize_with(nodes.div_ceil(BAND), Band::default);
    }

    /// Adds a node's moves. Nodes come in rising order.
    #[inline]
    pub fn push(&mut self, source: usize, targets: &[u32]) {
        let strip = (source / STRIP) as u32;
        for &target in targets {
            let band = &mut self.bands[target as usize / BAND];
            match band.tiles.last_mut() {
                Some((last, moves)) if *last == strip => *moves += 1,
                _ => {
                    band.tiles.push((strip, 1));
                    self.tiles += 1;
                }
            }
            band.moves.push(target << 16 | (source % STRIP) as u32);
        }
        self.moves += targets.len() as u64;
    }

    /// The memory that it takes, with some for what the allocator keeps as the bands grow.
    pub fn bytes(&self) -> u64 {
        5 * self.moves + 10 * self.tiles
    }

    /// Marks each move of which `is_best(source, target)` holds.
    pub fn mark(&mut self, is_best: impl Fn(usize, usize) -> bool + Sync) {
        self.bands.par_iter_mut().enumerate().for_each(|(number, band)| {
            let mut moves = band.moves.iter_mut();
            for &(strip, count) in &band.tiles {
                for word in moves.by_ref().take(count as usize) {
                    let source = strip as usize * STRIP + *word as usize % STRIP;
                    let target = number * BAND + (*word >> 16) as usize;
                    *word |= u32::from(is_best(source, target)) * STRIP as u32;
                }
            }
        });
    }
}

impl Band {
    /// Adds to `sums` what the strips that are `live` send, and says whether any did.
    pub fn gather(&self, shares: &[Shares], live: &[bool], sums: &mut [u64; BAND]) -> bool {
        let mut rest = &self.moves[..];
        let mut any = false;
        for &(strip, count) in &self.tiles {
            let moves;
            (moves, rest) = rest.split_at(count as usize);
            if live[strip as usize] {
                let shares = &shares[strip as usize];
                for &word in moves {
                    let sum = &mut sums[(word >> 16) as usize];
                    *sum = sum.wrapping_add(shares[word as usize % (2 * STRIP)]);
                }
                any = true;
            }
        }
        any
    }
}
