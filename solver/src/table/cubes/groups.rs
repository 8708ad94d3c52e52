//! The coding that parts the lanes into groups by what the rules say of them.
//!
//! In most groups every lane has the same verdict, which is then stored once. So no bit is spent on
//! a lane that is no position, is finished, or wins at once. Nothing is assumed: a plane that does
//! vary within a group is stored for it. Each group is coded as
//!
//! ```text
//! | how many vectors it has lanes in | constants | its lanes of the varying planes, as symbols |
//! ```

use bytemuck::{cast_slice, cast_slice_mut};
use kalmar_bitboards::internal::{Cube, Cubes};

use super::Shape;
use super::lane_set::LaneSet;
use super::symbols::{self, Constants};
use crate::kernel::{Selection, Simd, Terminals, Vector};
use crate::table::keyed::{read_varint, write_varint};

/// In smaller cubes, asking the rules would take longer than unpacking every lane.
pub(super) const MIN_GROUPED_AXES: u32 = 11;
/// Dropping lanes breaks up the repeats that zstd finds, so at most one in this many may be open.
const LANES_FOR_EACH_OPEN: usize = 3;

/// The groups are: drawn or no position, won, lost, won by one move, and open.
const GROUPS: usize = 5;
const OPEN: usize = 4;

pub struct Groups([LaneSet; GROUPS]);

impl Groups {
    /// The groups of a block that is best coded by them, as judged by its middle slab.
    pub fn if_suitable(
        cubes: &dyn Cubes,
        simd: Simd,
        tier: usize,
        shape: &Shape,
    ) -> Option<Groups> {
        let middle = shape.layouts.len() / 2;
        let sample = Groups::of_slabs(cubes, simd, tier, shape, middle..middle + 1)?;
        // Where the count of ones leaves few positions, those make no repeats to break up.
        let (fewest, most) = cubes.lanes(shape.layouts[middle]).ones;
        let is_counted = most <= fewest + 1;
        if !is_counted && sample.open_lanes() * LANES_FOR_EACH_OPEN > 1 << shape.slab(middle).axes {
            return None;
        }
        if shape.layouts.len() == 1 { Some(sample) } else { Groups::of(cubes, simd, tier, shape) }
    }

    /// The groups of a block. `None` if it has a small cube, or its rules go past a limit.
    pub fn of(cubes: &dyn Cubes, simd: Simd, tier: usize, shape: &Shape) -> Option<Groups> {
        Groups::of_slabs(cubes, simd, tier, shape, 0..shape.layouts.len())
    }

    fn of_slabs(
        cubes: &dyn Cubes,
        simd: Simd,
        tier: usize,
        shape: &Shape,
        slabs: std::ops::Range<usize>,
    ) -> Option<Groups> {
        if shape.slabs().any(|slab| slab.axes < MIN_GROUPED_AXES) {
            return None;
        }
        let vectors =
            slabs.clone().map(|it| shape.slab(it).bytes.len()).sum::<usize>() / size_of::<Vector>();
        let mut planes: [Vec<Vector>; GROUPS] =
            std::array::from_fn(|_| Vec::with_capacity(vectors));
        let mut cube = Cube::default();
        let mut terminals = Terminals::default();
        simd.run(
            #[inline(always)]
            |_| {
                for slab in slabs.map(|number| shape.slab(number)) {
                    cube.describe_wins(cubes, tier, slab.layout, slab.first, slab.axes).ok()?;
                    terminals.find_finished(&cube, cubes.lanes(slab.layout), false);
                    let [drawn, won, lost, winning, open] = &mut planes;
                    drawn.extend(&terminals.all);
                    won.extend(&terminals.won);
                    lost.extend(&terminals.lost);
                    let first = winning.len();
                    winning.resize(drawn.len(), Vector::ZERO);
                    open.resize(drawn.len(), Vector::ZERO);
                    for &(when, filter) in &cube.wins {
                        Selection::new(&cube, when, filter).add_to(&mut winning[first..]);
                    }
                    make_disjoint(
                        cast_slice_mut(&mut drawn[first..]),
                        [cast_slice(&won[first..]), cast_slice(&lost[first..])],
                        cast_slice_mut(&mut winning[first..]),
                        cast_slice_mut(&mut open[first..]),
                    );
                }
                Some(Groups(planes.map(LaneSet::new)))
            },
        )
    }

    /// How many lanes are in play and have no move that wins at once.
    pub fn open_lanes(&self) -> usize {
        self.0[OPEN].count()
    }

    /// The group of a lane of the block.
    #[cfg(test)]
    pub fn of_lane(&self, lane: usize) -> Option<usize> {
        self.0.iter().position(|group| group.bytes()[lane / 8] >> (lane % 8) & 1 == 1)
    }

    /// Appends planes of `len` bytes.
    #[inline(always)]
    pub fn write(&self, simd: Simd, planes: &[u8], len: usize, out: &mut Vec<u8>) {
        let planes = Vec::from_iter(planes.chunks(len).map(|plane| plane.as_chunks().0));
        for group in &self.0 {
            let constants = group.constants(&planes);
            write_varint(group.vectors() as u128, out);
            constants.write(out);
            let stored_len = group.stored_len(constants, planes.len());
            let mut stored = Vec::new();
            let mut words = vec![0; stored_len / 8 + 2];
            for plane in constants.varying(planes.len()) {
                group.compact(simd, planes[plane], &mut words);
                stored.extend(&cast_slice::<_, u8>(&words)[..stored_len]);
            }
            symbols::write(&stored, stored_len, out);
        }
    }

    /// Takes so many `planes` of `len` bytes, unless `data` is malformed or is of other groups.
    #[inline(always)]
    pub fn read(&self, simd: Simd, data: &mut &[u8], planes: usize, len: usize) -> Option<Vec<u8>> {
        let mut parts = Vec::new();
        for group in &self.0 {
            (read_varint(data)? == group.vectors() as u128).then_some(())?;
            let constants = Constants::read(data)?;
            let stored_len = group.stored_len(constants, planes);
            let stored = symbols::read(data, constants.varying(planes).count(), stored_len)?;
            parts.push((group, constants, stored, stored_len));
        }
        let mut result = Vec::with_capacity(planes * len);
        for plane in 0..planes {
            // Fresh pages that were read before they were written would each fault twice.
            let mut ones = parts.iter().filter(|it| it.1.is_all_ones(plane)).map(|it| it.0.bytes());
            match ones.next() {
                Some(first) => result.extend(first),
                None => result.resize((plane + 1) * len, 0),
            }
            for lanes in ones {
                for (byte, lanes) in result[plane * len..].iter_mut().zip(lanes) {
                    *byte |= lanes;
                }
            }
        }
        for (group, constants, stored, stored_len) in parts {
            let mut words = vec![0; stored_len / 8 + 2];
            for (plane, stored) in constants.varying(planes).zip(stored.chunks(stored_len.max(1))) {
                cast_slice_mut(&mut words)[..stored_len].copy_from_slice(stored);
                group.expand(simd, &words, result[plane * len..][..len].as_chunks_mut().0);
            }
        }
        Some(result)
    }
}

/// Takes the `decided` lanes out of the `terminal` ones, and those out of the `winning` ones.
/// The rest are `open`.
#[inline(always)]
fn make_disjoint(
    terminal: &mut [u64],
    decided: [&[u64]; 2],
    winning: &mut [u64],
    open: &mut [u64],
) {
    for ((terminal, winning), open) in terminal.iter().zip(winning).zip(open) {
        *open = !(terminal | *winning);
        *winning &= !terminal;
    }
    for ((terminal, won), lost) in terminal.iter_mut().zip(decided[0]).zip(decided[1]) {
        *terminal &= !(won | lost);
    }
}
