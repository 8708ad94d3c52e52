//! What a thread needs to work on slabs: the game's description of one, and scratch memory.

use std::ops::Range;

use kalmar_bitboards::LimitError;
use kalmar_bitboards::internal::{Cube, Filter, Layout, Step};

use super::Job;
use super::index::{Slab, TierIndex};
use super::planes::Pair;
use super::program::Compiler;
use crate::kernel::{Scratch, Simd, Terminals};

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
    pub terminals: Terminals,
    /// The runs of steps that share a child, and that child's layout and cube.
    runs: Vec<Range<usize>>,
    children: Vec<(Layout, usize)>,
    reversed: Vec<Step>,
    child_tiers: Vec<usize>,
    pub compiler: Compiler,
    pub scratch: Scratch,
    /// What the steps of a slab have found in a dense pass.
    pub found: Vec<Pair>,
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

    /// Notes the tiers that the described steps lead to, since a slab reaches few of a tier's many.
    pub fn note_child_tiers(&mut self, index: &TierIndex) {
        self.child_tiers.clear();
        for run in self.cube.steps.chunk_by(|a, b| a.onward == b.onward) {
            let tier = index.tier + run[0].onward as usize;
            if !self.child_tiers.contains(&tier) {
                self.child_tiers.push(tier);
            }
        }
    }

    /// Whether that tier has been [noted](Worker::note_child_tiers).
    #[inline(always)]
    pub fn leads_to(&self, child: &TierIndex) -> bool {
        self.child_tiers.contains(&child.tier)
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
        to.layouts.find(&mut self.children);
        let mut steps = &self.cube.steps;
        if flow == Flow::Forward {
            self.reversed.clear();
            for (run, &(_, cube)) in self.runs.iter_mut().zip(&self.children) {
                let first = self.reversed.len();
                for step in &steps[run.clone()] {
                    step.reverse(self.cube.axes, to.axes(cube), &mut self.reversed);
                }
                *run = first..self.reversed.len();
            }
            steps = &self.reversed;
        }
        // The filter of the last step, in the cube and in the program. Many steps share one.
        let mut filters = (Filter::ALL, Filter::ALL);
        for (run, &(_, cube)) in self.runs.iter().zip(&self.children) {
            let axes = if flow == Flow::Back { self.cube.axes } else { to.axes(cube) };
            for step in &steps[run.clone()] {
                if step.filter != filters.0 {
                    filters = (step.filter, self.compiler.filter(step.filter, &self.cube.leaves));
                }
                self.compiler.add(simd, step, filters.1, axes, to.cube_at(cube));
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

    /// Works out `terminals` for the described slab, but for the lanes that are blocked.
    #[inline(always)]
    pub fn find_finished(&mut self, job: &Job, slab: &Slab) {
        self.terminals.find_finished(&self.cube, job.cubes.lanes(slab.layout), job.misere);
    }

    /// Works out `terminals` for the described slab.
    #[inline(always)]
    pub fn find_terminal(&mut self, job: &Job, slab: &Slab) {
        self.find_finished(job, slab);
        self.terminals.add_blocked(&self.cube, job.misere);
    }
}
