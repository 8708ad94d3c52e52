//! Which cubes a block holds, and where each is in its planes.

use std::ops::Range;

use kalmar_bitboards::internal::{Cubes, Layout, MAX_AXES};

use super::bytes_of;

pub(crate) struct Shape {
    pub layouts: Vec<Layout>,
    axes: Vec<u8>,
    /// Where each cube starts in a plane, and then a plane's length, in bytes.
    starts: Vec<u32>,
    pub first_lane: u32,
}

/// The part of a cube that a block holds.
pub(crate) struct Slab {
    pub layout: Layout,
    /// Its first lane, and how many axes vary in it.
    pub first: u32,
    pub axes: u32,
    /// Where it is in each plane.
    pub bytes: Range<usize>,
}

impl Shape {
    /// The shape of planes of `len` bytes. `None` if the layouts' lanes do not just fill them.
    pub fn new(
        cubes: &dyn Cubes,
        layouts: Vec<Layout>,
        first_lane: u32,
        len: usize,
    ) -> Option<Shape> {
        let max_axes = (len.max(1).ilog2() + 3).min(MAX_AXES);
        let mut shape = Shape { layouts, axes: Vec::new(), starts: vec![0], first_lane };
        let mut end = 0u32;
        for &layout in &shape.layouts {
            let all_axes = cubes.axes(layout);
            let axes = all_axes.min(max_axes);
            if first_lane.trailing_zeros() < axes || first_lane >> all_axes != 0 {
                return None;
            }
            end = end.checked_add(bytes_of(axes) as u32)?;
            shape.axes.push(axes as u8);
            shape.starts.push(end);
        }
        (end as usize == len).then_some(shape)
    }

    /// The length of a plane.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.starts[self.layouts.len()] as usize
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.layouts[..]) + size_of_val(&self.axes[..]) + size_of_val(&self.starts[..])
    }

    pub fn slabs(&self) -> impl Iterator<Item = Slab> + '_ {
        self.slabs_from(0)
    }

    /// The slab that has a byte of the planes, and the later ones.
    pub fn slabs_from(&self, byte: usize) -> impl Iterator<Item = Slab> + '_ {
        let first = self.starts.partition_point(|&start| start as usize <= byte) - 1;
        (first..self.layouts.len()).map(|cube| self.slab(cube))
    }

    #[inline]
    pub fn slab_of(&self, layout: Layout) -> Option<Slab> {
        self.layouts.binary_search(&layout).ok().map(|cube| self.slab(cube))
    }

    #[inline]
    pub fn slab(&self, cube: usize) -> Slab {
        Slab {
            layout: self.layouts[cube],
            first: self.first_lane,
            axes: self.axes[cube].into(),
            bytes: self.starts[cube] as usize..self.starts[cube + 1] as usize,
        }
    }
}
