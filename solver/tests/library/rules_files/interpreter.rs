//! The language as the reference words it, played straight from a game's tree with no thought of
//! speed. It shares nothing with Kalmar's reader.

use std::collections::{BTreeMap, BTreeSet};

use super::invention::{Condition, DRAWN, Entry, Fill, Game, Item, Pattern, RING, Rule, Term};

type Cell = (i32, i32);
/// For each item of a pattern, its cells.
type Match = Vec<Vec<Cell>>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Board {
    letters: BTreeMap<Cell, char>,
    counters: BTreeMap<char, i32>,
}

/// A board as one side reads the rules on it.
#[derive(Clone, Copy)]
struct Reading<'a> {
    game: &'a Game,
    board: &'a Board,
    seat: char,
    swapped: bool,
}

fn partner(letter: char) -> char {
    "xoXO".find(letter).map_or(letter, |at| "oxOX".as_bytes()[at].into())
}

impl Game {
    /// The children of a position, or else the winner or `draw`.
    pub fn expand(&self, position: &str) -> Result<BTreeSet<String>, String> {
        let (board, mover) = self.read(position);
        let as_side =
            |side: char| Reading { game: self, board: &board, seat: side, swapped: side == 'o' };
        let result = |word: &str, side: char| match word {
            "win" => side.to_string(),
            "lose" => partner(side).to_string(),
            "draw" => word.to_owned(),
            _ => {
                let [x, o] = ['x', 'o'].map(|side| as_side(side).sum(&self.score, None));
                ["o", "draw", "x"][((x - o).signum() + 1) as usize].to_owned()
            }
        };
        for (word, when) in &self.ends {
            let (reading, word) = match word.strip_suffix(" wins") {
                Some(side) => (Reading { swapped: false, ..as_side(side.parse().unwrap()) }, "win"),
                None => (as_side(partner(mover)), *word),
            };
            if reading.holds(when, None) {
                return Err(result(word, reading.seat));
            }
        }
        let mut children = as_side(mover).turns();
        if children.is_empty()
            && self.stuck == "pass"
            && !as_side(partner(mover)).turns().is_empty()
        {
            children.insert(board.clone());
        }
        let children =
            BTreeSet::from_iter(children.iter().map(|it| self.write(it, partner(mover))));
        if children.is_empty() { Err(result(self.stuck, mover)) } else { Ok(children) }
    }

    fn ranks(&self) -> impl Iterator<Item = Vec<Cell>> {
        let exists = |cell: &Cell| !(self.has_hole && *cell == (0, 2));
        (0..self.height)
            .rev()
            .map(move |rank| (0..self.width).map(|file| (file, rank)).filter(exists).collect())
    }

    fn read(&self, position: &str) -> (Board, char) {
        let fields: Vec<&str> = position.split(' ').collect();
        let letters = self.ranks().flatten().zip(fields[0].replace('/', "").chars()).collect();
        let counters = fields[1].split('-').filter_map(|number| number.parse().ok());
        let board = Board { letters, counters: ['x', 'o'].into_iter().zip(counters).collect() };
        (board, position.chars().last().unwrap())
    }

    fn write(&self, board: &Board, mover: char) -> String {
        let ranks =
            self.ranks().map(|cells| String::from_iter(cells.iter().map(|it| board.letters[it])));
        let counter =
            self.counter.map(|_| format!(" {}-{}", board.counters[&'x'], board.counters[&'o']));
        format!("{}{} {mover}", Vec::from_iter(ranks).join("/"), counter.unwrap_or_default())
    }
}

impl<'a> Reading<'a> {
    fn on(self, board: &'a Board) -> Self {
        Reading { board, ..self }
    }

    fn letter(self, written: char) -> char {
        if self.swapped { partner(written) } else { written }
    }

    fn turns(self) -> BTreeSet<Board> {
        // A board, its focus, the list to play from if any, and the rules played, counted up to two.
        let mut waiting = vec![(self.board.clone(), None, Some(0), 0)];
        let mut seen = BTreeSet::new();
        let mut ends = BTreeSet::new();
        while let Some(stage) = waiting.pop() {
            if !seen.insert(stage.clone()) {
                continue;
            }
            let (board, focus, list, rules) = stage;
            let Some(list) = list else {
                if rules < 2 || board != *self.board {
                    ends.insert(
                        self.game
                            .after
                            .iter()
                            .fold(board, |it, rule| self.on(&it).everywhere(rule, focus)),
                    );
                }
                continue;
            };
            let before = waiting.len();
            for entry in &self.game.lists[list] {
                match entry {
                    Entry::Otherwise if waiting.len() > before => break,
                    Entry::Pass => waiting.push((board.clone(), focus, None, rules)),
                    Entry::Play { rule, when, then, only_for }
                        if only_for.is_none_or(|it| it == self.seat) =>
                    {
                        let own = Reading {
                            swapped: self.swapped && only_for.is_none(),
                            ..self.on(&board)
                        };
                        for found in own.matches(&rule.pattern, focus) {
                            let (writes, focus) = own.writes(rule, &found);
                            let mut next = board.clone();
                            next.letters.extend(writes);
                            own.count(rule, &mut next);
                            let list = then
                                .as_ref()
                                .filter(|it| own.on(&next).holds(&it.1, focus))
                                .map(|it| it.0);
                            if own.holds(when, Some(found.concat()[0])) {
                                waiting.push((next, focus, list, 2.min(rules + 1)));
                            }
                        }
                    }
                    _ => {}
                }
            }
            if waiting.len() == before && list > 0 {
                waiting.push((board, focus, None, rules));
            }
        }
        ends
    }

    fn everywhere(self, rule: &Rule, focus: Option<Cell>) -> Board {
        let all = BTreeSet::from_iter(
            self.matches(&rule.pattern, focus).iter().map(|it| self.writes(rule, it).0),
        );
        let mut next = self.board.clone();
        for (cell, letter) in &mut next.letters {
            let new = BTreeSet::from_iter(
                all.iter().filter_map(|it| it.get(cell)).filter(|new| *new != letter),
            );
            if new.len() == 1 {
                *letter = **new.first().unwrap();
            }
        }
        all.iter().for_each(|_| self.count(rule, &mut next));
        next
    }

    fn count(self, rule: &Rule, board: &mut Board) {
        for &(side, by) in &rule.changes {
            let counter = board.counters.get_mut(&self.letter(side)).unwrap();
            *counter = (*counter + by).clamp(0, self.game.counter.unwrap());
        }
    }

    /// What a match writes in its cells, and the focus that it leaves.
    fn writes(self, rule: &Rule, found: &Match) -> (BTreeMap<Cell, char>, Option<Cell>) {
        let cells = found.concat();
        let fill = |fill: &Fill, rest: usize| match *fill {
            Fill::Letter(letter) => vec![self.letter(letter)],
            Fill::Rest(letter) => vec![self.letter(letter); rest],
            Fill::Item(item) => found[item].iter().map(|cell| self.board.letters[cell]).collect(),
        };
        let rest = cells.len() - rule.result.iter().map(|it| fill(it, 0).len()).sum::<usize>();
        let letters = Vec::from_iter(rule.result.iter().map(|it| fill(it, rest)));
        let focus = rule.focus.map_or(cells.len() - 1, |at| letters[..at].concat().len());
        (cells.iter().copied().zip(letters.concat()).collect(), Some(cells[focus]))
    }

    fn holds(self, condition: &Condition, focus: Option<Cell>) -> bool {
        match condition {
            Condition::Yes => true,
            Condition::Has(pattern) => !self.matches(pattern, focus).is_empty(),
            Condition::Through(pattern) => {
                self.matches(pattern, focus).concat().concat().iter().any(|&it| Some(it) == focus)
            }
            Condition::Not(inner) => !self.holds(inner, focus),
            Condition::Both(both, "and") => both.iter().all(|it| self.holds(it, focus)),
            Condition::Both(both, _) => both.iter().any(|it| self.holds(it, focus)),
            Condition::Compare(terms, sign, number) => {
                let order =
                    ["<", "=", ">"][((self.sum(terms, focus) - number).signum() + 1) as usize];
                if *sign == "!=" { order != "=" } else { sign.contains(order) }
            }
            Condition::Joins(item, zones, way) => {
                let cells = self.cells(item, focus);
                let pairs = Vec::from_iter(
                    self.stretches(way).into_iter().map(|it| it.0).filter(|it| it.len() == 2),
                );
                cells.iter().any(|&first| {
                    let mut group = BTreeSet::from([first]);
                    for pair in cells.iter().flat_map(|_| &pairs) {
                        if pair.iter().all(|it| cells.contains(it))
                            && pair.iter().any(|it| group.contains(it))
                        {
                            group.extend(pair);
                        }
                    }
                    zones.iter().all(|zone| group.iter().any(|&cell| self.is_in(zone, cell)))
                })
            }
        }
    }

    fn sum(self, terms: &[(i32, Term)], focus: Option<Cell>) -> i32 {
        let value = |term: &Term| match term {
            Term::Count(item) => self.cells(item, focus).len() as i32,
            Term::Counter(side) => self.board.counters[&self.letter(*side)],
        };
        terms.iter().map(|(sign, term)| sign * value(term)).sum()
    }

    fn cells(self, item: &Item, focus: Option<Cell>) -> Vec<Cell> {
        let fits = |(&cell, &letter): (&Cell, &char)| {
            let is_there = item.zone.is_none_or(|zone| self.is_in(zone, cell))
                && (!item.on_focus || focus == Some(cell));
            (is_there && item.letters.contains(self.letter(letter))).then_some(cell)
        };
        self.board.letters.iter().filter_map(fits).collect()
    }

    fn is_in(self, zone: &str, (file, rank): Cell) -> bool {
        let Game { width, height, .. } = *self.game;
        let row = if self.seat == 'x' { rank } else { height - 1 - rank };
        let is_outer = [file % (width - 1) == 0, rank % (height - 1) == 0];
        match zone {
            "edge" => is_outer.contains(&true),
            "corners" => !is_outer.contains(&false),
            "centre" => {
                [(width - 1) / 2, width / 2].contains(&file)
                    && [(height - 1) / 2, height / 2].contains(&rank)
            }
            "row(1)" => row == 0,
            "!row(-1)" => row != height - 1,
            "dark" => (file + rank) % 2 == 0,
            _ => file == 0,
        }
    }

    fn matches(self, pattern: &Pattern, focus: Option<Cell>) -> Vec<Match> {
        let fitting = Vec::from_iter(pattern.items.iter().map(|item| self.cells(item, focus)));
        if fitting.len() == 1
            && pattern.items[0].repeats.is_none()
            && !pattern.from_end
            && !pattern.to_end
        {
            return fitting[0].iter().map(|&cell| vec![vec![cell]]).collect();
        }
        let mut all = Vec::new();
        for (cells, from_end, to_end) in pattern.ways.iter().flat_map(|way| self.stretches(way)) {
            let mut sharings: Vec<Match> = vec![Vec::new()];
            for (item, fitting) in pattern.items.iter().zip(&fitting) {
                let (fewest, most) = item.repeats.unwrap_or((1, 1));
                for sharing in std::mem::take(&mut sharings) {
                    let left = &cells[sharing.concat().len()..];
                    let longest =
                        left.iter().take(most).take_while(|cell| fitting.contains(cell)).count();
                    sharings.extend(
                        (fewest..=longest)
                            .map(|len| [&sharing[..], &[left[..len].to_vec()]].concat()),
                    );
                }
            }
            if from_end >= pattern.from_end && to_end >= pattern.to_end {
                all.extend(sharings.into_iter().filter(|sharing| sharing.concat() == cells));
            }
        }
        all
    }

    /// All runs of consecutive cells along a way, and whether the line ends before and after each.
    fn stretches(self, way: &str) -> Vec<(Vec<Cell>, bool, bool)> {
        let sign = if self.seat == 'x' { 1 } else { -1 };
        let cells = || self.board.letters.keys().copied();
        let step = |(file, rank): Cell, (east, north): Cell| {
            Some((file + east, rank + north)).filter(|it| self.board.letters.contains_key(it))
        };
        let runs = |steps: Vec<Cell>| {
            let firsts =
                |by: Cell| cells().filter(move |&cell| step(cell, (-by.0, -by.1)).is_none());
            let runs = |by| {
                firsts(by).map(move |it| {
                    Vec::from_iter(std::iter::successors(Some(it), |&it| step(it, by)))
                })
            };
            Vec::from_iter(steps.into_iter().flat_map(runs))
        };
        let path = |a, b| {
            Vec::from_iter(
                cells().filter_map(|it| Some(vec![it, step(it, a)?, step(step(it, a)?, b)?])),
            )
        };
        let named = |lines: &[&str]| {
            let cell = |name: &str| {
                (i32::from(name.as_bytes()[0] - b'a'), i32::from(name.as_bytes()[1] - b'1'))
            };
            Vec::from_iter(lines.iter().flat_map(|it| {
                [it.split(' ').map(cell).collect(), it.rsplit(' ').map(cell).collect()]
            }))
        };
        let steps = |is_step: fn(i32, i32) -> bool| {
            Vec::from_iter(
                (0..25i32)
                    .map(|it| (it / 5 - 2, it % 5 - 2))
                    .filter(|it| is_step(it.0.abs(), it.1.abs())),
            )
        };
        let directions = match way {
            "all" => steps(|a, b| a.max(b) == 1),
            "orthogonal" => steps(|a, b| a + b == 1),
            "diagonal" => steps(|a, b| a * b == 1),
            "forward" => vec![(0, sign)],
            "forward-left" => vec![(-sign, sign)],
            "e" => vec![(1, 0)],
            "nw" => vec![(-1, 1)],
            _ => Vec::new(),
        };
        let lines: Vec<Vec<Cell>> = match way {
            "anywhere" => cells()
                .flat_map(|a| cells().filter(move |&b| a != b).map(move |b| vec![a, b]))
                .collect(),
            "leap(1,2)" => runs(steps(|a, b| a * b == 2)),
            "ring" => named(&[RING]),
            "path(e n)" => path((1, 0), (0, 1)),
            "path(forward right)" => path((0, sign), (sign, 0)),
            _ if self.game.is_drawn => named(&DRAWN),
            _ => runs(
                directions
                    .iter()
                    .copied()
                    .filter(|it| !self.game.is_hex || it.0 * it.1 != -1)
                    .collect(),
            ),
        };
        let mut all = Vec::new();
        for line in lines {
            let is_ring = line.len() > 3 && line.first() == line.last();
            let len = line.len() - usize::from(is_ring);
            for (first, count) in
                (0..len).flat_map(|first| (1..=len).map(move |count| (first, count)))
            {
                let cells = Vec::from_iter((first..first + count).map(|at| line[at % len]));
                let goes = |by: &Cell| {
                    cells.windows(2).all(|it| {
                        ((it[1].0 - it[0].0).signum(), (it[1].1 - it[0].1).signum()) == *by
                    })
                };
                if (is_ring || first + count <= len)
                    && (way == "all" || directions.is_empty() || directions.iter().any(goes))
                {
                    all.push((cells, !is_ring && first == 0, !is_ring && first + count == len));
                }
            }
        }
        all
    }
}
