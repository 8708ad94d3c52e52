//! Finding out how a file is laid out, and reading its rows.

use std::rc::Rc;

use super::boards::Cells;
use super::cells::{self, Flaw, SEPARATORS};
use super::header::Header;
use super::json;
use super::lines::{LONGEST_ROW, Line, Lines};
use super::row::{Row, trailing_score};
use crate::Rules;
use crate::program::{Failure, Result};

/// The most lines that a title, or one row, may take.
const MOST_LINES: usize = 1000;

#[derive(Clone)]
enum Layout {
    Unknown,
    /// One position a line.
    Bare,
    Headed(Rc<Header>),
    Json,
}

pub struct Rows<'a> {
    lines: Lines,
    rules: &'a Rules,
    layout: Layout,
    /// Whether a row with no header is a list of moves, and not a position.
    has_games: bool,
}

impl Rows<'_> {
    pub fn new(lines: Lines, rules: &Rules) -> Rows<'_> {
        let layout = if lines.is_json_document { Layout::Json } else { Layout::Unknown };
        Rows { lines, rules, layout, has_games: false }
    }

    pub fn of_games(lines: Lines, rules: &Rules) -> Rows<'_> {
        Rows { has_games: true, ..Rows::new(lines, rules) }
    }

    fn bare(&self, line: &Line) -> Option<Row> {
        if self.has_games { bare_game(line) } else { bare(line) }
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
            match self.layout.clone() {
                Layout::Headed(header) => rows.extend(self.headed(line, &header)?),
                Layout::Bare => rows.extend(self.bare(&line)),
                Layout::Json => rows.extend(json::row(&line)),
                Layout::Unknown => self.first(line, &mut rows)?,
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

    /// Lines before a header are a title, and lines before any other first row are bad rows.
    fn first(&mut self, line: Line, rows: &mut Vec<Row>) -> Result {
        let start = self.rules.start();
        if json::is_object(&line) {
            self.layout = Layout::Json;
            self.lines.unread(vec![line]);
        } else if let Some(header) = self.header(&line)? {
            self.layout = Layout::Headed(Rc::new(header));
            rows.clear();
        } else if trailing_score(&line.text, &start).is_some() {
            self.layout = Layout::Headed(Rc::new(Header::moves_and_score()));
            self.lines.unread(vec![line]);
        } else if let Some(row) = self.bare(&line) {
            let Err(cause) = row.position(self.rules) else {
                self.layout = Layout::Bare;
                rows.push(row);
                return Ok(());
            };
            let cells = cells::split(&line.text, separator(&line)).unwrap_or_default();
            if let Some(advice) = Cells::of(self.rules).and_then(|it| it.advice(&cells)) {
                return Err(self.refusal(&line, &advice));
            }
            rows.push(match start.play(row.text()) {
                Ok(_) => {
                    Row::bad(&line, "this is a list of moves, and those need the header `moves`")
                }
                Err(_) => Row::bad(&line, cause),
            });
        }
        Ok(())
    }

    fn header(&self, line: &Line) -> Result<Option<Header>> {
        Header::read(line, self.rules).map_err(|cause| self.refusal(line, &cause))
    }

    /// The failure of the whole file.
    fn refusal(&self, line: &Line, cause: &str) -> Failure {
        Failure::Input(format!("{}, line {}: {cause}", self.lines.name, line.number))
    }

    fn headed(&mut self, mut line: Line, header: &Header) -> Result<Option<Row>> {
        if line.text.contains('"') {
            self.join_quoted(&mut line, header)?;
        }
        let Ok(cells) = cells::split(&line.text, header.separator) else {
            return Ok(Some(Row::bad(&line, "a quote is opened and not closed")));
        };
        if header.is_repeated_by(&cells)
            && let Some(repeated) = self.header(&line)?
        {
            self.layout = Layout::Headed(Rc::new(repeated));
            return Ok(None);
        }
        Ok(header.row(&line, &cells))
    }

    /// Adds the lines that a quoted cell runs over. If it never closes they stay rows of their own.
    fn join_quoted(&mut self, line: &mut Line, header: &Header) -> Result {
        let flaw_of = |text: &str| cells::split(text, header.separator).err();
        let mut text = line.text.clone();
        let mut flaw = flaw_of(&text);
        let mut taken = Vec::new();
        while let Some(Flaw::Open(column)) = flaw {
            let is_awaited = self.lines.is_live && header.is_wanted(column);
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

/// What parts the cells of a line that has no header.
fn separator(line: &Line) -> char {
    SEPARATORS.into_iter().find(|&it| line.text.contains(it)).unwrap_or(',')
}

/// A line of a file with no header, unless it is empty.
fn bare(line: &Line) -> Option<Row> {
    let Ok(mut cells) = cells::split(&line.text, separator(line)) else {
        return Some(Row::bad(line, "a quote is opened and not closed"));
    };
    cells.retain(|cell| !cell.is_empty());
    Some(match cells[..] {
        [] => return None,
        [position] => Row::new(line, position, ""),
        _ => Row::bad(line, "the row has several cells, and no header says `position` or `moves`"),
    })
}

/// A game on a line with no header, unless it is empty. Its moves may each have a cell.
fn bare_game(line: &Line) -> Option<Row> {
    let Ok(cells) = cells::split(&line.text, separator(line)) else {
        return Some(Row::bad(line, "a quote is opened and not closed"));
    };
    let moves = cells.join(" ");
    (!moves.trim().is_empty()).then(|| Row::new(line, "", moves.trim()))
}
