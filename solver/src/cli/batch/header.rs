//! The header of a table of positions, and the rows under it.

use kalmar_bitboards::Rules;

use super::boards::{CellColumns, Cells};
use super::cells::{self, SEPARATORS};
use super::lines::Line;
use super::row::Row;

/// Where the cells that matter are.
pub struct Header {
    pub separator: char,
    width: usize,
    position: Option<usize>,
    moves: Option<usize>,
    /// Instead of `position`.
    board: Option<CellColumns>,
}

impl Header {
    /// `moves score`, parted by spaces: the form of the published Connect Four test sets.
    pub fn moves_and_score() -> Header {
        Header { separator: ' ', width: 2, position: None, moves: Some(0), board: None }
    }

    /// The reading of a line that finds the most names, if any finds one.
    pub fn read(line: &Line, rules: &Rules) -> Result<Option<Header>, String> {
        if let Ok([moves, score]) = cells::split(&line.text, ' ').as_deref()
            && !line.text.contains('\t')
            && moves.eq_ignore_ascii_case("moves")
            && score.eq_ignore_ascii_case("score")
        {
            return Ok(Some(Header::moves_and_score()));
        }
        let mut readings = Vec::new();
        for separator in SEPARATORS {
            let names = cells::split(&line.text, separator).unwrap_or_default();
            let column = |name: &str| {
                let mut found = (0..names.len()).filter(|&i| names[i].eq_ignore_ascii_case(name));
                match (found.next(), found.next()) {
                    (column, None) => Ok(column),
                    _ => Err(format!("two columns are called {name}; rename one")),
                }
            };
            let position = column("position")?;
            let cells = position.is_none().then(|| Cells::of(rules)).flatten();
            readings.push(Header {
                separator,
                width: names.len(),
                position,
                moves: column("moves")?,
                board: cells.and_then(|cells| cells.columns(&names, rules)),
            });
        }
        let best = readings.into_iter().rev().max_by_key(|header| (header.names(), header.width));
        Ok(best.filter(|header| header.names() > 0))
    }

    fn names(&self) -> usize {
        self.position.iter().chain(&self.moves).count() + usize::from(self.board.is_some())
    }

    /// Whether a column holds the position or the moves.
    pub fn is_wanted(&self, column: usize) -> bool {
        [self.position, self.moves].contains(&Some(column))
    }

    /// Whether it is the word `moves` and nothing else.
    pub fn is_moves_alone(&self) -> bool {
        self.width == 1 && self.moves.is_some()
    }

    /// The cell that would hold a row's moves: the first, unless their column is there.
    pub fn moves_cell<'a>(&self, cells: &[&'a str]) -> Option<&'a str> {
        self.moves.and_then(|column| cells.get(column)).or(cells.first()).copied()
    }

    /// Whether a row is a header again, as in files that were joined.
    pub fn is_repeated_by(&self, cells: &[&str]) -> bool {
        let has = |column, name: &str| cell(cells, column).eq_ignore_ascii_case(name);
        let names_a_cell = || cells.iter().any(|cell| cell.eq_ignore_ascii_case("a1"));
        has(self.position, "position")
            || has(self.moves, "moves")
            || self.board.as_ref().is_some_and(|it| it.position(cells).is_err() && names_a_cell())
    }

    /// The row of a line with these cells, unless it is empty.
    pub fn row(&self, line: &Line, cells: &[&str]) -> Option<Row> {
        let is_lone_cell = self.width == 1 && line.text == cells::LONE_EMPTY_CELL;
        if cells.iter().all(|cell| cell.is_empty()) && !is_lone_cell {
            return None;
        }
        let moves = cell(cells, self.moves);
        let row = match self.board.as_ref().map(|board| board.position(cells)) {
            Some(Ok(position)) => Row::new(line, &position, moves),
            Some(Err(flaw)) => return Some(Row::bad(line, flaw)),
            None => Row::new(line, cell(cells, self.position), moves),
        };
        let has_surplus = cells.iter().skip(self.width).any(|cell| !cell.is_empty());
        let is_short = self.position.iter().chain(&self.moves).all(|&i| i >= cells.len());
        Some(match self.moves {
            _ if is_short && self.board.is_none() => {
                row.flawed("the row ends before its position or moves")
            }
            Some(_) if has_surplus && self.separator == ' ' => {
                row.flawed("the row has more than moves and a score; run the moves together")
            }
            Some(_) if has_surplus => row.flawed(
                "the row has more cells than the header, so its moves are in doubt; part moves \
                 by spaces, and quote other text",
            ),
            _ if self.position.is_some() => row.not_vacant(),
            _ => row,
        })
    }
}

/// A column's text. R writes `NA` for an empty cell.
fn cell<'a>(cells: &[&'a str], column: Option<usize>) -> &'a str {
    column.and_then(|column| cells.get(column).copied()).filter(|&it| it != "NA").unwrap_or("")
}
