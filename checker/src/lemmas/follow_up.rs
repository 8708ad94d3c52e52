//! The follow-up lemma: the prover answers each move with the cell above it.

use smallvec::{SmallVec, smallvec};

use super::gravity::Gravity;
use super::line_game::LineGame;
use crate::claim::Claim;
use crate::fault::{Result, ensure};
use crate::game::position::{Letter, PerCell, Position};
use crate::game::{Cell, Side};

/// The search for tops doubles with each column that has a real choice.
const MAX_CHOICES: usize = 16;

pub fn check(game: &LineGame, gravity: &Gravity, position: &Position, claim: Claim) -> Result<()> {
    ensure!(position.side != claim.prover, "follow-up needs the opponent to move");
    let gaps = gravity.gaps(&position.cells, game.empty).ok_or("a stone is above an empty cell")?;
    let is_threat = threats(game, &position.cells, claim.prover);
    let options: SmallVec<[_; 8]> = gaps.iter().map(|gap| spans(gap, &is_threat)).collect();
    let choices = options.iter().filter(|spans| spans.len() > 1).count();
    ensure!(choices <= MAX_CHOICES, "follow-up has a choice in over {MAX_CHOICES} columns");
    let holds = (0..1usize << choices).any(|mut digits| {
        let chosen = options.iter().map(|spans| {
            let span = spans[digits % spans.len()];
            digits /= spans.len();
            span
        });
        holds_with(game, position, claim, chosen)
    });
    ensure!(holds, "follow-up does not hold");
    Ok(())
}

fn threats(game: &LineGame, cells: &[Letter], prover: Side) -> PerCell<bool> {
    let mut is_threat: PerCell<bool> = smallvec![false; cells.len()];
    for line in
        game.tested_lines[prover].search(None, |cell, _| cells[cell] != game.stones[!prover])
    {
        let mut missing = line.cells().filter(|&cell| cells[cell] == game.empty);
        if let (Some(cell), None) = (missing.next(), missing.next()) {
            is_threat[cell] = true;
        }
    }
    is_threat
}

/// A column's empty cells up to each top that is worth trying, which is the lowest of either parity.
/// A lower top of the same parity gives the opponent fewer cells, and as a threat it meets (3).
fn spans<'a>(gap: &'a [Cell], is_threat: &[bool]) -> SmallVec<[&'a [Cell]; 2]> {
    let is_top = |&len: &usize| len == gap.len() || (len > 1 && is_threat[gap[len - 1]]);
    let lowest = |shortest: usize| (shortest..=gap.len()).step_by(2).find(is_top);
    [1, 2].into_iter().filter_map(lowest).map(|len| &gap[..len]).collect()
}

/// The lemma's three conditions, for one choice of tops.
fn holds_with<'a>(
    game: &LineGame,
    position: &Position,
    claim: Claim,
    spans: impl Iterator<Item = &'a [Cell]>,
) -> bool {
    let (own, enemy) = (game.stones[claim.prover], game.stones[!claim.prover]);
    // The prover gets the gained cells, and the opponent may get all others up to a top.
    let mut filled = position.clone();
    let mut left_over = 0;
    for span in spans {
        left_over += span.len() % 2;
        for (&cell, &stone) in span.iter().rev().zip([own, enemy].iter().cycle()) {
            filled.cells[cell] = stone;
        }
        if span.len() % 2 == 1 {
            filled.cells[span[0]] = enemy;
        }
    }
    left_over % 2 == 0
        && game.lines[!claim.prover].matches(&filled, None).next().is_none()
        && (!claim.wins || game.tested_lines[claim.prover].matches(&filled, None).next().is_some())
}
