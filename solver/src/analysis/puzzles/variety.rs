//! Choosing puzzles that are unlike each other, by greedy farthest-point selection.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use kalmar_bitboards::Position;

use super::Puzzle;

/// Boards that differ in fewer places, however they are turned, show the same puzzle.
const MIN_DISTANCE: usize = 2;

struct Candidate {
    puzzle: Puzzle,
    /// The symmetry classes of the unfinished positions of its solution.
    classes: Vec<u128>,
    /// What stands on each spot, in each of its symmetric images.
    boards: Vec<Vec<u32>>,
    /// In how many places it differs from the nearest puzzle that has been chosen.
    distance: usize,
}

/// Up to `count` of the puzzles, shortest first. No two have the same moves or pass through the
/// same position. Each next one is of the rarest depth so far, and the least like those before it.
pub(crate) fn most_varied(found: Vec<Puzzle>, count: usize) -> Vec<Puzzle> {
    let mut candidates: Vec<Candidate> = found.into_iter().map(Candidate::new).collect();
    let mut chosen: Vec<Puzzle> = Vec::new();
    let mut of_depth = BTreeMap::<u32, usize>::new();
    while chosen.len() < count {
        let rank = |&index: &usize| {
            let Candidate { puzzle, distance, .. } = &candidates[index];
            (!puzzle.sole_win, of_depth.get(&puzzle.depth), Reverse(*distance))
        };
        let Some(best) = (0..candidates.len()).min_by_key(rank) else { break };
        let Candidate { puzzle, classes, boards, .. } = candidates.remove(best);
        let classes: HashSet<u128> = classes.into_iter().collect();
        candidates.retain_mut(|other| {
            let distances = boards.iter().map(|board| distance(board, &other.boards[0]));
            other.distance = distances.fold(other.distance, usize::min);
            other.distance >= MIN_DISTANCE
                && other.puzzle.line != puzzle.line
                && !other.classes.iter().any(|class| classes.contains(class))
        });
        *of_depth.entry(puzzle.depth).or_default() += 1;
        chosen.push(puzzle);
    }
    chosen.sort_by_key(|puzzle| puzzle.depth);
    chosen
}

impl Candidate {
    fn new(puzzle: Puzzle) -> Candidate {
        let classes = puzzle.steps().map(|(position, _)| position.walk().fingerprint()).collect();
        let boards = puzzle.position.class().iter().map(contents).collect();
        Candidate { puzzle, classes, boards, distance: usize::MAX }
    }
}

/// A number for what stands on each spot, and for each note beside the board.
fn contents(position: &Position) -> Vec<u32> {
    let board = position.board();
    let number = |text: &str| crc32fast::hash(text.as_bytes());
    let pieces =
        board.spots.iter().map(|spot| spot.piece.as_ref().map_or(0, |it| number(&it.text)));
    pieces.chain(board.notes.iter().map(|(_, text)| number(text))).collect()
}

/// The Hamming distance.
fn distance(a: &[u32], b: &[u32]) -> usize {
    a.iter().zip(b).filter(|(a, b)| a != b).count() + a.len().abs_diff(b.len())
}
