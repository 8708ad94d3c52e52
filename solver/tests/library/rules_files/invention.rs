//! Random games that use all of the language, as trees and as rules files.

use std::fmt::{self, Display, Formatter};

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

pub const ANY_NUMBER: usize = 99;
/// Lines that lie on every board here.
pub const RING: &str = "a1 b1 c2 b2 a1";
pub const DRAWN: [&str; 4] = ["a1 b1 c1", "a2 b2 c2", "b1 b2", "a1 a2 c1 a1"];
/// The first few of each keep all symmetries.
const ZONES: [&str; 7] = ["edge", "corners", "centre", "row(1)", "dark", "!row(-1)", "file(1)"];
const WAYS: [&str; 13] = [
    "all",
    "all",
    "orthogonal",
    "diagonal",
    "anywhere",
    "leap(1,2)",
    "forward",
    "ring",
    "e",
    "forward-left",
    "nw",
    "path(e n)",
    "path(forward right)",
];

pub struct Game {
    pub width: i32,
    pub height: i32,
    pub is_hex: bool,
    pub is_drawn: bool,
    pub has_hole: bool,
    /// The empty cell, the sides' letters in pairs, and perhaps `#`.
    pub letters: &'static str,
    /// The `most` of the counter `c`, if there is one.
    pub counter: Option<i32>,
    pub start: String,
    /// The moves, and then the parts.
    pub lists: Vec<Vec<Entry>>,
    pub after: Vec<Rule>,
    pub ends: Vec<(&'static str, Condition)>,
    pub stuck: &'static str,
    pub score: Vec<(i32, Term)>,
}

#[allow(clippy::large_enum_variant, reason = "a game has only a few")]
pub enum Entry {
    Pass,
    Otherwise,
    Play { rule: Rule, when: Condition, then: Option<(usize, Condition)>, only_for: Option<char> },
}

pub struct Rule {
    pub pattern: Pattern,
    pub result: Vec<Fill>,
    pub focus: Option<usize>,
    pub changes: Vec<(char, i32)>,
}

pub enum Fill {
    Letter(char),
    Rest(char),
    Item(usize),
}

pub struct Pattern {
    pub items: Vec<Item>,
    pub from_end: bool,
    pub to_end: bool,
    pub ways: Vec<&'static str>,
}

pub struct Item {
    pub letters: String,
    pub zone: Option<&'static str>,
    pub repeats: Option<(usize, usize)>,
    pub on_focus: bool,
}

pub enum Condition {
    Yes,
    Has(Pattern),
    Through(Pattern),
    Joins(Item, Vec<&'static str>, &'static str),
    Compare(Vec<(i32, Term)>, &'static str, i32),
    Not(Box<Condition>),
    Both(Box<[Condition; 2]>, &'static str),
}

pub enum Term {
    Count(Item),
    Counter(char),
}

struct Inventor {
    random: Xoshiro256PlusPlus,
    letters: Vec<char>,
    has_counter: bool,
    is_symmetric: bool,
    parts: usize,
}

impl Game {
    pub fn invent(seed: u64) -> Game {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let letters = *[".xo", ".xo", ".xo", ".xo#", ".xoXO"].choose(&mut random).unwrap();
        let mut it = Inventor {
            letters: letters.chars().collect(),
            has_counter: random.random_bool(0.3),
            is_symmetric: random.random_bool(0.5),
            parts: random.random_range(0..3),
            random,
        };
        let is_drawn = it.chance(0.15);
        let (width, height) =
            if is_drawn || letters.len() > 3 { (3, 2) } else { it.pick(&[(3, 3), (4, 2), (3, 2)]) };
        let has_hole = height == 3 && it.chance(0.3);
        let rank = |it: &mut Inventor, top| {
            String::from_iter((i32::from(top && has_hole)..width).map(|_| it.letter()))
        };
        Game {
            start: Vec::from_iter((0..height).map(|from_top| rank(&mut it, from_top == 0)))
                .join("/"),
            is_hex: it.chance(0.15),
            counter: it.has_counter.then(|| it.random.random_range(1..=2)),
            lists: (0..=it.parts).map(|list| it.list(list > 0)).collect(),
            after: (0..it.pick(&[0, 0, 1, 2])).map(|_| it.rule(0.5)).collect(),
            ends: (0..it.pick(&[0, 1, 1, 2]))
                .map(|_| {
                    (
                        it.pick(&["win", "win", "lose", "draw", "score", "x wins", "o wins"]),
                        it.rare(),
                    )
                })
                .collect(),
            stuck: it.pick(&["lose", "lose", "win", "draw", "score", "pass"]),
            score: it.sum(),
            width,
            height,
            is_drawn,
            has_hole,
            letters,
        }
    }
}

impl Inventor {
    fn chance(&mut self, chance: f64) -> bool {
        self.random.random_bool(chance)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.random).unwrap()
    }

    fn letter(&mut self) -> char {
        if self.chance(0.4) {
            self.pick(&['.', 'x'])
        } else {
            *self.letters.choose(&mut self.random).unwrap()
        }
    }

    fn zone(&mut self) -> &'static str {
        self.pick(&ZONES[..if self.is_symmetric { 3 } else { ZONES.len() }])
    }

    fn way(&mut self) -> &'static str {
        self.pick(&WAYS[..if self.is_symmetric { 6 } else { WAYS.len() }])
    }

    fn item(&mut self, focus: f64) -> Item {
        let letters = (0..self.pick(&[1, 1, 1, 2, 3])).map(|_| self.letter()).collect();
        Item {
            letters,
            zone: self.chance(0.15).then(|| self.zone()),
            repeats: None,
            on_focus: self.chance(focus),
        }
    }

    fn pattern(&mut self, mut focus: f64) -> Pattern {
        let mut items = Vec::new();
        for _ in 0..self.pick(&[1, 1, 2, 2, 2, 3]) {
            let mut item = self.item(focus);
            if item.on_focus {
                focus = 0.0;
            } else if self.chance(0.2) {
                item.repeats = Some(self.pick(&[(0, ANY_NUMBER), (1, ANY_NUMBER), (0, 1), (1, 2)]));
            }
            items.push(item);
        }
        let ways = (0..self.pick(&[1, 1, 2])).map(|_| self.way()).collect();
        Pattern { items, from_end: self.chance(0.08), to_end: self.chance(0.08), ways }
    }

    fn rule(&mut self, focus: f64) -> Rule {
        let pattern = self.pattern(focus);
        let singles = Vec::from_iter(
            (0..pattern.items.len()).filter(|&it| pattern.items[it].repeats.is_none()),
        );
        let mut result = Vec::new();
        for number in 0..pattern.items.len() {
            let has_rest = result.iter().any(|fill| matches!(fill, Fill::Rest(_)));
            result.push(match singles.contains(&number) {
                true if self.chance(0.25) => Fill::Item(self.pick(&singles)),
                true => Fill::Letter(self.letter()),
                false if !has_rest && self.chance(0.4) => Fill::Rest(self.letter()),
                false => Fill::Item(number),
            });
        }
        result.shuffle(&mut self.random);
        let is_single = |fill: &Fill| {
            matches!(fill, Fill::Letter(_))
                || matches!(fill, Fill::Item(it) if singles.contains(it))
        };
        let focus = result.iter().position(is_single).filter(|_| self.chance(0.3));
        let changes = if self.has_counter { self.pick(&[0, 0, 1, 2]) } else { 0 };
        let changes =
            (0..changes).map(|_| (self.pick(&['x', 'o']), self.pick(&[-1, 1, 1, 2]))).collect();
        Rule { pattern, result, focus, changes }
    }

    fn list(&mut self, is_part: bool) -> Vec<Entry> {
        let focus = if is_part { self.pick(&[0.0, 0.6]) } else { 0.0 };
        let mut entries = Vec::new();
        for number in 0..self.pick(if is_part { &[1, 1, 2] } else { &[2, 3, 4] }) {
            entries.extend((number > 0 && self.chance(0.2)).then_some(Entry::Otherwise));
            entries.extend(self.chance(0.04).then_some(Entry::Pass));
            let goes_on = self.parts > 0 && self.chance(if is_part { 0.25 } else { 0.5 });
            entries.push(Entry::Play {
                rule: self.rule(focus),
                when: self.perhaps(),
                then: goes_on.then(|| (self.random.random_range(1..=self.parts), self.perhaps())),
                only_for: self.chance(0.07).then(|| self.pick(&['x', 'o'])),
            });
        }
        entries
    }

    fn perhaps(&mut self) -> Condition {
        if self.chance(0.35) { self.condition() } else { Condition::Yes }
    }

    /// A condition that does not hold too often.
    fn rare(&mut self) -> Condition {
        let counted = Condition::Compare(self.sum(), "=", self.random.random_range(0..4));
        Condition::Both(Box::new([counted, self.condition()]), "and")
    }

    fn condition(&mut self) -> Condition {
        match self.random.random_range(0..9) {
            0 | 1 => Condition::Has(self.pattern(0.1)),
            2 | 3 => Condition::Through(self.pattern(0.1)),
            4 => Condition::Joins(
                self.item(0.05),
                (0..self.pick(&[2, 3])).map(|_| self.zone()).collect(),
                self.way(),
            ),
            5 | 6 => Condition::Compare(
                self.sum(),
                self.pick(&["<", "<=", "=", "!=", ">=", ">"]),
                self.random.random_range(0..4),
            ),
            7 => Condition::Not(Box::new(self.condition())),
            _ => Condition::Both(
                Box::new([self.condition(), self.condition()]),
                self.pick(&["and", "or"]),
            ),
        }
    }

    fn sum(&mut self) -> Vec<(i32, Term)> {
        let term = |it: &mut Inventor| match it.has_counter && it.chance(0.3) {
            true => Term::Counter(it.pick(&['x', 'o'])),
            false => Term::Count(it.item(0.05)),
        };
        (0..self.pick(&[1, 1, 2])).map(|_| (self.pick(&[1, 1, 1, -1]), term(self))).collect()
    }
}

fn joined<T>(
    items: impl IntoIterator<Item = T>,
    joint: &str,
    show: impl FnMut(T) -> String,
) -> String {
    Vec::from_iter(items.into_iter().map(show)).join(joint)
}

fn sum(terms: &[(i32, Term)]) -> String {
    joined(terms, " + ", |(sign, term)| {
        let sign = if *sign < 0 { "-" } else { "" };
        match term {
            Term::Count(item) => format!("{sign}count({item})"),
            Term::Counter(side) => format!("{sign}{side}.c"),
        }
    })
}

impl Display for Game {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "board = '{}x{}'\nlines.ring = ['{RING}']\nstart = '{}'",
            self.width, self.height, self.start
        )?;
        let keys = [
            (self.is_hex, "tiling = 'hex'".to_owned()),
            (self.is_drawn, format!("lines.board = {DRAWN:?}")),
            (self.has_hole, "holes = 'a3'".to_owned()),
            (self.letters.contains('#'), "pieces.neutral = '#'".to_owned()),
            (self.letters.contains('X'), "pieces = { x = 'xX', o = 'oO' }".to_owned()),
            (
                self.counter.is_some(),
                format!("counters.c = {{ o = 1, most = {} }}", self.counter.unwrap_or(0)),
            ),
        ];
        keys.iter().filter(|key| key.0).try_for_each(|key| writeln!(f, "{}", key.1))?;
        for (entries, key) in self.lists.iter().zip(["moves", "parts.p", "parts.q"]) {
            writeln!(f, "{key} = [\n  {}\n]", joined(entries, ",\n  ", Entry::to_string))?;
        }
        writeln!(f, "after = [{}]", joined(&self.after, ", ", |rule| format!("'{rule}'")))?;
        writeln!(
            f,
            "ends = [{}]",
            joined(&self.ends, ", ", |(result, when)| format!("'{result} if {when}'"))
        )?;
        writeln!(f, "stuck = '{}'\nscore = '{}'", self.stuck, sum(&self.score))
    }
}

impl Display for Entry {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Entry::Play { rule, when, then, only_for } = self else {
            return f.write_str(if let Entry::Pass = self { "'pass'" } else { "'otherwise'" });
        };
        let then = joined(then, "", |(list, when)| {
            format!(", then = '{} if {when}'", ["", "p", "q"][*list])
        });
        let only_for = joined(only_for, "", |side| format!(", for = '{side}'"));
        write!(f, "{{ do = '{rule}', if = '{when}'{then}{only_for} }}")
    }
}

impl Display for Rule {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let result = joined(self.result.iter().enumerate(), " ", |(at, fill)| {
            let focus = if self.focus == Some(at) { "^" } else { "" };
            match fill {
                Fill::Letter(letter) => format!("{focus}{letter}"),
                Fill::Rest(letter) => format!("{letter}*"),
                Fill::Item(item) => format!("{focus}${}", item + 1),
            }
        });
        let changes = joined(&self.changes, "", |(side, by)| {
            format!("; {side}.c {}= {}", if *by < 0 { '-' } else { '+' }, by.abs())
        });
        write!(f, "{} -> {result} along {}{changes}", self.pattern, self.pattern.ways.join(" "))
    }
}

impl Display for Pattern {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [first, last] = [self.from_end, self.to_end].map(|it| if it { " | " } else { "" });
        write!(f, "{first}{}{last}", joined(&self.items, " ", Item::to_string))
    }
}

impl Display for Item {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let repeats = joined(self.repeats, "", |repeats| match repeats {
            (fewest, ANY_NUMBER) => ["*", "+"][fewest].to_owned(),
            (fewest, most) => format!("{{{fewest},{most}}}"),
        });
        let zone = joined(self.zone, "", |zone| format!("@{zone}"));
        write!(f, "{}[{}]{zone}{repeats}", if self.on_focus { "^" } else { "" }, self.letters)
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Condition::Yes => write!(f, "yes"),
            Condition::Has(it) => write!(f, "has({it} along {})", it.ways.join(" ")),
            Condition::Through(it) => write!(f, "through({it} along {})", it.ways.join(" ")),
            Condition::Joins(item, zones, way) => {
                write!(f, "joins({item}, {} along {way})", zones.join(", "))
            }
            Condition::Compare(terms, sign, number) => write!(f, "{} {sign} {number}", sum(terms)),
            Condition::Not(inner) => write!(f, "not {inner}"),
            Condition::Both(both, word) => write!(f, "({} {word} {})", both[0], both[1]),
        }
    }
}
