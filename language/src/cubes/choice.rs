//! Choosing the cubes that make the least work.

use kalmar_bitboards::catch_refusal;
use kalmar_bitboards::internal::{Cube, Cubes, LEAF_AXES, Layout, MAX_AXES, SLAB_AXES};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::FileCubes;
use super::partition::Partition;
use super::scheme::{Scheme, possible_halves};
use crate::Compiled;
use crate::ground::effects::MOST_LETTERS;
use crate::ground::materials::Materials;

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
const SAMPLED_LAYOUTS: u64 = 24;
/// The most stages of a turn that choosing waits for.
const SAMPLED_STAGES: usize = 4096;

/// How hard to look for the layouts that can arise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// For a second or so.
    Quick,
    /// Up to so many, if there is no other hope.
    UpTo(usize),
}

/// The best cubes for a game, or why it has none.
///
/// # Errors
/// The reason, in words.
pub fn compile(compiled: &Compiled, effort: Effort) -> Result<FileCubes, String> {
    let ground = &compiled.ground;
    if ground.board.len() > 64 || ground.alphabet.len() > MOST_LETTERS {
        return Err(format!(
            "cubes take boards of up to 64 cells, and up to {} letters",
            MOST_LETTERS - 1
        ));
    }
    let too_many =
        || "its numbers of pieces and its counters combine in too many ways for cubes".to_owned();
    let whole_turns = Materials::find(ground, &[], 0).ok_or_else(too_many)?;
    let halves = possible_halves(ground);
    let half_moves = if halves.is_empty() { None } else { Materials::find(ground, &halves, 0) };
    let cubes_of = |groups: Partition| {
        let scheme = |halves, materials| {
            Scheme::new(ground, &compiled.group, groups.clone(), halves, materials)
        };
        let with_halves = half_moves.as_ref().and_then(|materials| scheme(&halves, materials));
        FileCubes::new(compiled, with_halves.or_else(|| scheme(&[], &whole_turns))?)
    };
    if compiled.is_sparse {
        let owners = cubes_of(Partition::candidates(&ground.alphabet).swap_remove(0));
        let found = owners.and_then(FileCubes::only_in_play);
        return found.ok_or_else(|| "too many layouts can arise for cubes".to_owned());
    }
    let mut candidates: Vec<FileCubes> =
        Partition::candidates(&ground.alphabet).into_iter().filter_map(cubes_of).collect();
    let too_large =
        format!("its cubes would have over {MAX_AXES} axes, or its layouts be too many to number");
    let no_axes = candidates.pop_if(|it| it.scheme.groups.len() == ground.alphabet.len());
    // Owners on the axes make the first candidate, whose layouts are the likeliest to be few.
    let is_long = candidates.iter().all(|cubes| cubes.work() > LITTLE_WORK);
    if let Some(owners) = candidates.first_mut().filter(|_| is_long) {
        owners.seek_layouts(QUICKLY_FOUND.min(owners.layout_count() * SMALL_SHARE));
    }
    let mut best = least_work(candidates, None);
    // Without axes each position is a layout. That is the last resort, and a poor one.
    if let Some(mut no_axes) = no_axes {
        let to_beat = best.as_ref().map_or(f64::INFINITY, FileCubes::work);
        let is_poor =
            to_beat > HOPELESS || best.as_ref().is_some_and(|it| it.mean_steps > MANY_STEPS);
        match effort {
            Effort::UpTo(most) if is_poor => {
                no_axes.seek_layouts((to_beat / VECTORS_A_LAYOUT).min(most as f64))
            }
            Effort::UpTo(_) if to_beat > LITTLE_WORK => {
                no_axes.seek_layouts(QUICKLY_FOUND.min(to_beat / VECTORS_A_LAYOUT * SMALL_SHARE))
            }
            _ => {}
        }
        best = least_work(vec![no_axes], best);
    }
    best.ok_or(too_large)
}

/// The best of some candidates and the `best` so far. Only those that might be are sampled.
fn least_work(mut candidates: Vec<FileCubes>, mut best: Option<FileCubes>) -> Option<FileCubes> {
    candidates.sort_by(|a, b| a.work().total_cmp(&b.work()));
    for mut cubes in candidates {
        let to_beat = best.as_ref().map_or(f64::INFINITY, FileCubes::work);
        if cubes.work() < to_beat {
            cubes.sample_steps();
            best = if cubes.work() < to_beat { Some(cubes) } else { best };
        }
    }
    best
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
        self.sectors.iter().map(of_sector).sum::<f64>() * (self.mean_steps / USUAL_STEPS).max(1.0)
    }

    /// Keeps to the layouts that play can lead to, if they are no more than `most`.
    fn seek_layouts(&mut self, most: f64) {
        if self.ground.endgame.is_none() {
            self.found = self.impatiently(|cubes| cubes.reachable(most as usize)).flatten();
        }
    }

    /// The same cubes with only the layouts that play can lead to, if those are quickly found.
    fn only_in_play(mut self) -> Option<FileCubes> {
        self.seek_layouts(QUICKLY_FOUND);
        self.found.as_ref()?;
        self.sample_steps();
        Some(self)
    }

    /// Runs `work`, but gives up on a layout whose turns have many stages.
    fn impatiently<T>(&mut self, work: impl FnOnce(&FileCubes) -> T) -> Option<T> {
        let usual = std::mem::replace(&mut self.most_stages, SAMPLED_STAGES);
        let result = catch_refusal(|| work(self));
        self.most_stages = usual;
        result.ok()
    }

    fn sample_steps(&mut self) {
        self.mean_steps =
            self.impatiently(FileCubes::mean_of_sample).unwrap_or(16.0 * SAMPLED_STAGES as f64);
    }

    /// The layouts that steps lead to from the start, in order, unless they are over `most`.
    fn reachable(&self, most: usize) -> Option<Vec<Layout>> {
        const AT_ONCE: usize = 2048;
        let start = self.locate(self.keying.key_of(&self.ground.start)?)?.layout;
        let mut found = vec![start];
        let mut seen = FxHashSet::from_iter([start]);
        let mut followed = 0;
        let mut slabs = 0;
        while followed < found.len() {
            let next = &found[followed..found.len().min(followed + AT_ONCE)];
            followed += next.len();
            slabs +=
                next.iter().map(|&it| 1 << self.axes(it).saturating_sub(SLAB_AXES)).sum::<usize>();
            if found.len() > most || slabs > 2 * most {
                return None;
            }
            let children =
                next.par_iter().map_init(Cube::default, |cube, &it| self.children_of(it, cube));
            let children: Vec<Vec<Layout>> = children.collect();
            found.extend(children.into_iter().flatten().filter(|&child| seen.insert(child)));
        }
        found.sort_unstable();
        Some(found)
    }

    fn children_of(&self, layout: Layout, cube: &mut Cube) -> Vec<Layout> {
        let axes = self.axes(layout).min(SLAB_AXES);
        let mut children = Vec::new();
        for first in (0..1 << self.axes(layout)).step_by(1 << axes) {
            cube.describe(self, self.sector(layout).tier, layout, first, axes);
            children.extend(cube.steps.iter().map(|step| step.child));
        }
        children.sort_unstable();
        children.dedup();
        children
    }

    /// The mean number of steps of some layouts, which are drawn as likely as their sector is large.
    fn mean_of_sample(&self) -> f64 {
        let mut random = fastrand::Rng::with_seed(0);
        let mut cube = Cube::default();
        let total = self.layout_count();
        let mut steps = 0;
        for _ in 0..SAMPLED_LAYOUTS {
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
            steps += cube.steps.len();
        }
        steps as f64 / SAMPLED_LAYOUTS as f64
    }
}
