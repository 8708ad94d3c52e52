//! The size of a tier, from how many layouts it has of each number of axes.

use kalmar_bitboards::internal::{SLAB_AXES, Tier};

use crate::kernel::{VECTOR_AXES, Vector, vectors};

pub trait TierSize {
    /// How many parts of at most `axes` axes its cubes have.
    fn parts(&self, axes: u32) -> f64;

    /// The most vectors that one of its cubes has.
    fn largest_cube(&self) -> usize;

    fn lanes(&self) -> f64 {
        self.parts(0)
    }

    fn vectors(&self) -> f64 {
        self.parts(VECTOR_AXES)
    }

    fn slabs(&self) -> f64 {
        self.parts(SLAB_AXES)
    }

    fn cubes(&self) -> f64 {
        self.parts(u32::MAX)
    }

    fn plane_bytes(&self) -> f64 {
        self.vectors() * size_of::<Vector>() as f64
    }
}

impl TierSize for Tier {
    fn parts(&self, axes: u32) -> f64 {
        let of_size =
            |&(own, layouts): &(u32, f64)| layouts * f64::from(own.saturating_sub(axes)).exp2();
        self.sizes.iter().map(of_size).sum()
    }

    fn largest_cube(&self) -> usize {
        vectors(self.sizes.iter().map(|&(axes, _)| axes).max().unwrap_or(0))
    }
}
