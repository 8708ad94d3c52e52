//! Caesars as cubes: the layout is who owns which cell, and an axis is a piece's face.
//!
//! ```text
//!  63            32 31             0
//! | occupied cells | cells of x     |
//! ```
//!
//! Turning over all of one player's pieces changes nothing, so each player's first piece, his
//! *anchor*, is taken to be lower-case and has no axis. The other pieces are the axes, in order.
//!
//! The step and the drop are two half-moves, so that their numbers add and do not multiply. Tier
//! `2n` holds the positions of `n` pieces, and tier `2n + 1` the same layouts after the step.

use super::{Caesars, Position};
use crate::cubes::{
    CONSTANT, Cube, Ending, Guard, Layout, MAX_AXES, Place, Step, Tier, TwoViewCubes, deposit,
    extract, subsets,
};
use crate::geometry::{Cells, Stones};
use crate::types::key::Key;
use crate::{Game, KeyReader, KeyWriter, Side};

/// The most symmetries that a grid has.
const VIEWS: usize = 8;

pub(super) struct FaceCubes {
    game: Caesars,
    anchored: bool,
    /// For each cell and side, a lone piece's layout under every symmetry. A layout's images are
    /// sums of these. A smaller group is repeated to fill the array.
    piece_images: Vec<[[Layout; VIEWS]; 2]>,
}

/// Where the face of each cell's piece comes from: a parent axis, and whether it is complemented.
#[derive(Clone, Copy)]
struct Faces {
    axis: [u8; 32],
    turned: Cells,
}

fn owned(layout: Layout) -> [Cells; 2] {
    let occupied = layout >> 32;
    let x = layout & 0xffff_ffff;
    [Cells::from_words([x]), Cells::from_words([occupied ^ x])]
}

fn layout([x, o]: [Cells; 2]) -> Layout {
    (x | o).words()[0] << 32 | x.words()[0]
}

fn mover(layout: Layout) -> Side {
    Side::BOTH[(layout >> 32).count_ones() as usize % 2]
}

impl FaceCubes {
    pub fn boxed(game: &Caesars, symmetric: bool) -> Option<Box<dyn crate::cubes::Cubes>> {
        if game.grid.area() > MAX_AXES as usize {
            return None;
        }
        let game = Caesars { symmetries: game.symmetries.if_used(symmetric), ..game.clone() };
        let images = |cell: usize, side: Side| {
            std::array::from_fn(|k| {
                let image = game.symmetries.cell(k % game.symmetries.all().len(), cell);
                layout(Stones::new(side, Cells::of(image), Cells::EMPTY).of)
            })
        };
        let piece_images =
            (0..game.grid.area()).map(|c| Side::BOTH.map(|s| images(c, s))).collect();
        Some(Box::new(FaceCubes { game, anchored: symmetric, piece_images }))
    }

    /// The anchor among one player's pieces.
    #[inline]
    fn anchor(&self, pieces: Cells) -> Option<usize> {
        pieces.iter().next().filter(|_| self.anchored)
    }

    /// The pieces that have an axis.
    #[inline]
    fn unanchored(&self, layout: Layout) -> Cells {
        let [x, o] =
            owned(layout).map(|own| self.anchor(own).map_or(own, |cell| own.without(cell)));
        x | o
    }

    fn faces(&self, layout: Layout) -> Faces {
        let mut faces = Faces { axis: [CONSTANT; 32], turned: Cells::EMPTY };
        self.unanchored(layout).iter().zip(0..).for_each(|(cell, axis)| faces.axis[cell] = axis);
        faces
    }

    /// A layout's images after a piece is added or taken away.
    #[inline]
    fn toggled(&self, images: [Layout; VIEWS], cell: usize, side: Side) -> [Layout; VIEWS] {
        std::array::from_fn(|k| images[k] ^ self.piece_images[cell][side][k])
    }

    fn images(&self, layout: Layout) -> [Layout; VIEWS] {
        Side::BOTH.into_iter().fold([0; VIEWS], |images, side| {
            owned(layout)[side].iter().fold(images, |images, cell| self.toggled(images, cell, side))
        })
    }

    /// The least of a layout's images, and the first symmetry that gives it.
    #[inline]
    fn least(images: [Layout; VIEWS]) -> (Layout, usize) {
        let mut least = (images[0], 0);
        for (k, image) in images.into_iter().enumerate() {
            least = std::hint::select_unpredictable(image < least.0, (image, k), least);
        }
        least
    }

    /// Appends the steps to `child`, which is symmetry `view` of a board with these `faces`.
    /// If a new anchor's face is an axis, its player's pieces are turned over where that axis is 1.
    /// The piece on `either_face` is dropped with both faces in turn.
    fn push(
        &self,
        (child, view): (Layout, usize),
        faces: &Faces,
        either_face: Option<usize>,
        steps: &mut Vec<Step>,
    ) {
        let own = owned(child);
        let origins = self.game.symmetries.origins(view);
        let first = steps.len();
        let step = steps.push_mut(Step { onward: 1, child, ..Step::STAY });
        let mut flips = 0;
        let mut all_axes = 0u32;
        let mut axes_of_o = 0;
        let mut dropped = 0;
        for (axis, cell) in self.unanchored(child).iter().enumerate() {
            let origin = origins[cell];
            step.sources[axis] = faces.axis[origin];
            flips |= u32::from(faces.turned.has(origin)) << axis;
            all_axes |= 1 << axis;
            axes_of_o |= u32::from(own[1].has(cell)) << axis;
            dropped |= u32::from(either_face == Some(origin)) << axis;
        }
        step.flips = flips;
        for (pieces, axes) in own.into_iter().zip([all_axes ^ axes_of_o, axes_of_o]) {
            let Some(anchor) = self.anchor(pieces) else { continue };
            let origin = origins[anchor];
            if either_face == Some(origin) {
                dropped = axes;
            }
            let pivot = 1u32.unbounded_shl(faces.axis[origin].into());
            for index in first..steps.len() {
                let step = &mut steps[index];
                step.flips ^= if faces.turned.has(origin) { axes } else { 0 };
                if pivot != 0 {
                    let when = step.when.fixing(pivot, pivot);
                    let flips = step.flips ^ axes;
                    step.when = step.when.fixing(pivot, 0);
                    steps.push(Step { when, flips, ..steps[index] });
                }
            }
        }
        if dropped != 0 {
            for index in first..steps.len() {
                steps.push(Step { flips: steps[index].flips ^ dropped, ..steps[index] });
            }
        }
    }

    /// Ends the game where three of `pieces` in a row show one face.
    fn lines(&self, pieces: Cells, faces: &Faces, ending: Ending, cube: &mut Cube) {
        for line in self.game.lines.iter().filter(|&&line| pieces.covers(line)) {
            let axes = line.iter().map(|cell| 1u32.unbounded_shl(faces.axis[cell].into())).sum();
            cube.end(Guard::ALL.fixing(axes, 0), ending);
            if u32::count_ones(axes) == 3 {
                cube.end(Guard::ALL.fixing(axes, axes), ending);
            }
        }
    }

    fn describe_step(&self, layout: Layout, cube: &mut Cube) {
        let side = mover(layout);
        let own = owned(layout);
        let faces = self.faces(layout);
        let empty = self.game.grid.all() - own[0] - own[1];
        if self.game.standing_wins {
            self.lines(own[side], &faces, Ending::Won, cube);
        }
        self.lines(self.game.locked(own[!side], empty), &faces, Ending::Lost, cube);
        if empty.is_empty() {
            self.lines(own[side], &faces, Ending::Won, cube);
            return cube.end(Guard::ALL, Ending::Drawn);
        }
        let images = self.images(layout);
        for (from, to) in self.game.steps(own[!side], empty) {
            let mut moved = Faces { turned: Cells::of(to), ..faces };
            moved.axis[to] = faces.axis[from];
            let images = self.toggled(self.toggled(images, from, !side), to, !side);
            self.push(Self::least(images), &moved, None, &mut cube.steps);
        }
        if cube.steps.is_empty() {
            self.push((layout, 0), &faces, None, &mut cube.steps);
        }
    }

    fn describe_drop(&self, layout: Layout, cube: &mut Cube) {
        let side = mover(layout);
        let own = owned(layout);
        let faces = self.faces(layout);
        let images = self.images(layout);
        for cell in (self.game.grid.all() - own[0] - own[1]).iter() {
            let child = Self::least(self.toggled(images, cell, side));
            self.push(child, &faces, Some(cell), &mut cube.steps);
        }
    }
}

impl TwoViewCubes for FaceCubes {
    fn tiers(&self) -> Vec<Tier> {
        let area = self.game.grid.area() as u32;
        let classes = self.game.symmetries.count_classes(area as usize / 2);
        let tier = |tier: u32| {
            let pieces = tier / 2;
            let layouts = classes[pieces as usize / 2][pieces.div_ceil(2) as usize];
            let axes = if self.anchored { pieces.saturating_sub(2) } else { pieces };
            Tier { half_move: tier % 2 == 1, cyclic: false, sizes: vec![(axes, layouts.round())] }
        };
        (0..=2 * area).map(tier).collect()
    }

    fn layouts(&self, tier: usize) -> Vec<Layout> {
        let pieces = tier as u32 / 2;
        let symmetries = &self.game.symmetries;
        let mut layouts = Vec::new();
        for occupied in subsets(self.game.grid.area() as u32, pieces) {
            let cells = Cells::from_words([occupied]);
            if !symmetries.is_least(cells) {
                continue;
            }
            let keeps = |&k: &usize| symmetries.image(k, cells) == cells;
            let keeping: Vec<usize> = symmetries.all().skip(1).filter(keeps).collect();
            for lane in subsets(pieces, pieces.div_ceil(2)) {
                let x = Cells::from_words([deposit(lane as u32, occupied)]);
                if keeping.iter().all(|&k| symmetries.image(k, x) >= x) {
                    layouts.push(layout([x, cells - x]));
                }
            }
        }
        layouts
    }

    fn axes(&self, layout: Layout) -> u32 {
        self.unanchored(layout).count()
    }

    fn has_side(&self, layout: Layout, side: Side) -> bool {
        side == mover(layout)
    }

    fn describe(&self, tier: usize, layout: Layout, cube: &mut Cube) {
        if tier.is_multiple_of(2) {
            self.describe_step(layout, cube)
        } else {
            self.describe_drop(layout, cube)
        }
    }

    fn symmetries(&self, layout: Layout, own: &mut Vec<Step>) -> u32 {
        let symmetries = self.game.symmetries.all();
        let images = self.images(layout);
        let mut keeping = 1;
        for view in symmetries.clone().skip(1).filter(|&k| images[k] == layout) {
            self.push((layout, view), &self.faces(layout), None, own);
            keeping += 1;
        }
        own.iter_mut().for_each(|step| step.onward = 0);
        (symmetries.len() as u32 / keeping) << ((layout >> 32).count_ones() - self.axes(layout))
    }

    fn pieces(&self, layout: Layout, _: Side, _: u32) -> [u32; 2] {
        owned(layout).map(Cells::count)
    }

    fn locate(&self, key: Key) -> Option<Place> {
        let Position { stones, upper } = self.game.unpack(&mut KeyReader(key));
        let [x, o] = stones.of.map(Cells::count);
        if x != o + stones.side as u32 {
            return None;
        }
        let (layout, view) = Self::least(self.images(layout(stones.of)));
        let mut upper = self.game.symmetries.image(view, upper);
        for pieces in owned(layout) {
            if self.anchor(pieces).is_some_and(|anchor| upper.has(anchor)) {
                upper ^= pieces;
            }
        }
        let lane = extract(upper.words()[0], self.unanchored(layout).words()[0]);
        Some(Place { tier: 2 * (x + o) as usize, layout, lane, view: stones.side as usize })
    }

    fn key(&self, layout: Layout, lane: u32, side: Side) -> Key {
        let upper = Cells::from_words([deposit(lane, self.unanchored(layout).words()[0])]);
        let position = Position { stones: Stones { of: owned(layout), side }, upper };
        KeyWriter::key(|key| self.game.pack(&position, key))
    }
}
