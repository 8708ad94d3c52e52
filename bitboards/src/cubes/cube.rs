//! The rules within one layout.

use super::{Cubes, Filter, Guard, Layout, Leaf, Step};
use crate::LimitError;

/// Larger cubes are cut into slabs of so many axes, which threads share and the cache holds.
pub const SLAB_AXES: u32 = 20;

/// How a game has ended for the side to move, before `misere` is applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It has won.
    Won,
    /// It has lost.
    Lost,
    /// A draw.
    Drawn,
}

/// An ending, in the lanes that pass a guard and a filter.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct End {
    pub when: Guard,
    pub filter: Filter,
    pub ending: Ending,
}

/// The endings and steps of one *slab*: a cube, or the part of one where only the lowest axes vary.
#[derive(Clone, Debug, Default)]
pub struct Cube {
    /// The slab's first lane in its cube. Everything else here counts lanes from that one.
    pub first: u32,
    /// How many axes vary in it.
    pub axes: u32,
    /// The finished lanes. The first that holds decides.
    pub endings: Vec<End>,
    /// The moves.
    pub steps: Vec<Step>,
    /// How the game ends in an unfinished lane with no move. If none holds, it is lost.
    pub blocked: Vec<End>,
    /// The lanes with a move that wins at once, if [`Cubes::describe_wins`] has described it.
    pub wins: Vec<(Guard, Filter)>,
    /// The leaves of all their filters.
    pub leaves: Vec<Leaf>,
    /// How many patterns were tried and boards made to describe it, where the game counts that.
    pub work: usize,
}

impl Cube {
    /// Empties it, for a slab.
    #[inline]
    pub fn reset(&mut self, first: u32, axes: u32) {
        self.first = first;
        self.axes = axes;
        self.endings.clear();
        self.steps.clear();
        self.blocked.clear();
        self.wins.clear();
        self.work = 0;
        self.leaves.clear();
        self.leaves.push([u64::MAX; 8]);
    }

    /// Replaces it by a game's description of a slab.
    pub fn describe(
        &mut self,
        cubes: &dyn Cubes,
        tier: usize,
        layout: Layout,
        first: u32,
        axes: u32,
    ) -> Result<(), LimitError> {
        self.reset(first, axes);
        cubes.describe(tier, layout, self)?;
        if axes < cubes.axes(layout) {
            self.narrow();
        }
        Ok(())
    }

    /// [`Cube::describe`] by [`Cubes::describe_wins`].
    pub fn describe_wins(
        &mut self,
        cubes: &dyn Cubes,
        tier: usize,
        layout: Layout,
        first: u32,
        axes: u32,
    ) -> Result<(), LimitError> {
        self.reset(first, axes);
        cubes.describe_wins(tier, layout, self)?;
        self.narrow();
        Ok(())
    }

    /// Makes constants of the axes beyond the slab.
    pub fn narrow(&mut self) {
        let Cube { first, axes, .. } = *self;
        for ends in [&mut self.endings, &mut self.blocked] {
            ends.retain_mut(|end| end.when.within(first, axes).map(|it| end.when = it).is_some());
        }
        self.wins.retain_mut(|(when, _)| when.within(first, axes).map(|it| *when = it).is_some());
        self.steps.retain_mut(|step| step.within(first, axes).map(|it| *step = it).is_some());
    }

    /// Ends the game in the lanes of a guard.
    #[inline]
    pub fn end(&mut self, when: Guard, ending: Ending) {
        self.endings.push(End { when, filter: Filter::ALL, ending });
    }

    /// How the game has ended in one lane, if it has.
    pub fn ending(&self, lane: u32) -> Option<Ending> {
        let first_of = |ends: &[End]| {
            let holds = |end: &&End| end.when.holds(lane) && end.filter.holds(&self.leaves, lane);
            ends.iter().find(holds).map(|end| end.ending)
        };
        let is_blocked = !self.steps.iter().any(|step| step.is_legal(&self.leaves, lane));
        first_of(&self.endings)
            .or(is_blocked.then(|| first_of(&self.blocked).unwrap_or(Ending::Lost)))
    }
}
