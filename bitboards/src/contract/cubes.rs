//! Holds a game's cubes to its plain rules, lane by lane.

use std::collections::BTreeSet;

use crate::cubes::{Cube, Cubes, Ending, Place, SLAB_AXES, Step, Tier};
use crate::key::Key;
use crate::rules::Expansion;
use crate::{Outcome, Rules};

/// How many lanes of each described slab are tried.
const LANES_A_SLAB: usize = 6;
const LONGEST_GAME: usize = 60;

/// Compares the endings and steps of about so many `slabs` with the plain rules: some from random
/// games, and some from all over the tiers.
///
/// # Errors
/// The first difference.
pub fn check_cubes(rules: &Rules, cubes: &dyn Cubes, slabs: usize) -> Result<(), String> {
    let checker = Checker { rules, cubes, tiers: cubes.tiers() };
    let mut random = fastrand::Rng::with_seed(slabs as u64);
    let mut places = checker.in_play(slabs / 2, &mut random);
    let whole = (0..checker.tiers.len()).filter(|&tier| !checker.tiers[tier].half_move);
    let whole: Vec<usize> = whole.collect();
    for _ in 0..slabs / 2 {
        let tier = whole[random.usize(..whole.len())];
        let layout = cubes.some_layout(tier, random.u64(..));
        let lane = |layout| random.u32(..1 << cubes.axes(layout));
        places.extend(layout.zip(layout.map(lane)).map(|(layout, lane)| Place {
            tier,
            layout,
            lane,
            view: 0,
        }));
    }
    places.into_iter().try_for_each(|place| checker.check_around(place, &mut random))
}

struct Checker<'a> {
    rules: &'a Rules,
    cubes: &'a dyn Cubes,
    tiers: Vec<Tier>,
}

impl Checker<'_> {
    /// The places of so many positions of random games, as far as the cubes hold them.
    fn in_play(&self, count: usize, random: &mut fastrand::Rng) -> Vec<Place> {
        let mut walk = self.rules.start().walk();
        let mut places = Vec::new();
        for ply in 1..=count {
            places.extend(walk.position().key().and_then(|key| self.cubes.locate(key)));
            match walk.expand() {
                Ok(moves) if ply % LONGEST_GAME != 0 => walk.enter(random.usize(..moves)),
                _ => walk = self.rules.start().walk(),
            }
        }
        places
    }

    /// Checks a lane, and a few others of its slab.
    fn check_around(&self, place: Place, random: &mut fastrand::Rng) -> Result<(), String> {
        let cube = self.describe(place);
        let others = (1..LANES_A_SLAB).map(|_| Place {
            lane: cube.first + random.u32(..1 << cube.axes),
            view: random.usize(..self.cubes.views()),
            ..place
        });
        [place].into_iter().chain(others).try_for_each(|place| {
            let Some(key) = self.key(place) else { return Ok(()) };
            let wrong = |cause| format!("in {}, {cause}", self.rules.unpack(key));
            self.check(place, key, &cube).map_err(wrong)
        })
    }

    fn check(&self, place: Place, key: Key, cube: &Cube) -> Result<(), &'static str> {
        let batch = self.rules.batch();
        let class = |place: Place| batch.class_key(self.key(place)?);
        if self.cubes.locate(key).and_then(class) != batch.class_key(key) {
            return Err("the position is not found again");
        }
        let mut plain = Expansion::default();
        batch.expand(&[key], &mut plain).ok_or("a child has no key")?;
        let lane = place.lane - cube.first;
        let ending = cube.ending(lane).map(|ending| self.outcome(ending, key));
        if ending != plain.nodes[0].outcome {
            return Err("the ending is wrong");
        }
        let mut children = Vec::new();
        if ending.is_none() {
            self.follow(place, cube, &mut children)?;
        }
        let children: Option<BTreeSet<Key>> = children.into_iter().map(class).collect();
        match children.ok_or("a step leads to no position")? == BTreeSet::from_iter(plain.children)
        {
            true => Ok(()),
            false => Err("the steps are not the moves"),
        }
    }

    /// Appends where a lane's steps lead, through any half-move.
    fn follow(&self, place: Place, cube: &Cube, out: &mut Vec<Place>) -> Result<(), &'static str> {
        let lane = place.lane - cube.first;
        for step in cube.steps.iter().filter(|step| step.is_legal(&cube.leaves, lane)) {
            let child = self.after(place, step, lane)?;
            if self.tiers[child.tier].half_move {
                self.follow(child, &self.describe(child), out)?;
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

    fn describe(&self, Place { tier, layout, lane, .. }: Place) -> Cube {
        let axes = self.cubes.axes(layout).min(SLAB_AXES);
        let mut cube = Cube::default();
        cube.describe(self.cubes, tier, layout, lane >> axes << axes, axes);
        cube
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
