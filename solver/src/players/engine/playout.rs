//! Quick games to the end, which take wins and parry threats.
//!
//! Looking for the threats after every move would square a ply's cost. Instead a playout goes on
//! until a side can win at once, and only then takes the last move back and tries a few others.

use kalmar_bitboards::internal::{Candidate, Walk};
use kalmar_bitboards::{Outcome, Score, Side};
use rand::RngExt;

use super::tactics::ANY_WIN;
use crate::Result;
use crate::players::{Random, Tables};

/// A playout that is still going after so many plies counts as a draw.
const LONGEST: usize = 200;
/// How many other moves are tried in place of one that loses at once.
const PARRIES: u32 = 6;
/// How many kinds of move a side's statistics tell apart.
const LABELS: usize = 1 << 12;

/// A side's move, as far as it is the same in any position: by what it changes.
#[derive(Clone, Copy)]
pub(super) struct Label(u16);

impl Label {
    pub const COUNT: usize = 2 * LABELS;

    pub fn of(side: Side, candidate: &Candidate) -> Label {
        Label((side as usize * LABELS + usize::from(candidate.label >> 4)) as u16)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    fn side(self) -> Side {
        Side::BOTH[self.index() / LABELS]
    }
}

/// The mean result of the games in which a move was played, for its player.
#[derive(Clone, Copy)]
pub(super) struct Mean {
    pub score: f32,
    pub games: f32,
}

impl Mean {
    /// One drawn game, so that a first result does not count for everything.
    pub const EVEN: Mean = Mean { score: 0.5, games: 1.0 };

    pub fn add(&mut self, score: f32) {
        self.games += 1.0;
        self.score += (score - self.score) / self.games;
    }
}

/// 1 for a win of `side`, a half for a draw, and 0 for a loss.
pub(super) fn points(outcome: Outcome, side: Side) -> f32 {
    match outcome {
        Outcome::Won(winner) => f32::from(winner == side),
        Outcome::Draw => 0.5,
    }
}

/// The end that a score for `side` foretells.
pub(super) fn outcome(score: Score, side: Side) -> Outcome {
    Outcome::by_lead(if side == Side::X { score.0 } else { -score.0 })
}

/// Plays playouts, and learns from them which moves to favour (Finnsson and Björnsson's MAST).
#[derive(Default)]
pub(super) struct Playouts {
    /// The moves of the position at hand, and the untried ones of the position before.
    pub(super) open: Vec<Candidate>,
    untried: Vec<Candidate>,
    /// The moves of the last playout.
    pub(super) played: Vec<Label>,
    /// How many positions have been visited.
    pub(super) visited: u64,
    history: Vec<Mean>,
}

impl Playouts {
    pub(super) fn forget(&mut self) {
        self.history.clear();
        self.history.resize(Label::COUNT, Mean::EVEN);
    }

    pub(super) fn history(&self, label: Label) -> f32 {
        self.history[label.index()].score
    }

    /// Credits the moves of the last playout with its outcome.
    pub(super) fn learn(&mut self, outcome: Outcome) {
        for label in &self.played {
            self.history[label.index()].add(points(outcome, label.side()));
        }
    }

    /// Plays to the end from a position whose moves are `open`, and takes the moves back.
    pub(super) fn play(
        &mut self,
        walk: &mut dyn Walk,
        tables: Tables,
        random: &mut Random,
    ) -> Result<Outcome> {
        self.played.clear();
        let mut end = None;
        while end.is_none() && self.played.len() < LONGEST {
            end = self.advance(walk, random);
            if end.is_none() {
                end = tables.score(walk)?.map(|score| outcome(score, walk.side()));
            }
        }
        self.played.iter().for_each(|_| walk.leave());
        Ok(end.unwrap_or(Outcome::Draw))
    }

    /// Plays one of the `open` moves, and tells the outcome if that settles it.
    fn advance(&mut self, walk: &mut dyn Walk, random: &mut Random) -> Option<Outcome> {
        let mover = walk.side();
        std::mem::swap(&mut self.open, &mut self.untried);
        let mut parries = PARRIES;
        loop {
            let candidate = self.pick(mover, random);
            walk.enter(candidate.played as usize);
            let score = self.survey(walk);
            let end = self.open.is_empty().then(|| outcome(score, walk.side()));
            if end != Some(Outcome::Won(!mover)) || parries == 0 || self.untried.is_empty() {
                self.played.push(Label::of(mover, &candidate));
                return end;
            }
            walk.leave();
            parries -= 1;
        }
    }

    fn survey(&mut self, walk: &mut dyn Walk) -> Score {
        self.visited += 1;
        self.open.clear();
        walk.survey(ANY_WIN, false, &mut self.open)
    }

    /// Takes the untried move that looks best, with some noise: more where little is known.
    fn pick(&mut self, mover: Side, random: &mut Random) -> Candidate {
        let most = self.untried.iter().map(|it| it.promise).max().unwrap_or(0);
        let scale = 1.0 / f32::from(most.max(1));
        let worths = self.untried.iter().map(|candidate| {
            let history = self.history[Label::of(mover, candidate).index()];
            let doubt = 0.3 + 0.5 / history.games.sqrt();
            history.score + scale * f32::from(candidate.promise) + doubt * random.random::<f32>()
        });
        let best =
            worths.enumerate().reduce(|best, next| if next.1 > best.1 { next } else { best });
        self.untried.swap_remove(best.map_or(0, |it| it.0))
    }
}
