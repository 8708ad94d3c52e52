//! Ground rules rewritten in the letters of their [`Regions`].

use std::sync::Arc;

use super::regions::{NO_GOALS, REGIONS, Regions, matching_alone};
use crate::bits::ones;
use crate::ground::board::{Cell, Zone};
use crate::ground::letters::Letters;
use crate::ground::{
    After, Bonus, Condition, End, Entry, Ground, Instance, Item, Joins, Play, Rule, State, Sum,
    Touch, Turn, Write,
};

/// The most instances that one may be split into.
const MAX_CASES: u32 = 81;

impl Regions {
    /// The same game in regional letters. `None` if it goes beyond the core of the language, or a
    /// move takes too many letters from one region to another.
    pub fn rules(&self) -> Option<Arc<Ground>> {
        let plain = &self.plain;
        if self.goals() == NO_GOALS {
            return Some(Arc::clone(plain));
        }
        let rules = plain.turns.iter().flat_map(Turn::rules);
        let has_few_cases = rules.flat_map(|rule| &rule.instances).all(|instance| {
            let cases = self.crossing(instance).map(|from| instance.fits_at(from).count());
            cases.fold(1, u32::saturating_mul) <= MAX_CASES
        });
        if plain.extension().is_some() || plain.endgame.is_some() || !has_few_cases {
            return None;
        }
        let letters = plain.start.letters.iter().enumerate();
        let letters = letters.map(|(cell, &letter)| self.letter(cell, letter)).collect();
        Some(Arc::new(Ground {
            board: plain.board.clone(),
            alphabet: self.alphabet(),
            piles: plain.piles,
            counters: plain.counters.clone(),
            start: State { letters, ..plain.start.clone() },
            endgame: None,
            turns: plain.turns.each_ref().map(|turn| self.turn(turn)),
            stuck: plain.stuck,
        }))
    }

    fn turn(&self, turn: &Turn) -> Turn {
        let end = |it: &End| End {
            result: it.result,
            when: self.condition(&it.when),
            origin: it.origin.clone(),
        };
        let section = |entries: &Vec<Entry>| entries.iter().map(|it| self.entry(it)).collect();
        let after = |it: &After| After { rule: self.rule(&it.rule), when: it.when.clone() };
        let bonus = |it: &Bonus| Bonus { when: self.condition(&it.when), lead: self.sum(&it.lead) };
        Turn {
            ends: turn.ends.iter().map(end).collect(),
            lists: turn.lists.iter().map(|list| list.iter().map(section).collect()).collect(),
            after: turn.after.iter().map(after).collect(),
            lead: self.sum(&turn.lead),
            bonuses: turn.bonuses.iter().map(bonus).collect(),
            bonus: self.sum(&turn.bonus),
            ..Turn::default()
        }
    }

    fn entry(&self, entry: &Entry) -> Entry {
        let Entry::Play(play) = entry else { return Entry::Pass };
        Entry::Play(Box::new(Play {
            rule: self.rule(&play.rule),
            when: self.condition(&play.when),
            then: play.then.as_ref().map(|(list, when)| (*list, self.condition(when))),
        }))
    }

    fn rule(&self, rule: &Rule) -> Rule {
        let instances = rule.instances.iter().flat_map(|it| self.cases(it)).collect();
        Rule { instances, ..rule.clone() }
    }

    /// The cells whose letters an instance copies into another region.
    fn crossing<'a>(&'a self, instance: &'a Instance) -> impl Iterator<Item = Cell> + 'a {
        instance.touches.iter().filter_map(|touch| match touch.write {
            Write::Copy(from) if self.of_cell(from.into()) != self.of_cell(touch.cell.into()) => {
                Some(from)
            }
            _ => None,
        })
    }

    /// A letter that crosses into another region becomes another, so each gets an instance.
    fn cases(&self, instance: &Instance) -> Vec<Instance> {
        let Some(from) = self.crossing(instance).next() else {
            return vec![self.renamed(instance)];
        };
        let with_letter = |letter| {
            let known = |&touch: &Touch| Touch {
                fits: if touch.cell == from { Letters::of(letter) } else { touch.fits },
                write: if touch.write == Write::Copy(from) {
                    Write::Put(letter)
                } else {
                    touch.write
                },
                ..touch
            };
            self.cases(&Instance {
                touches: instance.touches.iter().map(known).collect(),
                ..*instance
            })
        };
        instance.fits_at(from).iter().flat_map(with_letter).collect()
    }

    fn renamed(&self, instance: &Instance) -> Instance {
        let renamed = |&Touch { cell, fits, write }: &Touch| Touch {
            cell,
            fits: self.letters(self.of_cell(cell.into()), fits),
            write: match write {
                Write::Put(letter) => Write::Put(self.letter(cell.into(), letter)),
                other => other,
            },
        };
        Instance { touches: instance.touches.iter().map(renamed).collect(), ..*instance }
    }

    fn condition(&self, condition: &Condition) -> Condition {
        let each = |all: &[Condition]| all.iter().map(|inner| self.condition(inner)).collect();
        match condition {
            Condition::Always(holds) => Condition::Always(*holds),
            Condition::Has(instances) => self.has(instances),
            Condition::Joins(joins) => {
                Condition::Joins(Box::new(Joins { item: self.item(&joins.item), ..*joins.clone() }))
            }
            Condition::Within(sum, least, most) => Condition::Within(self.sum(sum), *least, *most),
            Condition::Not(inner) => Condition::Not(Box::new(self.condition(inner))),
            Condition::All(all) => Condition::All(each(all)),
            Condition::Any(any) => Condition::Any(each(any)),
        }
    }

    /// Letters that match all over their region are counted too, which a material can decide.
    fn has(&self, instances: &[Instance]) -> Condition {
        let has = Condition::Has(instances.iter().map(|it| self.renamed(it)).collect());
        let everywhere_in = |region: usize| {
            let cells =
                ones(self.cells[region]).map(|cell| matching_alone(instances, cell as Cell));
            self.letters(region, Letters(cells.map(|it| it.0).reduce(|a, b| a & b).unwrap_or(0)))
        };
        let fits = Letters((0..REGIONS).fold(0, |all, region| all | everywhere_in(region).0));
        if fits.count() == 0 {
            return has;
        }
        let zone = self.plain.board.cells().map(usize::from).collect();
        let sum = Sum { counts: vec![(1, Item { fits, zone, on_focus: false })], ..Sum::default() };
        Condition::Any(vec![Condition::Within(sum, 1, i64::MAX), has])
    }

    fn sum(&self, sum: &Sum) -> Sum {
        let counts = sum.counts.iter().map(|(factor, item)| (*factor, self.item(item)));
        Sum { counts: counts.collect(), ..sum.clone() }
    }

    /// Its zone gains the regions in which none of its letters can be, so that it may be all cells.
    fn item(&self, item: &Item) -> Item {
        let mut regional = Item { fits: Letters(0), ..*item };
        for region in 0..REGIONS {
            let cells: Zone = self.zone(region);
            if item.zone.meets(cells) {
                regional.fits.0 |= self.letters(region, item.fits).0;
            } else {
                regional.zone |= cells;
            }
        }
        regional
    }
}
