//! Move generation for one side, on bitboards.

use std::ops::ControlFlow;

use super::after::Afters;
use super::checks::{Check, CheckBuilder, Total};
use super::distinct::distinct_entries;
use super::position::Position;
use super::rule::Rule;
use super::screen::Screen;
use super::stencil::{Match, Stencil};
use crate::ground::board::Cell;
use crate::ground::{self, Condition, End, Entry, Finish, MOVES};

pub struct MoveGenerator<const W: usize, const P: usize> {
    pub ends: Vec<(Finish, Check<W, P>)>,
    pub stuck_ends: Vec<(Finish, Check<W, P>)>,
    lead: Total<W, P>,
    bonuses: Vec<(Check<W, P>, Total<W, P>)>,
    lists: Vec<Vec<Section<W, P>>>,
    /// The lists that a turn can begin with. Only the first that leads to a move counts. There are
    /// several if a turn can be illegal: one for each section of `moves`.
    pub openings: Vec<usize>,
    pub after: Afters<W, P>,
    illegal: Check<W, P>,
    pub choose: Vec<Total<W, P>>,
    again: Check<W, P>,
    /// What tells the matches to which neither `after` nor `illegal` applies, if anything can.
    pub screen: Option<Screen<W>>,
    /// Whether the end of a turn only gives the move to the other side.
    only_flips: bool,
    /// Whether, besides, a rule only writes letters and changes counters by fixed amounts.
    pub only_rewrites: bool,
    /// Whether every match of `moves` is a whole turn that no other one leads to.
    pub is_distinct: bool,
    /// Whether every whole turn is a whole move.
    pub is_unfiltered: bool,
}

struct Section<const W: usize, const P: usize> {
    plays: Vec<Play<W, P>>,
    has_pass: bool,
}

pub struct Play<const W: usize, const P: usize> {
    pub rule: Rule<W, P>,
    /// The entry's `if`: tested once if it ignores the focus, and otherwise at each match.
    pub before: Check<W, P>,
    pub at_match: Check<W, P>,
    then: Option<(usize, Check<W, P>)>,
    /// Whether each of its matches is a whole turn that no other one leads to.
    pub is_distinct: bool,
}

/// A legal entry at one of its matches, or `None` for a pass.
pub type Choice<'a, const W: usize, const P: usize> = Option<(&'a Play<W, P>, Match<'a, W, P>)>;

impl<const W: usize, const P: usize> MoveGenerator<W, P> {
    pub fn new(turn: &ground::Turn, builder: &mut CheckBuilder) -> Option<Self> {
        let mut lists: Vec<Vec<Section<W, P>>> = Vec::new();
        for list in &turn.lists {
            lists.push(list.iter().map(|it| Section::new(it, builder)).collect::<Option<_>>()?);
        }
        let distinct = distinct_entries(turn);
        for (section, distinct) in lists[MOVES].iter_mut().zip(&distinct) {
            section.plays.iter_mut().zip(distinct).for_each(|(it, &is)| it.is_distinct = is);
        }
        let mut openings = vec![MOVES];
        if turn.illegal.is_some() && lists[MOVES].len() > 1 {
            let later = lists[MOVES].split_off(1);
            openings.extend(lists.len()..lists.len() + later.len());
            lists.extend(later.into_iter().map(|section| vec![section]));
        }
        let mut ends = |ends: &[End]| {
            ends.iter()
                .map(|end| Some((end.result, builder.check(&end.when)?)))
                .collect::<Option<_>>()
        };
        let (ends, stuck_ends) = (ends(&turn.ends)?, ends(&turn.stuck_ends)?);
        let bonus = |it: &ground::Bonus| Some((builder.check(&it.when)?, builder.total(&it.lead)?));
        let is_distinct = distinct.iter().flatten().all(|&is_distinct| is_distinct);
        let is_unfiltered = !Position::<W, P>::HAS_PILES
            && turn.illegal.is_none()
            && turn.choose.is_empty()
            && turn.again.is_none()
            && turn.repeats.is_empty();
        let is_one_section = matches!(&lists[MOVES][..], [it] if !it.has_pass) && lists.len() == 1;
        let only_flips = turn.after.is_empty() && turn.illegal.is_none() && turn.again.is_none();
        let only_rewrites = only_flips
            && !Position::<W, P>::HAS_PILES
            && turn.rules().all(|it| it.updates.is_empty());
        let never = Condition::Always(false);
        Some(MoveGenerator {
            ends,
            stuck_ends,
            bonuses: turn.bonuses.iter().map(bonus).collect::<Option<_>>()?,
            lead: builder.total(&turn.lead)?,
            lists,
            openings,
            after: Afters::new(turn, builder)?,
            illegal: builder.check(turn.illegal.as_ref().unwrap_or(&never))?,
            choose: turn.choose.iter().map(|sum| builder.total(sum)).collect::<Option<_>>()?,
            again: builder.check(turn.again.as_ref().unwrap_or(&never))?,
            screen: is_one_section.then(|| Screen::new(turn, builder.ground)).flatten(),
            only_flips,
            only_rewrites,
            is_distinct,
            is_unfiltered,
        })
    }

    /// Whether the moves are just the matches of `moves`.
    #[inline(always)]
    pub fn is_countable(&self) -> bool {
        self.is_distinct && self.is_unfiltered
    }

    /// Whether, besides, there is nothing to do but write a match's result.
    #[inline(always)]
    pub fn is_simple(&self) -> bool {
        self.is_countable() && self.only_rewrites
    }

    /// Its side's score less the other's.
    pub fn lead(&self, position: &Position<W, P>) -> i64 {
        let bonus = self.bonuses.iter().find(|(when, _)| when.holds(position, None));
        bonus.map_or(&self.lead, |(_, lead)| lead).of(position, None)
    }

    /// Every stencil of an entry of `moves`.
    pub fn all_stencils(&self) -> impl Iterator<Item = (&Play<W, P>, &Stencil<W, P>)> {
        let plays = self.lists[MOVES].iter().flat_map(|section| &section.plays);
        plays.flat_map(|play| play.rule.matcher.stencils().iter().map(move |it| (play, it)))
    }

    /// Whether a match is a legal choice of the first section of `moves`.
    pub fn opens_with(
        &self,
        play: &Play<W, P>,
        found: Match<W, P>,
        position: &Position<W, P>,
    ) -> bool {
        self.lists[MOVES][0].plays.iter().any(|first| std::ptr::eq(first, play))
            && play.before.holds(position, None)
            && play.rule.matcher.holds_at(found, position)
            && play.at_match.holds(position, found.tested_at())
    }

    /// How many turns there are, if there is one and that is just the number of matches.
    #[inline]
    pub fn count(&self, position: &Position<W, P>) -> Option<usize> {
        for section in self.lists[MOVES].iter().filter(|_| self.is_countable()) {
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

    /// The entries of `moves`, in a turn that has a [`Screen`].
    pub fn screened_plays(&self) -> &[Play<W, P>] {
        &self.lists[MOVES][0].plays
    }

    /// Calls `each` with the legal entries of a list, and tells whether there is one.
    #[inline(always)]
    pub fn choices<'a>(
        &'a self,
        list: usize,
        position: &Position<W, P>,
        focus: Option<Cell>,
        each: impl FnMut(Choice<'a, W, P>),
    ) -> bool {
        Self::choices_among(&self.lists[list], position, focus, each)
    }

    /// How many sections `moves` has.
    pub fn opening_sections(&self) -> usize {
        self.openings.iter().map(|&list| self.lists[list].len()).sum()
    }

    /// The entries of one section of `moves` that would be legal if it came first.
    pub fn section_choices<'a>(
        &'a self,
        section: usize,
        position: &Position<W, P>,
        each: &mut dyn FnMut(Choice<'a, W, P>),
    ) {
        let section = self.openings.iter().flat_map(|&list| &self.lists[list]).nth(section);
        Self::choices_among(section.map_or(&[], std::slice::from_ref), position, None, each);
    }

    #[inline(always)]
    fn choices_among<'a>(
        sections: &'a [Section<W, P>],
        position: &Position<W, P>,
        focus: Option<Cell>,
        mut each: impl FnMut(Choice<'a, W, P>),
    ) -> bool {
        for section in sections {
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

    /// [`MoveGenerator::choices`] for a caller that is not worth a copy of it.
    #[inline(never)]
    pub fn each_choice<'a>(
        &'a self,
        list: usize,
        position: &Position<W, P>,
        focus: Option<Cell>,
        each: &mut dyn FnMut(Choice<'a, W, P>),
    ) -> bool {
        self.choices(list, position, focus, each)
    }

    /// The next position once a turn is over, unless the turn is no move. If `again` holds, the same
    /// side is to move there.
    #[inline(always)]
    pub fn finish(
        &self,
        mut position: Position<W, P>,
        focus: Option<Cell>,
    ) -> Option<Position<W, P>> {
        if self.only_flips {
            return Some(position.with_side_flipped());
        }
        let plays_again = self.apply_whole_turn_keys(&mut position, focus)?;
        Some(if plays_again { position } else { position.with_side_flipped() })
    }

    /// Applies `after`, and tells whether `again` holds. `None` if the turn is no move.
    #[inline(never)]
    fn apply_whole_turn_keys(
        &self,
        position: &mut Position<W, P>,
        focus: Option<Cell>,
    ) -> Option<bool> {
        self.after.apply(position, focus)?;
        (!self.illegal.holds(position, focus)).then(|| self.again.holds(position, focus))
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
        Some(Play {
            rule: Rule::new(&play.rule, builder)?,
            before,
            at_match,
            then,
            is_distinct: false,
        })
    }

    /// The list with which the turn goes on from the position that this has led to.
    #[inline(always)]
    pub fn goes_on(&self, position: &Position<W, P>, focus: Option<Cell>) -> Option<usize> {
        let (list, when) = self.then.as_ref()?;
        when.holds(position, focus).then_some(*list)
    }
}
