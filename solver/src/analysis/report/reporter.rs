//! Sharing a report's time out among its parts.

use std::time::Duration;

use kalmar_bitboards::{Rules, catch_refusal};

use super::effort::MAX_GAMES;
use super::{
    Effort, Lead, Lengths, Report, Solution, figure, ladder, lead, lengths, openings, scale,
    verdict,
};
use crate::analysis::arena::Arena;
use crate::analysis::odds::{Match, Workload};
use crate::analysis::puzzles;
use crate::analysis::puzzles::Composer;
use crate::players::Player;
use crate::table::Table;
use crate::util::deadline::Deadline;
use crate::util::memory::{Bytes, available_memory};
use crate::util::progress::Progress;
use crate::{Error, Result};

const PUZZLES: usize = 6;
/// Each part's share of the time that those before it have left. The ladder has the rest.
const PUZZLES_SHARE: f64 = 0.10;
const LEAD_SHARE: f64 = 0.16;
const OPENINGS_SHARE: f64 = 0.27;
/// About what that comes to, as a share of the whole.
const LADDER_SHARE: f64 = 0.52;
/// The most games of a report that is given a time. More would show nothing new.
const AMPLE: Effort = Effort {
    strength: 0,
    ladder: MAX_GAMES,
    openings: 200_000,
    lead: 5000,
    puzzles: 600,
    is_solved: false,
};

/// Makes a [`Report`], on as many threads as the current rayon pool has.
#[derive(Clone, Copy)]
#[must_use]
pub struct Reporter<'a> {
    rules: &'a Rules,
    table: Option<&'a Table>,
    time: Duration,
    effort: Option<Effort>,
    plies: u32,
    seed: u64,
    memory: Option<Bytes>,
    progress: &'a dyn Progress,
}

impl<'a> Reporter<'a> {
    /// The default time.
    pub const TIME: Duration = Duration::from_secs(30);

    /// A reporter with no table.
    pub fn new(rules: &'a Rules) -> Self {
        Reporter {
            rules,
            table: None,
            time: Self::TIME,
            effort: None,
            plies: Match::PLIES,
            seed: Match::SEED,
            memory: None,
            progress: &(),
        }
    }

    /// Adds what the game's table knows: its value, its openings' and the player `perfect`.
    /// A table without depths is passed over.
    pub fn table(self, table: impl Into<Option<&'a Table>>) -> Self {
        Reporter { table: table.into(), ..self }
    }

    /// Works for about so long, with stronger players and narrower margins the longer that is.
    pub fn time(self, time: Duration) -> Self {
        Reporter { time, ..self }
    }

    /// Does just the work of an earlier report, however long that takes.
    pub fn effort(self, effort: impl Into<Option<Effort>>) -> Self {
        Reporter { effort: effort.into(), ..self }
    }

    /// Leaves a game unfinished after so many plies.
    pub fn plies(self, plies: u32) -> Self {
        Reporter { plies, ..self }
    }

    /// Plays from this seed.
    pub fn seed(self, seed: u64) -> Self {
        Reporter { seed, ..self }
    }

    /// Stays within this much memory, the table's cache apart.
    pub fn memory(self, memory: Bytes) -> Self {
        Reporter { memory: Some(memory), ..self }
    }

    /// Reports to this listener, which can cancel the work.
    pub fn progress(self, progress: &'a dyn Progress) -> Self {
        Reporter { progress, ..self }
    }

    /// Plays the games and works the figures out.
    ///
    /// # Errors
    /// If the game is over at its start, the table is of other rules, the effort is that of a solved
    /// game and there is no table, or not even one game fits in memory.
    pub fn report(&self) -> Result<Report> {
        catch_refusal(|| self.measure())?
    }

    fn measure(&self) -> Result<Report> {
        let end = Deadline::after(self.effort.is_none().then_some(self.time));
        let (arena, solution) = self.arena(end)?;
        let most = self.effort.unwrap_or(AMPLE);
        let strength = match self.effort {
            Some(effort) => effort.strength,
            None => ladder::affordable_strength(&arena, self.time.mul_f64(LADDER_SHARE))?,
        };
        let found =
            puzzles::in_games(&arena, 0..most.puzzles, end.part(PUZZLES_SHARE), &Composer::DEPTHS)?;
        let puzzle_games = found.len() as u64;
        let puzzles = puzzles::most_varied(found.into_iter().flatten().collect(), PUZZLES);
        let watched = lead::watch(&arena, lead::player(strength), most.lead, end.part(LEAD_SHARE))?;
        let opener = openings::player(strength);
        let openings = openings::play(&arena, opener, most.openings, end.part(OPENINGS_SHARE))?;
        let (rungs, ladder_games) = ladder::play(&arena, strength, most.ladder, end.part(0.98))?;
        let levels = ladder::levels(&arena, &rungs, solution.map(|it| it.verdict))?;
        let best_games = rungs.iter().map(|it| &it.games).rfind(|it| it.len() >= figure::MIN_GAMES);
        let mut report = Report {
            game: self.rules.id().to_owned(),
            options: self
                .rules
                .options()
                .iter()
                .map(|it| (it.name.clone(), it.value.clone()))
                .collect(),
            seed: self.seed,
            effort: Effort {
                strength,
                ladder: ladder_games,
                openings: openings.iter().map(|opening| opening.games).sum(),
                lead: watched.len() as u64,
                puzzles: puzzle_games,
                is_solved: solution.is_some(),
            },
            plies: self.plies,
            verdict: Vec::new(),
            solution,
            depth_of_play: levels.iter().skip(1).filter_map(|level| level.rating).next_back(),
            lengths: best_games.and_then(|games| Lengths::of(games)),
            choices: best_games.map_or_else(Vec::new, |games| lengths::choices(games)),
            lead: Lead::of(lead::player(strength), &watched),
            levels,
            openings,
            puzzles,
            yardsticks: scale::yardsticks(),
            rules: self.rules.clone(),
        };
        report.verdict = verdict::findings(&report);
        Ok(report)
    }

    /// Where the games are to be played, and what the table says if it is to be used.
    fn arena(&self, end: Deadline) -> Result<(Arena<'a>, Option<Solution>)> {
        let start = self.rules.start();
        if start.outcome().is_some() || self.plies == 0 {
            return Err(Error::Input(format!(
                "{} has no play to report on: it is over before the first move",
                self.rules
            )));
        }
        if self.rules.endgame().is_some() {
            let cause = "a report plays from the start: leave out endgame=, or give start= instead";
            return Err(Error::Input(cause.to_owned()));
        }
        Match::new(self.rules, Player::Random, Player::Random).table(self.table).check()?;
        let wants_table = self.effort.is_none_or(Effort::is_solved);
        let table = self.table.filter(|table| wants_table && table.summary().has_depths);
        let verdict = table.map_or(Ok(None), |table| table.probe(&start))?;
        if verdict.is_none() && self.effort.is_some_and(Effort::is_solved) {
            return Err(Error::Input("this effort needs the game's table, with depths".to_owned()));
        }
        let positions = table.and_then(|table| table.summary().positions).map(|it| it.total);
        let arena = Arena {
            rules: self.rules,
            table: table.filter(|_| verdict.is_some()),
            plies: self.plies,
            seed: self.seed,
            memory: self.memory.unwrap_or_else(available_memory),
            workload: Workload::before(&start, end),
            progress: self.progress,
        };
        Ok((arena, verdict.map(|verdict| Solution { verdict, positions })))
    }
}
