//! Counting the positions of a block by verdict, a vector at a time.

use kalmar_bitboards::Side;
use kalmar_bitboards::internal::{Cube, Cubes, Filter, Guard, Share};
use rustc_hash::FxHashMap;

use super::kernel::{Simd, Vector};
use super::planes::{DEPTH, LOST, WON};
use super::worker::Selection;
use crate::Result;
use crate::table::cubes::CubeBlock;
use crate::table::{Value, Verdict};

/// Which positions are counted, and what they are told apart by besides their verdict.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grouping {
    /// The positions that can arise: by the side to move and the number of pieces, which are all
    /// given as those of `x`.
    Census,
    /// The positions with this side to move, or all boards if the block has no reach: by each
    /// side's pieces.
    Boards(Side),
}

/// How many of a block's boards with `side` to move have these pieces of `x` and `o` and this
/// value, times [`Cubes::census_unit`].
pub(crate) fn count_boards(
    cubes: &dyn Cubes,
    block: &CubeBlock,
    side: Side,
) -> Result<Vec<([u32; 2], Value, u64)>> {
    let tallies = tally(Simd::chosen()?, cubes, block, Grouping::Boards(side)).into_iter();
    Ok(tallies.map(|(pieces, _, verdict, boards)| (pieces, verdict.value, boards)).collect())
}

/// Counts the positions of a block with no reduction by symmetry, times [`Cubes::census_unit`].
pub fn tally(
    simd: Simd,
    cubes: &dyn Cubes,
    block: &CubeBlock,
    grouping: Grouping,
) -> Vec<([u32; 2], Side, Verdict, u64)> {
    // Each row is indexed by the planes' bits: `| depth | lost | won |`.
    let mut rows: FxHashMap<([u32; 2], Side), Vec<u64>> = FxHashMap::default();
    let mut cube = Cube::default();
    let mut shares = Vec::new();
    let mut parts = Vec::new();
    simd.run(
        #[inline(always)]
        |_| {
            for slab in block.slabs() {
                cube.reset(slab.first, slab.axes);
                let weight = u64::from(cubes.symmetries(slab.layout, &mut cube.steps));
                for view in 0..cubes.views() {
                    let is_wanted = |side: &Side| grouping != Grouping::Boards(!*side);
                    let Some(side) = cubes.side(slab.layout, view).filter(is_wanted) else {
                        continue;
                    };
                    let pieces = cubes.pieces(slab.layout);
                    shares.clear();
                    if grouping == Grouping::Census && pieces.start() == pieces.end() {
                        shares.push(Share {
                            when: Guard::ALL,
                            filter: Filter::ALL,
                            pieces: [*pieces.end(), 0],
                        });
                    } else {
                        cubes.shares(slab.layout, view, &mut cube, &mut shares);
                    }
                    for &Share { when, filter, pieces: [x, o] } in &shares {
                        let wanted = Selection::new(&cube, when, filter);
                        let pieces = if grouping == Grouping::Census { [x + o, 0] } else { [x, o] };
                        let row = rows
                            .entry((pieces, side))
                            .or_insert_with(|| vec![0; 1 << block.planes()]);
                        for (vector, at) in slab.bytes.clone().step_by(64).enumerate() {
                            let bytes = at..slab.bytes.end.min(at + 64);
                            let mut lanes = wanted.lanes(vector);
                            if let Some(reach) = block.reach(view) {
                                lanes &= Vector::from_bytes(&reach[bytes.clone()]);
                            }
                            if lanes.any() {
                                split(lanes, block, bytes, &mut parts);
                                for &(code, lanes) in &parts {
                                    row[code] += weight * lanes.count();
                                }
                            }
                        }
                    }
                }
            }
        },
    );
    let counts = |((pieces, side), row): (([u32; 2], Side), Vec<u64>)| {
        let counted = (0..).zip(row).filter(|&(_, count)| count > 0);
        counted.map(move |(code, count)| (pieces, side, block.verdict_of(code), count))
    };
    rows.into_iter().flat_map(counts).collect()
}

/// Splits `lanes` into the parts that agree on every plane, each with its bits there.
#[inline(always)]
fn split(
    lanes: Vector,
    block: &CubeBlock,
    bytes: std::ops::Range<usize>,
    parts: &mut Vec<(usize, Vector)>,
) {
    let won = lanes & Vector::from_bytes(&block.plane(WON)[bytes.clone()]);
    let lost = lanes & Vector::from_bytes(&block.plane(LOST)[bytes.clone()]);
    parts.clear();
    parts.extend([(0, lanes & !won & !lost), (1 << WON, won), (1 << LOST, lost)]);
    for plane in (DEPTH..block.planes()).rev() {
        let bits = Vector::from_bytes(&block.plane(plane)[bytes.clone()]);
        for part in 1..parts.len() {
            let (code, lanes) = parts[part];
            if (lanes & bits).any() {
                parts[part].1 = lanes & !bits;
                parts.push((code | 1 << plane, lanes & bits));
            }
        }
    }
}
