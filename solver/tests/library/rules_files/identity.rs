//! Which rules are alike: under a symmetry, and from one file to another.

use std::collections::HashMap;

use kalmar::{
    Engine, Needs, Outcome, Position, Rules, RulesFile, Solver, Store, Table, Value, Verdict,
};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::{member, seeds};
use crate::support::Solved;

pub const FALSE_SYMMETRY: &str = "board = '2x2'\nmoves = ['. -> x']\nstuck = 'draw'
    ends = ['win if has(x@rank(1)) and has(x@rank(2))']";
pub const COLLIDING: [&str; 2] = [
    "board = '3x3'\nmoves = ['. -> x']\nstuck = 'draw'
    ends = ['win if has(x@a1) and has(x@(b1 c1))']",
    "board = '3x3'\nmoves = ['. -> x']\nstuck = 'draw'
    ends = ['win if has(x@a1) and has(x@b1) and has(x@c1)']",
];

/// Each board with the sets of cells that its symmetries keep.
const BOARDS: [(&str, &[&str]); 4] = [
    ("2x2", &["a1 b1 a2 b2"]),
    ("3x2", &["a1 c1 a2 c2", "b1 b2"]),
    ("5x1", &["a1 e1", "b1 d1", "a1 b1 d1 e1"]),
    ("3x3", &["a1 c1 a3 c3", "b1 a2 c2 b3"]),
];

/// A file of which every condition names a symmetric set of cells, but in unequal parts. Whether a
/// symmetry survives depends on just how the parts are joined. Words are parted by spaces.
fn nearly_symmetric(seed: u64) -> String {
    let random = &mut Random::seed_from_u64(seed);
    // The largest board is the slowest to solve plainly.
    let (size, orbits) = BOARDS[if seed % 16 == 15 { 3 } else { seed as usize % 3 }];
    let [end, other_end, when] = [(); 3].map(|()| {
        let mut cells = Vec::from_iter(orbits.choose(random).unwrap().split(' '));
        cells.shuffle(random);
        condition(&cells, random)
    });
    let result = ["win", "lose", "x wins"].choose(random).unwrap();
    let (other_end, when) = match random.random_range(0..4) {
        0 => (format!(", 'draw if {other_end} and count( . ) = 1 '"), "yes".to_owned()),
        1 => (String::new(), format!("count( . ) > 2 or {when}")),
        _ => (String::new(), "yes".to_owned()),
    };
    format!(
        "board = '{size}'\nstuck = ' draw '\nmoves = [{{ do = '. -> x', if = ' {when} ' }}]\n\
         ends = [' {result} if count( o ) > 0 and ( {end} ) '{other_end}]"
    )
}

fn condition(cells: &[&str], random: &mut Random) -> String {
    if cells.len() == 1 || cells.len() == 2 && random.random_bool(0.6) {
        let zone = cells.join(" ");
        return match random.random_range(0..8) {
            0 => format!("count( x @( {zone} )) >= 1"),
            1 => format!("not has( o @( {zone} ))"),
            _ => format!("has( x @( {zone} ))"),
        }
        .replace(" @", "@");
    }
    let (left, right) = cells.split_at(random.random_range(1..cells.len()));
    let joint = ["and", "and", "or"].choose(random).unwrap();
    format!("( {} {joint} {} )", condition(left, random), condition(right, random))
}

/// The verdict of every position of a game without cycles, by minimax with no symmetry.
fn solved_plainly(rules: &Rules) -> HashMap<String, Verdict> {
    fn before(after: Verdict) -> Verdict {
        match after.value {
            Value::Win => Verdict::loss(after.depth.unwrap() + 1),
            Value::Loss => Verdict::win(after.depth.unwrap() + 1),
            Value::Draw => Verdict::DRAW,
        }
    }
    fn solve(position: &Position, known: &mut HashMap<String, Verdict>) -> Verdict {
        if let Some(&verdict) = known.get(&position.to_string()) {
            return verdict;
        }
        let verdict = match position.outcome() {
            Some(Outcome::Draw) => Verdict::DRAW,
            Some(Outcome::Won(side)) if side == position.side() => Verdict::win(0),
            Some(Outcome::Won(_)) => Verdict::loss(0),
            None => {
                let moves = position.moves();
                moves.iter().map(|it| before(solve(&it.to, known))).max().unwrap()
            }
        };
        known.insert(position.to_string(), verdict);
        verdict
    }
    let mut known = HashMap::new();
    solve(&rules.start(), &mut known);
    known
}

fn check_table(table: &Table, rules: &Rules, text: &str) {
    let plain = solved_plainly(rules);
    assert_eq!(table.summary().positions.unwrap().total, plain.len() as u64, "{text}");
    for (position, verdict) in plain {
        let stored = table.probe(&rules.parse(&position).unwrap()).unwrap();
        assert_eq!(stored, Some(verdict), "in {position} of\n{text}");
    }
}

fn symmetries(rules: &Rules) -> usize {
    kalmar::check(Solver::new(rules).engine(Engine::General)).unwrap().symmetries
}

/// The rules of a text, unless it has a mistake.
fn accepted(text: &str) -> Option<Rules> {
    RulesFile::read("test.toml", text).and_then(|file| file.member([""; 0])).ok()
}

#[test]
fn the_sides_of_an_and_are_kept_apart() {
    let rules = member(FALSE_SYMMETRY, &[]);
    assert_eq!(symmetries(&rules), 4);
    for engine in [Engine::General, Engine::Cube] {
        let table = Solved::by(Solver::new(&rules).engine(engine));
        assert_eq!(table.summary().verdict, Verdict::win(3));
    }
}

#[test]
fn nearly_symmetric_rules_have_the_values_that_they_have_without_symmetry() {
    let mut orders = HashMap::new();
    for seed in seeds(160) {
        let text = nearly_symmetric(seed);
        let Some(rules) = accepted(&text) else { continue };
        for engine in [Engine::General, Engine::Cube] {
            check_table(&Solved::by(Solver::new(&rules).engine(engine)), &rules, &text);
        }
        *orders.entry(symmetries(&rules)).or_insert(0) += 1;
    }
    assert!([1, 2, 4].iter().all(|order| orders[order] >= 5), "{orders:?}");
}

#[test]
fn files_that_differ_in_a_word_share_a_table_only_if_every_position_agrees() {
    const SWAPS: [&[&str]; 7] = [
        &["and", "or"],
        &["a1", "b1", ")) and has( x@( a1", ")) and has( x@( b1", ")) or has( x@( b1"],
        &["x", "o"],
        &["win", "lose", "draw"],
        &[">", ">=", "="],
        &["0", "1", "2"],
        &["not", ""],
    ];
    let (mut shared, mut apart) = (0, 0);
    for seed in seeds(120) {
        let text = nearly_symmetric(seed);
        let Some(rules) = accepted(&text) else { continue };
        let folder = tempfile::tempdir().unwrap();
        let store = Store::new(folder.path());
        store.table(Solver::new(&rules), Needs::ALL).unwrap();
        let words = Vec::from_iter(text.split(' '));
        for (at, word) in words.iter().enumerate() {
            for other in SWAPS.iter().filter(|it| it.contains(word)).flat_map(|it| it.iter()) {
                let edited = [&words[..at], &[other], &words[at + 1..]].concat().join(" ");
                let Some(edited_rules) = accepted(&edited).filter(|_| other != word) else {
                    continue;
                };
                let Some(table) = store.open(&edited_rules).unwrap() else {
                    apart += 1;
                    continue;
                };
                check_table(&table, &edited_rules, &format!("{edited}\n\nafter\n\n{text}"));
                shared += 1;
            }
        }
    }
    assert!(shared >= 5 && apart >= 1000, "{shared} pairs share a table, and {apart} do not");
}

#[test]
fn rules_that_group_the_same_cells_otherwise_share_no_table() {
    let [first, second] = COLLIDING.map(|text| member(text, &[]));
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(folder.path());
    let table = store.table(Solver::new(&first), Needs::ALL).unwrap();
    store.table(Solver::new(&first.with(["endgame=..9"]).unwrap()), Needs::ALL).unwrap();
    assert_eq!(table.summary().verdict, Verdict::win(3));
    assert!(first != second && table.probe(&second.start()).is_err());
    assert!(store.aids(&second, kalmar::Bytes(1 << 20)).unwrap().is_empty());

    // Nor does a table become another game's by its name.
    std::fs::copy(table.path(), store.path(&second)).unwrap();
    assert!(store.open(&second).is_err());
    assert_eq!(store.solve(Solver::new(&second)).unwrap().summary().verdict, Verdict::DRAW);
}

#[test]
fn the_name_of_a_table_is_the_same_on_every_platform() {
    let path = Store::new("").path(&member(FALSE_SYMMETRY, &[]));
    assert_eq!(path.to_str(), Some("rules-362ac72de215f27c.kalmar"));
}
