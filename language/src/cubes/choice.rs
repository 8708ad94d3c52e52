//! Choosing the regions and the partition of the letters whose cubes make the least work.
//!
//! A cost model ranks the candidates by their layouts and vectors. Two refinements cost time, and
//! are made only where they can change the winner: sampling a candidate's steps, which raises its
//! work, and pruning its layouts to the reachable ones, which lowers it.

use std::sync::Arc;

use kalmar_bitboards::internal::{Cube, Cubes, LEAF_AXES, Layout, LayoutCost, Random, SLAB_AXES};
use rand::prelude::*;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::FileCubes;
use super::budget::{CompileBudget, NoCubes, SlabLimits, TimeBudget};
use super::partition::Partition;
use super::regions::{Goals, NO_GOALS, Regions, find_goals};
use super::scheme::{Scheme, possible_halves};
use crate::Compiled;
use crate::ground::Ground;
use crate::ground::effects::MAX_LETTERS;
use crate::ground::materials::{Limits, Materials};

/// The cost of setting a layout up, in vectors. Work is measured in vectors of an acyclic tier.
const SETUP_VECTORS: f64 = 6.0;
/// The cost of a tier with cycles, relative to one without.
const PASSES: f64 = 5.0;
/// The steps of a typical layout. More make each vector dearer.
const TYPICAL_STEPS: f64 = 16.0;
/// The steps that a layout is taken to have if describing it goes past the limits of a sample.
const STEPS_PAST_LIMIT: f64 = 65_536.0;
/// Cubes with more steps a layout, or more work, are poor: even cubes without axes may beat them.
const MAX_GOOD_STEPS: f64 = 500.0;
const MAX_FEASIBLE_WORK: f64 = 1e11;

/// Pruning to the reachable layouts does not pay for less work than this.
const MIN_WORK_TO_PRUNE: f64 = 1e6;
/// Pruning gives up past this many layouts, which take about a second, or past this share of all.
const MAX_REACHABLE_LAYOUTS: f64 = 60_000.0;
const MAX_REACHABLE_SHARE: f64 = 1.0 / 16.0;
/// The memory of a layout without axes, with its planes.
const BYTES_PER_LAYOUT: u64 = 512;

/// A sample ends after this many layouts, or about this many seconds.
const SAMPLED_LAYOUTS: f64 = 24.0;
const SAMPLE_SECONDS: f64 = 0.15;
/// No machine could do more work, so a closer estimate would be of no use.
const MAX_SAMPLED_WORK: f64 = 1e15;

/// The best cubes for a game.
///
/// # Errors
/// Why it has none.
pub fn compile(compiled: &Compiled, budget: CompileBudget) -> Result<FileCubes, NoCubes> {
    let ground = &compiled.ground;
    if let Some(extension) = ground.extension() {
        return Err(NoCubes::Because(format!("it does not take rules with {extension}")));
    }
    if ground.board.len() > 64 || ground.alphabet.len() > MAX_LETTERS {
        return Err(NoCubes::Because(format!(
            "it takes boards of up to 64 cells, and up to {} letters",
            MAX_LETTERS - 1
        )));
    }
    let time = &TimeBudget::new(budget.seconds);
    let plain = Analysis::new(compiled, NO_GOALS, budget, time)?.ok_or_else(|| {
        let reason = "the numbers of pieces and the counters combine in too many ways";
        NoCubes::Because(reason.to_owned())
    })?;
    let partitions = Partition::candidates(&ground.alphabet);
    let mut best = if compiled.is_sparse {
        plain.cubes(&partitions[0]).and_then(|owners| owners.only_in_play(time))
    } else {
        best_of(&partitions, &|groups| plain.cubes(groups), budget, time)
    };
    let goals = find_goals(ground);
    if goals != NO_GOALS
        && work_of(&best) < MAX_SAMPLED_WORK
        && let Some(regional) = Analysis::new(compiled, goals, budget, time)?
        && let Some(cubes) = regional.cubes(&regional.regions.partition(&partitions[0]))
    {
        best = better(cubes, best, time);
    }
    time.check()?;
    best.ok_or_else(|| NoCubes::Because("the pieces can be arranged in too many ways".to_owned()))
}

/// What all partitions of some regions share.
struct Analysis<'a> {
    compiled: &'a Compiled,
    regions: Regions,
    ground: Arc<Ground>,
    whole_turns: Materials,
    /// The parts that may be half-moves, and the materials if they are.
    halves: Vec<usize>,
    half_moves: Option<Materials>,
    slab_limits: SlabLimits,
}

impl<'a> Analysis<'a> {
    /// `None` if the goals cannot be kept apart, or the materials are too many.
    fn new(
        compiled: &'a Compiled,
        goals: Goals,
        budget: CompileBudget,
        time: &TimeBudget,
    ) -> Result<Option<Self>, NoCubes> {
        let regions = Regions::new(&compiled.ground, goals, &compiled.group);
        let Some((ground, regions)) = regions.and_then(|it| Some((it.rules()?, it))) else {
            return Ok(None);
        };
        let Some(whole_turns) = materials(&ground, &[], budget, time)? else { return Ok(None) };
        let halves = possible_halves(&ground);
        let half_moves = match halves[..] {
            [] => None,
            _ => materials(&ground, &halves, budget, time)?,
        };
        let slab_limits = SlabLimits::within(budget.memory);
        Ok(Some(Analysis {
            compiled,
            regions,
            ground,
            whole_turns,
            halves,
            half_moves,
            slab_limits,
        }))
    }

    fn cubes(&self, groups: &Partition) -> Option<FileCubes> {
        let (group, goals) = (&self.compiled.group, self.regions.goals());
        let scheme = |halves, materials| {
            Scheme::new(&self.ground, group, goals, groups.clone(), halves, materials)
        };
        let with_halves = self.half_moves.as_ref().and_then(|it| scheme(&self.halves, it));
        let scheme = with_halves.or_else(|| scheme(&[], &self.whole_turns))?;
        Some(FileCubes { slab_limits: self.slab_limits, ..FileCubes::new(self.compiled, scheme)? })
    }
}

/// `None` if there are too many.
fn materials(
    ground: &Ground,
    halves: &[usize],
    budget: CompileBudget,
    time: &TimeBudget,
) -> Result<Option<Materials>, NoCubes> {
    /// The memory of the program itself.
    const PROGRAM_BYTES: u64 = 16 << 20;
    /// Even under a tiny budget, a refusal can then say what the cubes of most games would need.
    const MIN_BYTES: u64 = 6 << 20;
    let bytes = MIN_BYTES.max(budget.memory.saturating_sub(PROGRAM_BYTES) / 4 * 3);
    let bytes = bytes.try_into().unwrap_or(usize::MAX);
    let limits = Limits { bytes, seconds: time.seconds_left(), fewest_empty: 0 };
    let found = Materials::find(ground, halves, limits);
    match &found {
        Some(materials) => time.spend(materials.seconds),
        None if limits.is_time_limited() => return Err(NoCubes::OutOfTime),
        None => {}
    }
    Ok(found)
}

fn best_of(
    partitions: &[Partition],
    cubes_of: &dyn Fn(&Partition) -> Option<FileCubes>,
    budget: CompileBudget,
    time: &TimeBudget,
) -> Option<FileCubes> {
    // Cubes can be large, so a candidate keeps only its work, and is built again if it might win.
    let with_work = |groups| Some((groups, cubes_of(groups)?.work()));
    let mut candidates = Vec::from_iter(partitions.iter().filter_map(with_work));
    let no_axes = candidates.pop_if(|(groups, _)| groups.0.iter().all(|group| group.len() == 1));

    // Owners on the axes make the first candidate, whose layouts are the likeliest to be few.
    let is_long = candidates.iter().all(|&(_, work)| work > MIN_WORK_TO_PRUNE);
    let mut owners = candidates.first().filter(|_| is_long).and_then(|it| cubes_of(it.0));
    if let Some(owners) = &mut owners {
        owners.prune_to_reachable(
            MAX_REACHABLE_LAYOUTS.min(owners.layout_count() * MAX_REACHABLE_SHARE),
            time,
        );
        candidates[0].1 = owners.work();
    }

    candidates.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut best = None;
    for (groups, work) in candidates {
        let built = owners.take_if(|it| it.scheme.groups == *groups);
        if work < work_of(&best) {
            best = better(built.or_else(|| cubes_of(groups))?, best, time);
        }
    }

    // Without axes each position is a layout. That is the last resort, and a poor one.
    let to_beat = work_of(&best);
    let Some((groups, _)) =
        no_axes.filter(|&(_, work)| budget.accepts_poor_cubes || work < to_beat)
    else {
        return best;
    };
    let mut no_axes = cubes_of(groups)?;
    let is_poor = to_beat > MAX_FEASIBLE_WORK
        || best.as_ref().is_some_and(|it| it.mean_cost.steps > MAX_GOOD_STEPS);
    let layouts_to_beat = to_beat / SETUP_VECTORS;
    if budget.accepts_poor_cubes && is_poor {
        let fitting = (budget.memory / BYTES_PER_LAYOUT) as f64;
        no_axes.prune_to_reachable(layouts_to_beat.min(fitting), time);
    } else if budget.accepts_poor_cubes && to_beat > MIN_WORK_TO_PRUNE {
        no_axes.prune_to_reachable(
            MAX_REACHABLE_LAYOUTS.min(layouts_to_beat * MAX_REACHABLE_SHARE),
            time,
        );
    }
    better(no_axes, best, time)
}

fn work_of(cubes: &Option<FileCubes>) -> f64 {
    cubes.as_ref().map_or(f64::INFINITY, FileCubes::work)
}

/// Whichever makes less work. A sample only raises the work, so one is taken only if it matters.
fn better(mut cubes: FileCubes, best: Option<FileCubes>, time: &TimeBudget) -> Option<FileCubes> {
    if cubes.work() < work_of(&best) {
        cubes.sample_cost(time);
    }
    if cubes.work() < work_of(&best) { Some(cubes) } else { best }
}

/// About how long it took to describe a slab, as fitted to solves of rules files.
fn seconds_of(cube: &Cube) -> f64 {
    (250 * cube.steps.len() + 60 * cube.work + 110 * cube.leaves.len()) as f64 * 1e-9
}

impl FileCubes {
    /// About how many layouts a sector has.
    fn layouts_in(&self, sector: &super::Sector) -> f64 {
        let all = (sector.layouts as f64 / self.colour_preserving as f64).ceil();
        self.found_in(std::slice::from_ref(sector)).map_or(all, |found| found.len() as f64)
    }

    fn layout_count(&self) -> f64 {
        self.sectors.iter().map(|sector| self.layouts_in(sector)).sum()
    }

    /// How long a solve takes, in units of one vector of a tier without cycles.
    fn work(&self) -> f64 {
        let of_sector = |sector: &super::Sector| {
            let vectors = f64::from(sector.axes.saturating_sub(LEAF_AXES)).exp2();
            let passes = if self.scheme.tiers[sector.tier].cyclic { PASSES } else { 1.0 };
            self.layouts_in(sector) * (SETUP_VECTORS + vectors * passes)
        };
        self.sectors.iter().map(of_sector).sum::<f64>()
            * (self.mean_cost.steps / TYPICAL_STEPS).max(1.0)
    }

    /// Keeps to the layouts that play can lead to, if they are no more than `most`.
    fn prune_to_reachable(&mut self, most: f64, time: &TimeBudget) {
        if self.ground.endgame.is_none() {
            self.found = self.with_sample_limits(|cubes| cubes.reachable(most as usize, time));
        }
    }

    /// These cubes pruned to the reachable layouts. `None` if those are too many.
    fn only_in_play(mut self, time: &TimeBudget) -> Option<FileCubes> {
        self.prune_to_reachable(MAX_REACHABLE_LAYOUTS, time);
        self.found.as_ref()?;
        self.sample_cost(time);
        Some(self)
    }

    /// Runs `work` under tighter limits, so that it fails soon on a layout with many stages.
    fn with_sample_limits<T>(&mut self, work: impl FnOnce(&FileCubes) -> T) -> T {
        let usual = self.slab_limits;
        self.slab_limits = usual.for_a_sample();
        let result = work(self);
        self.slab_limits = usual;
        result
    }

    fn sample_cost(&mut self, time: &TimeBudget) {
        if self.work() < MAX_SAMPLED_WORK {
            let sampled = self.with_sample_limits(|cubes| cubes.mean_of_sample(time));
            self.mean_cost =
                sampled.unwrap_or(LayoutCost { steps: STEPS_PAST_LIMIT, seconds: 1.0 });
        }
    }

    /// The layouts that steps lead to from the start, in order, unless they are over `most`.
    fn reachable(&self, most: usize, time: &TimeBudget) -> Option<Vec<Layout>> {
        const AT_ONCE: usize = 256;
        let start = self.locate(self.keying.key_of(&self.regions.plain.start)?)?.layout;
        let mut found = vec![start];
        let mut seen = FxHashSet::from_iter([start]);
        let mut followed = 0;
        let slabs_of = |&layout: &Layout| 1usize << self.axes(layout).saturating_sub(SLAB_AXES);
        let mut slabs = slabs_of(&start);
        while followed < found.len() {
            let next = &found[followed..found.len().min(followed + AT_ONCE)];
            followed += next.len();
            if found.len() > most || slabs > 2 * most {
                return None;
            }
            let children_of = |cube: &mut Cube, &layout| self.children_of(layout, cube, time);
            let children = next.par_iter().map_init(Cube::default, children_of);
            let children: Vec<Vec<Layout>> = children.collect::<Option<_>>()?;
            let known = found.len();
            found.extend(children.into_iter().flatten().filter(|&child| seen.insert(child)));
            slabs += found[known..].iter().map(slabs_of).sum::<usize>();
        }
        found.sort_unstable();
        Some(found)
    }

    fn children_of(
        &self,
        layout: Layout,
        cube: &mut Cube,
        time: &TimeBudget,
    ) -> Option<Vec<Layout>> {
        let axes = self.axes(layout).min(SLAB_AXES);
        let mut children = Vec::new();
        for first in (0..1 << self.axes(layout)).step_by(1 << axes) {
            time.check().ok()?;
            cube.describe(self, self.sector(layout).tier, layout, first, axes).ok()?;
            time.spend(seconds_of(cube));
            children.extend(cube.steps.iter().map(|step| step.child));
        }
        children.sort_unstable();
        children.dedup();
        Some(children)
    }

    /// The mean cost of some layouts, which are drawn as likely as their sector is large.
    fn mean_of_sample(&self, time: &TimeBudget) -> Option<LayoutCost> {
        let mut random = Random::seed_from_u64(0);
        let mut cube = Cube::default();
        let total = self.layout_count();
        let mut sum = LayoutCost::default();
        let mut drawn = 0.0;
        while drawn < SAMPLED_LAYOUTS && sum.seconds < SAMPLE_SECONDS && time.check().is_ok() {
            drawn += 1.0;
            let mut left = random.random::<f64>() * total;
            let sector = self.sectors.iter().find(|sector| {
                left -= self.layouts_in(sector);
                left < 0.0
            });
            let Some(layout) = sector.and_then(|it| self.some_layout(it.tier, random.random()))
            else {
                continue;
            };
            let axes = self.axes(layout).min(SLAB_AXES);
            let first = random.random_range(0..1 << self.axes(layout)) >> axes << axes;
            cube.describe(self, self.sector(layout).tier, layout, first, axes).ok()?;
            sum.steps += cube.steps.len() as f64;
            sum.seconds += seconds_of(&cube);
            time.spend(seconds_of(&cube));
        }
        Some(LayoutCost {
            steps: sum.steps / drawn.max(1.0),
            seconds: sum.seconds / drawn.max(1.0),
        })
    }
}
