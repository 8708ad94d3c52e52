//! Visiting every corner of a cube in the order of the Gray code.

/// The axes to change, one after another, so that every corner but the first is come to once.
#[derive(Default)]
pub struct GrayCode {
    axes: u32,
    /// How many steps it has taken, in binary on the bits of `axes`.
    count: u32,
}

impl GrayCode {
    #[inline(always)]
    pub fn new(axes: u32) -> GrayCode {
        GrayCode { axes, count: 0 }
    }
}

impl Iterator for GrayCode {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        self.count = self.count.wrapping_sub(self.axes) & self.axes;
        (self.count != 0).then(|| self.count.trailing_zeros() as usize)
    }
}
