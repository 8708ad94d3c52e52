//! Choosing the cubes that make the least work.

use kalmar_bitboards::catch_refusal;
use kalmar_bitboards::internal::{Cube, Cubes, LEAF_AXES, Layout, LayoutCost, SLAB_AXES};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::FileCubes;
use super::effort::{Allowance, Effort, NoCubes, SlabLimits};
use super::partition::Partition;
use super::scheme::{Scheme, possible_halves};
use crate::Compiled;
use crate::ground::effects::MAX_LETTERS;
use crate::ground::materials::{Limits, Materials};

/// Setting a layout up takes about as long as working on so many of its vectors.
const VECTORS_A_LAYOUT: f64 = 6.0;
/// A tier with cycles takes about so many times as long as one without.
const PASSES: f64 = 5.0;
/// Below so much work, it is not worth looking for the layouts that play can lead to.
const LITTLE_WORK: f64 = 1e6;
/// Above so much, a solve is hopeless unless few of the layouts can arise.
const HOPELESS: f64 = 1e11;
/// The steps of a usual layout, and those of one whose turns branch too much on its axes.
const USUAL_STEPS: f64 = 16.0;
const MANY_STEPS: f64 = 500.0;
/// So many layouts are found in a second or so. That pays if they are a small share of all: under
/// gravity, say, or from a late start.
const QUICKLY_FOUND: f64 = 60_000.0;
const SMALL_SHARE: f64 = 1.0 / 16.0;
const SAMPLED_LAYOUTS: f64 = 24.0;
/// A sample ends early once it has taken about so long.
const SAMPLE_SECONDS: f64 = 0.15;
/// No machine could do so much work, so nothing is sampled to tell it more closely.
const ASTRONOMICAL: f64 = 1e15;
/// What a layout takes, with its planes, if a game has to do without axes.
const BYTES_PER_LAYOUT: u64 = 512;
/// The steps that a layout is taken to have if it is past the limits of a sample.
const COUNTLESS_STEPS: f64 = 65_536.0;

/// The best cubes for a game.
///
/// # Errors
/// Why it has none.
pub fn compile(compiled: &Compiled, effort: Effort) -> Result<FileCubes, NoCubes> {
    let ground = &compiled.ground;
    if ground.board.len() > 64 || ground.alphabet.len() > MAX_LETTERS {
        return Err(NoCubes::Because(format!(
            "it takes boards of up to 64 cells, and up to {} letters",
            MAX_LETTERS - 1
        )));
    }
    let allowance = &Allowance::new(effort.seconds);
    let whole_turns = materials(compiled, &[], effort, allowance)?.ok_or_else(|| {
        let reason = "the numbers of pieces and the counters combine in too many ways";
        NoCubes::Because(reason.to_owned())
    })?;
    let halves = possible_halves(ground);
    let half_moves = match halves[..] {
        [] => None,
        _ => materials(compiled, &halves, effort, allowance)?,
    };
    let cubes_of = |groups: &Partition| {
        let scheme = |halves, materials| {
            Scheme::new(ground, &compiled.group, groups.clone(), halves, materials)
        };
        let with_halves = half_moves.as_ref().and_then(|materials| scheme(&halves, materials));
        let cubes = FileCubes::new(compiled, with_halves.or_else(|| scheme(&[], &whole_turns))?)?;
        Some(FileCubes { slab_limits: SlabLimits::within(effort.memory), ..cubes })
    };
    let partitions = Partition::candidates(&ground.alphabet);
    let best = if compiled.is_sparse {
        partitions.first().and_then(cubes_of).and_then(|owners| owners.only_in_play(allowance))
    } else {
        best_of(&partitions, &cubes_of, effort, allowance)
    };
    allowance.check()?;
    best.ok_or_else(|| NoCubes::Because("the pieces can be arranged in too many ways".to_owned()))
}

/// `None` if there are too many.
fn materials(
    compiled: &Compiled,
    halves: &[usize],
    effort: Effort,
    allowance: &Allowance,
) -> Result<Option<Materials>, NoCubes> {
    /// The program itself takes so much.
    const PROGRAM_BYTES: u64 = 16 << 20;
    /// Even under a tiny budget, a refusal can then say what the cubes of most games would need.
    const MIN_BYTES: u64 = 6 << 20;
    let bytes = MIN_BYTES.max(effort.memory.saturating_sub(PROGRAM_BYTES) / 4 * 3);
    let bytes = bytes.try_into().unwrap_or(usize::MAX);
    let limits = Limits { bytes, seconds: allowance.seconds_left(), fewest_empty: 0 };
    let found = Materials::find(&compiled.ground, halves, limits);
    match &found {
        Some(materials) => allowance.spend(materials.seconds),
        None if limits.is_hurried() => return Err(NoCubes::OutOfTime),
        None => {}
    }
    Ok(found)
}

fn best_of(
    partitions: &[Partition],
    cubes_of: &dyn Fn(&Partition) -> Option<FileCubes>,
    effort: Effort,
    allowance: &Allowance,
) -> Option<FileCubes> {
    // Cubes can be large, so a candidate keeps only its work, and is built again if it might win.
    let with_work = |groups| Some((groups, cubes_of(groups)?.work()));
    let mut candidates = Vec::from_iter(partitions.iter().filter_map(with_work));
    let no_axes = candidates.pop_if(|(groups, _)| groups.0.iter().all(|group| group.len() == 1));

    // Owners on the axes make the first candidate, whose layouts are the likeliest to be few.
    let is_long = candidates.iter().all(|&(_, work)| work > LITTLE_WORK);
    let mut owners = candidates.first().filter(|_| is_long).and_then(|it| cubes_of(it.0));
    if let Some(owners) = &mut owners {
        owners.seek_layouts(QUICKLY_FOUND.min(owners.layout_count() * SMALL_SHARE), allowance);
        candidates[0].1 = owners.work();
    }

    candidates.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut best = None;
    for (groups, work) in candidates {
        let built = owners.take_if(|it| it.scheme.groups == *groups);
        if work < work_of(&best) {
            best = better(built.or_else(|| cubes_of(groups))?, best, allowance);
        }
    }

    // Without axes each position is a layout. That is the last resort, and a poor one.
    let to_beat = work_of(&best);
    let Some((groups, _)) = no_axes.filter(|&(_, work)| effort.insists || work < to_beat) else {
        return best;
    };
    let mut no_axes = cubes_of(groups)?;
    let is_poor =
        to_beat > HOPELESS || best.as_ref().is_some_and(|it| it.mean_cost.steps > MANY_STEPS);
    let layouts_to_beat = to_beat / VECTORS_A_LAYOUT;
    if effort.insists && is_poor {
        let fitting = (effort.memory / BYTES_PER_LAYOUT) as f64;
        no_axes.seek_layouts(layouts_to_beat.min(fitting), allowance);
    } else if effort.insists && to_beat > LITTLE_WORK {
        no_axes.seek_layouts(QUICKLY_FOUND.min(layouts_to_beat * SMALL_SHARE), allowance);
    }
    better(no_axes, best, allowance)
}

fn work_of(cubes: &Option<FileCubes>) -> f64 {
    cubes.as_ref().map_or(f64::INFINITY, FileCubes::work)
}

/// Whichever makes less work. A sample only raises the work, so one is taken only if it matters.
fn better(
    mut cubes: FileCubes,
    best: Option<FileCubes>,
    allowance: &Allowance,
) -> Option<FileCubes> {
    if cubes.work() < work_of(&best) {
        cubes.sample_cost(allowance);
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
        let all = (sector.layouts as f64 / self.keepers as f64).ceil();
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
            self.layouts_in(sector) * (VECTORS_A_LAYOUT + vectors * passes)
        };
        self.sectors.iter().map(of_sector).sum::<f64>()
            * (self.mean_cost.steps / USUAL_STEPS).max(1.0)
    }

    /// Keeps to the layouts that play can lead to, if they are no more than `most`.
    fn seek_layouts(&mut self, most: f64, allowance: &Allowance) {
        if self.ground.endgame.is_none() {
            self.found =
                self.impatiently(|cubes| cubes.reachable(most as usize, allowance)).flatten();
        }
    }

    /// The same cubes with only the layouts that play can lead to, if those are quickly found.
    fn only_in_play(mut self, allowance: &Allowance) -> Option<FileCubes> {
        self.seek_layouts(QUICKLY_FOUND, allowance);
        self.found.as_ref()?;
        self.sample_cost(allowance);
        Some(self)
    }

    /// Runs `work`, but gives up on a layout whose turns have many stages.
    fn impatiently<T>(&mut self, work: impl FnOnce(&FileCubes) -> T) -> Option<T> {
        let usual = self.slab_limits;
        self.slab_limits = usual.for_a_sample();
        let result = catch_refusal(|| work(self));
        self.slab_limits = usual;
        result.ok()
    }

    fn sample_cost(&mut self, allowance: &Allowance) {
        if self.work() < ASTRONOMICAL {
            let sampled = self.impatiently(|cubes| cubes.mean_of_sample(allowance));
            self.mean_cost = sampled.unwrap_or(LayoutCost { steps: COUNTLESS_STEPS, seconds: 1.0 });
        }
    }

    /// The layouts that steps lead to from the start, in order, unless they are over `most`.
    fn reachable(&self, most: usize, allowance: &Allowance) -> Option<Vec<Layout>> {
        const AT_ONCE: usize = 256;
        let start = self.locate(self.keying.key_of(&self.ground.start)?)?.layout;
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
            let children_of = |cube: &mut Cube, &layout| self.children_of(layout, cube, allowance);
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
        allowance: &Allowance,
    ) -> Option<Vec<Layout>> {
        let axes = self.axes(layout).min(SLAB_AXES);
        let mut children = Vec::new();
        for first in (0..1 << self.axes(layout)).step_by(1 << axes) {
            allowance.check().ok()?;
            cube.describe(self, self.sector(layout).tier, layout, first, axes);
            allowance.spend(seconds_of(cube));
            children.extend(cube.steps.iter().map(|step| step.child));
        }
        children.sort_unstable();
        children.dedup();
        Some(children)
    }

    /// The mean cost of some layouts, which are drawn as likely as their sector is large.
    fn mean_of_sample(&self, allowance: &Allowance) -> LayoutCost {
        let mut random = fastrand::Rng::with_seed(0);
        let mut cube = Cube::default();
        let total = self.layout_count();
        let mut sum = LayoutCost::default();
        let mut drawn = 0.0;
        while drawn < SAMPLED_LAYOUTS && sum.seconds < SAMPLE_SECONDS && allowance.check().is_ok() {
            drawn += 1.0;
            let mut left = random.f64() * total;
            let sector = self.sectors.iter().find(|sector| {
                left -= self.layouts_in(sector);
                left < 0.0
            });
            let Some(layout) = sector.and_then(|it| self.some_layout(it.tier, random.u64(..)))
            else {
                continue;
            };
            let axes = self.axes(layout).min(SLAB_AXES);
            cube.describe(
                self,
                self.sector(layout).tier,
                layout,
                random.u32(..1 << self.axes(layout)) >> axes << axes,
                axes,
            );
            sum.steps += cube.steps.len() as f64;
            sum.seconds += seconds_of(&cube);
            allowance.spend(seconds_of(&cube));
        }
        LayoutCost { steps: sum.steps / drawn.max(1.0), seconds: sum.seconds / drawn.max(1.0) }
    }
}
