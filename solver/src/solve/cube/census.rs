//! The forward half of a solve: the [`reach`] of each tier, in the order of play.

use std::collections::BTreeMap;

use super::paged::Writer;
use super::reach::{self, Reach};
use super::{Job, blocks, estimate};
use crate::Result;

/// Writes the reach of every tier that the draft lacks.
pub fn take(job: &Job, writer: &mut Writer) -> Result<()> {
    let unwritten = job.first + writer.written.reach.len();
    job.meter.begin("census", job.tiers[unwritten..].iter().map(estimate::vectors).sum());
    // What earlier tiers have added to later ones so far.
    let mut begun: BTreeMap<usize, Reach> = BTreeMap::new();
    for tier in job.first..job.tiers.len() {
        let is_half = job.tiers[tier].half_move;
        let mut children = job.children[tier].clone();
        children.retain(|&child| job.lacks_reach(child, unwritten) && !job.cubes.all_arise());
        if tier < unwritten && children.is_empty() {
            continue;
        }
        if is_half && tier >= unwritten {
            writer.written.reach.push(Vec::new());
        }
        if is_half && children.is_empty() {
            continue;
        }
        let mut reach = begun.remove(&tier).map_or_else(|| Reach::new(job, tier), Ok)?;
        if !is_half && tier < unwritten {
            blocks::read_reach(
                job,
                &mut reach,
                &writer.written.reach[tier - job.first],
                writer.draft,
            )?;
        } else if !is_half {
            complete(job, &mut reach, writer)?;
            let Writer { written, draft, .. } = writer;
            written.lacks_start |=
                start_bit(job, &mut reach).is_some_and(|(it, lane)| !it.has(lane));
            blocks::write_reach(job, &reach, &mut written.begun_reach, draft)?;
            written.end_reach(job, tier);
            if draft.checkpoint_is_due() {
                draft.checkpoint(written)?;
            }
        }
        let child =
            |&child: &usize| begun.remove(&child).map_or_else(|| Reach::new(job, child), Ok);
        let mut children: Vec<Reach> = children.iter().map(child).collect::<Result<_>>()?;
        if children.is_empty() {
            job.meter.step(reach.index.vectors())?;
        } else {
            reach::spread_onward(job, &reach, &mut children)?;
        }
        begun.extend(children.into_iter().map(|child| (child.index.tier, child)));
    }
    Ok(())
}

/// Adds to what has come into a tier all that begins in it, or follows within it.
fn complete(job: &Job, reach: &mut Reach, writer: &mut Writer) -> Result<()> {
    if job.is_endgame {
        reach::add_roots(job, reach);
    } else if let Some((vector, lane)) = start_bit(job, reach) {
        vector.set(lane);
    }
    if !job.cubes.all_arise() {
        if job.tiers[reach.index.tier].cyclic {
            writer.restore_reach(job, reach)?;
            reach::spread_within(job, reach, |reach| writer.save_reach(job, reach))?;
        }
        reach::close_under_symmetry(job, reach);
    }
    Ok(())
}

/// The vector and the lane of the start, if it is in this tier.
fn start_bit<'a>(job: &Job, reach: &'a mut Reach) -> Option<(&'a mut super::kernel::Vector, u32)> {
    let start = job.start.filter(|start| start.tier == reach.index.tier)?;
    Some((reach.planes.vector_mut(reach.index.vector_of(start), start.view), start.lane))
}
