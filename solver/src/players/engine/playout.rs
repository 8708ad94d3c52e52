//! Quick games to the end, which take wins and favour the moves that have done well.
//!
//! They block a threat only where the game's advice says to. Finding blocks by the plain rules
//! costs more playouts than it is worth, and the favoured moves soon include the blocks.

use kalmar_bitboards::internal::{Candidate, Walk};
use kalmar_bitboards::{Outcome, Score, Side};
use rand::RngExt;

use super::tactics::ANY_WIN;
use crate::Result;
use crate::players::{Aids, Random};
use crate::util::pace::Pace;
use crate::util::progress::Progress;

/// A playout that is still going after so many plies counts as a draw.
const LONGEST: usize = 200;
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

/// What a game is worth to a side, if `x` has this `lead`: about 1 for a win, and 0 for a loss.
pub(super) fn points(lead: f32, side: Side) -> f32 {
    0.5 + [lead, -lead][side]
}

/// The end that a score for `side` foretells.
pub(super) fn outcome(score: Score, side: Side) -> Outcome {
    Outcome::by_lead(if side == Side::X { score.0 } else { -score.0 })
}

/// Plays playouts, and learns from them which moves to favour (Finnsson and Björnsson's MAST).
#[derive(Default)]
pub(crate) struct Playouts {
    /// The moves of the position at hand.
    pub(super) open: Vec<Candidate>,
    /// The moves of the last playout.
    pub(super) played: Vec<Label>,
    /// How many positions have been visited.
    pub(super) visited: u64,
    history: Vec<Mean>,
    pace: Pace,
}

impl Playouts {
    /// How one playout from the walk's position ends. It learns nothing, so each is independent.
    pub fn sample(
        &mut self,
        walk: &mut dyn Walk,
        progress: &dyn Progress,
        random: &mut Random,
    ) -> Result<Outcome> {
        if self.history.is_empty() {
            self.forget();
        }
        let aids = Aids { progress, ..Aids::NONE };
        let outcome = self.survey(walk).map_or_else(|| self.play(walk, &aids, random), Ok)?;
        progress.step(0).map(|()| outcome)
    }

    pub(super) fn forget(&mut self) {
        self.history.clear();
        self.history.resize(Label::COUNT, Mean::EVEN);
    }

    pub(super) fn history(&self, label: Label) -> f32 {
        self.history[label.index()].score
    }

    /// Credits the moves of the last playout with its result.
    pub(super) fn learn(&mut self, lead: f32) {
        for label in &self.played {
            self.history[label.index()].add(points(lead, label.side()));
        }
    }

    /// Plays to the end from a position whose moves are `open`, and takes the moves back.
    pub(super) fn play(
        &mut self,
        walk: &mut dyn Walk,
        aids: &Aids,
        random: &mut Random,
    ) -> Result<Outcome> {
        self.played.clear();
        let mut end = None;
        while end.is_none()
            && self.played.len() < LONGEST
            && !aids.cuts_playout(walk, &mut self.pace)
        {
            let candidate = self.pick(walk.side(), random);
            self.played.push(Label::of(walk.side(), &candidate));
            walk.enter(candidate.played as usize);
            end = self.survey(walk);
            if end.is_none() {
                end = aids.tables.score(walk)?.map(|score| outcome(score, walk.side()));
            }
        }
        self.played.iter().for_each(|_| walk.leave());
        Ok(end.unwrap_or(Outcome::Draw))
    }

    /// Finds the moves that are open, or the outcome if that is plain already.
    fn survey(&mut self, walk: &mut dyn Walk) -> Option<Outcome> {
        self.visited += 1;
        self.open.clear();
        let score = walk.survey(ANY_WIN, false, &mut self.open);
        self.open.is_empty().then(|| outcome(score, walk.side()))
    }

    /// The open move that looks best, with some noise: more where little is known.
    fn pick(&self, mover: Side, random: &mut Random) -> Candidate {
        let most = self.open.iter().map(|it| it.promise).max().unwrap_or(0);
        let scale = 1.0 / f32::from(most.max(1));
        let worths = self.open.iter().map(|candidate| {
            let history = self.history[Label::of(mover, candidate).index()];
            let noise = (0.3 + 0.5 / history.games.sqrt()) * random.random::<f32>();
            history.score + scale * f32::from(candidate.promise) + noise
        });
        self.open[position_of_max(worths)]
    }
}

/// Where the first of the greatest values is.
pub(super) fn position_of_max(values: impl Iterator<Item = f32>) -> usize {
    let best = values.enumerate().reduce(|best, next| if next.1 > best.1 { next } else { best });
    best.map_or(0, |(position, _)| position)
}
