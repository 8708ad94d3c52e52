//! Finding out how a file is laid out, and reading its rows.

use std::rc::Rc;

use kalmar_bitboards::Rules;

use super::boards::Cells;
use super::cells::{self, Flaw, SEPARATORS};
use super::header::Header;
use super::lines::{Line, Lines, MAX_LINES, MAX_ROW_BYTES};
use super::records::Records;
use super::row::{Row, trailing_score};
use super::{json, movetext, title};
use crate::cli::{Failure, Result};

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
    /// If the file has games. A row with no header is then a list of moves, and not a position.
    records: Option<Records<'a>>,
}

impl Rows<'_> {
    pub fn new(lines: Lines, rules: &Rules) -> Rows<'_> {
        let layout = if lines.document.is_some() { Layout::Json } else { Layout::Unknown };
        Rows { lines, rules, layout, records: None }
    }

    pub fn of_games(lines: Lines, rules: &Rules) -> Rows<'_> {
        Rows { records: Some(Records::new(rules)), ..Rows::new(lines, rules) }
    }

    fn bare(&self, line: &Line) -> Option<Row> {
        if self.records.is_some() { bare_game(line) } else { bare(line) }
    }

    /// At least one row and at most `most`, but none that would have to be waited for.
    pub fn next_chunk(&mut self, most: usize) -> Result<Option<Vec<Row>>> {
        let mut rows = Vec::new();
        while rows.is_empty() || self.goes_on(rows.len(), most) {
            let Some(line) = self.lines.next()? else {
                self.finish_record(&mut rows);
                break;
            };
            if let Some(flaw) = &line.flaw {
                self.finish_record(&mut rows);
                rows.push(Row::bad(&line, flaw));
            } else if !self.take_into_record(&line, &mut rows)? {
                self.read(line, &mut rows)?;
            }
        }
        Ok((!rows.is_empty()).then_some(rows))
    }

    fn read(&mut self, mut line: Line, rows: &mut Vec<Row>) -> Result {
        let row = match self.layout.clone() {
            Layout::Headed(header) => self.headed(&mut line, &header)?,
            Layout::Json => json::row(&line),
            Layout::Bare => self.bare(&line),
            Layout::Unknown => return self.first(line, rows),
        };
        rows.extend(match &self.records {
            Some(records) => row.map(|row| records.in_cell(&line, row)),
            None => row,
        });
        Ok(())
    }

    /// Whether the line is part of a game record, which may run over several.
    fn take_into_record(&mut self, line: &Line, rows: &mut Vec<Row>) -> Result<bool> {
        let may_be_part = self.records.is_some()
            && match &self.layout {
                Layout::Unknown if movetext::begins_with_tag(&line.text) => true,
                Layout::Unknown => !json::is_object(line) && self.header(line)?.is_none(),
                Layout::Bare => true,
                Layout::Headed(header) => {
                    header.is_moves_alone()
                        && !line.text.starts_with('"')
                        && !header.is_repeated_by(&[line.text.trim()])
                }
                Layout::Json => false,
            };
        let Some(records) = self.records.as_mut().filter(|_| may_be_part) else {
            self.finish_record(rows);
            return Ok(false);
        };
        let is_taken = records.take(line, &mut self.lines, rows)?;
        if records.has_begun && matches!(self.layout, Layout::Unknown) {
            self.layout = Layout::Bare;
        }
        Ok(is_taken)
    }

    fn finish_record(&mut self, rows: &mut Vec<Row>) {
        self.records.iter_mut().for_each(|records| records.finish(rows));
    }

    fn goes_on(&self, rows: usize, most: usize) -> bool {
        match self.layout {
            Layout::Unknown => rows < MAX_LINES && (self.lines.is_ready() || !self.lines.is_live),
            _ => rows < most && self.lines.is_ready(),
        }
    }

    /// Lines before the first row are bad rows, unless they are a title above a header.
    fn first(&mut self, line: Line, rows: &mut Vec<Row>) -> Result {
        let start = self.rules.start();
        if json::is_object(&line) {
            self.layout = Layout::Json;
            self.lines.unread(vec![line]);
        } else if let Some(header) = self.header(&line)? {
            let flaw =
                format!("this looks like a row, but is above the header in line {}", line.number);
            let strays = rows.drain(..).filter(|row| title::is_row(row.text(), &header, &start));
            *rows = strays.map(|row| row.flawed(&flaw)).collect();
            self.layout = Layout::Headed(Rc::new(header));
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
            rows.push(match start.read_moves(row.text()) {
                Ok(played) if !played.is_empty() => {
                    Row::bad(&line, "this is a list of moves, and those need the header `moves`")
                }
                _ => Row::bad(&line, cause),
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

    fn headed(&mut self, line: &mut Line, header: &Header) -> Result<Option<Row>> {
        if line.text.contains('"') {
            self.join_quoted(line, header)?;
        }
        let Ok(cells) = cells::split(&line.text, header.separator) else {
            return Ok(Some(Row::bad(line, "a quote is opened and not closed")));
        };
        if header.is_repeated_by(&cells)
            && let Some(repeated) = self.header(line)?
        {
            self.layout = Layout::Headed(Rc::new(repeated));
            return Ok(None);
        }
        Ok(header.row(line, &cells))
    }

    /// Adds the lines that a quoted cell runs over. If it never closes they stay rows of their own.
    fn join_quoted(&mut self, line: &mut Line, header: &Header) -> Result {
        let flaw_of = |text: &str| cells::split(text, header.separator).err();
        let mut text = line.text.clone();
        let mut flaw = flaw_of(&text);
        let mut taken = Vec::new();
        while let Some(Flaw::Open(column)) = flaw {
            // A program may wait for the answer to a position, but none waits for a game's grades.
            let is_awaited =
                self.lines.is_live && self.records.is_none() && header.is_wanted(column);
            if is_awaited || taken.len() >= MAX_LINES || text.len() > MAX_ROW_BYTES {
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
        [] if line.text == cells::LONE_EMPTY_CELL => Row::new(line, "", "").not_vacant(),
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
