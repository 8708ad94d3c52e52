//! Confirming symmetries: a permutation of the cells is one if it maps the ground rules to themselves.

use super::condition::{Condition, Item, Joins, Sum};
use super::pattern::{Instance, Pattern, Touch, Write};
use super::rules::{End, Entry, Rule, Section, Turn};
use super::{Cell, Game};
use crate::fault::{Result, ensure};

pub const MAX_SYMMETRIES: usize = 64;

/// The image of each cell.
pub type Permutation = Vec<Cell>;

impl Game {
    pub(crate) fn identity(&self) -> Permutation {
        (0..self.cell_count()).collect()
    }

    pub(crate) fn has_symmetry(&self, map: &[Cell]) -> bool {
        let identity = self.identity();
        // The image under the identity is the normal form of the rules.
        let is_kept = |turn: &Turn| Mapping(map).turn(turn) == Mapping(&identity).turn(turn);
        sorted(map.iter().copied()) == identity && self.turns.iter().all(is_kept)
    }
}

/// The group that some permutations generate. The first of them is the identity.
pub fn closure(generators: &[Permutation]) -> Result<Vec<Permutation>> {
    let mut group = generators[..1].to_vec();
    let mut done = 0;
    while let Some(element) = group.get(done).cloned() {
        for generator in generators {
            let product = element.iter().map(|&cell| generator[cell]).collect();
            if !group.contains(&product) {
                group.push(product);
            }
        }
        ensure!(group.len() <= MAX_SYMMETRIES, "the symmetries generate over {MAX_SYMMETRIES}");
        done += 1;
    }
    Ok(group)
}

fn sorted<T: Ord>(members: impl Iterator<Item = T>) -> Vec<T> {
    let mut members = Vec::from_iter(members);
    members.sort_unstable();
    members
}

/// Builds the image of ground rules, and sorts every list whose order has no meaning.
struct Mapping<'a>(&'a [Cell]);

impl Mapping<'_> {
    fn turn(&self, turn: &Turn) -> Turn {
        let end = |end: &End| End { outcome: end.outcome, when: self.condition(&end.when) };
        let section = |section: &Section| Section {
            entries: sorted(section.entries.iter().map(|entry| self.entry(entry))),
            has_pass: section.has_pass,
        };
        Turn {
            ends: turn.ends.iter().map(end).collect(),
            lists: turn.lists.iter().map(|list| list.iter().map(section).collect()).collect(),
            after: turn.after.iter().map(|rule| self.rule(rule)).collect(),
            stuck: turn.stuck,
            score: self.sum(&turn.score),
            bonus: self.sum(&turn.bonus),
        }
    }

    fn entry(&self, entry: &Entry) -> Entry {
        Entry {
            rule: self.rule(&entry.rule),
            when: self.condition(&entry.when),
            then: entry.then.as_ref().map(|(list, when)| (*list, self.condition(when))),
        }
    }

    fn rule(&self, rule: &Rule) -> Rule {
        Rule { pattern: self.pattern(&rule.pattern), changes: rule.changes.clone() }
    }

    fn pattern(&self, pattern: &Pattern) -> Pattern {
        let image = |cell: Cell| self.0[cell];
        let touch = |touch: &Touch| Touch {
            cell: image(touch.cell),
            fits: touch.fits,
            write: match touch.write {
                Write::Copy(from) => Write::Copy(image(from)),
                Write::Keep | Write::Put(_) => touch.write,
            },
        };
        let instance = |instance: &Instance| Instance {
            needs_focus: instance.needs_focus.map(image),
            touches: instance.touches.iter().map(touch).collect(),
            tested_at: instance.tested_at.map(image),
            leaves_focus: instance.leaves_focus.map(image),
        };
        Pattern::new(pattern.instances().iter().map(instance).collect())
    }

    fn condition(&self, condition: &Condition) -> Condition {
        let each = |operands: &[Condition]| sorted(operands.iter().map(|it| self.condition(it)));
        match condition {
            Condition::Always(holds) => Condition::Always(*holds),
            Condition::Has(pattern) => Condition::Has(self.pattern(pattern)),
            Condition::Joins(joins) => Condition::Joins(self.joins(joins)),
            Condition::Within { sum, least, most } => {
                Condition::Within { sum: self.sum(sum), least: *least, most: *most }
            }
            Condition::Not(inner) => Condition::Not(Box::new(self.condition(inner))),
            Condition::All(operands) => Condition::All(each(operands)),
            Condition::Any(operands) => Condition::Any(each(operands)),
        }
    }

    fn joins(&self, joins: &Joins) -> Joins {
        let images = |cells: &Vec<Cell>| sorted(cells.iter().map(|&cell| self.0[cell]));
        Joins {
            item: self.item(&joins.item),
            neighbours: self.moved(&Vec::from_iter(joins.neighbours.iter().map(images))),
            zones: sorted(joins.zones.iter().map(|zone| self.moved(zone))),
        }
    }

    fn sum(&self, sum: &Sum) -> Sum {
        Sum {
            constant: sum.constant,
            counts: sorted(sum.counts.iter().map(|(factor, item)| (*factor, self.item(item)))),
            counters: sorted(sum.counters.iter().copied()),
        }
    }

    fn item(&self, item: &Item) -> Item {
        Item { fits: item.fits, zone: self.moved(&item.zone), on_focus: item.on_focus }
    }

    /// Moves the value of each cell to its image.
    fn moved<T: Clone>(&self, values: &[T]) -> Vec<T> {
        let mut moved = values.to_vec();
        for (&image, value) in self.0.iter().zip(values) {
            moved[image] = value.clone();
        }
        moved
    }
}
