//! Odds with a player from outside. The games are played one after another, so that an engine on a
//! clock has the machine to itself.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use kalmar_bitboards::{Move, Side};
use rand::{RngExt, SeedableRng};

use super::{Match, Method, Odds, Results};
use crate::players::{Bot, Random, Thinker};
use crate::util::progress::Silent;
use crate::{Error, Result};

const GAMES: u64 = 100;
/// So many different games are enough to show that the players do not repeat themselves.
const VARIED: usize = 10_000;

impl<'a> Match<'a> {
    /// Seats an outside player in the place of that side's own. The odds are then sampled, from 100
    /// games unless more or fewer are asked for.
    pub fn bot(mut self, side: Side, bot: &'a dyn Bot) -> Self {
        self.bots[side] = Some(bot);
        self
    }

    pub(super) fn has_bot(&self) -> bool {
        self.bots.iter().any(Option::is_some)
    }

    /// Who plays a side.
    pub(crate) fn name(&self, side: Side) -> String {
        self.bots[side].map_or(self.players[side].to_string(), |bot| bot.to_string())
    }

    pub(super) fn odds_with_bots(&self) -> Result<Odds> {
        if self.method == Some(Method::Exact) {
            let cause = "a player from outside has no exact odds; use the method sampled";
            return Err(Error::Input(cause.to_owned()));
        }
        let games = self.games.unwrap_or(GAMES);
        let mut random = Random::seed_from_u64(self.seed);
        let mut results = Results::default();
        let mut different = HashSet::new();
        self.progress.begin("playing games", Some(games));
        for _ in 0..games {
            let played = self.play_with_bots(&mut random)?;
            let end = played.last().map_or(&self.position, |last| &last.to);
            results = results + Results::of(end.outcome(), played.len() as u32, 1);
            if different.len() < VARIED {
                let mut hasher = DefaultHasher::new();
                played.iter().for_each(|legal| legal.name.hash(&mut hasher));
                different.insert(hasher.finish());
            }
            self.progress.step(1)?;
        }
        if different.len() == 1 && games > 1 {
            self.progress.note(&format!("all {games} games had the same moves"));
        }
        Ok(results.sampled())
    }

    fn play_with_bots(&self, random: &mut Random) -> Result<Vec<Move>> {
        let silent = Silent(self.progress);
        self.bots.iter().flatten().try_for_each(|bot| bot.begin_game(&self.position, &silent))?;
        let mut played: Vec<Move> = Vec::new();
        while played.len() < self.plies as usize {
            let position = played.last().map_or(&self.position, |last| &last.to);
            let chosen = match self.bots[position.side()] {
                _ if position.outcome().is_some() => break,
                Some(bot) => Some(bot.choose(&self.position, &played, &silent)?),
                None => Thinker::new(self.players[position.side()])
                    .table(self.tables.whole)
                    .endgames(self.tables.endgames)
                    .memory(self.budget())
                    .progress(&silent)
                    .choose(position, random.random())?,
            };
            played.extend(chosen);
            self.progress.step(0)?;
        }
        Ok(played)
    }
}
