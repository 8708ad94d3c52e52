//! What `--mpi` does in a build without MPI.

use std::path::Path;

use crate::cli::{Context, Failure, Result};
use crate::solve::Solver;
use crate::table::Table;

/// Uninhabited: without MPI no value of it exists.
pub enum Ranks {}

pub fn run(_: impl FnOnce(&Ranks) -> Result) -> Result {
    let advice =
        "install OpenMPI and libclang, and build with `cargo install --path solver --features mpi`";
    Err(Failure::Input("this Kalmar was built without MPI".to_owned()).advising(advice))
}

impl Ranks {
    pub fn is_leader(&self) -> bool {
        match *self {}
    }

    pub fn solve(
        &self,
        _: Solver,
        _: &Path,
        _: &Context,
        _: impl FnOnce(Solver) -> Result<Table>,
    ) -> Result<Option<Table>> {
        match *self {}
    }
}
