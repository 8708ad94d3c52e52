//! Sizes, and how much memory there is.

use std::fmt;
use std::str::FromStr;

use kalmar_bitboards::Position;
use kalmar_bitboards::internal::quote;
use kalmar_system::Refused;
use kalmar_system::memory::{self, Pages};
use rayon::prelude::*;
use unit_prefix::NumberPrefix;

use crate::Error;

/// An amount of memory or disk. It reads `512M` and `1.5G`, in powers of 1024.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Bytes(pub u64);

/// What the program takes whatever its work, which is mostly its code.
pub(crate) const PROGRAM: Bytes = Bytes(20 << 20);

impl Bytes {
    /// What a budget leaves beside the program. A tiny one still leaves a quarter.
    pub(crate) fn beside_program(self) -> Bytes {
        Bytes(self.0.saturating_sub(PROGRAM.0).max(self.0 / 4))
    }
}

impl FromStr for Bytes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Bytes, Error> {
        match parse_size::Config::new().with_binary().parse_size(text.trim()) {
            Ok(bytes @ 1..) => Ok(Bytes(bytes)),
            _ => Err(Error::Input(format!("{} is not a size such as 512M or 8G", quote(text)))),
        }
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match NumberPrefix::binary(self.0 as f64) {
            _ if self.0 == u64::MAX => "over 16 EiB".to_owned(),
            NumberPrefix::Standalone(bytes) => format!("{bytes} B"),
            NumberPrefix::Prefixed(prefix, amount) => format!("{amount:.1} {prefix}B"),
        })
    }
}

/// The default budget: nine tenths of the memory that is free, within this process's limits.
pub fn available_memory() -> Bytes {
    within_rlimits(Bytes(memory::free() / 10 * 9))
}

/// Lowers a budget to nine tenths of what `ulimit -v` and `ulimit -d` leave.
/// Past those limits an allocation fails, and Rust aborts.
pub(crate) fn within_rlimits(budget: Bytes) -> Bytes {
    memory::left_by_rlimits().map_or(budget, |left| budget.min(Bytes(left / 10 * 9)))
}

impl From<Refused> for Error {
    fn from(Refused(bytes): Refused) -> Error {
        Error::TooLarge(format!("the system refuses another {} of memory", Bytes(bytes as u64)))
    }
}

/// A remark for an out-of-memory message, if the threads' `fixed` buffers take much of the budget.
pub(crate) fn for_threads(fixed: Bytes, budget: Bytes) -> String {
    let threads = rayon::current_num_threads();
    match threads {
        _ if fixed.0 < budget.0 / 4 => String::new(),
        1 => format!(" ({fixed} of it for the program and its buffers)"),
        _ => format!(" ({fixed} of it for the buffers of {threads} threads; fewer need less)"),
    }
}

/// Refuses a position with so many moves that a list of them would break the budget by itself.
pub(crate) fn check_room_for_moves(position: &Position, budget: Bytes) -> Result<(), Error> {
    /// A move with its name and its position, in a few copies.
    const MOVE_BYTES: f64 = 1500.0;
    /// A list this short is within the program's own overhead.
    const FEW_MOVES: f64 = 4000.0;
    // Where moves run out as play goes on, the first position has twice the mean.
    let moves = position.size_bounds().map_or(0.0, |bounds| 2.0 * bounds.mean_moves);
    let needed = Bytes((moves * MOVE_BYTES) as u64);
    if moves <= FEW_MOVES || needed <= budget {
        return Ok(());
    }
    Err(Error::TooLarge(format!(
        "{} has about {moves:.0} moves, which need {needed} of memory, where there is {budget}",
        quote(&position.to_string())
    )))
}

/// Zeroed huge pages that one thread is about to fill. All threads fault them in first.
pub(crate) fn faulted_pages(bytes: usize) -> Result<Pages, Refused> {
    const HUGE_PAGE: usize = 2 << 20;
    let mut pages = memory::huge_pages(bytes)?;
    pages.par_chunks_mut(HUGE_PAGE).for_each(|page| page[0] = std::hint::black_box(0));
    Ok(pages)
}
