//! Oies as cubes: the layout is the side to move and the board of `x`, and axis `h` says whether
//! `o` has a goose in hole `h`.
//!
//! ```text
//!  63          1   0
//! | geese of x  | side |
//! ```
//!
//! So a move of `x` changes the layout and copies every axis, and a move of `o` is a guard on the
//! holes that it uses, which then become constants.

use super::Oies;
use crate::cubes::{
    CONSTANT, Cube, Ending, Guard, Layout, MAX_AXES, Place, Step, Tier, TwoViewCubes,
};
use crate::geometry::{Cells, Stones};
use crate::types::key::Key;
use crate::{Game, KeyReader, KeyWriter, Side};

pub(super) struct GooseCubes {
    game: Oies,
    holes: u32,
    /// The moves of `o`, which are the same in every layout but for their child.
    steps_of_o: Vec<Step>,
}

fn layout(geese: Cells, side: Side) -> Layout {
    geese.words()[0] << 1 | side as Layout
}

fn split(layout: Layout) -> (Cells, Side) {
    (Cells::from_words([layout >> 1]), Side::BOTH[layout as usize & 1])
}

/// The step that needs `before` in the `used` holes, and leaves `after` there.
fn step(holes: u32, used: u32, before: u32, after: u32) -> Step {
    let is_copied = |hole: usize| hole < holes as usize && used >> hole & 1 == 0;
    let sources = std::array::from_fn(|hole| if is_copied(hole) { hole as u8 } else { CONSTANT });
    Step { when: Guard::ALL.fixing(used, before), child: 0, sources, flips: after, ..Step::STAY }
}

impl GooseCubes {
    pub fn boxed(game: &Oies) -> Option<Box<dyn crate::cubes::Cubes>> {
        let holes = game.cells.len() as u32;
        if holes > MAX_AXES {
            return None;
        }
        let mut cubes = GooseCubes { game: game.clone(), holes, steps_of_o: Vec::new() };
        let full = (1 << holes) - 1;
        for from in 0..holes as usize {
            cubes.steps_of_o.push(step(holes, full, full, full ^ 1 << from));
            for (to, _) in game.ways[from].into_iter().flatten() {
                cubes.steps_of_o.push(step(holes, 1 << from | 1 << to, 1 << from, 1 << to));
            }
            cubes.add_jumps(from, 1 << from, 1 << from);
        }
        Some(Box::new(cubes))
    }

    /// Adds the jumps from a hole, after a chain that has needed `before` in the `used` holes and
    /// has left them all empty.
    fn add_jumps(&mut self, from: usize, used: u32, before: u32) {
        for way in self.game.ways[from] {
            if let Some((over, Some(to))) = way
                && used >> over & 1 == 0
            {
                let used = used | 1 << over | 1 << to;
                let before = before | 1 << over;
                self.steps_of_o.push(step(self.holes, used, before, 1 << to));
                if self.game.chains {
                    self.add_jumps(to, used, before);
                }
            }
        }
    }
}

impl TwoViewCubes for GooseCubes {
    fn tiers(&self) -> Vec<Tier> {
        let sizes = vec![(self.holes, f64::from(2u32 << self.holes))];
        vec![Tier { half_move: false, cyclic: true, sizes }]
    }

    fn layouts(&self, _: usize) -> Vec<Layout> {
        (0..2 << self.holes).collect()
    }

    fn axes(&self, _: Layout) -> u32 {
        self.holes
    }

    fn has_side(&self, layout: Layout, side: Side) -> bool {
        side == split(layout).1
    }

    fn describe(&self, _: usize, parent: Layout, cube: &mut Cube) {
        let (geese, side) = split(parent);
        let is_alone =
            [(geese.count() == 1).then_some(Guard::ALL), Some(Guard::ALL.counting(1, 1))];
        is_alone[!side].into_iter().for_each(|when| cube.end(when, Ending::Lost));
        is_alone[side].into_iter().for_each(|when| cube.end(when, Ending::Won));
        if side == Side::O {
            let child = layout(geese, Side::X);
            return cube.steps.extend(self.steps_of_o.iter().map(|&step| Step { child, ..step }));
        }
        let copy = step(self.holes, 0, 0, 0);
        self.game.turns(geese, &mut |_, left| {
            cube.steps.push(Step { child: layout(left, Side::O), ..copy })
        });
    }

    fn pieces(&self, layout: Layout, _: Side, ones: u32) -> [u32; 2] {
        [split(layout).0.count(), ones]
    }

    fn locate(&self, key: Key) -> Option<Place> {
        let Stones { of: [x, o], side } = self.game.unpack(&mut KeyReader(key));
        Some(Place {
            tier: 0,
            layout: layout(x, side),
            lane: o.words()[0] as u32,
            view: side as usize,
        })
    }

    fn key(&self, layout: Layout, lane: u32, side: Side) -> Key {
        let position = Stones { of: [split(layout).0, Cells::from_words([lane.into()])], side };
        KeyWriter::key(|key| self.game.pack(&position, key))
    }
}
