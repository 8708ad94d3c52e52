//! Descriptions of slabs, kept from the census for the solve.
//!
//! A turn of several parts has hundreds of routes. Following those takes far longer than copying
//! the steps that they end as.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use kalmar_bitboards::LimitError;
use kalmar_bitboards::internal::{Cube, Cubes, Layout};
use kalmar_system::lock;
use rustc_hash::FxHashMap;

use super::budget::{Budget, Quota};
use super::index::Slab;

/// A description that took less work is made again about as quickly as it is kept.
const MIN_WORK: usize = 500;
const MAX_BYTES: u64 = 256 << 20;

/// A slab's tier, layout, first lane and axes.
type SlabKey = (usize, Layout, u32, u32);

pub struct Descriptions {
    kept: Mutex<FxHashMap<SlabKey, Arc<Cube>>>,
    /// Most games keep none, and then take no lock.
    has_any: AtomicBool,
    memory: Option<Quota>,
}

impl Descriptions {
    /// They take a part of what the plan leaves over, if each slab `is_described_twice`.
    pub fn new(budget: &Budget, is_described_twice: bool) -> Descriptions {
        let bytes = MAX_BYTES.min(budget.surplus() / 4);
        let memory = is_described_twice.then(|| budget.quota(bytes).ok()).flatten();
        Descriptions { kept: Mutex::default(), has_any: false.into(), memory }
    }

    /// Replaces `cube` by the description of a slab.
    #[inline]
    pub fn describe(
        &self,
        cubes: &dyn Cubes,
        tier: usize,
        slab: &Slab,
        cube: &mut Cube,
    ) -> Result<(), LimitError> {
        let key = (tier, slab.layout, slab.first, slab.axes);
        if self.has_any.load(Relaxed)
            && let Some(kept) = self.find(key)
        {
            cube.clone_from(&kept);
            return Ok(());
        }
        cube.describe(cubes, tier, slab.layout, slab.first, slab.axes)?;
        if cube.work >= MIN_WORK {
            self.keep(key, cube);
        }
        Ok(())
    }

    fn find(&self, key: SlabKey) -> Option<Arc<Cube>> {
        lock(&self.kept).get(&key).cloned()
    }

    fn keep(&self, key: SlabKey, cube: &Cube) {
        /// A cube's own lists, its place in the map, and the allocator's share.
        const OVERHEAD: usize = 2 * size_of::<Cube>();
        let of_ends = size_of_val(&cube.endings[..]) + size_of_val(&cube.blocked[..]);
        let bytes =
            OVERHEAD + of_ends + size_of_val(&cube.steps[..]) + size_of_val(&cube.leaves[..]);
        if self.memory.as_ref().is_some_and(|memory| memory.take(bytes)) {
            let kept = Arc::new(cube.clone());
            lock(&self.kept).insert(key, kept);
            self.has_any.store(true, Relaxed);
        }
    }
}
