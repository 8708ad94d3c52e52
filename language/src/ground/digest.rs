//! What ground rules mean, as a 128-bit hash.
//!
//! Wherever order does not matter, as among the instances of a rule or the sides of an `or`, the
//! hashes are added. So rules that differ only in such order have one digest, and a permutation of
//! the cells is a symmetry if it leaves the digest as it is.

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use super::board::{Cell, Zone};
use super::counters::Slot;
use super::letters::{Alphabet, Letter, Letters};
use super::symmetry::Symmetry;
use super::{Condition, Entry, Finish, Ground, Instance, Item, Rule, Stuck, Sum, Turn, Write};

pub type Digest = u128;

/// Digests rules as they look after a symmetry.
pub struct Digester<'a> {
    alphabet: &'a Alphabet,
    symmetry: Option<&'a Symmetry>,
}

impl Ground {
    /// Equal for members that are the same game, whatever their names and comments.
    pub fn meaning(&self, misere: bool) -> Digest {
        hash((self.meaning_of_play(misere), &self.start, self.endgame))
    }

    /// Equal for members in which every position has the same verdict, wherever they start.
    pub fn meaning_of_play(&self, misere: bool) -> Digest {
        let plain = Digester::plain(&self.alphabet);
        let turns = self.turns.each_ref().map(|turn| plain.turn(turn, self.stuck));
        let places: Vec<(i32, i32)> = self.board.cells().map(|it| self.board.place(it)).collect();
        let slots: Vec<[Slot; 2]> = self.counters.iter().map(|counter| counter.slots).collect();
        hash((turns, places, &self.alphabet, slots, misere))
    }
}

impl<'a> Digester<'a> {
    pub fn plain(alphabet: &'a Alphabet) -> Self {
        Digester { alphabet, symmetry: None }
    }

    pub fn after(symmetry: &'a Symmetry, alphabet: &'a Alphabet) -> Self {
        Digester { alphabet, symmetry: Some(symmetry) }
    }

    pub fn turn(&self, turn: &Turn, stuck: Stuck) -> Digest {
        // Among neighbouring ends with one result, it does not matter which comes first.
        let runs = turn.ends.chunk_by(|a, b| a.result == b.result);
        let ends =
            runs.map(|run| (run[0].result, set(run.iter().map(|it| self.condition(&it.when)))));
        let section = |entries: &Vec<Entry>| set(entries.iter().map(|entry| self.entry(entry)));
        let lists = turn.lists.iter().map(|list| hash(Vec::from_iter(list.iter().map(section))));
        let after = turn.after.iter().map(|rule| self.rule(rule, !rule.changes.is_empty(), 0));
        let is_scored = matches!(stuck, Stuck::Passes | Stuck::Ends(Finish::Score))
            || turn.ends.iter().any(|end| end.result == Finish::Score);
        let lead = is_scored.then(|| self.sum(&turn.lead));
        hash((Vec::from_iter(ends), Vec::from_iter(lists), Vec::from_iter(after), lead, stuck))
    }

    fn entry(&self, entry: &Entry) -> Digest {
        let Entry::Play(play) = entry else { return hash("pass") };
        let then = play.then.as_ref().map(|(list, when)| (list, self.condition(when)));
        self.rule(&play.rule, false, hash((self.condition(&play.when), then)))
    }

    /// A sum over the instances, so that it does not matter how a section is cut into rules.
    fn rule(&self, rule: &Rule, cover_matters: bool, context: Digest) -> Digest {
        let changes = rule.changes.iter().map(|change| (self.slot(change.slot), change.amount));
        let context = hash((context, Vec::from_iter(changes)));
        set(rule.instances.iter().map(|it| hash((context, self.instance(it, cover_matters)))))
    }

    /// Unless the `cover_matters`, cells that may hold anything and keep it are left out.
    pub fn instance(&self, instance: &Instance, cover_matters: bool) -> Digest {
        let touches = instance.touches.iter().filter(|touch| {
            cover_matters || touch.write != Write::Keep || touch.fits != self.alphabet.all()
        });
        let touches = touches.map(|touch| {
            let write = match touch.write {
                Write::Keep => Write::Keep,
                Write::Put(letter) => Write::Put(self.letter(letter)),
                Write::Copy(from) => Write::Copy(self.cell(from)),
            };
            hash((self.cell(touch.cell), self.letters(touch.fits), write))
        });
        let foci = [instance.needs_focus, instance.tested_at, instance.leaves_focus];
        hash((set(touches), foci.map(|focus| focus.map(|cell| self.cell(cell)))))
    }

    fn condition(&self, condition: &Condition) -> Digest {
        let each = |all: &[Condition]| set(all.iter().map(|inner| self.condition(inner)));
        match condition {
            Condition::Always(holds) => hash(holds),
            Condition::Has(instances) => set(instances.iter().map(|it| self.instance(it, false))),
            Condition::Joins(joins) => {
                let links =
                    joins.links.iter().map(|&(a, b)| set([a, b].map(|it| hash(self.cell(it)))));
                let zones = joins.zones.iter().map(|&zone| hash(self.zone(zone)));
                hash((self.item(&joins.item), set(links), set(zones)))
            }
            Condition::Within(sum, least, most) => hash((self.sum(sum), least, most)),
            Condition::Not(inner) => hash(("not", self.condition(inner))),
            Condition::All(all) => hash(("and", each(all))),
            Condition::Any(any) => each(any),
        }
    }

    fn sum(&self, sum: &Sum) -> Digest {
        let counts = sum.counts.iter().map(|(factor, item)| hash((factor, self.item(item))));
        let slots = sum.slots.iter().map(|&(factor, slot)| hash((factor, self.slot(slot))));
        hash((sum.constant, set(counts), set(slots)))
    }

    fn item(&self, item: &Item) -> Digest {
        hash((self.letters(item.fits), self.zone(item.zone), item.on_focus))
    }

    fn zone(&self, zone: Zone) -> Zone {
        zone.iter().map(|cell| usize::from(self.cell(cell as Cell))).collect()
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
        letters.iter().map(|letter| self.letter(letter)).collect()
    }

    fn slot(&self, slot: Slot) -> Slot {
        if self.swaps() { slot.partner() } else { slot }
    }
}

fn set(digests: impl IntoIterator<Item = Digest>) -> Digest {
    digests.into_iter().fold(0, Digest::wrapping_add)
}

fn hash(value: impl Hash) -> Digest {
    let mut bytes = Bytes::default();
    value.hash(&mut bytes);
    xxhash_rust::xxh3::xxh3_128(&bytes.0)
}

/// Collects what a value feeds to a hasher, since [`Hasher`] itself yields only 64 bits.
#[derive(Default)]
struct Bytes(SmallVec<[u8; 64]>);

impl Hasher for Bytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&self.0)
    }
}
