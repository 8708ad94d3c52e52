//! `--batch`: a file of positions in, as people save them, and one answer a row out.
//!
//! Bytes become [`lines`], which are split into [`cells`] under a [`header`], or are [`json`].
//! [`rows`] finds out which, and gives each question as a [`row`].
//! A file of games may also have [`records`], whose [`movetext`] wraps over lines.
//!
//! Whatever has arrived is answered before waiting for more, so a program can hold a dialogue
//! over a pipe, and memory does not grow with the file.

mod answers;
mod boards;
mod cells;
mod compression;
mod games;
mod header;
mod json;
mod lines;
mod movetext;
mod record;
mod records;
mod row;
mod rows;
mod title;

use std::path::Path;

use answers::Answers;
pub use answers::{Answer, write_row};
pub use games::{Game, Games};
use kalmar_bitboards::{Position, Rules};
use lines::Input;
use rayon::prelude::*;
use row::Row;
use rows::Rows;

use crate::cli::{Context, Failure, Result, output};
use crate::util::memory::Bytes;

/// An open file of positions.
pub struct Batch {
    input: Input,
    rules: Rules,
    answers: Answers,
    memory: Bytes,
}

impl Batch {
    /// Opens a file, or standard input for `-`. `columns` are those that follow `depth`.
    pub fn open(path: &Path, rules: &Rules, columns: &[&str], context: &Context) -> Result<Batch> {
        let answers = Answers::new(columns, context.json);
        Ok(Batch {
            input: Input::open(path)?,
            rules: rules.clone(),
            answers,
            memory: context.memory(),
        })
    }

    /// Answers up to `at_once` positions a call, and prints after each call: so 1 suits slow work.
    /// It fails with status 2 at the end if a row was bad.
    pub fn answer(
        mut self,
        at_once: usize,
        mut answer: impl FnMut(&[Position]) -> Result<Vec<Answer>>,
    ) -> Result {
        self.answers.begin()?;
        let name = self.input.name.clone();
        let mut rows = Rows::new(self.input.lines(self.memory)?, &self.rules);
        let mut is_empty = true;
        let mut all_good = true;
        let mut seen_vacant = false;
        while let Some(chunk) = rows.next_chunk(at_once)? {
            is_empty = false;
            if let Some(row) = chunk.iter().find(|row| !seen_vacant && row.is_vacant()) {
                let meaning = "a row with no moves stands for the start";
                output::note(format_args!("{name}, line {}: {meaning}", row.line));
                seen_vacant = true;
            }
            let read = |row: &Row| row.position(&self.rules);
            let read: Vec<_> = chunk.par_iter().with_min_len(256).map(read).collect();
            let positions: Vec<Position> = read.iter().flatten().cloned().collect();
            let mut answers = positions.iter().zip(answer(&positions)?);
            for (row, read) in chunk.iter().zip(&read) {
                if let Err(cause) = read {
                    let message = format!("line {}: {cause}", row.line);
                    output::error(format_args!("{name}, {message}"));
                    self.answers.error(row.text(), &message);
                    all_good = false;
                } else if let Some((position, answer)) = answers.next() {
                    self.answers.add(&position.to_string(), answer);
                }
            }
            self.answers.flush()?;
        }
        if is_empty {
            output::note(format_args!("{name} has no positions"));
        }
        if all_good { Ok(()) } else { Err(Failure::Quiet(2)) }
    }
}
