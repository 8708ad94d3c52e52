//! Sizes, and how much memory there is.

mod limits;

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use kalmar_bitboards::Position;
use kalmar_bitboards::internal::quote;
use sysinfo::System;

use crate::Error;

/// An amount of memory or disk. It reads `512M` and `1.5G`, in powers of 1024.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Bytes(pub u64);

const PREFIXES: [&str; 7] = ["", "K", "M", "G", "T", "P", "E"];

impl FromStr for Bytes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Bytes, Error> {
        let upper = text.trim().to_ascii_uppercase();
        let (number, unit) = upper.split_at(upper.find(char::is_alphabetic).unwrap_or(upper.len()));
        let prefix = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(unit);
        let power = PREFIXES.iter().position(|&known| known == prefix);
        let bytes = number.trim().parse::<f64>().ok().zip(power);
        match bytes.map(|(number, power)| number * 1024f64.powi(power as i32)) {
            Some(bytes) if bytes >= 1.0 => Ok(Bytes(bytes as u64)),
            _ => Err(Error::Input(format!("{} is not a size such as 512M or 8G", quote(text)))),
        }
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let power = self.0.max(1).ilog(1024);
        let amount = self.0 as f64 / 1024f64.powi(power as i32);
        f.pad(&match self.0 {
            0..1024 => format!("{} B", self.0),
            u64::MAX => "over 16 EiB".to_owned(),
            _ => format!("{amount:.1} {}iB", PREFIXES[power as usize]),
        })
    }
}

/// The default budget: nine tenths of the memory that is free, within this process's limits.
pub fn available_memory() -> Bytes {
    const WHERE_UNKNOWN: u64 = 2 << 30;
    let root = Path::new("/");
    let limited = [limits::free_in_groups(root), limits::free_address_space(root)];
    let free = free_in_machine().unwrap_or(WHERE_UNKNOWN);
    Bytes(limited.into_iter().flatten().fold(free, u64::min) / 10 * 9)
}

fn free_in_machine() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    // On macOS, "available" includes what other programs are using.
    let unused = system.total_memory().saturating_sub(system.used_memory());
    (system.total_memory() > 0).then(|| system.available_memory().min(unused))
}

/// For a refusal: how much of a need is the same for any game, if that weighs on the budget.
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
    /// So many are part of the program's own needs.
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
