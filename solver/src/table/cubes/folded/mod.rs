//! Cubes with half the lanes, for games in which a layout fixes each side's number of pieces.
//!
//! All positions of such a cube have one number of ones, so its lowest axis follows from the others.
//! Folding drops that axis. The positions keep their order, and have that many ones or one fewer.
//!
//! ```text
//! unfolded lane   | axis n-1 | ... | axis 1 | axis 0 |
//! folded lane     | axis n-1 | ... | axis 1 |
//! ```

mod slab;

use std::ops::RangeInclusive;

use kalmar_bitboards::internal::{
    CONSTANT, Cube, Cubes, Guard, Key, Layout, LayoutCost, Place, Share, Step, Tier,
};
use kalmar_bitboards::{LimitError, Side};
use slab::{Fold, unfolded};

use super::CubeSource;
use super::groups::MIN_GROUPED_AXES;

/// Smaller cubes stay as they are, so that folding takes none out of the coding by groups.
const MIN_AXES: u32 = MIN_GROUPED_AXES + 1;

pub(crate) struct Folded {
    pub unfolded: CubeSource,
}

/// Whether these cubes can be folded, and are the quicker to solve for it.
pub(crate) fn is_worth_folding(cubes: &dyn Cubes, tiers: &[Tier]) -> bool {
    let has_large_cube = |tier: &Tier| tier.sizes.iter().any(|&(axes, _)| axes >= MIN_AXES);
    // A step that copies the lowest axis becomes two, and passes take their time by the step.
    cubes.has_exact_counts()
        && tiers.iter().any(has_large_cube)
        && tiers.iter().all(|tier| !tier.cyclic)
}

fn folded_axes(axes: u32) -> u32 {
    axes - u32::from(axes >= MIN_AXES)
}

impl Folded {
    pub fn new(unfolded: CubeSource) -> Option<Folded> {
        unfolded.cubes().has_exact_counts().then_some(Folded { unfolded })
    }

    #[inline]
    fn inner(&self) -> &dyn Cubes {
        self.unfolded.cubes()
    }

    #[inline]
    fn is_folded(&self, layout: Layout) -> bool {
        self.inner().axes(layout) >= MIN_AXES
    }

    /// `None` if the layout's cube stays as it is.
    #[inline]
    fn fold(&self, layout: Layout) -> Option<Fold> {
        self.is_folded(layout).then(|| Fold::new(self.inner().lanes(layout)))
    }

    /// Drops the lowest axis of each child that is folded.
    fn fold_children(&self, steps: &mut [Step]) {
        for step in steps.iter_mut().filter(|step| self.is_folded(step.child)) {
            step.sources.copy_within(1.., 0);
            step.sources[31] = CONSTANT;
            step.flips >>= 1;
        }
    }

    /// Folds what `describe` says of an unfolded slab.
    fn described(
        &self,
        layout: Layout,
        cube: &mut Cube,
        describe: impl FnOnce(&mut Cube) -> Result<(), LimitError>,
    ) -> Result<(), LimitError> {
        let fold = self.fold(layout);
        if fold.is_some() { unfolded(cube, describe) } else { describe(cube) }?;
        self.fold_children(&mut cube.steps);
        if let Some(fold) = fold {
            fold.description(cube);
        }
        Ok(())
    }
}

impl Cubes for Folded {
    fn tiers(&self) -> Vec<Tier> {
        let mut tiers = self.inner().tiers();
        for (axes, _) in tiers.iter_mut().flat_map(|tier| &mut tier.sizes) {
            *axes = folded_axes(*axes);
        }
        tiers
    }

    fn share_of_positions(&self) -> f64 {
        (2.0 * self.inner().share_of_positions()).min(1.0)
    }

    fn axes(&self, layout: Layout) -> u32 {
        folded_axes(self.inner().axes(layout))
    }

    fn lanes(&self, layout: Layout) -> Guard {
        self.fold(layout).map_or_else(|| self.inner().lanes(layout), Fold::positions)
    }

    fn describe(&self, tier: usize, layout: Layout, cube: &mut Cube) -> Result<(), LimitError> {
        self.described(layout, cube, |cube| self.inner().describe(tier, layout, cube))
    }

    fn describe_wins(
        &self,
        tier: usize,
        layout: Layout,
        cube: &mut Cube,
    ) -> Result<(), LimitError> {
        self.described(layout, cube, |cube| self.inner().describe_wins(tier, layout, cube))
    }

    fn roots(&self, layout: Layout, cube: &mut Cube) -> Option<Share> {
        let Some(fold) = self.fold(layout) else { return self.inner().roots(layout, cube) };
        let roots = unfolded(cube, |cube| self.inner().roots(layout, cube))?;
        Some(fold.share(roots, cube))
    }

    fn shares(&self, layout: Layout, view: usize, cube: &mut Cube, out: &mut Vec<Share>) {
        let Some(fold) = self.fold(layout) else {
            return self.inner().shares(layout, view, cube, out);
        };
        let first = out.len();
        unfolded(cube, |cube| self.inner().shares(layout, view, cube, out));
        for share in &mut out[first..] {
            *share = fold.share(*share, cube);
        }
    }

    fn symmetries(&self, layout: Layout, own: &mut Vec<Step>) -> u32 {
        let first = own.len();
        let weight = self.inner().symmetries(layout, own);
        if let Some(fold) = self.fold(layout) {
            self.fold_children(&mut own[first..]);
            fold.symmetries(own, first);
        }
        weight
    }

    fn locate(&self, key: Key) -> Option<Place> {
        let place = self.inner().locate(key)?;
        Some(Place { lane: place.lane >> u32::from(self.is_folded(place.layout)), ..place })
    }

    fn keys(&self, layout: Layout, entries: &[(u32, usize)], out: &mut Vec<Option<Key>>) {
        let Some(fold) = self.fold(layout) else { return self.inner().keys(layout, entries, out) };
        let entries = entries.iter().map(|&(lane, view)| (fold.unfolded_lane(lane), view));
        self.inner().keys(layout, &Vec::from_iter(entries), out);
    }

    // The rest says nothing of lanes.

    fn children(&self, tier: usize) -> Vec<usize> {
        self.inner().children(tier)
    }

    fn layouts(&self, tier: usize) -> Vec<Layout> {
        self.inner().layouts(tier)
    }

    fn has_layout(&self, tier: usize, layout: Layout) -> bool {
        self.inner().has_layout(tier, layout)
    }

    fn some_layouts(&self, tier: usize, random: &[u64], most_listed: f64) -> Vec<Layout> {
        self.inner().some_layouts(tier, random, most_listed)
    }

    fn mean_cost(&self) -> Option<LayoutCost> {
        self.inner().mean_cost()
    }

    fn views(&self) -> usize {
        self.inner().views()
    }

    fn side(&self, layout: Layout, view: usize) -> Option<Side> {
        self.inner().side(layout, view)
    }

    fn view_after(&self, view: usize, frame: u8, passes_turn: bool) -> usize {
        self.inner().view_after(view, frame, passes_turn)
    }

    fn all_arise(&self) -> bool {
        self.inner().all_arise()
    }

    fn census_unit(&self) -> u64 {
        self.inner().census_unit()
    }

    fn pieces(&self, layout: Layout) -> RangeInclusive<u32> {
        self.inner().pieces(layout)
    }
}
