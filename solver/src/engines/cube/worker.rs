//! What a thread needs to work on slabs: the game's description of one, and room.

use std::ops::Range;

use kalmar_bitboards::internal::{Cube, Ending, Guard, Layout};

use super::Job;
use super::index::{Slab, TierIndex};
use super::kernel::{Mask, Scratch, Simd, Vector};
use super::planes::Pair;
use super::program::Compiler;

/// The lanes of one vector in which nobody moves.
#[derive(Clone, Copy)]
pub struct Terminal {
    /// Those that are finished, or are no positions at all.
    pub all: Vector,
    pub won: Vector,
    pub lost: Vector,
}

/// Which way the bits go along a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    /// Verdicts go from the child to the parent.
    Back,
    /// Being reachable goes from the parent to the child.
    Forward,
}

#[derive(Default)]
pub struct Worker {
    /// The slab that was last described.
    pub cube: Cube,
    pub terminal: Vec<Terminal>,
    blocked: Vec<Vector>,
    /// The runs of steps that share a child, and that child's layout and cube.
    runs: Vec<Range<usize>>,
    children: Vec<(Layout, usize)>,
    pub compiler: Compiler,
    pub scratch: Scratch,
    /// Room for a slab's results.
    pub buffer: Vec<Pair>,
}

impl Job<'_> {
    /// Asks the game for a slab's endings and steps.
    pub(super) fn describe(&self, index: &TierIndex, slab: &Slab, cube: &mut Cube) {
        cube.endings.clear();
        cube.steps.clear();
        self.cubes.describe(index.tier, slab.layout, cube);
        if !slab.is_whole {
            let Slab { first, axes, .. } = *slab;
            cube.endings
                .retain_mut(|(when, _)| when.within(first, axes).map(|it| *when = it).is_some());
            cube.steps.retain_mut(|step| step.within(first, axes).map(|it| *step = it).is_some());
        }
    }
}

impl Worker {
    #[inline(always)]
    pub fn describe(&mut self, job: &Job, index: &TierIndex, slab: &Slab) {
        job.describe(index, slab, &mut self.cube);
    }

    /// Compiles those of the described steps that lead from tier `from` to tier `to`.
    #[inline(always)]
    pub fn compile(
        &mut self,
        simd: Simd,
        slab: &Slab,
        from: &TierIndex,
        to: &TierIndex,
        flow: Flow,
    ) {
        self.runs.clear();
        self.children.clear();
        let mut first = 0;
        // Two tiers may number their layouts alike, so the number alone does not name a child.
        for run in
            self.cube.steps.chunk_by(|a, b| (a.child, a.leaves_tier) == (b.child, b.leaves_tier))
        {
            if run[0].leaves_tier == (from.tier != to.tier) {
                self.runs.push(first..first + run.len());
                self.children.push((run[0].child, 0));
            }
            first += run.len();
        }
        to.find(&mut self.children);
        for (run, &(_, cube)) in self.runs.iter().zip(&self.children) {
            let child = to.cube_at(cube);
            let child_axes = to.axes(cube);
            for step in &self.cube.steps[run.clone()] {
                if flow == Flow::Back {
                    self.compiler.add(simd, step, slab.axes, child);
                    continue;
                }
                for reversed in step.reversed(slab.axes, child_axes) {
                    self.compiler.add(simd, &reversed, child_axes, child);
                }
            }
        }
        self.compiler.end_slab();
    }

    /// [`Worker::compile`], as slab 0 of a program of its own.
    #[inline(always)]
    pub fn compile_alone(
        &mut self,
        simd: Simd,
        slab: &Slab,
        from: &TierIndex,
        to: &TierIndex,
        flow: Flow,
    ) {
        self.compiler.forget_ops();
        self.compile(simd, slab, from, to, flow);
    }

    /// Works out `terminal` for the described slab.
    #[inline(always)]
    pub fn find_terminal(&mut self, job: &Job, slab: &Slab) {
        let positions = job.cubes.lanes(slab.layout).within(slab.first, slab.axes);
        let positions = Mask::within(positions.unwrap_or(Guard::ALL.counting(1, 0)), slab.axes);
        self.terminal.clear();
        for vector in 0..slab.vectors.len() {
            self.terminal.push(Terminal {
                all: !positions.lanes(vector),
                won: Vector::ZERO,
                lost: Vector::ZERO,
            });
        }
        for &(when, ending) in &self.cube.endings {
            let when = Mask::new(when);
            for (vector, terminal) in self.terminal.iter_mut().enumerate() {
                terminal.end(when.lanes(vector), ending, job.misere);
            }
        }
        self.blocked.clear();
        for terminal in &self.terminal {
            self.blocked.push(!terminal.all);
        }
        for step in &self.cube.steps {
            let when = Mask::new(step.when);
            let mut left = Vector::ZERO;
            for (vector, blocked) in self.blocked.iter_mut().enumerate() {
                *blocked &= !when.lanes(vector);
                left |= *blocked;
            }
            if !left.any() {
                return;
            }
        }
        for (terminal, &blocked) in self.terminal.iter_mut().zip(&self.blocked) {
            terminal.end(blocked, Ending::Lost, job.misere);
        }
    }
}

impl Terminal {
    /// Ends the game in those of `lanes` that are still open.
    #[inline(always)]
    fn end(&mut self, lanes: Vector, ending: Ending, misere: bool) {
        match (ending, misere) {
            (Ending::Won, false) | (Ending::Lost, true) => self.won |= lanes & !self.all,
            (Ending::Lost, false) | (Ending::Won, true) => self.lost |= lanes & !self.all,
            (Ending::Drawn, _) => {}
        }
        self.all |= lanes;
    }
}
