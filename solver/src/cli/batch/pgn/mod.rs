//! Game records in the style of PGN, which may wrap over lines.
//!
//! A record with tags or move numbers goes on until its result, or until the next one begins.
//! A line of nothing but moves is a game of its own, and is left to the caller.

mod game;
mod lexer;

use std::io;

use game::GameRecord;
use kalmar_bitboards::Rules;
use lexer::Lexer;
pub use lexer::begins_with_tag;

use super::input::{Input, Line, MAX_ROW_BYTES, MAX_ROW_LINES};
use super::query::Query;

pub struct RecordReader<'a> {
    rules: &'a Rules,
    open: Option<GameRecord>,
    /// Whether an empty line has come since the last tokens.
    is_after_empty_line: bool,
    /// Whether a tag or a legal move has shown that the lines are no title.
    pub has_seen_game: bool,
}

impl<'a> RecordReader<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        RecordReader { rules, open: None, is_after_empty_line: false, has_seen_game: false }
    }

    /// Returns whether a line is part of a record. The games that it ends are added to `games`.
    pub fn read(
        &mut self,
        line: &Line,
        input: &mut Input,
        games: &mut Vec<Query>,
    ) -> io::Result<bool> {
        let lexer = lex(line, input, self.open.is_some())?;
        let unclosed = lexer.unclosed();
        let Lexer { tokens, has_markup, .. } = lexer;
        if tokens.is_empty() && unclosed.is_none() {
            self.is_after_empty_line |= !has_markup;
            return Ok(has_markup || self.open.is_some());
        }
        let is_after_empty_line = std::mem::take(&mut self.is_after_empty_line);
        if !self.open.as_ref().is_some_and(|it| it.is_continued_by(&tokens, is_after_empty_line)) {
            games.extend(self.finish());
            if !has_markup {
                return Ok(false);
            }
        }
        let new_record = || GameRecord::new(self.rules, line.number, &line.text);
        let mut record = self.open.take().unwrap_or_else(new_record);
        for (index, token) in tokens.into_iter().enumerate() {
            if record.is_ended_by(&token, index == 0) {
                games.push(std::mem::replace(&mut record, new_record()).into_query());
            }
            record.push(token, line.number);
        }
        unclosed.into_iter().for_each(|cause| record.fail(cause));
        self.has_seen_game |= record.has_tag_or_move();
        match record.may_continue() {
            true => self.open = Some(record),
            false => games.push(record.into_query()),
        }
        Ok(true)
    }

    /// Ends the open record.
    pub fn finish(&mut self) -> Option<Query> {
        self.open.take().map(GameRecord::into_query)
    }
}

/// Reads a query's moves as one record, if they have markup.
pub fn read_cell(query: Query, rules: &Rules) -> Query {
    let mut lexer = Lexer::default();
    query.moves.lines().for_each(|line| lexer.read(line));
    if query.parsed.is_some() || !lexer.has_markup {
        return query;
    }
    let mut record = GameRecord::new(rules, query.line, &query.moves);
    if !query.position.is_empty() {
        record.set_origin(&query.position);
    }
    lexer.unclosed().into_iter().for_each(|cause| record.fail(cause));
    for token in lexer.tokens {
        if record.is_ended_by(&token, false) {
            record.fail("the row has more than one game");
        }
        record.push(token, query.line);
    }
    record.into_query()
}

/// The tokens of a line, and of the lines that a comment or a variation runs over.
/// If that never closes, the later lines are put back.
fn lex(line: &Line, input: &mut Input, is_in_record: bool) -> io::Result<Lexer> {
    let mut lexer = Lexer::new(is_in_record);
    lexer.read(&line.text);
    let own_tokens = lexer.tokens.len();
    let mut later = Vec::new();
    let mut bytes = 0;
    let mut continues = true;
    while continues
        && lexer.unclosed().is_some()
        && let Some(next) = input.next_line()?
    {
        bytes += next.text.len();
        let fits = later.len() < MAX_ROW_LINES && bytes < MAX_ROW_BYTES;
        continues = fits && lexer.is_continued_by(&next.text);
        if continues {
            lexer.read(&next.text);
        }
        later.push(next);
    }
    if lexer.unclosed().is_some() {
        lexer.tokens.truncate(own_tokens);
        input.put_back(later);
    }
    Ok(lexer)
}
