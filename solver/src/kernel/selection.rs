//! The lanes of a described slab, as vectors, that a rule selects.

use kalmar_bitboards::internal::{Cube, Filter, Guard, submasks};

use super::{Mask, VECTOR_AXES, Vector};

/// The lanes of a slab that pass a guard and a filter.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    when: Guard,
    mask: Mask,
    filter: Filter,
    cube: &'a Cube,
}

impl<'a> Selection<'a> {
    #[inline(always)]
    pub fn new(cube: &'a Cube, when: Guard, filter: Filter) -> Self {
        Selection { when, mask: Mask::within(when, cube.axes), filter, cube }
    }

    #[inline(always)]
    pub fn lanes(&self, vector: usize) -> Vector {
        match self.mask.at(vector) {
            Some(lanes) => lanes & Vector(self.cube.leaves[self.filter.leaf(vector)]),
            None => Vector::ZERO,
        }
    }

    /// Sets its lanes in a plane of the slab. Only the vectors that the guard allows are visited.
    #[inline(always)]
    pub fn add_to(&self, plane: &mut [Vector]) {
        let all = plane.len() as u32 - 1;
        let free = all & !(self.when.fixed >> VECTOR_AXES);
        let given = (all & self.when.value >> VECTOR_AXES) as usize;
        let vectors = submasks(free).map(move |chosen| chosen as usize | given);
        if self.when.counts() || self.filter != Filter::ALL {
            for vector in vectors {
                plane[vector] |= self.lanes(vector);
            }
            return;
        }
        let lanes = self.lanes(given);
        for vector in vectors {
            plane[vector] |= lanes;
        }
    }
}
