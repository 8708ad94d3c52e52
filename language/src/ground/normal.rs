//! The normal form of ground rules, in which they are compared.
//!
//! Wherever order does not matter, as among the instances of a rule or the sides of an `or`, the
//! members are sorted. Nothing else that bears on play is left out, so rules with one normal form
//! are one game. A permutation is a symmetry if it leaves the normal form as it is.

use std::collections::BTreeMap;

use serde::Serialize;

use super::board::{Cell, Zone};
use super::counters::Slot;
use super::letters::{Alphabet, Letter, Letters};
use super::symmetry::Symmetry;
use super::{Entry, Finish, Ground, Stuck, Write};
use crate::ground;

#[derive(PartialEq, Eq, Serialize)]
pub struct NormalTurn {
    /// Neighbouring ends with one result are one end.
    ends: Vec<(Finish, Condition)>,
    lists: Vec<Vec<Section>>,
    after: Vec<(Changes, Vec<Instance>)>,
    /// Without and with a bonus, and only if some game can end by the score.
    leads: Option<(Sum, Vec<(Condition, Sum)>)>,
}

#[derive(Default, PartialEq, Eq, Serialize)]
struct Section {
    passes: usize,
    /// Grouped by all else about their entries, so it does not matter how those were cut.
    instances: BTreeMap<NormalPlay, Vec<Instance>>,
}

/// What an entry says besides its pattern.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct NormalPlay {
    when: Condition,
    changes: Changes,
    then: Option<(usize, Condition)>,
}

type Changes = Vec<(Slot, i64)>;

/// Its touches by cell and its foci, encoded, since a game may have hundreds of thousands.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Instance(Vec<u8>);

/// It holds if any of its alternatives does.
type Condition = Vec<Alternative>;

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
enum Alternative {
    Always(bool),
    Matches(Instance),
    Joins(Box<Joins>),
    Within(Box<Sum>, i64, i64),
    Not(Condition),
    All(Vec<Condition>),
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Joins {
    item: Item,
    links: Vec<Vec<Cell>>,
    zones: Vec<Vec<Cell>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Sum {
    constant: i64,
    counts: Vec<(i64, Item)>,
    slots: Vec<(i64, Slot)>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Item {
    fits: Letters,
    zone: Vec<Cell>,
    on_focus: bool,
}

impl Ground {
    /// Equal just for members that are the same game, whatever their names and comments.
    pub fn normal_form(&self, misere: bool) -> Vec<u8> {
        let pieces = self.endgame.map(|endgame| endgame.pieces(u32::MAX).into_inner());
        let start = (&self.start.letters, self.start.tallies, self.start.side as u8);
        [self.normal_form_of_play(misere), encoded(&(start, pieces))].concat()
    }

    /// Equal just for members in which every position has the same verdict, wherever they start.
    pub fn normal_form_of_play(&self, misere: bool) -> Vec<u8> {
        let turns = Normalizer::plain(&self.alphabet).turns(self);
        let places = Vec::from_iter(self.board.cells().map(|cell| self.board.place(cell)));
        let slots = Vec::from_iter(self.counters.iter().map(|counter| counter.slots));
        let Alphabet { signs, kinds } = &self.alphabet;
        encoded(&(places, signs, kinds, slots, misere, self.stuck, turns))
    }
}

/// Gives the normal form of rules as they look after a symmetry.
pub struct Normalizer<'a> {
    alphabet: &'a Alphabet,
    symmetry: Option<&'a Symmetry>,
}

impl<'a> Normalizer<'a> {
    pub fn plain(alphabet: &'a Alphabet) -> Self {
        Normalizer { alphabet, symmetry: None }
    }

    pub fn after(symmetry: &'a Symmetry, alphabet: &'a Alphabet) -> Self {
        Normalizer { alphabet, symmetry: Some(symmetry) }
    }

    /// The rules with `x` to move, and with `o` to move.
    pub fn turns(&self, ground: &Ground) -> [NormalTurn; 2] {
        ground.turns.each_ref().map(|turn| self.turn(turn, ground.stuck))
    }

    pub fn turn(&self, turn: &ground::Turn, stuck: Stuck) -> NormalTurn {
        let runs = turn.ends.chunk_by(|a, b| a.result == b.result);
        let ends = runs.map(|run| (run[0].result, self.any(run.iter().map(|end| &end.when))));
        let list = |list: &ground::List| list.iter().map(|it| self.section(it)).collect();
        let after = |rule: &ground::Rule| {
            // A counter changes once for each set of cells that is covered.
            let cover_matters = !rule.changes.is_empty();
            let instances = rule.instances.iter().map(|it| self.instance(it, cover_matters));
            (self.changes(rule), sorted(instances))
        };
        let bonus = |it: &ground::Bonus| (self.any([&it.when]), self.sum(&it.lead));
        let is_scored = matches!(stuck, Stuck::Passes | Stuck::Ends(Finish::Score))
            || turn.ends.iter().any(|end| end.result == Finish::Score);
        NormalTurn {
            ends: ends.collect(),
            lists: turn.lists.iter().map(list).collect(),
            after: turn.after.iter().map(after).collect(),
            leads: is_scored
                .then(|| (self.sum(&turn.lead), turn.bonuses.iter().map(bonus).collect())),
        }
    }

    fn section(&self, entries: &[Entry]) -> Section {
        let mut section = Section::default();
        for entry in entries {
            let Entry::Play(play) = entry else {
                section.passes += 1;
                continue;
            };
            let entailed = NormalPlay {
                when: self.any([&play.when]),
                changes: self.changes(&play.rule),
                then: play.then.as_ref().map(|(list, when)| (*list, self.any([when]))),
            };
            let instances = play.rule.instances.iter().map(|it| self.instance(it, false));
            section.instances.entry(entailed).or_default().extend(instances);
        }
        section.instances.retain(|_, instances| !instances.is_empty());
        section.instances.values_mut().for_each(|instances| instances.sort_unstable());
        section
    }

    fn changes(&self, rule: &ground::Rule) -> Changes {
        rule.changes.iter().map(|change| (self.slot(change.slot), change.amount)).collect()
    }

    /// Unless the `cover_matters`, cells that may hold anything and keep it are left out.
    pub fn instance(&self, instance: &ground::Instance, cover_matters: bool) -> Instance {
        let touches = instance.touches.iter().filter(|touch| {
            cover_matters || touch.write != Write::Keep || touch.fits != self.alphabet.all()
        });
        let touches = touches.map(|touch| {
            let write = match touch.write {
                Write::Keep => Write::Keep,
                Write::Put(letter) => Write::Put(self.letter(letter)),
                Write::Copy(from) => Write::Copy(self.cell(from)),
            };
            (self.cell(touch.cell), self.letters(touch.fits), write)
        });
        let foci = [instance.needs_focus, instance.tested_at, instance.leaves_focus];
        let foci = foci.map(|focus| focus.map(|cell| self.cell(cell)));
        Instance(encoded(&(sorted(touches), foci)))
    }

    /// The condition that one of some others holds.
    fn any<'c>(&self, conditions: impl IntoIterator<Item = &'c ground::Condition>) -> Condition {
        sorted(conditions.into_iter().flat_map(|condition| self.alternatives(condition)))
    }

    fn alternatives(&self, condition: &ground::Condition) -> Vec<Alternative> {
        use ground::Condition::{All, Always, Any, Has, Joins, Not, Within};
        match condition {
            Always(holds) => vec![Alternative::Always(*holds)],
            Has(instances) => {
                instances.iter().map(|it| Alternative::Matches(self.instance(it, false))).collect()
            }
            Joins(joins) => vec![Alternative::Joins(Box::new(self.joins(joins)))],
            Within(sum, least, most) => {
                vec![Alternative::Within(Box::new(self.sum(sum)), *least, *most)]
            }
            Not(inner) => vec![Alternative::Not(self.any([&**inner]))],
            All(all) => vec![Alternative::All(sorted(all.iter().map(|inner| self.any([inner]))))],
            Any(any) => self.any(any),
        }
    }

    fn joins(&self, joins: &ground::Joins) -> Joins {
        let link = |&(a, b): &(Cell, Cell)| sorted([self.cell(a), self.cell(b)]);
        Joins {
            item: self.item(&joins.item),
            links: sorted(joins.links.iter().map(link)),
            zones: sorted(joins.zones.iter().map(|&zone| self.zone(zone))),
        }
    }

    fn sum(&self, sum: &ground::Sum) -> Sum {
        Sum {
            constant: sum.constant,
            counts: sorted(sum.counts.iter().map(|(factor, item)| (*factor, self.item(item)))),
            slots: sorted(sum.slots.iter().map(|&(factor, slot)| (factor, self.slot(slot)))),
        }
    }

    fn item(&self, item: &ground::Item) -> Item {
        Item { fits: self.letters(item.fits), zone: self.zone(item.zone), on_focus: item.on_focus }
    }

    fn zone(&self, zone: Zone) -> Vec<Cell> {
        sorted(zone.iter().map(|cell| self.cell(cell as Cell)))
    }

    fn cell(&self, cell: Cell) -> Cell {
        self.symmetry.map_or(cell, |symmetry| symmetry.cells[usize::from(cell)])
    }

    fn swaps(&self) -> bool {
        self.symmetry.is_some_and(|symmetry| symmetry.swaps)
    }

    fn letter(&self, letter: Letter) -> Letter {
        if self.swaps() { self.alphabet.partner(letter) } else { letter }
    }

    fn letters(&self, letters: Letters) -> Letters {
        if self.swaps() { self.alphabet.partners(letters) } else { letters }
    }

    fn slot(&self, slot: Slot) -> Slot {
        if self.swaps() { slot.partner() } else { slot }
    }
}

fn sorted<T: Ord>(members: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut members = Vec::from_iter(members);
    members.sort_unstable();
    members
}

/// Bytes that no other value of the type has, and that are the same on every platform.
fn encoded(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("every list knows its length")
}
