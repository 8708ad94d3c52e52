//! What `--mpi` does in a build without MPI.

use std::path::Path;

use crate::program::{Context, Failure, Result};
use crate::{Solver, Table};

pub fn solve(
    _: Solver,
    _: &Path,
    _: &Context,
    _: impl FnOnce(Solver) -> Result<Table>,
) -> Result<Option<Table>> {
    let advice =
        "install OpenMPI and libclang, and build with `cargo install --path solver --features mpi`";
    Err(Failure::Input("this Kalmar was built without MPI".to_owned()).advising(advice))
}
