//! Pentana: step four pieces out of their home rank and into a line.

use crate::games::common::king_steps::KingSteps;
use crate::geometry::Cells;
use crate::{AnyGame, Error, Family, Options};

pub(super) static FAMILY: Family = Family::new("pentana", "Pentana", build)
    .credit("Larry Yoos, 1978")
    .rules(
        "Each player begins with a piece on every cell of the nearest rank. A turn steps one of \
         them to an empty neighbouring cell, in any of the eight directions. You win with all your \
         pieces in one line, other than your own home rank, or with pieces on all four corners.",
    )
    .notation("A position is the board and the side to move. A move is two cells: a1-b2.")
    .readings("A player who cannot move loses, by our general convention.")
    .solvable(&["size=3x3", "", "corners=off", "size=4x5", "size=5x4"]);

fn build(options: &mut Options) -> Result<AnyGame, Error> {
    let grid = options.size(
        (4, 4),
        (2, 3)..=(8, 8),
        "The board; its width is also each side's pieces and the length of a line",
    )?;
    let corners_win =
        options.choice("corners", &[("win", true), ("off", false)], "Whether four corners win")?;
    let width = grid.width();
    let area = grid.area();
    let home = Cells::below(width);
    let mut goals = grid.lines(width);
    goals.retain(|&line| line != home);
    if corners_win {
        goals.push([0, width - 1, area - width, area - 1].into_iter().collect());
    }
    Ok(KingSteps::new(grid, width as u32, home, goals).into())
}
