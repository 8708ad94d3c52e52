//! What rules do to the numbers of each letter on the board.

use std::collections::BTreeSet;

use super::letters::{Letter, Letters};
use super::{Instance, Write};

pub const MAX_LETTERS: usize = 16;
const MAX_EFFECTS: usize = 4096;

/// How many cells hold each letter.
pub type Counts = [u16; MAX_LETTERS];

/// The letters that a match is known to take up, and those that it leaves in their place.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Effect {
    takes: Counts,
    leaves: Counts,
}

impl Effect {
    /// The counts afterwards, if the match has the letters that it needs.
    pub fn on(&self, counts: &Counts) -> Option<Counts> {
        let has_enough = counts.iter().zip(&self.takes).all(|(count, taken)| count >= taken);
        has_enough.then(|| std::array::from_fn(|at| counts[at] - self.takes[at] + self.leaves[at]))
    }
}

/// All that some instances can do, unless that is too much to list.
pub fn of(instances: &[Instance]) -> Option<Vec<Effect>> {
    // Where a cell is does not matter: only what it fits, how often that is kept, and what is put.
    let kind = |instance: &Instance| {
        let touches = instance.touches.iter().map(|touch| {
            let put = if let Write::Put(letter) = touch.write { Some(letter) } else { None };
            (touch.fits, instance.copies_of(touch) as u16, put)
        });
        let mut touches: Vec<_> = touches.collect();
        touches.sort_unstable();
        touches
    };
    let mut all = BTreeSet::new();
    for touches in instances.iter().map(kind).collect::<BTreeSet<_>>() {
        let mut effects = BTreeSet::from([Effect::default()]);
        for (fits, copies, put) in touches {
            // A letter that is neither lost nor doubled need not be known.
            let is_known = copies != 1 || fits.only().is_some();
            let letters: Vec<_> =
                if is_known { fits.iter().map(Some).collect() } else { vec![None] };
            let with = |mut effect: Effect, letter: Option<Letter>| {
                if let Some(letter) = letter {
                    effect.takes[usize::from(letter)] += 1;
                    effect.leaves[usize::from(letter)] += copies;
                }
                put.into_iter().for_each(|put| effect.leaves[usize::from(put)] += 1);
                effect
            };
            effects = effects
                .iter()
                .flat_map(|&it| letters.iter().map(move |&letter| with(it, letter)))
                .collect();
            if all.len() + effects.len() > MAX_EFFECTS {
                return None;
            }
        }
        all.extend(effects);
    }
    Some(all.into_iter().collect())
}

/// Each letter that some instance may turn into another, with that other.
pub fn conversions(instances: &[Instance]) -> Vec<(Letter, Letter)> {
    let mut targets = [0; MAX_LETTERS];
    for instance in instances {
        for touch in instance.touches.iter().filter(|touch| touch.write != Write::Keep) {
            touch
                .fits
                .iter()
                .for_each(|from| targets[usize::from(from)] |= instance.written(touch).0);
        }
    }
    let pairs =
        (0..).zip(targets).flat_map(|(from, to)| Letters(to).iter().map(move |to| (from, to)));
    pairs.filter(|(from, to)| from != to).collect()
}

/// The counts after one cell has turned from one letter to another, if there is such a cell.
pub fn turned(counts: &Counts, from: Letter, to: Letter) -> Option<Counts> {
    let mut counts = *counts;
    counts[usize::from(from)] = counts[usize::from(from)].checked_sub(1)?;
    counts[usize::from(to)] += 1;
    Some(counts)
}

/// How many cells hold one of some letters.
pub fn total(counts: &Counts, letters: Letters) -> u16 {
    letters.iter().map(|letter| counts[usize::from(letter)]).sum()
}
