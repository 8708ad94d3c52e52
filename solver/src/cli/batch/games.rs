//! A file of games, as lists of moves or as records. It is read as a batch is, but needs no header.

use std::path::Path;

use kalmar_bitboards::{Move, Position, Rules};
use rayon::prelude::*;

use super::lines::Input;
use super::rows::Rows;
use crate::cli::{Context, Failure, Result, output};
use crate::util::memory::Bytes;

pub struct Game {
    /// Its place among the games, good or bad, from 1.
    pub number: u64,
    pub origin: Position,
    pub played: Vec<Move>,
}

pub struct Games<'a> {
    input: Input,
    rules: &'a Rules,
    memory: Bytes,
}

impl<'a> Games<'a> {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path, rules: &'a Rules, context: &Context) -> Result<Games<'a>> {
        Ok(Games { input: Input::open(path)?, rules, memory: context.memory() })
    }

    /// Gives `take` up to so many games at a time. A bad row gets a message, and status 2 at the end.
    pub fn read(self, at_once: usize, mut take: impl FnMut(&[Game]) -> Result) -> Result {
        let name = self.input.name.clone();
        let mut rows = Rows::of_games(self.input.lines(self.memory)?, self.rules);
        let mut number = 0;
        let mut all_good = true;
        let mut has_moves = false;
        while let Some(chunk) = rows.next_chunk(at_once)? {
            let read: Vec<_> = chunk.par_iter().map(|row| row.game(self.rules)).collect();
            let mut games = Vec::new();
            for (row, read) in chunk.iter().zip(read) {
                number += 1;
                match read {
                    Ok((origin, played)) => games.push(Game { number, origin, played }),
                    Err(cause) => {
                        output::error(format_args!("{name}, line {}: {cause}", row.line));
                        all_good = false;
                    }
                }
            }
            has_moves |= games.iter().any(|game| !game.played.is_empty());
            take(&games)?;
        }
        if all_good && !has_moves {
            output::note(format_args!("{name} has no moves"));
        }
        if all_good { Ok(()) } else { Err(Failure::Quiet(2)) }
    }
}
