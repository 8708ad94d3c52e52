//! A static B+ tree over a tier's sorted layouts.
//!
//! A hash table would be slower: the children of neighbouring layouts lie near each other, and only
//! a sorted list keeps them in the cache.

use kalmar_bitboards::internal::Layout;

use crate::kernel::Simd;

/// A node is compared with a layout in a few vector instructions, and without a branch.
const FAN_OUT: usize = 16;

type Node = [Layout; FAN_OUT];

pub struct SearchTree {
    /// From the root down. The last has the layouts, and each other the greatest under each node
    /// of the next. All are filled up with the greatest number.
    levels: Vec<Vec<Node>>,
}

impl SearchTree {
    pub fn new(sorted: Vec<Layout>) -> SearchTree {
        let mut levels = vec![nodes(sorted)];
        while levels[0].len() > 1 {
            levels.insert(0, nodes(levels[0].iter().map(|node| node[FAN_OUT - 1]).collect()));
        }
        SearchTree { levels }
    }

    /// The layouts, with the filling after them.
    #[inline(always)]
    pub fn sorted(&self) -> &[Layout] {
        self.levels[self.levels.len() - 1].as_flattened()
    }

    /// Gives each layout, which comes with a zero, its place among all. The searches go in step, so
    /// that they wait for memory together.
    ///
    /// # Panics
    /// If one is not there.
    #[inline(always)]
    pub fn find(&self, simd: Simd, sought: &mut [(Layout, usize)]) {
        for level in &self.levels {
            for (layout, place) in &mut *sought {
                *place = FAN_OUT * *place + simd.count_below(&level[*place], *layout);
            }
        }
        let sorted = self.sorted();
        let is_listed = |&(layout, place): &(Layout, usize)| sorted[place] == layout;
        assert!(sought.iter().all(is_listed), "a game's steps lead only to layouts that it lists");
    }
}

fn nodes(mut layouts: Vec<Layout>) -> Vec<Node> {
    layouts.resize(layouts.len().next_multiple_of(FAN_OUT), Layout::MAX);
    layouts.shrink_to_fit();
    bytemuck::cast_vec(layouts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_layout_is_found_at_its_place() {
        let lens = [0, 1, 15, 16, 17, 256, 257, 5000];
        for (simd, len) in Simd::supported().into_iter().flat_map(|it| lens.map(|len| (it, len))) {
            let layouts = Vec::from_iter((0..len).map(|it: Layout| (it * it) << 39));
            let mut sought = Vec::from_iter(layouts.iter().map(|&layout| (layout, 0)));
            SearchTree::new(layouts.clone()).find(simd, &mut sought);
            assert!(sought.into_iter().eq(layouts.into_iter().zip(0..)));
        }
    }
}
