//! What every layer uses, and that knows nothing of solving: sizes, files, clocks, progress and samples.

pub(crate) mod bits;
pub(crate) mod deadline;
pub(crate) mod files;
pub(crate) mod memory;
pub(crate) mod pace;
pub(crate) mod prefetch;
pub(crate) mod progress;
pub(crate) mod sample;
