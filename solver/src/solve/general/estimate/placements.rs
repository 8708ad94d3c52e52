//! A floor under the size of a game in which moves add pieces.
//!
//! The product of the numbers of moves along a random line estimates how many lines of that length
//! there are (Knuth, 1975). Where each move adds one piece, the lines that lead to one position
//! differ mainly in the order of its `d` pieces, so there are hardly more than `d!` of them.

use kalmar_bitboards::Rules;
use kalmar_bitboards::internal::Random;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use crate::games::Walker;
use crate::util::deadline::Deadline;

const LINES: u64 = 4;
const MAX_LINE_LENGTH: u32 = 200;
/// Allows for moves that also shift or take pieces, and so lead to one position in more ways.
const CAUTION: f64 = 1000.0;

/// Fewer symmetry classes than the game has.
pub(super) fn classes(rules: &Rules, deadline: Deadline) -> f64 {
    let floors = (0..LINES).into_par_iter().filter_map(|seed| along_line(rules, seed, deadline));
    floors.min_by(f64::total_cmp).unwrap_or(0.0) / f64::from(rules.batch().symmetries()) / CAUTION
}

/// The most positions that one ply seems to have, judged by one random line as far as there is
/// time to follow it. `None` too if the rules go past a limit, which the sample then reports.
fn along_line(rules: &Rules, seed: u64, deadline: Deadline) -> Option<f64> {
    let mut random = Random::seed_from_u64(seed);
    let mut line = Walker::new(&rules.start());
    let mut positions = 1.0;
    let mut most = None;
    for ply in (1..=MAX_LINE_LENGTH).take_while(|_| !deadline.has_passed()) {
        let walk = line.walk();
        let pieces = walk.pieces();
        let moves = walk.expand().ok()?.moves();
        let mut adding = Vec::new();
        for played in 0..moves {
            walk.enter(played);
            if walk.pieces() == pieces + 1 {
                adding.push((walk.fingerprint(), played));
            }
            walk.leave();
        }
        adding.sort_unstable();
        adding.dedup_by_key(|(fingerprint, _)| *fingerprint);
        positions *= adding.len() as f64 / f64::from(ply);
        most = Some(positions.max(most.unwrap_or(1.0)));
        let Some(&(_, played)) = adding.choose(&mut random) else { break };
        line.play(played, moves);
    }
    most
}
