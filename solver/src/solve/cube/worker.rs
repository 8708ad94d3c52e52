//! What a thread needs to work on slabs: the game's description of one, and scratch memory.

use kalmar_bitboards::LimitError;
use kalmar_bitboards::internal::Cube;

use super::Job;
use super::compiler::{Compiler, Flow};
use super::index::{Slab, TierIndex};
use super::planes::Pair;
use super::program::OpList;
use crate::kernel::{Scratch, Simd, Terminals};

#[derive(Default)]
pub struct Worker {
    /// The slab that was last described.
    pub cube: Cube,
    pub terminals: Terminals,
    child_tiers: Vec<usize>,
    pub compiler: Compiler,
    /// The ops of the page in hand, as they are read back.
    pub read_ops: OpList,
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
        job.descriptions.describe(job.cubes, index.tier, slab, &mut self.cube)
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
        self.compiler.add(simd, &self.cube, from, to, flow);
    }

    /// [`Worker::compile`], as the only slab of a program.
    #[inline(always)]
    pub fn compile_alone(&mut self, simd: Simd, from: &TierIndex, to: &TierIndex, flow: Flow) {
        self.compiler.clear();
        self.compile(simd, from, to, flow);
    }

    /// Works out `terminals` for the described slab, but for the lanes that are blocked.
    pub fn find_finished(&mut self, job: &Job, slab: &Slab) {
        let positions = job.cubes.lanes(slab.layout);
        job.simd.run(
            #[inline(always)]
            |_| self.terminals.find_finished(&self.cube, positions, job.misere),
        );
    }

    /// Works out `terminals` for the described slab.
    pub fn find_terminal(&mut self, job: &Job, slab: &Slab) {
        self.find_finished(job, slab);
        job.simd.run(
            #[inline(always)]
            |_| self.terminals.add_blocked(&self.cube, job.misere),
        );
    }
}
