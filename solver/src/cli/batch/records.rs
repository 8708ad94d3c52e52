//! Finding the games of a file whose records may wrap over lines.
//!
//! A line of nothing but moves is a game of its own, and is left to the caller.
//! A record with tags or move numbers goes on until its result, or until the next one begins.

use kalmar_bitboards::Rules;

use super::lines::{Line, Lines, MAX_LINES, MAX_ROW_BYTES};
use super::movetext::Scanner;
use super::record::Record;
use super::row::Row;
use crate::cli::Result;

pub struct Records<'a> {
    rules: &'a Rules,
    open: Option<Record<'a>>,
    /// Whether an empty line has come since the last tokens.
    follows_gap: bool,
    list_number: Option<u64>,
    /// Whether a record has shown that the file has no header.
    pub has_begun: bool,
}

impl<'a> Records<'a> {
    pub fn new(rules: &'a Rules) -> Records<'a> {
        Records { rules, open: None, follows_gap: false, list_number: None, has_begun: false }
    }

    /// Takes a line if it is part of a record, and adds the games that it ends to `rows`.
    /// It reads on to the end of a comment or a variation.
    pub fn take(&mut self, line: &Line, lines: &mut Lines, rows: &mut Vec<Row>) -> Result<bool> {
        let mut scanner = Scanner::new(self.open.is_some());
        scanner.scan(&line.text);
        close_brackets(&mut scanner, lines)?;
        let unclosed = scanner.unclosed();
        let Scanner { tokens, has_markup, .. } = scanner;
        if tokens.is_empty() && unclosed.is_none() {
            self.follows_gap |= !has_markup;
            return Ok(has_markup || self.open.is_some());
        }
        let follows_gap = std::mem::take(&mut self.follows_gap);
        if !self.open.as_ref().is_some_and(|open| open.is_continued_by(&tokens, follows_gap)) {
            self.finish(rows);
            if !has_markup {
                self.list_number = None;
                return Ok(false);
            }
        }
        for (index, token) in tokens.into_iter().enumerate() {
            if self.open.as_ref().is_some_and(|open| open.is_ended_by(&token, index == 0)) {
                self.finish(rows);
            }
            self.record(line).push(token, line.number);
        }
        let record = self.record(line);
        unclosed.into_iter().for_each(|cause| record.fail(cause));
        let (has_substance, may_go_on) = (record.has_substance(), record.may_go_on());
        self.has_begun |= has_substance;
        if !may_go_on {
            self.finish(rows);
        }
        Ok(true)
    }

    /// Ends the record that is open, if any.
    pub fn finish(&mut self, rows: &mut Vec<Row>) {
        if let Some(record) = self.open.take() {
            self.list_number = record.next_list_number();
            rows.push(record.into_row());
        }
    }

    /// A row whose moves have a cell or a key of their own, read as one record if they have markup.
    pub fn in_cell(&self, line: &Line, row: Row) -> Row {
        let Some((position, moves)) = row.parts() else { return row };
        let mut scanner = Scanner::default();
        moves.lines().for_each(|line| scanner.scan(line));
        if !scanner.has_markup {
            return row;
        }
        let mut record = Record::new(self.rules, line, None);
        if !position.is_empty() {
            record.begin_at(position);
        }
        scanner.unclosed().into_iter().for_each(|cause| record.fail(cause));
        for token in scanner.tokens {
            if record.is_ended_by(&token, false) {
                record.fail("the row has more than one game");
            }
            record.push(token, line.number);
        }
        record.into_row()
    }

    fn record(&mut self, line: &Line) -> &mut Record<'a> {
        self.open.get_or_insert_with(|| Record::new(self.rules, line, self.list_number))
    }
}

/// Scans the lines that a comment or a variation runs over. If it never closes, they are put back.
fn close_brackets(scanner: &mut Scanner, lines: &mut Lines) -> Result {
    let mut taken = Vec::new();
    let (tokens, mut bytes) = (scanner.tokens.len(), 0);
    while scanner.unclosed().is_some() && taken.len() < MAX_LINES && bytes <= MAX_ROW_BYTES {
        let Some(next) = lines.next()? else { break };
        let goes_on = next.flaw.is_none() && scanner.is_continued_by(&next.text);
        if goes_on {
            scanner.scan(&next.text);
        }
        bytes += next.text.len();
        taken.push(next);
        if !goes_on {
            break;
        }
    }
    if scanner.unclosed().is_some() {
        scanner.tokens.truncate(tokens);
        lines.unread(taken);
    }
    Ok(())
}
