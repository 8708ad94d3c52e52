//! What every layer uses, and that knows nothing of solving: sizes, clocks, progress and samples.

pub(crate) mod bits;
pub(crate) mod deadline;
pub(crate) mod memory;
pub(crate) mod mmap;
pub(crate) mod pace;
pub(crate) mod progress;
pub(crate) mod sample;
