//! The ops of a tier of small cubes, compiled once and kept in the scratch file.
//!
//! Describing such a cube takes several times as long as playing its steps. The transforms stay in
//! memory, so this stops where they turn out too many.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use rayon::prelude::*;

use crate::Result;
use crate::solve::cube::budget::Lease;
use crate::solve::cube::compiler::{Compiler, Flow};
use crate::solve::cube::paged::scratch_file::{FileSlot, ScratchFile};
use crate::solve::cube::paged::{Context, PagedTier};
use crate::solve::cube::program::{Op, OpList, Transforms};
use crate::solve::cube::program_cache::{Cached, Compilers, Tables};
use crate::solve::cube::worker::Worker;

/// A cube of more vectors takes longer to unpack and pack again than to describe.
const MAX_MEAN_VECTORS: f64 = 8.0;
/// The transforms may take one part in this many of the free memory.
const SHARE: u64 = 5;
/// How many pages are compiled between two looks at whether the solve is cancelled.
const PAGES_AT_ONCE: usize = 512;

pub struct StoredOps<'a> {
    file: &'a ScratchFile,
    /// For each of the first pages, the slots of its ops and of their ends.
    pages: Vec<Option<Cached<[FileSlot; 2]>>>,
    tables: Tables,
    _memory: Lease,
}

/// Whether a tier with so many vectors and cubes has its ops stored. A cluster may have no disk.
pub fn stores_ops(vectors: f64, cubes: f64, is_cluster: bool) -> bool {
    !is_cluster && vectors <= MAX_MEAN_VECTORS * cubes
}

impl<'a> StoredOps<'a> {
    pub fn new(context: &'a Context, tier: &PagedTier) -> Result<Self> {
        let Context { job, communicator, store, .. } = context;
        let (index, file) = (&tier.index, &store.file);
        let compilers = Compilers::new();
        let (used, limit) = (AtomicU64::new(0), job.budget.free() / SHARE);
        let keep = |OpList { ops, ends }: OpList, added: u64| {
            if used.fetch_add(added, Relaxed) + added > limit {
                return Ok(None);
            }
            Ok(Some([file.write(cast_slice(&ops))?, file.write(cast_slice(&ends))?]))
        };
        let compile = |worker: &mut Worker, page| {
            let add = |compiler: &mut Compiler| {
                for slab in index.slabs(page) {
                    worker.describe(job, index, &slab)?;
                    compiler.add(job.simd, &worker.cube, index, index, Flow::Back);
                }
                Ok(())
            };
            if used.load(Relaxed) > limit { Ok(None) } else { compilers.compile(add, keep) }
        };
        let mut pages = Vec::new();
        if stores_ops(index.vectors() as f64, index.cubes() as f64, communicator.is_cluster()) {
            for chunk in tier.pages.chunks(PAGES_AT_ONCE) {
                let compiled = chunk.par_iter().map_init(Worker::default, compile);
                pages.extend(compiled.collect::<Result<Vec<_>>>()?);
                // The first sweep cancels it, once it has saved a checkpoint.
                if pages.len() < tier.pages.len() && job.meter.progress.cancelled() {
                    break;
                }
            }
        }
        let tables = compilers.finish();
        let memory = job.budget.take(tables.bytes() + size_of_val(&pages[..]) as u64)?;
        Ok(StoredOps { file, pages, tables, _memory: memory })
    }

    pub fn has(&self, page: usize) -> bool {
        self.pages.get(page).is_some_and(Option::is_some)
    }

    /// Whether most of the tier's `pages` are here.
    pub fn has_most(&self, pages: usize) -> bool {
        2 * self.pages.iter().flatten().count() > pages
    }

    /// Replaces `list` by the ops of a page that it has, and gives their transforms.
    pub fn read(&self, page: usize, list: &mut OpList) -> Result<&Transforms> {
        let cached = self.pages[page].as_ref().expect("it has the page");
        let [ops, ends] = cached.ops;
        list.ops.resize(ops.len as usize / size_of::<Op>(), Op::zeroed());
        list.ends.resize(ends.len as usize / size_of::<u32>(), 0);
        self.file.read_into(ops, cast_slice_mut(&mut list.ops))?;
        self.file.read_into(ends, cast_slice_mut(&mut list.ends))?;
        Ok(self.tables.of(cached))
    }
}

impl Drop for StoredOps<'_> {
    fn drop(&mut self) {
        let slots = self.pages.iter().flatten().flat_map(|cached| cached.ops);
        slots.for_each(|slot| self.file.release(slot));
    }
}
