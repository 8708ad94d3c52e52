//! Goals: the cells on which a piece ends the game by arriving, as on the far row of a race.
//!
//! While play goes on, a goal holds fewer letters than other cells do, and so needs fewer lanes. The
//! compiler learns that from rules in which each *region*, the field and each goal, has letters of
//! its own. Counting those letters then tells which positions are finished.
//!
//! ```text
//! letter   0      1 .. 2k        then, for each letter l of the plain rules        then
//!          empty  the players'   l on x's goal, and l's partner on o's goal        the neutral ones
//! ```

use std::sync::Arc;

use kalmar_bitboards::Side;

use super::partition::Partition;
use crate::bits::ones;
use crate::ground::board::{Cell, Zone};
use crate::ground::effects::{Counts, MAX_LETTERS};
use crate::ground::letters::{Alphabet, EMPTY, Letter, Letters};
use crate::ground::symmetry::Symmetry;
use crate::ground::{Condition, Ground, Instance};

/// The cells of each side's goal.
pub type Goals = [u64; 2];
pub const NO_GOALS: Goals = [0; 2];

/// The field, the goal of `x`, and the goal of `o`.
pub const REGIONS: usize = 3;
const FIELD: usize = 0;

pub struct Regions {
    /// The rules with the file's own letters.
    pub plain: Arc<Ground>,
    pub cells: [u64; REGIONS],
    /// The region and the plain letter of each regional one.
    meanings: Vec<(usize, Letter)>,
    /// For each region, the regional form of each plain letter.
    letters: [[Letter; MAX_LETTERS]; REGIONS],
}

/// The goals of some rules on up to 64 cells. An endgame has none, as it begins with any board.
pub fn find_goals(ground: &Ground) -> Goals {
    let goal = |side: Side| {
        let is_goal = |&cell: &Cell| {
            let ending = ending_letters(ground, side, cell);
            !ending.has(EMPTY) && ending.0 & ground.alphabet.of_side(side).0 != 0
        };
        ground.board.cells().filter(is_goal).fold(0, |cells, cell| cells | 1 << cell)
    };
    if ground.endgame.is_some() { NO_GOALS } else { Side::BOTH.map(goal) }
}

/// The letters that surely end the game, if a cell holds one after a side has moved.
fn ending_letters(ground: &Ground, side: Side, cell: Cell) -> Letters {
    fn sufficient(condition: &Condition, cell: Cell) -> u64 {
        match condition {
            Condition::Has(instances) => matching_alone(instances, cell).0,
            Condition::Any(any) => any.iter().fold(0, |all, it| all | sufficient(it, cell)),
            _ => 0,
        }
    }
    Letters(ground.turns[!side].ends.iter().fold(0, |all, end| all | sufficient(&end.when, cell)))
}

/// The letters on a cell that are a match of some instances, whatever the other cells hold.
pub fn matching_alone(instances: &[Instance], cell: Cell) -> Letters {
    let alone = instances.iter().filter(|it| it.touches.len() == 1 && it.needs_focus.is_none());
    Letters(alone.fold(0, |all, instance| all | instance.fits_at(cell).0))
}

impl Regions {
    /// `None` if the goals overlap, leave no field, need too many letters, or break a symmetry.
    pub fn new(plain: &Arc<Ground>, goals: Goals, group: &[Symmetry]) -> Option<Regions> {
        let alphabet = &plain.alphabet;
        let board = u64::MAX >> 64usize.checked_sub(plain.board.len())?;
        let on_goals = goals[Side::X] | goals[Side::O];
        let keeps_goals = |symmetry: &Symmetry| {
            let image = |cells| ones(cells).fold(0, |all, cell| all | 1 << symmetry.cells[cell]);
            goals.map(image) == if symmetry.swaps { [goals[1], goals[0]] } else { goals }
        };
        let is_sound = goals[Side::X] & goals[Side::O] == 0
            && on_goals & !board == 0
            && on_goals != board
            && group.iter().all(keeps_goals);

        let mut meanings = Vec::from_iter(alphabet.all().iter().map(|letter| (FIELD, letter)));
        if goals != NO_GOALS {
            let pairs = alphabet.all().iter().flat_map(|it| [(1, it), (2, alphabet.partner(it))]);
            let after_players = 1 + 2 * usize::from(alphabet.kinds);
            meanings.splice(after_players..after_players, pairs);
        }
        if !is_sound || meanings.len() > MAX_LETTERS {
            return None;
        }
        let mut letters = [[EMPTY; MAX_LETTERS]; REGIONS];
        for (regional, &(region, letter)) in (0..).zip(&meanings) {
            letters[region][usize::from(letter)] = regional;
        }
        let cells = [board & !on_goals, goals[Side::X], goals[Side::O]];
        Some(Regions { plain: Arc::clone(plain), cells, meanings, letters })
    }

    pub fn goals(&self) -> Goals {
        [self.cells[1], self.cells[2]]
    }

    /// The regional letters. Each pair on the goals counts as a kind, so that its two are partners.
    pub fn alphabet(&self) -> Alphabet {
        let plain = &self.plain.alphabet;
        let signs = self.meanings.iter().map(|&(_, letter)| plain.signs[usize::from(letter)]);
        let pairs = (self.meanings.len() - plain.len()) / 2;
        Alphabet { signs: signs.collect(), symbols: Vec::new(), kinds: plain.kinds + pairs as u8 }
    }

    #[inline]
    pub fn of_cell(&self, cell: usize) -> usize {
        (self.cells[1] >> cell & 1 | (self.cells[2] >> cell & 1) << 1) as usize
    }

    pub fn of_letter(&self, regional: Letter) -> usize {
        self.meanings[usize::from(regional)].0
    }

    /// The regional form of a plain letter on a cell.
    #[inline]
    pub fn letter(&self, cell: usize, plain: Letter) -> Letter {
        self.letters[self.of_cell(cell)][usize::from(plain)]
    }

    /// The regional forms of some plain letters, in one region.
    pub fn letters(&self, region: usize, plain: Letters) -> Letters {
        let known = Letters(plain.0 & self.plain.alphabet.all().0);
        known.iter().map(|letter| self.letters[region][usize::from(letter)]).collect()
    }

    #[inline]
    pub fn plain_letter(&self, regional: Letter) -> Letter {
        self.meanings[usize::from(regional)].1
    }

    pub fn zone(&self, region: usize) -> Zone {
        ones(self.cells[region]).collect()
    }

    /// The pieces of `x` and of `o` in a material.
    pub fn pieces(&self, counts: &Counts) -> [u32; 2] {
        let mut pieces = [0; 2];
        for (&(_, letter), &count) in self.meanings.iter().zip(counts) {
            if let Some(owner) = self.plain.alphabet.owner(letter) {
                pieces[owner] += u32::from(count);
            }
        }
        pieces
    }

    /// Whether a material fills each region exactly.
    pub fn are_filled_by(&self, material: &[u8]) -> bool {
        let mut filled = [0; REGIONS];
        for (&(region, _), &count) in self.meanings.iter().zip(material) {
            filled[region] += u32::from(count);
        }
        material.len() == self.meanings.len() && filled == self.cells.map(u64::count_ones)
    }

    /// Whether each group is of one region, and the first of the field.
    pub fn are_kept_apart_by(&self, Partition(groups): &Partition) -> bool {
        let is_of = |region, group: &[Letter]| group.iter().all(|&it| self.of_letter(it) == region);
        is_of(FIELD, &groups[0]) && groups.iter().all(|it| is_of(self.of_letter(it[0]), it))
    }

    /// A partition of the plain letters for the field, with groups for the goals.
    ///
    /// On a goal, each letter that ends the game is a group, and the others are paired on axes.
    /// Those come first, so that the axes that a move in the field shifts are found by address.
    pub fn partition(&self, field: &Partition) -> Partition {
        let regional = |region: usize, group: &[Letter]| {
            Vec::from_iter(group.iter().map(|&letter| self.letters[region][usize::from(letter)]))
        };
        let mut groups = Vec::from_iter(field.0.iter().map(|group| regional(FIELD, group)));
        let later = groups.split_off(1);
        for (region, side) in [(1, Side::X), (2, Side::O)] {
            let alphabet = &self.plain.alphabet;
            let ends = |&letter: &Letter| {
                let mut cells = ones(self.cells[region]);
                cells.all(|cell| ending_letters(&self.plain, side, cell as Cell).has(letter))
            };
            // Partners take the same places, so that the sides can be swapped.
            let in_order = |it| if side == Side::X { it } else { alphabet.partner(it) };
            let (ending, staying): (Vec<_>, Vec<_>) =
                alphabet.all().iter().map(in_order).partition(ends);
            let own = ending.chunks(1).chain(staying.rchunks(2));
            groups.extend(own.map(|group| regional(region, group)));
        }
        groups.extend(later);
        Partition(groups)
    }
}
