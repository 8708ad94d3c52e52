//! A floor under the size of a game in which moves add pieces.
//!
//! The product of the numbers of moves along a random line estimates how many lines of that length
//! there are (Knuth, 1975). Where each move adds one piece, the lines that lead to one position
//! differ mainly in the order of its `d` pieces, so there are hardly more than `d!` of them.

use kalmar_bitboards::Rules;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

const LINES: u64 = 4;
const LONGEST_LINE: u32 = 200;
/// Allows for moves that also shift or take pieces, and so lead to one position in more ways.
const CAUTION: f64 = 1000.0;

/// Fewer symmetry classes than the game has.
pub(super) fn classes(rules: &Rules) -> f64 {
    let floors = (0..LINES).into_par_iter().map(|seed| along_line(rules, seed));
    floors.reduce(|| f64::INFINITY, f64::min) / f64::from(rules.batch().symmetries()) / CAUTION
}

/// The most positions that one ply seems to have, judged by one random line.
fn along_line(rules: &Rules, seed: u64) -> f64 {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut walk = rules.start().walk();
    let mut positions = 1.0;
    let mut most = 1.0;
    for ply in 1..=LONGEST_LINE {
        let pieces = walk.position().pieces();
        let mut adding = Vec::new();
        for played in 0..walk.expand().unwrap_or(0) {
            walk.enter(played);
            if walk.position().pieces() == pieces + 1 {
                adding.push((walk.fingerprint(), played));
            }
            walk.leave();
        }
        adding.sort_unstable();
        adding.dedup_by_key(|(fingerprint, _)| *fingerprint);
        positions *= adding.len() as f64 / f64::from(ply);
        most = positions.max(most);
        let Some(&(_, played)) = adding.choose(&mut random) else { break };
        walk.enter(played);
    }
    most
}
