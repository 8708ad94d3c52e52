//! Move generation for one side, on bitboards.

use std::ops::ControlFlow;

use kalmar_bitboards::geometry::Cells;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::checks::{Check, CheckBuilder, Total};
use super::position::Position;
use super::stencil::{Match, Matcher};
use crate::ground::board::Cell;
use crate::ground::counters::{Change, changed};
use crate::ground::letters::Letters;
use crate::ground::{self, Entry, Finish, MOVES, Write, plays};

pub struct MoveGenerator<const W: usize, const P: usize> {
    pub ends: Vec<(Finish, Check<W, P>)>,
    lead: Total<W>,
    bonuses: Vec<(Check<W, P>, Total<W>)>,
    lists: Vec<Vec<Section<W, P>>>,
    pub after: Vec<Rule<W, P>>,
    /// Whether every match of `moves` is a whole turn that no other one leads to.
    pub is_distinct: bool,
}

struct Section<const W: usize, const P: usize> {
    plays: Vec<Play<W, P>>,
    has_pass: bool,
}

pub struct Play<const W: usize, const P: usize> {
    pub rule: Rule<W, P>,
    /// The entry's `if`: tested once if it ignores the focus, and otherwise at each match.
    before: Check<W, P>,
    at_match: Check<W, P>,
    then: Option<(usize, Check<W, P>)>,
}

pub struct Rule<const W: usize, const P: usize> {
    pub matcher: Matcher<W, P>,
    pub changes: Vec<Change>,
    pub origin: ground::Origin,
}

/// A legal entry at one of its matches, or `None` for a pass.
pub type Choice<'a, const W: usize, const P: usize> = Option<(&'a Play<W, P>, Match<'a, W, P>)>;

impl<const W: usize, const P: usize> MoveGenerator<W, P> {
    pub fn new(turn: &ground::Turn, builder: &mut CheckBuilder) -> Option<Self> {
        let mut lists = Vec::new();
        for list in &turn.lists {
            lists.push(list.iter().map(|it| Section::new(it, builder)).collect::<Option<_>>()?);
        }
        let ends = turn.ends.iter().map(|end| Some((end.result, builder.check(&end.when)?)));
        let ends = ends.collect::<Option<_>>()?;
        let bonus = |it: &ground::Bonus| Some((builder.check(&it.when)?, Total::new(&it.lead)));
        Some(MoveGenerator {
            ends,
            bonuses: turn.bonuses.iter().map(bonus).collect::<Option<_>>()?,
            lead: Total::new(&turn.lead),
            lists,
            after: turn.after.iter().map(|rule| Rule::new(rule, builder)).collect::<Option<_>>()?,
            is_distinct: is_distinct(turn),
        })
    }

    /// Its side's score less the other's.
    pub fn lead(&self, position: &Position<W, P>) -> i64 {
        let bonus = self.bonuses.iter().find(|(when, _)| when.holds(position, None));
        bonus.map_or(&self.lead, |(_, lead)| lead).of(position, None)
    }

    /// Whether each match of `moves` gives a child of its own, with nothing more to do.
    #[inline(always)]
    pub fn is_simple(&self) -> bool {
        self.is_distinct && self.after.is_empty()
    }

    /// Every match that an entry of `moves` can have.
    pub fn all_matches(&self) -> impl Iterator<Item = Match<'_, W, P>> {
        let plays = self.lists[MOVES].iter().flat_map(|section| &section.plays);
        plays.flat_map(|play| play.rule.matcher.all())
    }

    /// How many turns there are, if there is one and that is just the number of matches.
    #[inline]
    pub fn count(&self, position: &Position<W, P>) -> Option<usize> {
        for section in self.lists[MOVES].iter().filter(|_| self.is_distinct) {
            let mut count = 0;
            for play in section.plays.iter().filter(|play| play.before.holds(position, None)) {
                let Check::Always(true) = play.at_match else { return None };
                count += play.rule.matcher.count(position);
            }
            if count > 0 {
                return Some(count);
            }
        }
        None
    }

    /// Calls `each` with the legal entries of a list, and tells whether there is one.
    #[inline(always)]
    pub fn choices<'a>(
        &'a self,
        list: usize,
        position: &Position<W, P>,
        focus: Option<Cell>,
        mut each: impl FnMut(Choice<'a, W, P>),
    ) -> bool {
        for section in &self.lists[list] {
            let mut is_legal = section.has_pass;
            for play in section.plays.iter().filter(|play| play.before.holds(position, None)) {
                let _ = play.rule.matcher.matches(
                    position,
                    focus,
                    #[inline(always)]
                    |found| {
                        if play.at_match.holds(position, found.tested_at()) {
                            is_legal = true;
                            each(Some((play, found)));
                        }
                        ControlFlow::Continue(())
                    },
                );
            }
            if section.has_pass {
                each(None);
            }
            if is_legal {
                return true;
            }
        }
        false
    }

    /// The next position, once a turn is over.
    #[inline(always)]
    pub fn finish(&self, mut position: Position<W, P>, focus: Option<Cell>) -> Position<W, P> {
        for rule in &self.after {
            if rule.matcher.has_match(&position, focus) {
                position = rule.apply_everywhere(&position, focus);
            }
        }
        position.with_side_flipped()
    }
}

impl<const W: usize, const P: usize> Section<W, P> {
    fn new(entries: &[Entry], builder: &mut CheckBuilder) -> Option<Self> {
        let mut section = Section { plays: Vec::new(), has_pass: false };
        for entry in entries {
            match entry {
                Entry::Pass => section.has_pass = true,
                Entry::Play(play) => section.plays.push(Play::new(play, builder)?),
            }
        }
        Some(section)
    }
}

impl<const W: usize, const P: usize> Play<W, P> {
    fn new(play: &ground::Play, builder: &mut CheckBuilder) -> Option<Self> {
        let mut checks = [builder.check(&play.when)?, Check::Always(true)];
        checks.rotate_left(play.when.uses_focus().into());
        let [before, at_match] = checks;
        let then = match &play.then {
            Some((list, when)) => Some((*list, builder.check(when)?)),
            None => None,
        };
        Some(Play { rule: Rule::new(&play.rule, builder)?, before, at_match, then })
    }

    #[inline(always)]
    pub fn apply(&self, found: Match<W, P>, position: &Position<W, P>) -> Position<W, P> {
        let mut after = found.apply(position);
        if !self.rule.changes.is_empty() {
            after.set_tallies(changed(after.tallies(), &self.rule.changes));
        }
        after
    }

    /// The list with which the turn goes on from the position that this has led to.
    #[inline(always)]
    pub fn goes_on(&self, position: &Position<W, P>, focus: Option<Cell>) -> Option<usize> {
        let (list, when) = self.then.as_ref()?;
        when.holds(position, focus).then_some(*list)
    }
}

impl<const W: usize, const P: usize> Rule<W, P> {
    fn new(rule: &ground::Rule, builder: &mut CheckBuilder) -> Option<Self> {
        let (changes, origin) = (rule.changes.clone(), rule.origin.clone());
        Some(Rule { matcher: builder.matcher(&rule.instances)?, changes, origin })
    }

    /// Applies all matches together, as a rule of `after`.
    #[inline(never)]
    pub fn apply_everywhere(
        &self,
        position: &Position<W, P>,
        focus: Option<Cell>,
    ) -> Position<W, P> {
        let mut after = *position;
        let mut disputed = Cells::EMPTY;
        let mut counted: SmallVec<[_; 4]> = SmallVec::new();
        let _ = self.matcher.matches(position, focus, |found| {
            let result = found.apply(position);
            let changing = result.differences(position);
            disputed |= changing & after.differences(position) & after.differences(&result);
            after.take_from(&result, changing);
            if !self.changes.is_empty() && !counted.contains(&(found.cover(), result)) {
                counted.push((found.cover(), result));
                after.set_tallies(changed(after.tallies(), &self.changes));
            }
            ControlFlow::Continue(())
        });
        after.take_from(position, disputed);
        after
    }
}

/// Whether each match is a whole turn, is sure to change every cell that it writes, and leaves a
/// mark that no other match of its section can on the same board. A mark is what it writes of the
/// letters that `after` neither puts down nor takes away.
fn is_distinct(turn: &ground::Turn) -> bool {
    let unstable = changed_letters(&turn.after);
    let mark = |instance: &ground::Instance| {
        let written = instance.touches.iter().filter(|touch| touch.write != Write::Keep);
        let writes = written.map(|touch| match touch.write {
            Write::Put(letter) if !touch.fits.has(letter) => Some((touch.cell, letter)),
            _ => None,
        });
        let mut writes: Vec<_> = writes.collect::<Option<_>>()?;
        writes.retain(|&(_, letter)| !unstable.has(letter));
        writes.sort_unstable();
        Some(writes)
    };
    let has_own_marks = |section: &Vec<Entry>| {
        let mut by_mark: FxHashMap<_, Vec<&ground::Instance>> = FxHashMap::default();
        section.iter().all(|entry| {
            let Entry::Play(play) = entry else { return false };
            play.rule.instances.iter().all(|instance| {
                let Some(alike) = mark(instance).map(|it| by_mark.entry(it).or_default()) else {
                    return false;
                };
                let is_alone = alike.iter().all(|other| exclude_each_other(instance, other));
                alike.push(instance);
                is_alone
            })
        })
    };
    let moves = &turn.lists[MOVES];
    plays(moves).all(|it| it.then.is_none()) && moves.iter().all(has_own_marks)
}

/// Whether no letter on some cell fits both instances.
fn exclude_each_other(a: &ground::Instance, b: &ground::Instance) -> bool {
    let conflicts =
        |a: &ground::Touch, b: &ground::Touch| a.cell == b.cell && a.fits.0 & b.fits.0 == 0;
    a.touches.iter().any(|a| b.touches.iter().any(|b| conflicts(a, b)))
}

/// The letters that some rules may put down or take away.
fn changed_letters(rules: &[ground::Rule]) -> Letters {
    let touches = rules.iter().flat_map(|rule| &rule.instances).flat_map(|it| &it.touches);
    let changed = touches.map(|touch| match touch.write {
        Write::Keep => 0,
        Write::Put(letter) => touch.fits.0 | Letters::of(letter).0,
        Write::Copy(_) => u64::MAX,
    });
    Letters(changed.fold(0, |all, letters| all | letters))
}
