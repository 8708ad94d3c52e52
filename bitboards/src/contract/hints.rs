//! Holds what a game tells a search to its plain rules.

use rustc_hash::FxHashMap;

use crate::model::rules::{Expanded, Walk};
use crate::{Move, Position, Rules, Score};

/// About how many moves the plain rules may follow to check the advice on one position.
const EFFORT: u32 = 3000;

pub(super) fn check_hints(rules: &Rules, position: &Position, moves: &[Move]) {
    assert!(!position.is_blocked_against_its_word(), "{rules}: {position} is blocked");
    if let Some(left) = position.walk().plies_left() {
        for legal in moves {
            let after = legal.to.walk().plies_left();
            let is_sooner = after.is_some_and(|after| after < left);
            assert!(is_sooner, "{rules}: {position} has {left} plies left, {} {after:?}", legal.to);
        }
    }
    let advised = position.advice();
    if advised.is_empty() {
        return;
    }
    let plain = Minimax::of_moves(position);
    let mut best_advised = Score::loss(0);
    for (offered, advice) in advised {
        let name = &offered.name;
        let number = moves.iter().position(|legal| legal.name == *name && legal.to == offered.to);
        let (lower, upper) =
            plain[number.unwrap_or_else(|| panic!("{rules}: {name} in {position}"))];
        let is_possible = lower.max(advice.at_least) <= upper.min(advice.at_most);
        assert!(is_possible, "{rules}: the advice on {name} in {position} is wrong");
        best_advised = best_advised.max(upper.min(advice.at_most));
    }
    let is_best = plain.iter().all(|&(lower, _)| lower <= best_advised);
    assert!(is_best, "{rules}: the advice on {position} leaves out the best move");
}

/// The least and the most that a score can be.
type Range = (Score, Score);

/// Looks ahead with no pruning and no advice.
struct Minimax {
    walk: Box<dyn Walk>,
    known: FxHashMap<(u128, u32), Range>,
    spent: u32,
}

impl Minimax {
    /// What each move is worth, as far as [`EFFORT`] tells.
    fn of_moves(position: &Position) -> Vec<Range> {
        let mut minimax = Minimax { walk: position.walk(), known: FxHashMap::default(), spent: 0 };
        let mut ranges = vec![(Score::loss(1), Score::win(1)); minimax.expand().moves()];
        for plies in [1, 2, 3, 4, 6, 24] {
            for (played, range) in ranges.iter_mut().enumerate() {
                let (lower, upper) = minimax.of_move(played, plies - 1);
                *range = (range.0.max(lower), range.1.min(upper));
            }
        }
        ranges
    }

    fn expand(&mut self) -> Expanded {
        self.walk.expand().unwrap_or_else(|limit| panic!("{limit}"))
    }

    fn of_move(&mut self, played: usize, plies: u32) -> Range {
        let side = self.walk.side();
        self.walk.enter(played);
        let (again, (lower, upper)) = (self.walk.side() == side, self.of_position(plies));
        self.walk.leave();
        let (a, b) = (lower.before_move(again), upper.before_move(again));
        (a.min(b), a.max(b))
    }

    fn of_position(&mut self, plies: u32) -> Range {
        self.spent += 1;
        if self.spent > EFFORT {
            return (Score::loss(0), Score::win(0));
        }
        let moves = match self.expand() {
            Expanded::Ended(outcome) => {
                return [Score::of_ending(outcome, self.walk.side()); 2].into();
            }
            Expanded::Moves(_) if plies == 0 => return (Score::loss(1), Score::win(1)),
            Expanded::Moves(moves) => moves,
        };
        let key = (self.walk.fingerprint(), plies);
        if let Some(&range) = self.known.get(&key) {
            return range;
        }
        let ranges = (0..moves).map(|played| self.of_move(played, plies - 1));
        let range =
            ranges.fold((Score::loss(0), Score::loss(0)), |a, b| (a.0.max(b.0), a.1.max(b.1)));
        self.known.insert(key, range);
        range
    }
}
