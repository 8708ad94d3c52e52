//! Teeko: drop four pieces, then step them into a line or a square.

use crate::games::common::king_steps::KingSteps;
use crate::geometry::Cells;
use crate::{AnyGame, Error, Family, Options};

pub(super) static FAMILY: Family = Family::new("teeko", "Teeko", build)
    .credit("John Scarne, 1937")
    .rules(
        "The players take turns to drop their four pieces on empty cells. After that a turn steps \
         one piece to an empty neighbouring cell, in any of the eight directions. Four pieces in a \
         line or in a square of 2 by 2 win, during the drops as well.",
    )
    .notation("A position is the board and the side to move. A drop is b2, a step b2-c3.")
    .readings("Sizes other than 5x5 are our own.")
    .solvable(&["size=4x3", "size=4x4", ""]);

fn build(options: &mut Options) -> Result<AnyGame, Error> {
    let grid = options.size((5, 5), (3, 3)..=(8, 8), "The board")?;
    let square = |cell| {
        [(0, 0), (1, 0), (0, 1), (1, 1)]
            .iter()
            .map(|&to| grid.step(cell, to))
            .collect::<Option<Cells>>()
    };
    let mut goals = grid.lines(4);
    goals.extend((0..grid.area()).filter_map(square));
    Ok(KingSteps::new(grid, 4, Cells::EMPTY, goals).into())
}
