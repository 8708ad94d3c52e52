//! Boards with a column for each cell, as the data sets of machine learning have them.

use kalmar_bitboards::internal::quote;
use kalmar_bitboards::{Contents, Position, Rules, Side};

/// The cells of a game whose notation is a rectangle of letters and the side to move.
pub struct Cells {
    width: usize,
    /// Their names in the order of the notation: rank by rank from the top.
    names: Vec<String>,
}

/// Which column has each cell.
pub struct CellColumns {
    width: usize,
    columns: Vec<usize>,
    side: Option<usize>,
    /// The start's side and its [`lead`], if the counts of pieces tell who moves.
    turn_by_counts: Option<(Side, isize)>,
}

impl Cells {
    pub fn of(rules: &Rules) -> Option<Cells> {
        let start = rules.start();
        let text = start.to_string();
        let [diagram, _] = text.split(' ').collect::<Vec<_>>()[..] else { return None };
        let ranks: Vec<&str> = diagram.split('/').collect();
        let width = ranks[0].len();
        let name = |file: usize, rank: usize| format!("{}{rank}", char::from(b'a' + file as u8));
        let names =
            (1..=ranks.len()).rev().flat_map(|rank| (0..width).map(move |it| name(it, rank)));
        let is_rectangle = width <= 26 && ranks.iter().all(|rank| rank.len() == width);
        let is_board = diagram.contains(['.', 'x', 'o']);
        (is_rectangle && is_board).then(|| Cells { width, names: names.collect() })
    }

    /// The columns, if a header names every cell once.
    pub fn columns(&self, header: &[&str], rules: &Rules) -> Option<CellColumns> {
        let column = |name: &str| {
            let mut found = (0..header.len()).filter(|&i| header[i].eq_ignore_ascii_case(name));
            found.next().filter(|_| found.next().is_none())
        };
        let columns = self.names.iter().map(|name| column(name)).collect::<Option<_>>()?;
        let start = rules.start();
        let turn_by_counts =
            takes_turns_to_place(&start).then(|| (start.side(), lead(&start.to_string())));
        Some(CellColumns { width: self.width, columns, side: column("side"), turn_by_counts })
    }

    /// If a row without a header looks like such a board, what to tell the user.
    pub fn advice(&self, row: &[&str]) -> Option<String> {
        let letters = row.iter().filter(|cell| ["x", "o", "b", "."].contains(cell));
        if letters.count() < self.names.len().max(2) {
            return None;
        }
        let height = self.names.len() / self.width;
        let file = |file: usize| {
            (0..height).rev().map(move |rank| &self.names[rank * self.width + file][..])
        };
        Some(format!(
            "this has a column for each cell, so it needs a header that names them: `{}` if they \
             go rank by rank from the top, or `{}` if file by file from the bottom",
            self.names.join(","),
            (0..self.width).flat_map(file).collect::<Vec<_>>().join(",")
        ))
    }
}

impl CellColumns {
    /// The notation of a row's position.
    pub fn position(&self, row: &[&str]) -> Result<String, String> {
        let mut text = String::new();
        for (cell, &column) in self.columns.iter().enumerate() {
            if cell > 0 && cell.is_multiple_of(self.width) {
                text.push('/');
            }
            text += match *row.get(column).ok_or("the row ends before its last cell")? {
                "" | "b" | "B" | "NA" => ".",
                letter if letter.len() == 1 && letter != "/" => letter,
                other => return Err(format!("a cell is {}, and not x, o or b", quote(other))),
            };
        }
        let filled = |column: &usize| row.get(*column).filter(|cell| !matches!(**cell, "" | "NA"));
        if self.columns.iter().chain(&self.side).all(|column| filled(column).is_none()) {
            return Err("the position is empty; write b for a blank cell".to_owned());
        }
        let side = match (self.side.as_ref().and_then(filled), self.turn_by_counts) {
            (Some(side), _) => (*side).to_owned(),
            (None, Some((first, lead_at_start))) => {
                let step = if first == Side::X { 1 } else { -1 };
                match lead(&format!("{text} ")) - lead_at_start {
                    0 => first.to_string(),
                    gained if gained == step => (!first).to_string(),
                    _ => return Err("no side can be to move with so many x and o".to_owned()),
                }
            }
            (None, None) => {
                return Err(
                    "in this game the pieces do not tell who moves; add a column `side`".to_owned()
                );
            }
        };
        Ok(format!("{text} {side}"))
    }
}

/// How many pieces each side has in a position's notation.
fn counts(text: &str) -> [usize; 2] {
    let diagram = text.split(' ').next().unwrap_or_default().to_ascii_lowercase();
    Side::BOTH.map(|side| diagram.matches(side.letter()).count())
}

/// How many more pieces `x` has than `o`.
fn lead(text: &str) -> isize {
    let [x, o] = counts(text);
    x as isize - o as isize
}

/// Whether the sides take turns to add a piece, and all their pieces are written x and o.
fn takes_turns_to_place(start: &Position) -> bool {
    let Contents { is_placement, pieces, .. } = start.contents();
    let side_of = |text: &str| text.parse().ok().and_then(Side::from_letter);
    is_placement && pieces.iter().all(|piece| piece.owner == side_of(&piece.text.to_lowercase()))
}
