//! The field with its two start lines, and the chips that line up on them.

use super::stacks::Stack;
use crate::board::{Board, Shade, Spot};
use crate::geometry::{Cells, Grid, Walks};
use crate::types::error::quote;
use crate::{Error, Options, Side};

/// A set of cells on the largest board.
pub(super) type Wide = Cells<7>;

pub(super) struct Field {
    /// The field and the start lines. Its ranks are numbered from 0.
    pub grid: Grid,
    /// The places of `x`'s line that are not gaps, from the left, each with its chip.
    pub line: Vec<(usize, u8)>,
    /// For each cell, where a 2, a 3 and a 4 can end. Stacks never block a walk.
    ends: Vec<[Vec<usize>; 3]>,
}

impl Field {
    pub fn read_options(options: &mut Options) -> Result<Field, Error> {
        let field = options.size((9, 9), (1, 1)..=(19, 19), "The field between the start lines")?;
        let line = options.custom(
            "chips",
            "222434323",
            &format!("{} of 2, 3, 4 and - for a gap, not all gaps", field.width()),
            "The chips of a start line, from the owner's left",
            |text| Some((read_line(text, field.width())?, text.to_owned())),
        )?;
        let is_open = options.choice(
            "home",
            &[("exit", false), ("open", true)],
            "Whether the start lines can only be left, or are cells like any other",
        )?;
        let may_revisit = options.flag("revisit", false, "Let a path use a cell twice")?;
        let grid = Grid::new(field.width(), field.height() + 2);
        let inside = Wide::below(grid.area() - grid.width()) - Wide::below(grid.width());
        let walks = Walks::new(grid);
        let open = if is_open { grid.all() } else { inside };
        let walk = if may_revisit { Walks::free } else { Walks::self_avoiding };
        let ends = |from, steps| (walk(&walks, from, steps, open) & open).without(from);
        let ends = |from| [2, 3, 4].map(|steps| ends(from, steps).iter().collect());
        Ok(Field { grid, line, ends: (0..grid.area()).map(ends).collect() })
    }

    pub fn ends(&self, stack: Stack) -> &[usize] {
        &self.ends[usize::from(stack.cell)][usize::from(stack.top) - 2]
    }

    /// A chip in a place of its owner's line, counted from that side's left.
    pub fn lined_up(&self, owner: Side, place: usize, number: u8) -> Stack {
        let file = self.line[place].0;
        Stack::chip([file, self.grid.area() - 1 - file][owner], owner, number)
    }

    pub fn chequer_colour(&self, stack: &Stack) -> usize {
        let (file, rank) = self.grid.place(stack.cell.into());
        (file + rank) as usize % 2
    }

    pub fn mirrored(&self, stack: Stack) -> Stack {
        let width = self.grid.width() as u16;
        Stack { cell: stack.cell + width - 1 - 2 * (stack.cell % width), ..stack }
    }

    pub fn name(&self, cell: usize) -> String {
        let (file, rank) = self.grid.place(cell);
        format!("{}{rank}", char::from(b'a' + file as u8))
    }

    /// Reads the ranks of a position.
    pub fn read(&self, text: &str) -> Result<Vec<Stack>, Error> {
        let (width, height) = (self.grid.width(), self.grid.height());
        let misshapen = || {
            let shape = format!("{height} ranks of {width} cells, joined by '/'");
            Error::position(format!("the board has {shape}, unlike {}", quote(text)))
        };
        if text.split('/').count() != height {
            return Err(misshapen());
        }
        let mut stacks = Vec::new();
        for (rank, mut rest) in text.rsplit('/').enumerate() {
            for cell in rank * width..(rank + 1) * width {
                rest = match rest.strip_prefix('.') {
                    Some(rest) => rest,
                    None if rest.is_empty() => return Err(misshapen()),
                    None => {
                        let (stack, rest) =
                            Stack::read(cell, rest).ok_or_else(|| no_stack(rest))?;
                        stacks.push(stack);
                        rest
                    }
                };
            }
            if !rest.is_empty() {
                return Err(misshapen());
            }
        }
        Ok(stacks)
    }

    /// A picture. `draw` finishes each cell's empty square.
    pub fn board(&self, draw: impl Fn(usize, Spot) -> Spot) -> Board {
        let mut board = self.grid.board(|cell, spot| {
            let shade = match cell / self.grid.width() {
                0 => Shade::Of(Side::X),
                rank if rank + 1 == self.grid.height() => Shade::Of(Side::O),
                _ => Shade::Plain,
            };
            draw(cell, Spot { name: self.name(cell), ..spot.shaded(shade) })
        });
        for ((_, y), label) in board.labels.iter_mut().filter(|((x, _), _)| *x < 0) {
            *label = (*y / 2).to_string();
        }
        board
    }
}

fn read_line(text: &str, width: usize) -> Option<Vec<(usize, u8)>> {
    let chips = text.bytes().enumerate().filter(|&(_, letter)| letter != b'-');
    let chip =
        |(file, letter): (usize, u8)| b"234".contains(&letter).then(|| (file, letter - b'0'));
    let line: Vec<_> = chips.map(chip).collect::<Option<_>>()?;
    (text.len() == width && !line.is_empty()).then_some(line)
}

fn no_stack(text: &str) -> Error {
    Error::position(format!(
        "{} does not begin with a stack of up to four 2s, 3s and 4s, such as x3 or x3(2:5)",
        quote(text)
    ))
}
