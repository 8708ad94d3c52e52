//! The lanes of a described slab in which nobody moves.

use bytemuck::{cast_slice, cast_slice_mut};
use kalmar_bitboards::internal::{Cube, End, Ending, Filter, Guard};

use super::{Mask, Selection, Vector, vectors};

/// The terminal lanes of one vector.
#[derive(Clone, Copy)]
pub struct Terminal {
    /// The lanes that are finished, or are no positions at all.
    pub all: Vector,
    pub won: Vector,
    pub lost: Vector,
}

/// The same for a whole slab, as planes. Reuse one, so that they are allocated once.
#[derive(Default)]
pub struct Terminals {
    pub all: Vec<Vector>,
    pub won: Vec<Vector>,
    pub lost: Vec<Vector>,
    /// The lanes of a run of endings with one result.
    run: Vec<Vector>,
    /// The lanes that have a move, so far.
    moving: Vec<Vector>,
}

impl Terminals {
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = Terminal> {
        let planes = self.all.iter().zip(&self.won).zip(&self.lost);
        planes.map(|((&all, &won), &lost)| Terminal { all, won, lost })
    }

    /// Finds them, but for the lanes that are blocked. `positions` bounds those of the whole cube.
    #[inline(always)]
    pub fn find_finished(&mut self, cube: &Cube, positions: Guard, misere: bool) {
        for plane in [&mut self.all, &mut self.won, &mut self.lost, &mut self.run] {
            plane.resize(vectors(cube.axes), Vector::ZERO);
            cast_slice_mut::<_, u8>(plane).fill(0);
        }
        let positions = positions.within(cube.first, cube.axes);
        let positions = Mask::within(positions.unwrap_or(Guard::ALL.counting(1, 0)), cube.axes);
        for (vector, all) in self.all.iter_mut().enumerate() {
            *all = !positions.lanes(vector);
        }
        self.end(cube, &cube.endings, misere);
    }

    /// Adds the lanes that are not finished and have no move.
    #[inline(always)]
    pub fn add_blocked(&mut self, cube: &Cube, misere: bool) {
        const OTHERWISE: End = End { when: Guard::ALL, filter: Filter::ALL, ending: Ending::Lost };
        self.moving.clone_from(&self.all);
        for step in &cube.steps {
            Selection::new(cube, step.when, step.filter).add_to(&mut self.moving);
            if self.moving.iter().all(|&lanes| !(!lanes).any()) {
                return;
            }
        }
        // While the lanes with a move count as finished, only the blocked ones are ended.
        std::mem::swap(&mut self.all, &mut self.moving);
        for (finished, &closed) in self.moving.iter_mut().zip(&self.all) {
            *finished |= !closed;
        }
        for endings in [&cube.blocked[..], &[OTHERWISE]] {
            self.end(cube, endings, misere);
        }
        std::mem::swap(&mut self.all, &mut self.moving);
    }

    /// Ends the game in each open lane by the first of some endings that holds.
    #[inline(always)]
    fn end(&mut self, cube: &Cube, endings: &[End], misere: bool) {
        for run in endings.chunk_by(|a, b| a.ending == b.ending) {
            for end in run {
                Selection::new(cube, end.when, end.filter).add_to(&mut self.run);
            }
            // The compiler vectorises loops over words more surely than loops over vectors.
            let ended: &mut [u64] = cast_slice_mut(&mut self.run);
            if run[0].ending != Ending::Drawn {
                let is_won = (run[0].ending == Ending::Won) != misere;
                let decided: &mut [u64] =
                    cast_slice_mut(if is_won { &mut self.won } else { &mut self.lost });
                let all: &[u64] = cast_slice(&self.all);
                for ((decided, ended), all) in decided.iter_mut().zip(&*ended).zip(all) {
                    *decided |= ended & !all;
                }
            }
            for (all, ended) in cast_slice_mut::<_, u64>(&mut self.all).iter_mut().zip(ended) {
                *all |= std::mem::take(ended);
            }
        }
    }
}
