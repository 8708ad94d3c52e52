//! The two games' descriptions and options.

use super::{Position, Rays, Sparse, Stage, Style, Swish};
use crate::geometry::{Cells, Grid, Stones};
use crate::{AnyGame, Error, Family, Options, Side};

const CREDIT: &str = "Christian Freeling, GAMES magazine 53, 1984";

/// A text of the game's own, followed by the rules that both games have.
macro_rules! rules {
    ($own:literal) => {
        concat!(
            "Each player has two pieces, and hunts 19 neutral men that never move. ",
            $own,
            "\n\nMen that you take are credited to you, and a majority of all men wins; pieces \
             score nothing. A board without men is otherwise a draw. A player who cannot move \
             loses.\n\n\
             Under setup=pie, x puts two pieces of x and then two of o on the edge, and as many \
             men as wished on inner cells. The other men are the bait. Now o either takes the \
             bait and lets x start, or starts and leaves the bait to x. The starter keeps the \
             pieces as they are, or swaps the two pairs, and then moves."
        )
    };
}

const NOTATION: &str = "A position is the board, with m for a man and, under Morro's jumper=yes, \
    capitals for jumpers; the credits of x and of o; the stage, which is pieces, men, bait, pair \
    or play; and the side to move. A move is a1-g7. The set-up has cells, such as a4, and the \
    words done, bait, first, keep and swap.";

const READINGS: &str = "The magazine gives only setup=pie; the fixed start, with the pieces in the \
    corners and the bait credited to o, is a stand-in. It does not say who gets a bait that was \
    declined (see bait), nor what becomes of a player who cannot move.";

pub(in super::super) static SWISH: Family =
    Family::new("swish", "Swish", |options| build(options, Style::Jump))
        .credit(CREDIT)
        .rules(rules!(
            "A piece goes straight in any of eight directions to an empty cell. On the way it may \
             make one jump, over an unbroken run that is all men or all enemy pieces, and so take \
             that run."
        ))
        .notation(NOTATION)
        .readings(READINGS)
        .solvable(&[
            "size=4x3 total=3 setup=pie",
            "size=4x4 total=3 men=b2,c2,b3",
            "size=4x4 total=3 setup=pie",
            "size=5x4 total=3 men=b2,c3,d2",
        ]);

pub(in super::super) static MORRO: Family =
    Family::new("morro", "Morro", |options| build(options, Style::Enclose))
        .credit(CREDIT)
        .rules(rules!(
            "A piece slides like a chess queen to an empty cell. There it takes, in all eight \
             directions, each unbroken run that is all men or all enemy pieces and is closed by a \
             piece of either side. So of two enemy pieces in a row at least the near one falls."
        ))
        .notation(NOTATION)
        .readings(READINGS)
        .solvable(&[
            "size=4x3 total=3 setup=pie jumper=yes",
            "size=4x4 total=3 men=b2,c2,b3",
            "size=5x4 total=3 men=b2,c3,d2",
        ]);

fn build(options: &mut Options, style: Style) -> Result<AnyGame, Error> {
    let grid = options.size((8, 8), (3, 3)..=(11, 11), "The board")?;
    let total: u8 =
        options.number("total", 19, 1..=199, "All men, bait included: an odd number")?;
    if total.is_multiple_of(2) {
        return Err(Error::option(format!("total must be odd, unlike {total}")));
    }
    let is_fixed = options.choice(
        "setup",
        &[("fixed", true), ("pie", false)],
        "A fixed start, or the published one that the players lay out",
    )?;
    let middle = grid.list(away_from_edges(grid, 2));
    let men = options.cells("men", grid, &middle, "Where the men stand under setup=fixed")?;
    let gives_bait = options.choice(
        "bait",
        &[("second", true), ("void", false)],
        "Whether a bait that nobody chose goes to the player who moves second",
    )?;
    let is_morro = style == Style::Enclose;
    let has_jumpers = is_morro
        && options.flag("jumper", false, "Let one piece of each pair pass over anything")?;
    let may_pass = is_morro
        && options.choice(
            "bare",
            &[("lose", false), ("pass", true)],
            "Whether a player with no move loses or passes",
        )?;
    let start = match is_fixed {
        true => fixed_start(grid, men, total, gives_bait, has_jumpers)?,
        false => Position::default(),
    };
    let [x, o] = start.pieces.of;
    let game = Swish {
        rays: Rays::new(grid),
        inner: away_from_edges(grid, 1),
        pair: Sparse::new(grid.area(), 2),
        men: Sparse::new(grid.area(), total.into()),
        symmetries: grid.symmetries().keeping(&[x, o, start.jumpers, start.men]),
        grid,
        style,
        start,
        total,
        gives_bait,
        has_jumpers,
        may_pass,
    };
    Ok(game.into())
}

fn fixed_start(
    grid: Grid,
    men: Cells<2>,
    total: u8,
    gives_bait: bool,
    has_jumpers: bool,
) -> Result<Position, Error> {
    let top_left = grid.area() - grid.width();
    let bottom_right = grid.width() - 1;
    let of = [Cells::of(0).with(grid.area() - 1), Cells::of(top_left).with(bottom_right)];
    if men.meets(of[0] | of[1]) {
        return Err(Error::option("men cannot stand in a corner, where the pieces start"));
    }
    let bait = total.checked_sub(men.count() as u8).ok_or_else(|| {
        Error::option(format!("men has {} cells, which is more than total={total}", men.count()))
    })?;
    Ok(Position {
        pieces: Stones { of, side: Side::X },
        jumpers: if has_jumpers { Cells::of(0).with(top_left) } else { Cells::EMPTY },
        men,
        credits: [0, if gives_bait { bait } else { 0 }],
        stage: Stage::Play,
    })
}

/// The cells that are at least `steps` from every edge.
fn away_from_edges(grid: Grid, steps: usize) -> Cells<2> {
    let has_room = |cell| Grid::ORTHOGONAL.iter().all(|&way| grid.ray(cell, way).count() > steps);
    (0..grid.area()).filter(|&cell| has_room(cell)).collect()
}
