//! Counting the positions of a block by verdict, a vector at a time.

use std::hash::Hash;

use ahash::AHashMap;
use kalmar_bitboards::Side;
use kalmar_bitboards::internal::{Cubes, Guard};

use super::kernel::{Mask, Simd, Vector};
use super::planes::{DEPTH, LOST, WON};
use crate::Verdict;
use crate::table::cubes::CubeBlock;

/// Counts the positions of a block with one of `sides` to move, with no reduction by symmetry:
/// those that it knows to be reachable or, if it has no reach, all. They are grouped by side to
/// move, by verdict, and by what `group` makes of the pieces of `x` and `o`.
pub(crate) fn tally<G: Copy + Eq + Hash>(
    simd: Simd,
    cubes: &dyn Cubes,
    block: &CubeBlock,
    sides: &[Side],
    group: impl Fn([u32; 2]) -> G,
) -> Vec<(G, Side, Verdict, u64)> {
    // Each row is indexed by the planes' bits: `| depth | lost | won |`.
    let mut rows: AHashMap<(G, Side), Vec<u64>> = AHashMap::new();
    let (mut symmetries, mut parts) = (Vec::new(), Vec::new());
    simd.run(
        #[inline(always)]
        |_| {
            for slab in block.slabs() {
                symmetries.clear();
                let weight = u64::from(cubes.symmetries(slab.layout, &mut symmetries));
                let (positions, axes) = (cubes.lanes(slab.layout), cubes.axes(slab.layout));
                for &side in sides.iter().filter(|&&side| cubes.has_side(slab.layout, side)) {
                    let group = |ones: u32| group(cubes.pieces(slab.layout, side, ones));
                    let varies = group(0) != group(axes);
                    for ones in 0..=if varies { axes } else { 0 } {
                        let (fewest, most) = positions.ones;
                        let ones_held = if varies {
                            (fewest.max(ones as i8), most.min(ones as i8))
                        } else {
                            (fewest, most)
                        };
                        let Some(wanted) =
                            Guard { ones: ones_held, ..positions }.within(slab.first, slab.axes)
                        else {
                            continue;
                        };
                        let wanted = Mask::within(wanted, slab.axes);
                        let row = rows
                            .entry((group(ones), side))
                            .or_insert_with(|| vec![0; 1 << block.planes()]);
                        for (vector, at) in slab.bytes.clone().step_by(64).enumerate() {
                            let bytes = at..slab.bytes.end.min(at + 64);
                            let mut lanes = wanted.lanes(vector);
                            if let Some(reach) = block.reach(side) {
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
    let counts = |((group, side), row): ((G, Side), Vec<u64>)| {
        let counted = (0..).zip(row).filter(|&(_, count)| count > 0);
        counted.map(move |(code, count)| (group, side, block.verdict_of(code), count))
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
