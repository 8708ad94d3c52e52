//! Finding the header, if there is one, and the position that each row stands for.

use crate::bitboards::internal::quote;
use crate::{Position, Rules};

use super::cells::{self, Flaw, SEPARATORS};
use super::lines::{LONGEST_ROW, Line, Lines};
use crate::program::{Failure, Result};

/// The most lines that a title, or one row, may take.
const MOST_LINES: usize = 1000;

/// One question.
#[derive(Default)]
pub struct Row {
    pub line: u64,
    position: String,
    moves: String,
    flaw: Option<String>,
}

impl Row {
    fn bad(line: &Line, flaw: impl Into<String>) -> Row {
        let position = line.text[..line.text.floor_char_boundary(1000)].to_owned();
        Row { line: line.number, position, flaw: Some(flaw.into()), ..Row::default() }
    }

    /// What the row says, to be repeated if it is bad.
    pub fn text(&self) -> &str {
        if self.position.is_empty() { &self.moves } else { &self.position }
    }

    /// Whether it stands for the start only because it names nothing else.
    pub fn is_vacant(&self) -> bool {
        self.flaw.is_none() && self.text().is_empty()
    }

    pub fn position(&self, rules: &Rules) -> std::result::Result<Position, String> {
        if let Some(flaw) = &self.flaw {
            return Err(flaw.clone());
        }
        let from = match &self.position[..] {
            "" => Ok(rules.start()),
            // Spreadsheets and word processors join three dots into an ellipsis.
            text if text.contains('…') => rules.parse(&text.replace('…', "...")),
            text => rules.parse(text),
        };
        from.map_err(|error| error.to_string())?.play(&self.moves).map_err(|error| {
            if !is_spoilt_number(&self.moves) {
                return error.to_string();
            }
            format!(
                "a spreadsheet seems to have turned the moves into the number {}, which may have \
                 lost digits; format the column as text and enter them again",
                quote(&self.moves)
            )
        })
    }
}

/// Such as `2.25258E+36`, `4453.0`, or fifteen digits padded with zeros.
fn is_spoilt_number(moves: &str) -> bool {
    let is_number = moves.starts_with(|c: char| c.is_ascii_digit())
        && moves.replace(',', ".").parse::<f64>().is_ok();
    is_number && (moves.contains(['e', 'E', '.']) || moves.len() > 15 && moves.ends_with('0'))
}

/// Where the cells that matter are.
#[derive(Clone, Copy)]
struct Header {
    separator: char,
    width: usize,
    position: Option<usize>,
    moves: Option<usize>,
}

#[derive(Clone, Copy)]
enum Layout {
    Unknown,
    /// One position a line.
    Bare,
    Headed(Header),
}

pub struct Rows<'a> {
    lines: Lines,
    rules: &'a Rules,
    layout: Layout,
}

impl Rows<'_> {
    pub fn new(lines: Lines, rules: &Rules) -> Rows<'_> {
        Rows { lines, rules, layout: Layout::Unknown }
    }

    /// At least one row and at most `most`, but none that would have to be waited for.
    pub fn next_chunk(&mut self, most: usize) -> Result<Option<Vec<Row>>> {
        let mut rows = Vec::new();
        while rows.is_empty() || self.goes_on(rows.len(), most) {
            let Some(line) = self.lines.next()? else { break };
            if line.is_too_long {
                rows.push(Row::bad(&line, format!("the row is longer than {LONGEST_ROW} bytes")));
                continue;
            }
            match self.layout {
                Layout::Headed(header) => rows.extend(self.headed(line, header)?),
                Layout::Bare => rows.extend(bare(&line)),
                Layout::Unknown => self.first(&line, &mut rows)?,
            }
        }
        Ok((!rows.is_empty()).then_some(rows))
    }

    fn goes_on(&self, rows: usize, most: usize) -> bool {
        match self.layout {
            Layout::Unknown => rows < MOST_LINES && (self.lines.is_ready() || !self.lines.is_live),
            _ => rows < most && self.lines.is_ready(),
        }
    }

    /// Lines before a header are a title, and lines before a bare position are bad rows.
    fn first(&mut self, line: &Line, rows: &mut Vec<Row>) -> Result {
        if let Some(header) = self.header(line)? {
            self.layout = Layout::Headed(header);
            rows.clear();
        } else if let Some(row) = bare(line) {
            rows.push(match row.position(self.rules) {
                Ok(_) => {
                    self.layout = Layout::Bare;
                    row
                }
                Err(_) if self.rules.start().play(row.text()).is_ok() => {
                    Row::bad(line, "this is a list of moves, and those need the header `moves`")
                }
                Err(cause) => Row::bad(line, cause),
            });
        }
        Ok(())
    }

    /// The reading of a line that finds the most of the two names, if any finds one.
    fn header(&self, line: &Line) -> Result<Option<Header>> {
        let mut readings = Vec::new();
        for separator in SEPARATORS {
            let cells = cells::split(&line.text, separator).unwrap_or_default();
            let column = |name: &str| {
                let mut found = (0..cells.len()).filter(|&i| cells[i].eq_ignore_ascii_case(name));
                match (found.next(), found.next()) {
                    (column, None) => Ok(column),
                    _ => Err(Failure::Input(format!(
                        "{}, line {}: two columns are called {name}; rename one",
                        self.lines.name, line.number
                    ))),
                }
            };
            let (position, moves) = (column("position")?, column("moves")?);
            readings.push(Header { separator, width: cells.len(), position, moves });
        }
        let names = |header: &Header| header.position.iter().chain(&header.moves).count();
        let best = readings.into_iter().rev().max_by_key(|header| (names(header), header.width));
        Ok(best.filter(|header| names(header) > 0))
    }

    fn headed(&mut self, mut line: Line, header: Header) -> Result<Option<Row>> {
        if line.text.contains('"') {
            self.join_quoted(&mut line, header)?;
        }
        let Ok(cells) = cells::split(&line.text, header.separator) else {
            return Ok(Some(Row::bad(&line, "a quote is opened and not closed")));
        };
        let cell = |column: Option<usize>| column.and_then(|i| cells.get(i).copied()).unwrap_or("");
        let (position, moves) = (cell(header.position), cell(header.moves));
        // Files that were joined repeat their header.
        if position.eq_ignore_ascii_case("position") || moves.eq_ignore_ascii_case("moves") {
            self.layout = Layout::Headed(self.header(&line)?.unwrap_or(header));
            return Ok(None);
        }
        // CSV writers quote a lone empty cell, here a list of no moves, to tell it from no row.
        let is_start = header.width == 1 && header.moves.is_some() && line.text == "\"\"";
        if cells.iter().all(|cell| cell.is_empty()) && !is_start {
            return Ok(None);
        }
        let has_surplus = cells.iter().skip(header.width).any(|cell| !cell.is_empty());
        let is_short = [header.position, header.moves].iter().flatten().all(|&i| i >= cells.len());
        let flaw = match header.moves {
            _ if is_short => Some("the row ends before its position or moves"),
            Some(_) if has_surplus => Some(
                "the row has more cells than the header, so its moves are in doubt; part moves \
                 by spaces, and quote other text",
            ),
            None if position.is_empty() => Some("the position is empty"),
            _ => None,
        };
        let (position, moves) = (position.to_owned(), moves.to_owned());
        Ok(Some(Row { line: line.number, position, moves, flaw: flaw.map(str::to_owned) }))
    }

    /// Adds the lines that a quoted cell runs over. If it never closes they stay rows of their own.
    fn join_quoted(&mut self, line: &mut Line, header: Header) -> Result {
        let flaw_of = |text: &str| cells::split(text, header.separator).err();
        let (mut text, mut taken, mut flaw) = (line.text.clone(), Vec::new(), flaw_of(&line.text));
        while let Some(Flaw::Open(column)) = flaw {
            let is_awaited =
                self.lines.is_live && [header.position, header.moves].contains(&Some(column));
            if is_awaited || taken.len() >= MOST_LINES || text.len() > LONGEST_ROW {
                break;
            }
            let Some(next) = self.lines.next()? else { break };
            text.extend(["\n", &next.text]);
            if next.text.contains('"') {
                flaw = flaw_of(&text);
            }
            taken.push(next);
        }
        match flaw {
            None => line.text = text,
            Some(_) => self.lines.unread(taken),
        }
        Ok(())
    }
}

/// A line of a file with no header, unless it is empty.
fn bare(line: &Line) -> Option<Row> {
    let separator = SEPARATORS.into_iter().find(|&it| line.text.contains(it)).unwrap_or(',');
    let Ok(mut cells) = cells::split(&line.text, separator) else {
        return Some(Row::bad(line, "a quote is opened and not closed"));
    };
    cells.retain(|cell| !cell.is_empty());
    Some(match cells[..] {
        [] => return None,
        [position] => Row { line: line.number, position: position.to_owned(), ..Row::default() },
        _ => Row::bad(line, "the row has several cells, and no header says `position` or `moves`"),
    })
}
