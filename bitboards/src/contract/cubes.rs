//! Holds a game's cubes to its plain rules, lane by lane.

use std::collections::BTreeSet;

use rand::prelude::*;

use crate::cubes::{Cube, Cubes, Ending, Place, SLAB_AXES, Step, Tier};
use crate::model::rules::Expansion;
use crate::types::Random;
use crate::types::key::Key;
use crate::{LimitError, Outcome, Rules};

/// How many lanes of each described slab are tried.
const LANES_A_SLAB: usize = 6;
const MAX_GAME_PLIES: usize = 60;
/// A tier is listed to draw from if it has at most so many layouts for each draw. A solve that
/// has a larger tier is long, and so draws enough.
const LISTED_A_DRAW: f64 = 500.0;
/// How often slabs are drawn again if none had a position.
const MAX_DRAWS: usize = 16;

/// Why a check has failed.
#[derive(Clone, Debug, thiserror::Error)]
pub enum CheckError {
    /// The cubes are not the plain rules.
    #[error("{0}")]
    Difference(String),
    /// The game has gone past a limit.
    #[error(transparent)]
    Limit(#[from] LimitError),
}

impl From<&str> for CheckError {
    fn from(difference: &str) -> CheckError {
        CheckError::Difference(difference.to_owned())
    }
}

/// How many positions a check has compared with the plain rules.
#[derive(Clone, Copy, Debug, Default)]
pub struct Compared {
    /// In the slabs that random games come to.
    pub in_play: usize,
    /// In slabs from all over the tiers.
    pub drawn: usize,
}

/// Compares the endings and steps of about so many `slabs` with the plain rules: some from random
/// games, and some from all over the tiers.
///
/// # Errors
/// The first difference, or that it found nothing to compare.
pub fn check_cubes(rules: &Rules, cubes: &dyn Cubes, slabs: usize) -> Result<Compared, CheckError> {
    let checker = Checker { rules, cubes, tiers: cubes.tiers() };
    let mut random = Random::seed_from_u64(slabs as u64);
    let mut compared = Compared::default();
    for place in places_in_play(rules, cubes, slabs / 2, &mut random)? {
        compared.in_play += checker.check_around(place, &mut random)?;
    }
    // Most lanes may be no positions.
    for _ in 0..MAX_DRAWS {
        for place in checker.drawn(slabs / 2, &mut random) {
            compared.drawn += checker.check_around(place, &mut random)?;
        }
        if compared.drawn > 0 {
            break;
        }
    }
    if compared.in_play + compared.drawn == 0 {
        return Err("no lane that was tried is a position".into());
    }
    Ok(compared)
}

/// The places of so many positions of random games, as far as the cubes hold them.
///
/// # Errors
/// If the game goes past a limit.
pub fn places_in_play(
    rules: &Rules,
    cubes: &dyn Cubes,
    count: usize,
    random: &mut Random,
) -> Result<Vec<Place>, LimitError> {
    let mut walk = rules.start().walk();
    let mut places = Vec::new();
    for ply in 1..=count {
        places.extend(walk.position().key().and_then(|key| cubes.locate(key)));
        match walk.expand()?.moves() {
            moves @ 1.. if ply % MAX_GAME_PLIES != 0 => walk.enter(random.random_range(0..moves)),
            _ => walk = rules.start().walk(),
        }
    }
    Ok(places)
}

struct Checker<'a> {
    rules: &'a Rules,
    cubes: &'a dyn Cubes,
    tiers: Vec<Tier>,
}

impl Checker<'_> {
    /// `count` random lanes, each from a random tier.
    fn drawn(&self, count: usize, random: &mut Random) -> Vec<Place> {
        let whole = Vec::from_iter((0..self.tiers.len()).filter(|&it| !self.tiers[it].half_move));
        let mut tiers = Vec::from_iter((0..count).filter_map(|_| whole.choose(random).copied()));
        tiers.sort_unstable();
        let mut places = Vec::new();
        for same in tiers.chunk_by(|a, b| a == b) {
            let tier = same[0];
            let numbers = Vec::from_iter(same.iter().map(|_| random.random()));
            for layout in self.cubes.some_layouts(tier, &numbers, count as f64 * LISTED_A_DRAW) {
                let lane = random.random_range(0..1 << self.cubes.axes(layout));
                places.push(Place {
                    tier,
                    layout,
                    lane,
                    view: random.random_range(0..self.cubes.views()),
                });
            }
        }
        places
    }

    /// Checks a lane and a few others of its slab, and tells how many of them are positions.
    fn check_around(&self, place: Place, random: &mut Random) -> Result<usize, CheckError> {
        let cube = self.describe(place)?;
        let others = (1..LANES_A_SLAB).map(|_| Place {
            lane: cube.first + random.random_range(0..1 << cube.axes),
            view: random.random_range(0..self.cubes.views()),
            ..place
        });
        let mut compared = 0;
        for place in [place].into_iter().chain(others) {
            let Some(key) = self.key(place) else { continue };
            self.check(place, key, &cube).map_err(|error| match error {
                CheckError::Difference(cause) => {
                    CheckError::Difference(format!("in {}, {cause}", self.rules.unpack(key)))
                }
                limit => limit,
            })?;
            compared += 1;
        }
        Ok(compared)
    }

    fn check(&self, place: Place, key: Key, cube: &Cube) -> Result<(), CheckError> {
        let batch = self.rules.batch();
        let class = |place: Place| batch.class_key(self.key(place)?);
        if self.cubes.locate(key).and_then(class) != batch.class_key(key) {
            return Err("the position is not found again".into());
        }
        let mut plain = Expansion::default();
        batch.expand(&[key], &mut plain)?;
        let lane = place.lane - cube.first;
        let ending = cube.ending(lane).map(|ending| self.outcome(ending, key));
        if ending != plain.nodes[0].outcome {
            return Err("the ending is wrong".into());
        }
        let mut children = Vec::new();
        if ending.is_none() {
            self.follow(place, cube, &mut children)?;
        }
        let children: Option<BTreeSet<Key>> = children.into_iter().map(class).collect();
        match children.ok_or("a step leads to no position")? == BTreeSet::from_iter(plain.children)
        {
            true => Ok(()),
            false => Err("the steps are not the moves".into()),
        }
    }

    /// Appends where a lane's steps lead, through any half-move.
    fn follow(&self, place: Place, cube: &Cube, out: &mut Vec<Place>) -> Result<(), CheckError> {
        let lane = place.lane - cube.first;
        for step in cube.steps.iter().filter(|step| step.is_legal(&cube.leaves, lane)) {
            let child = self.after(place, step, lane)?;
            if self.tiers[child.tier].half_move {
                self.follow(child, &self.describe(child)?, out)?;
            } else {
                out.push(child);
            }
        }
        Ok(())
    }

    fn after(&self, place: Place, step: &Step, lane: u32) -> Result<Place, &'static str> {
        let tier = place.tier + step.onward as usize;
        let is_planned = match step.onward {
            0 => self.tiers[tier].cyclic && !step.keeps_turn,
            _ => self.cubes.children(place.tier).contains(&tier) && tier < self.tiers.len(),
        };
        if !is_planned {
            return Err("a step leads to a tier where it would never be played");
        }
        let is_ply = !self.tiers[tier].half_move;
        if is_ply && !self.cubes.has_layout(tier, step.child) {
            return Err("a step leads to a layout that its tier lacks");
        }
        let view = self.cubes.view_after(place.view, step.frame, is_ply && !step.keeps_turn);
        let [from, to] = [(place.layout, place.view), (step.child, view)];
        let keeps_side = self.cubes.side(from.0, from.1) == self.cubes.side(to.0, to.1);
        if is_ply && keeps_side != step.keeps_turn {
            return Err("a step gives the turn to the wrong side");
        }
        Ok(Place { tier, layout: step.child, lane: step.apply(lane), view })
    }

    fn describe(&self, Place { tier, layout, lane, .. }: Place) -> Result<Cube, LimitError> {
        let axes = self.cubes.axes(layout).min(SLAB_AXES);
        let mut cube = Cube::default();
        cube.describe(self.cubes, tier, layout, lane >> axes << axes, axes)?;
        Ok(cube)
    }

    fn key(&self, place: Place) -> Option<Key> {
        let mut keys = Vec::new();
        self.cubes.keys(place.layout, &[(place.lane, place.view)], &mut keys);
        keys[0]
    }

    fn outcome(&self, ending: Ending, key: Key) -> Outcome {
        let mover = self.rules.batch().side(key);
        let misere = self.rules.setting("misere") == Some("yes");
        match ending {
            Ending::Drawn => Outcome::Draw,
            _ if (ending == Ending::Won) != misere => Outcome::Won(mover),
            _ => Outcome::Won(!mover),
        }
    }
}
