//! The three games, and the board that each lays out.

use super::game;
use super::lattice::{Lattice, Material};
use crate::board::At;
use crate::games::common::score::Komi;
use crate::{AnyGame, Error, Family, Options};

const STICK_NOTATION: &str = "A position is the board, x's lead in points, and the side to move. \
    The board has * for a dot, _ for a box, . for an open side, and - or | for a drawn one. A move \
    is a side's two dots, the left or lower one first: a1-b1, a1-a2. The bottom-left dot is a1.";

pub(crate) static DOTS_AND_BOXES: Family =
    Family::new("dots-and-boxes", "Dots and Boxes", dots_and_boxes)
        .credit("Édouard Lucas, 1889")
        .rules(
            "A move joins two neighbouring dots. Whoever draws the fourth side of a box scores a \
             point for it and must move once more, though nobody has to take a box. When every \
             side is drawn, the higher score wins.",
        )
        .notation(STICK_NOTATION)
        .readings(
            "The game has no fixed size; 5x5 boxes is our choice. Pergioco (July 1981) describes \
             it both with and without a ready-drawn outline: see the option border.",
        )
        .solvable(&["size=2x2", "size=3x3 border=drawn", "size=3x2", "size=3x3"]);

pub(crate) static SQUARESVILLE: Family = Family::new("squaresville", "Squaresville", squaresville)
    .credit("Designer uncredited, Cadaco, 1968")
    .rules(
        "Dots and Boxes on a town plan of 10x10 blocks, where some walls already stand. A move \
         lays one more. Whoever closes a block scores 1, or 2 if it is gold, and must move once \
         more. When every wall stands, the higher score wins.",
    )
    .notation(STICK_NOTATION)
    .readings(
        "The plan is a model's transcription of a photograph. The printed rules never mention its \
         walls, but the box holds too few sticks to do without them: see the option walls. The \
         smaller boards, cut from the plan's bottom-left corner, are our own.",
    )
    .solvable(&["size=4x2", "size=3x3", "size=4x3"]);

pub(crate) static PEGPEN: Family = Family::new("pegpen", "The Game of Pegpen", pegpen)
    .credit("Designer uncredited, Stoll & Edwards, 1929")
    .rules(
        "Each of the 25 pens is ringed by eight holes, which it shares with its neighbours. A move \
         puts a peg in any empty hole. Whoever fills the last hole round a pen scores a point for \
         it and must move once more. When every hole is full, the higher score wins.",
    )
    .notation(
        "A position is the board, x's lead in points, and the side to move. The board has _ for a \
         pen, . for an empty hole and * for a peg. A move is the hole: c3.",
    )
    .readings(
        "The leaflet expects a player to close every pen on offer, but does not say that they \
         must: see the option take.",
    )
    .solvable(&["size=2x1", "size=3x1", "size=2x2"]);

fn dots_and_boxes(options: &mut Options) -> Result<AnyGame, Error> {
    let size = options.size((5, 5), (1, 1)..=(15, 15), "The boxes, not the dots")?;
    let outlined = options.choice(
        "border",
        &[("open", false), ("drawn", true)],
        "Whether the outline is there from the start",
    )?;
    if outlined && size.area() == 1 {
        return Err(Error::option("border=drawn leaves nothing to draw on size=1x1"));
    }
    let (right, top) = (2 * size.width() as i32, 2 * size.height() as i32);
    let is_wall = |(x, y): At| outlined && (x == 0 || y == 0 || x == right || y == top);
    let lattice = Lattice::new(size, Material::Sticks, is_wall, |_| false);
    Ok(game(lattice, false, Komi::option(options)?))
}

/// Squaresville's lattice, with its walls and its gold blocks.
const TOWN: [&[u8; 21]; 21] = [
    b"+ +-+ + + + + + + + +",
    b"|. .|. . . .|.|. G . ",
    b"+ + + + + +-+ + +-+ +",
    b"|.|G . . .|. G . .|. ",
    b"+ + +-+ +-+ +-+-+ + +",
    b"|. . .|. G . . . .|. ",
    b"+-+ + +-+ +-+ + + +-+",
    b" . .|. . . . . G . . ",
    b"+-+ + +-+ + +-+ + + +",
    b" . G . .|. . . .|. .|",
    b"+ +-+ + +-+ + + + + +",
    b" . . .|. . G|.|. . . ",
    b"+-+ + + + + + +-+ + +",
    b"|. . G .|. .|. G . . ",
    b"+ + +-+-+ +-+ + + + +",
    b" . .|. . G . . .|. .|",
    b"+-+ + + +-+ +-+ +-+ +",
    b"|G .|.|. . . . .|. G|",
    b"+ + + + + +-+ + + + +",
    b" . . G .|. .|.|G . . ",
    b"+-+-+-+ +-+ + + + + +",
];

fn squaresville(options: &mut Options) -> Result<AnyGame, Error> {
    let size = options.size((10, 10), (1, 1)..=(10, 10), "The blocks, from the bottom left")?;
    let walled = options.choice(
        "walls",
        &[("printed", true), ("none", false)],
        "Whether the walls on the plan stand from the start",
    )?;
    let printed = |(x, y): At| TOWN[TOWN.len() - 1 - y as usize][x as usize];
    let is_wall = |at| walled && printed(at) != b' ';
    let lattice = Lattice::new(size, Material::Sticks, is_wall, |at| printed(at) == b'G');
    Ok(game(lattice, false, Komi::option(options)?))
}

fn pegpen(options: &mut Options) -> Result<AnyGame, Error> {
    let size = options.size((5, 5), (1, 1)..=(12, 12), "The pens")?;
    let must_take = options.choice(
        "take",
        &[("optional", false), ("forced", true)],
        "Whether a player who can close a pen must close one",
    )?;
    let lattice = Lattice::new(size, Material::Pegs, |_| false, |_| false);
    Ok(game(lattice, must_take, Komi::option(options)?))
}
