//! What a thread needs to work on slabs: the game's description of one, and scratch memory.

use std::ops::Range;

use kalmar_bitboards::LimitError;
use kalmar_bitboards::internal::{Cube, End, Ending, Filter, Guard, Layout, Step};

use super::Job;
use super::index::{Slab, TierIndex};
use super::kernel::{Mask, Scratch, Simd, Vector};
use super::planes::Pair;
use super::program::Compiler;

/// The lanes of one vector in which nobody moves.
#[derive(Clone, Copy)]
pub struct Terminal {
    /// The lanes that are finished, or are no positions at all.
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
    /// What the steps of a slab have found in a dense pass.
    pub found: Vec<Pair>,
}

/// The lanes of a described slab that pass a guard and a filter.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    mask: Mask,
    filter: Filter,
    cube: &'a Cube,
}

impl<'a> Selection<'a> {
    #[inline(always)]
    pub fn new(cube: &'a Cube, when: Guard, filter: Filter) -> Self {
        Selection { mask: Mask::within(when, cube.axes), filter, cube }
    }

    #[inline(always)]
    pub fn lanes(&self, vector: usize) -> Vector {
        let leaf = || Vector(self.cube.leaves[self.filter.leaf(vector)]);
        self.mask.at(vector).map_or(Vector::ZERO, |lanes| lanes & leaf())
    }
}

impl Worker {
    /// Asks the game for a slab's endings and steps.
    #[inline(always)]
    pub fn describe(
        &mut self,
        job: &Job,
        index: &TierIndex,
        slab: &Slab,
    ) -> Result<(), LimitError> {
        self.cube.describe(job.cubes, index.tier, slab.layout, slab.first, slab.axes)
    }

    /// Takes the symmetries that keep a slab's layout for its steps.
    pub fn describe_symmetries(&mut self, job: &Job, slab: &Slab) {
        self.cube.reset(slab.first, slab.axes);
        job.cubes.symmetries(slab.layout, &mut self.cube.steps);
        self.cube.narrow();
    }

    /// Compiles the described steps that lead from tier `from` to tier `to`.
    #[inline(always)]
    pub fn compile(&mut self, simd: Simd, from: &TierIndex, to: &TierIndex, flow: Flow) {
        self.runs.clear();
        self.children.clear();
        let mut first = 0;
        // Two tiers may number their layouts alike, so the number alone does not name a child.
        for run in self.cube.steps.chunk_by(|a, b| (a.child, a.onward) == (b.child, b.onward)) {
            if from.tier + run[0].onward as usize == to.tier {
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
                let filter = self.compiler.filter(step.filter, &self.cube.leaves);
                let step = Step { filter, ..*step };
                if flow == Flow::Back {
                    self.compiler.add(simd, &step, self.cube.axes, child);
                    continue;
                }
                for reversed in step.reversed(self.cube.axes, child_axes) {
                    self.compiler.add(simd, &reversed, child_axes, child);
                }
            }
        }
        self.compiler.end_slab();
    }

    /// [`Worker::compile`], as slab 0 of a program of its own.
    #[inline(always)]
    pub fn compile_alone(&mut self, simd: Simd, from: &TierIndex, to: &TierIndex, flow: Flow) {
        self.compiler.forget_ops();
        self.compile(simd, from, to, flow);
    }

    /// Works out `terminal` for the described slab, but for the lanes that are blocked.
    #[inline(always)]
    pub fn find_finished(&mut self, job: &Job, slab: &Slab) {
        let positions = job.cubes.lanes(slab.layout).within(slab.first, slab.axes);
        let positions = Mask::within(positions.unwrap_or(Guard::ALL.counting(1, 0)), slab.axes);
        self.terminal.clear();
        for vector in 0..slab.vectors.len() {
            let all = !positions.lanes(vector);
            self.terminal.push(Terminal { all, won: Vector::ZERO, lost: Vector::ZERO });
        }
        for &End { when, filter, ending } in &self.cube.endings {
            let finished = Selection::new(&self.cube, when, filter);
            for (vector, terminal) in self.terminal.iter_mut().enumerate() {
                terminal.end(finished.lanes(vector), ending, job.misere);
            }
        }
    }

    /// Works out `terminal` for the described slab.
    #[inline(always)]
    pub fn find_terminal(&mut self, job: &Job, slab: &Slab) {
        self.find_finished(job, slab);
        self.blocked.clear();
        for terminal in &self.terminal {
            self.blocked.push(!terminal.all);
        }
        for step in &self.cube.steps {
            let legal = Selection::new(&self.cube, step.when, step.filter);
            let mut left = Vector::ZERO;
            for (vector, blocked) in self.blocked.iter_mut().enumerate() {
                *blocked &= !legal.lanes(vector);
                left |= *blocked;
            }
            if !left.any() {
                return;
            }
        }
        let otherwise = End { when: Guard::ALL, filter: Filter::ALL, ending: Ending::Lost };
        for &End { when, filter, ending } in self.cube.blocked.iter().chain([&otherwise]) {
            let ended = Selection::new(&self.cube, when, filter);
            for (vector, (terminal, &blocked)) in
                self.terminal.iter_mut().zip(&self.blocked).enumerate()
            {
                terminal.end(blocked & ended.lanes(vector), ending, job.misere);
            }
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
