//! The endings and steps of one slab.

use kalmar_bitboards::internal::{CONSTANT, Cube, End, Ending, Lanes, Layout, Logic, Step};
use kalmar_bitboards::{LimitError, Side};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::board::Board;
use super::layouts::Masks;
use super::partition::MAX_GROUPS;
use super::patterns::{SlabRules, Sum};
use super::scheme::SectorKey;
use super::turns::{Sink, TurnExpander};
use super::{FileCubes, Sector};
use crate::bits::ones;
use crate::ground::views::Element;
use crate::ground::{Finish, MOVES, Stuck, counters};

/// A turn that an earlier step takes over costs about as much as trying so many instances.
const MERGED_TURN_WORK: usize = 8;

impl FileCubes {
    /// Appends a slab's endings. Unless they leave no move to describe, it gives the slab's sector,
    /// its board, and the lanes that are positions.
    pub(super) fn describe_endings(
        &self,
        layout: Layout,
        cube: &mut Cube,
    ) -> Option<(&Sector, Board, Lanes)> {
        let (sector, masks) = self.split(layout);
        let board =
            Board::new(&self.scheme.groups, masks, sector.key.tallies, cube.first, cube.axes);
        let Cube { endings, leaves, axes, .. } = cube;
        let logic = &mut Logic { leaves };
        let [positions, others] = self.positions(sector, &board, *axes, logic);
        // A lane that is no position is closed as a draw, which no position ever looks at.
        end(endings, others, Ending::Drawn);
        if positions.is_none() {
            return None;
        }
        let turn = &self.turns[sector.key.side];
        for (finish, when) in turn.ends.iter().filter(|_| sector.key.list == MOVES) {
            let mut cases = SmallVec::new();
            when.cases(&board, None, logic, &mut cases);
            cases
                .into_iter()
                .for_each(|lanes| finish_in(endings, lanes, *finish, turn, &board, logic));
        }
        endings.iter().all(|it| lanes_of(it) != Lanes::ALL).then_some((sector, board, positions))
    }

    pub(super) fn describe_slab(&self, layout: Layout, cube: &mut Cube) -> Result<(), LimitError> {
        let Some((sector, board, positions)) = self.describe_endings(layout, cube) else {
            return Ok(());
        };
        let Cube { endings, blocked, steps, leaves, work, .. } = cube;
        let logic = &mut Logic { leaves };
        let turn = &self.turns[sector.key.side];
        let last_of = FxHashMap::default();
        let mut maker = StepMaker { cubes: self, sector, positions, endings, steps, last_of };
        let mut turns = 0;
        let sink: Sink = &mut |board, list, lanes, logic| {
            turns += 1;
            maker.add(board, list, lanes, logic)
        };
        let limits = self.slab_limits;
        let mut expander =
            TurnExpander { turn, halves: &self.scheme.halves, limits, positions, logic, sink };
        *work += expander.play(&board, sector.key.list, Lanes::ALL)?;
        *work += MERGED_TURN_WORK * (turns - maker.steps.len().min(turns));
        let finish = match self.ground.stuck {
            _ if sector.key.list != MOVES => return Ok(()),
            Stuck::Ends(finish) => finish,
            Stuck::Passes => {
                *work += maker.add_pass(&board, logic)?;
                Finish::Score
            }
        };
        finish_in(blocked, Lanes::ALL, finish, turn, &board, logic);
        Ok(())
    }

    /// Gives a step the frame, sources and flips that lead to a layout under a symmetry. Fails with
    /// an axis that two cells copy.
    #[inline]
    pub(super) fn map_axes(
        &self,
        step: &mut Step,
        board: &Board,
        masks: &Masks,
        symmetry: Element,
    ) -> Result<(), u8> {
        step.frame = self.views.inverses[symmetry] as u8;
        let origins = self.geometry.origins(symmetry);
        let mut axis = 0;
        let mut copied = 0u32;
        let mut flips = 0;
        for (group, &mask) in masks[..self.scheme.groups.len()].iter().enumerate() {
            let swapped = if symmetry < self.colour_preserving { 0 } else { self.swapped[group].1 };
            for place in 0..self.scheme.groups.bits(group) {
                for cell in ones(mask) {
                    let bit = board.contents[origins[cell] % 64].bits[place];
                    let source = bit.axis().unwrap_or(CONSTANT);
                    let as_set = 1u32.unbounded_shl(source.into());
                    if copied & as_set != 0 {
                        return Err(source);
                    }
                    copied |= as_set;
                    step.sources[axis % 32] = source;
                    flips |= u32::from(bit.is_flipped() != (swapped >> place & 1 == 1)) << axis;
                    axis += 1;
                }
            }
        }
        step.flips = flips;
        Ok(())
    }

    /// The stored form of a layout: its sector, its cells, and the symmetry that gives them.
    #[inline(always)]
    pub(super) fn stored(
        &self,
        masks: &Masks,
        side: Side,
        list: usize,
        tallies: u64,
    ) -> (SectorKey, Masks, Element) {
        let mut key = SectorKey { side, list, tallies, sizes: [0; MAX_GROUPS] };
        let swaps = side == Side::O && self.scheme.symmetries.len() > self.colour_preserving;
        if swaps {
            key.side = Side::X;
            key.tallies = counters::swapped(tallies, &self.ground.counters);
        }
        let mut own = [0; MAX_GROUPS];
        let mut sizes = 0;
        for (group, &mask) in masks[..self.scheme.groups.len()].iter().enumerate() {
            let image = if swaps { self.swapped[group].0 } else { group };
            own[image] = mask;
            sizes |= u128::from(mask.count_ones()) << (8 * image);
        }
        key.sizes = sizes.to_le_bytes();
        let symmetry = self.geometry.minimise(&mut own, swaps);
        (key, own, symmetry)
    }
}

pub(super) fn lanes_of(end: &End) -> Lanes {
    Lanes { fixed: end.when.fixed, value: end.when.value, filter: end.filter }
}

fn end(ends: &mut Vec<End>, lanes: Lanes, ending: Ending) {
    if !lanes.is_none() {
        ends.push(End { when: lanes.guard(), filter: lanes.filter, ending });
    }
}

fn finish_in(
    ends: &mut Vec<End>,
    lanes: Lanes,
    finish: Finish,
    turn: &SlabRules,
    board: &Board,
    logic: &mut Logic,
) {
    match finish {
        Finish::Win => end(ends, lanes, Ending::Won),
        Finish::Loss => end(ends, lanes, Ending::Lost),
        Finish::Draw => end(ends, lanes, Ending::Drawn),
        Finish::Score => {
            for (when, lead) in &turn.bonuses {
                let with_bonus = when.lanes(board, None, logic);
                end_by_lead(ends, logic.and(lanes, with_bonus), lead, board, logic);
            }
            end_by_lead(ends, lanes, &turn.lead, board, logic);
        }
    }
}

fn end_by_lead(ends: &mut Vec<End>, lanes: Lanes, lead: &Sum, board: &Board, logic: &mut Logic) {
    if lanes.is_none() {
        return;
    }
    for (sign, ending) in [(1, Ending::Won), (-1, Ending::Lost)] {
        let leading = lead.lanes(board, None, logic, &|lead| lead.signum() == sign);
        end(ends, logic.and(lanes, leading), ending);
    }
    end(ends, lanes, Ending::Drawn);
}

/// Turns the ways in which a turn can go into steps.
struct StepMaker<'a> {
    cubes: &'a FileCubes,
    sector: &'a Sector,
    positions: Lanes,
    endings: &'a [End],
    steps: &'a mut Vec<Step>,
    /// The latest step to each child.
    last_of: FxHashMap<Layout, usize>,
}

impl StepMaker<'_> {
    fn add(
        &mut self,
        board: &Board,
        list: usize,
        lanes: Lanes,
        logic: &mut Logic,
    ) -> Result<(), LimitError> {
        let (cubes, from) = (self.cubes, self.sector);
        let side = if list == MOVES { !from.key.side } else { from.key.side };
        let (key, masks, symmetry) = cubes.stored(&board.masks, side, list, board.tallies);
        let sector = if key == from.key {
            Some(from)
        } else {
            cubes.sector_of.get(&key).map(|&it| &cubes.sectors[it])
        };
        let plan = &cubes.scheme.tiers[from.tier];
        let is_planned = |to: &&Sector| {
            if to.tier == from.tier { plan.cyclic } else { plan.children.contains(&to.tier) }
        };
        let Some(sector) = sector.filter(is_planned) else {
            return self.check_unplayed(lanes, logic);
        };
        // It is made in place: copying bytes that have just been written would wait for each.
        let step = self.steps.push_mut(Step {
            when: lanes.guard(),
            filter: lanes.filter,
            child: sector.first + cubes.geometry.rank(&masks),
            onward: (sector.tier - from.tier) as u32,
            ..Step::STAY
        });
        let Err(axis) = cubes.map_axes(step, board, &masks, symmetry) else {
            self.merge_last(logic);
            return Ok(());
        };
        // No step can copy an axis twice, so each of its values gets a step of its own.
        self.steps.pop();
        for lanes in [0, u32::MAX].map(|value| lanes.fixing(1 << axis, value)) {
            if !logic.is_empty(lanes) {
                let contents = board.contents.map(|content| content.within(lanes));
                self.add(&Board { contents, ..board.clone() }, list, lanes, logic)?;
            }
        }
        Ok(())
    }

    /// Drops the last step, if an earlier one can be widened to do its work too.
    fn merge_last(&mut self, logic: &mut Logic) {
        if self.last_of.is_empty() {
            self.last_of.reserve(56);
        }
        let last = self.steps.len() - 1;
        let number = self.last_of.entry(self.steps[last].child).or_insert(last);
        let Ok([earlier, step]) = self.steps.get_disjoint_mut([*number, last]) else { return };
        match merged(earlier, step, logic) {
            Some(merged) => {
                *earlier = merged;
                self.steps.pop();
            }
            None => *number = last,
        }
    }

    /// Adds the pass of a side that has no move, where the other has one. Gives the work.
    fn add_pass(&mut self, board: &Board, logic: &mut Logic) -> Result<usize, LimitError> {
        let positions = self.positions;
        let moving = logic.any(&Vec::from_iter(self.steps.iter().map(legal_lanes)));
        let Some(stuck) = logic.without(positions, moving) else { return Ok(0) };
        let mut answering = Vec::new();
        let sink: Sink = &mut |_, _, lanes, _| {
            answering.push(lanes);
            Ok(())
        };
        let turn = &self.cubes.turns[!self.sector.key.side];
        let limits = self.cubes.slab_limits;
        let mut expander = TurnExpander { turn, halves: &[], limits, positions, logic, sink };
        let work = expander.play(board, MOVES, stuck)?;
        let answering = logic.any(&answering);
        if let Some(lanes) = logic.meet(stuck, answering) {
            self.add(board, MOVES, lanes, logic)?;
        }
        Ok(work)
    }

    /// A turn that the scheme has no place for must be in no lane that is still in play.
    fn check_unplayed(&self, lanes: Lanes, logic: &mut Logic) -> Result<(), LimitError> {
        let kept = logic.leaves.len();
        let in_play = logic.meet(lanes, self.positions).and_then(|lanes| {
            self.endings.iter().try_fold(lanes, |lanes, it| logic.without(lanes, lanes_of(it)))
        });
        logic.leaves.truncate(kept);
        if in_play.is_none() { Ok(()) } else { Err(LimitError::UnplannedMove) }
    }
}

fn legal_lanes(step: &Step) -> Lanes {
    Lanes { fixed: step.when.fixed, value: step.when.value, filter: step.filter }
}

/// One step for two that have the same child, if there is one.
fn merged(earlier: &Step, step: &Step, logic: &mut Logic) -> Option<Step> {
    if (earlier.sources, earlier.frame) != (step.sources, step.frame) {
        return None;
    }
    if earlier.flips != step.flips {
        return merged_by_copy(earlier, step.flips, legal_lanes(step));
    }
    let lanes = logic.any(&[legal_lanes(step), legal_lanes(earlier)]);
    Some(Step { when: lanes.guard(), filter: lanes.filter, ..*earlier })
}

/// One step for both `step` and its twin with other `flips` and `lanes`, if they differ only in what
/// they need on one axis and put on one. So it is when a man or a king makes the same move.
fn merged_by_copy(step: &Step, flips: u32, lanes: Lanes) -> Option<Step> {
    let needed = step.when.value ^ lanes.value;
    let put = step.flips ^ flips;
    let (from, to) = (needed.trailing_zeros() as u8, put.trailing_zeros() as usize);
    let is_twin = (step.when.fixed, step.filter) == (lanes.fixed, lanes.filter)
        && needed.is_power_of_two()
        && put.is_power_of_two()
        && step.sources[to] == CONSTANT
        && !step.sources.contains(&from);
    is_twin.then(|| {
        let mut merged = *step;
        merged.sources[to] = from;
        merged.flips = if lanes.value & needed == 0 { flips } else { step.flips };
        merged.when.fixed &= !needed;
        merged.when.value &= !needed;
        merged
    })
}
