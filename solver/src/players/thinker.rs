//! A player with tables and a clock.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use kalmar_bitboards::{Move, Position, catch_refusal};
use rand::SeedableRng;

use super::{Aids, Chooser, Random, mcts};
use crate::Result;
use crate::players::Player;
use crate::table::Table;
use crate::util::deadline::Deadline;
use crate::util::memory::Bytes;
use crate::util::progress::Progress;

/// A [`Player`] with what it may use to choose a move: tables, memory and time.
///
/// ```
/// use std::time::Duration;
/// use kalmar::{Player, Thinker};
///
/// let four = kalmar::game("mnk size=15x15 line=5")?.start().play("h8 g8 i8 a1 j8 a2 k8")?;
/// let thinker = Thinker::new(Player::Engine(1_000_000)).time(Duration::from_millis(100));
/// assert_eq!(thinker.choose(&four, 1)?.expect("the game is not over").name, "l8");
/// # Ok::<(), kalmar::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Thinker<'a> {
    player: Player,
    time: Option<Duration>,
    aids: Aids<'a>,
}

impl<'a> Thinker<'a> {
    /// The player with no table and no limit of time.
    pub fn new(player: Player) -> Self {
        Thinker { player, time: None, aids: Aids::NONE }
    }

    /// Gives it the game's table, which all players but `random` and `mcts:N` then follow.
    pub fn table(mut self, table: impl Into<Option<&'a Table>>) -> Self {
        self.aids.tables.whole = table.into();
        self
    }

    /// Gives it the game's [endgame tables](crate::solve::Store::endgames), which `engine:N` also looks
    /// ahead to.
    pub fn endgames(mut self, tables: &'a [Table]) -> Self {
        self.aids.tables.endgames = tables;
        self
    }

    /// Keeps what `engine:N` and `lookahead:K` remember within this much memory. `mcts:N` makes
    /// fewer playouts if its tree would not fit.
    pub fn memory(mut self, memory: Bytes) -> Self {
        self.aids.memory = memory;
        self.aids.line = Bytes(memory.0 / 8);
        self
    }

    /// Makes `engine:N` and `mcts:N` answer after about so long, if they have not by then.
    pub fn time(self, time: impl Into<Option<Duration>>) -> Self {
        Thinker { time: time.into(), ..self }
    }

    /// Makes `engine:N` and `mcts:N` answer as soon as this flag is set.
    pub fn stop(mut self, flag: &'a AtomicBool) -> Self {
        self.aids.stop = Some(flag);
        self
    }

    /// Reports to this listener: the positions that `engine:N` visits, or the playouts of `mcts:N`.
    pub fn progress(mut self, progress: &'a dyn Progress) -> Self {
        self.aids.progress = progress;
        self
    }

    /// The player's move, or `None` in a finished position. Unless it is cut short, it depends only
    /// on the position, the tables and the `seed`.
    ///
    /// # Errors
    /// If the player needs a table that holds the position and has none, if the rules go
    /// past a limit, or if it is cancelled.
    pub fn choose(&self, position: &Position, seed: u64) -> Result<Option<Move>> {
        catch_refusal(|| self.think(position, seed))?
    }

    fn think(&self, position: &Position, seed: u64) -> Result<Option<Move>> {
        let mut deadline = Deadline::after(self.time);
        self.player.check(self.aids.tables)?;
        // Unlike the look-ups that follow, this refuses a table of other rules.
        self.aids.tables.whole.map(|table| table.probe(position)).transpose()?;
        let mut walk = position.walk();
        let Ok(moves) = walk.expand() else { return Ok(None) };
        // Naming the moves of a wide game takes long, so it is done while there is still time.
        // A last look at the chosen move takes about as long again.
        let legal = deadline.reserve_twice(|| position.moves());
        let player = match self.player {
            Player::Mcts(playouts) => {
                Player::Mcts(mcts::affordable(playouts, moves, self.aids.memory))
            }
            other => other,
        };
        let mut chooser = Chooser::new(player, Aids { deadline, ..self.aids });
        let played = chooser.choose(walk.as_mut(), moves, &mut Random::seed_from_u64(seed))?;
        Ok(legal.into_iter().nth(played))
    }
}
