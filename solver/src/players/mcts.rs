//! Monte Carlo tree search, with the UCB1 rule and random playouts.

use kalmar_bitboards::internal::Walk;
use kalmar_bitboards::{Outcome, Side};
use rand::RngExt;

use super::{Aids, Random};
use crate::Result;
use crate::util::memory::Bytes;
use crate::util::pace::Pace;

/// A playout that is still going after so many plies counts as a draw.
const MAX_PLAYOUT_PLIES: usize = 400;

/// A move that has been tried, with the results for the side that made it.
#[derive(Default)]
struct Node {
    played: usize,
    mover: Side,
    visits: f64,
    score: f64,
    children: Vec<usize>,
    /// Listed at the second visit, which most nodes never get.
    untried: Vec<u32>,
}

/// About the most memory that so many playouts take, with so many moves in each position.
pub(super) fn most_bytes(playouts: u32, moves: f64) -> Bytes {
    // Each adds a node, and at most every second one lists a node's moves.
    let each = (size_of::<Node>() + 32) as f64 + 2.0 * moves;
    Bytes((f64::from(playouts) * each) as u64)
}

/// As many of some playouts as there is memory for, and at least one.
pub(super) fn affordable(playouts: u32, moves: usize, memory: Bytes) -> u32 {
    let room = memory.0 / most_bytes(1, moves as f64).0;
    u64::from(playouts).min(room.max(1)) as u32
}

/// The most visited move of the walk's current position after so many playouts.
pub(super) fn choose(
    walk: &mut dyn Walk,
    moves: usize,
    playouts: u32,
    aids: &Aids,
    random: &mut Random,
) -> Result<usize> {
    if moves == 1 {
        return Ok(0);
    }
    let mut tree = vec![Node::default()];
    let mut path = Vec::new();
    let mut pace = Pace::default();
    for _ in 0..playouts {
        aids.progress.step(1)?;
        descend(&mut tree, walk, &mut path, random);
        let outcome = play_out(walk, aids, &mut pace, random);
        tree[0].visits += 1.0;
        for number in path.drain(..) {
            walk.leave();
            let node = &mut tree[number];
            node.visits += 1.0;
            node.score += match outcome {
                Outcome::Won(winner) => f64::from(winner == node.mover),
                Outcome::Draw => 0.5,
            };
        }
        if aids.is_up() {
            break;
        }
    }
    // The children were added in a random order, which breaks ties fairly.
    let tried = tree[0].children.iter().map(|&child| &tree[child]);
    let best = tried.max_by(|a, b| a.visits.total_cmp(&b.visits).then(a.score.total_cmp(&b.score)));
    Ok(best.map_or(0, |node| node.played))
}

/// Follows the most promising moves until the game ends or a new node is added.
fn descend(tree: &mut Vec<Node>, walk: &mut dyn Walk, path: &mut Vec<usize>, random: &mut Random) {
    let mut current = 0;
    while let Ok(moves) = walk.expand() {
        let new = tree.len();
        let node = &mut tree[current];
        if node.children.is_empty() {
            node.untried.extend(0..moves as u32);
        }
        if !node.untried.is_empty() {
            let played = node.untried.swap_remove(random.random_range(0..node.untried.len()));
            node.children.push(new);
            tree.push(Node { played: played as usize, mover: walk.side(), ..Node::default() });
            walk.enter(played as usize);
            return path.push(new);
        }
        current = most_promising(tree, current);
        walk.enter(tree[current].played);
        path.push(current);
    }
}

fn most_promising(tree: &[Node], parent: usize) -> usize {
    // The platform's logarithm may differ in its last digit, and with it the choice of a move.
    let log_visits = f64::from((tree[parent].visits as u32).ilog2() + 1) * std::f64::consts::LN_2;
    let bound = |node: &Node| node.score / node.visits + (log_visits / node.visits).sqrt();
    let bounds = tree[parent].children.iter().map(|&child| (bound(&tree[child]), child));
    bounds.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(parent, |(_, child)| child)
}

/// Plays random moves to the end, and takes them back.
fn play_out(walk: &mut dyn Walk, aids: &Aids, pace: &mut Pace, random: &mut Random) -> Outcome {
    let mut plies = 0;
    let outcome = loop {
        match walk.expand() {
            Err(outcome) => break outcome,
            Ok(_) if plies == MAX_PLAYOUT_PLIES || aids.cuts_playout(walk, pace) => {
                break Outcome::Draw;
            }
            Ok(moves) => walk.enter(random.random_range(0..moves)),
        }
        plies += 1;
    };
    (0..plies).for_each(|_| walk.leave());
    outcome
}
