//! A brute-force solver for games that cannot repeat a position, which also writes their proofs.

use std::collections::{HashMap, HashSet};

use kalmar_check::{Expansion, PlainRules, Side};

use crate::support::{Draft, children};

pub struct Solver<'a> {
    game: &'a dyn PlainRules,
    winners: HashMap<String, Option<Side>>,
}

pub fn to_move(position: &str) -> Side {
    if position.ends_with('x') { Side::X } else { Side::O }
}

impl<'a> Solver<'a> {
    pub fn new(game: &'a dyn PlainRules) -> Self {
        Solver { game, winners: HashMap::new() }
    }

    pub fn winner(&mut self, position: &str) -> Option<Side> {
        if let Some(&winner) = self.winners.get(position) {
            return winner;
        }
        let mover = to_move(position);
        let winner = match self.game.expand(position).unwrap() {
            Expansion::Over(winner) => winner,
            Expansion::Children(all) if all.iter().any(|it| self.meets(it, mover, true)) => {
                Some(mover)
            }
            Expansion::Children(all) if all.iter().any(|it| self.meets(it, mover, false)) => None,
            Expansion::Children(_) => Some(!mover),
        };
        self.winners.insert(position.to_owned(), winner);
        winner
    }

    pub fn meets(&mut self, position: &str, prover: Side, wins: bool) -> bool {
        self.winner(position).map_or(!wins, |winner| winner == prover)
    }

    pub fn value(&mut self, position: &str) -> &'static str {
        let mover = to_move(position);
        self.winner(position).map_or("draw", |it| if it == mover { "win" } else { "loss" })
    }

    /// A proof of the draft's position, with a node of one ply for each position of the strategy.
    pub fn prove(&mut self, draft: &Draft) -> Draft {
        let root = &draft.header.position;
        let claims = match self.winner(root) {
            Some(winner) => vec![(winner, true)],
            None => vec![(Side::X, false), (Side::O, false)],
        };
        let mut lines = Vec::new();
        for (prover, wins) in claims {
            lines.push(format!("claim {prover} {}", if wins { "wins" } else { "holds" }));
            self.add_node(root, (prover, wins), &mut HashSet::new(), &mut lines);
        }
        draft.proving(root, self.value(root), &lines.join("\n"))
    }

    fn add_node(
        &mut self,
        position: &str,
        claim: (Side, bool),
        done: &mut HashSet<String>,
        lines: &mut Vec<String>,
    ) {
        if !done.insert(self.game.canonical(position).unwrap()) {
            return;
        }
        let mut followed = children(self.game, position);
        followed.sort();
        let mut tokens = if followed.is_empty() { "" } else { " (" }.to_owned();
        if to_move(position) == claim.0 && !followed.is_empty() {
            let chosen = followed.iter().position(|it| self.meets(it, claim.0, claim.1)).unwrap();
            (tokens, followed) = (format!(" {chosen}"), vec![followed.swap_remove(chosen)]);
        }
        for child in followed.iter().filter(|child| !children(self.game, child).is_empty()) {
            self.add_node(child, claim, done, lines);
            tokens += " *";
        }
        lines.push(format!("p {position}:{tokens}"));
    }
}
