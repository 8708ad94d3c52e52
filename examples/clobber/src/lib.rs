//! Clobber: a piece moves on to an enemy beside it and takes it. Who cannot move loses.

mod cubes;

use kalmar::bitboards::board::Board;
use kalmar::bitboards::geometry::{Cells, Grid, Stones, Symmetries};
use kalmar::bitboards::stone_cubes::{Cubes, owner_cubes};
use kalmar::bitboards::{AnyGame, Error, Family, Game, KeyReader, KeyWriter, Options};
use kalmar::{Outcome, Side};

pub static CLOBBER: Family = Family::new("clobber", "Clobber", build);

#[derive(Clone)]
struct Clobber {
    grid: Grid,
    /// The cells beside each cell.
    neighbours: Vec<Cells>,
    start: Stones,
    symmetries: Symmetries,
}

fn build(options: &mut Options) -> Result<AnyGame, Error> {
    let grid = options.size((4, 4), (2, 2)..=(5, 5), "The board")?;
    let is_dark = |&cell: &usize| (cell / grid.width() + cell % grid.width()).is_multiple_of(2);
    let dark: Cells = (0..grid.area()).filter(is_dark).collect();
    let clobber = Clobber {
        grid,
        neighbours: grid.neighbours(&Grid::ORTHOGONAL),
        start: Stones::new(Side::X, dark, grid.all() - dark),
        symmetries: grid.symmetries().keeping(&[dark]),
    };
    Ok(clobber.into())
}

impl Game for Clobber {
    type Position = Stones;
    type Move = (usize, usize);

    fn start(&self) -> Stones {
        self.start
    }

    fn side(&self, position: &Stones) -> Side {
        position.side
    }

    fn outcome(&self, _: &Stones) -> Option<Outcome> {
        None
    }

    fn moves(&self, position: &Stones, mut each: impl FnMut((usize, usize), Stones)) {
        for from in position.mine().iter() {
            for to in (self.neighbours[from] & position.theirs()).iter() {
                let mine = position.mine().without(from).with(to);
                each((from, to), position.after(mine, position.theirs().without(to)));
            }
        }
    }

    fn move_name(&self, _: &Stones, (from, to): (usize, usize)) -> String {
        format!("{}x{}", self.grid.name(from), self.grid.name(to))
    }

    fn write(&self, position: &Stones, out: &mut String) {
        position.write(self.grid, out);
    }

    fn parse(&self, fields: &[&str], side: Side) -> Result<Stones, Error> {
        Stones::read(self.grid, fields[0], side, u32::MAX)
    }

    fn pack(&self, position: &Stones, key: &mut KeyWriter) {
        position.pack(self.grid.area(), key);
    }

    fn unpack(&self, key: &mut KeyReader) -> Stones {
        Stones::unpack(self.grid.area(), key)
    }

    fn board(&self, position: &Stones) -> Board {
        position.board(self.grid)
    }

    fn pieces(&self, position: &Stones) -> u32 {
        position.occupied().count()
    }

    fn images(&self, position: &Stones, each: impl FnMut(Stones)) {
        self.symmetries.all().map(|k| position.image(&self.symmetries, k)).for_each(each);
    }

    fn cubes(&self, symmetric: bool) -> Option<Box<dyn Cubes>> {
        let symmetries = self.symmetries.if_used(symmetric);
        owner_cubes(self.clone(), self.grid.area(), symmetries, |cell| cell)
    }
}
