//! Seeded mutations of options, positions, moves and batch files, over the whole catalogue.
//! `KALMAR_FUZZ=N` makes N times as many.

use kalmar::{Position, Rules};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::Sandbox;

/// What is spliced in, parted by `|`.
const SCRAPS: &str = "0|1|9|26|64|255|65536|4294967296|18446744073709551616|-|+|x|o|X|.|/| |=|,|;\
    |\t|\"|\r|\n|\0|é|…|\u{feff}|a1|z99|a0|e+|position|moves|start=";

fn rounds(base: usize) -> usize {
    base * std::env::var("KALMAR_FUZZ").map_or(1, |times| times.parse().unwrap())
}

fn mutated(text: &str, random: &mut Random) -> String {
    let (scraps, mut letters): (Vec<&str>, Vec<char>) =
        (SCRAPS.split('|').collect(), text.chars().collect());
    for _ in 0..random.random_range(1..4) {
        let at = random.random_range(0..=letters.len());
        let end = letters.len().min(at + 1);
        let own: Vec<char> = letters.choose(random).copied().into_iter().collect();
        match random.random_range(0..6) {
            0 => drop(letters.drain(at..end)),
            1 => drop(letters.splice(at..at, scraps.choose(random).unwrap().chars())),
            2 => drop(letters.splice(at..end, scraps.choose(random).unwrap().chars())),
            _ => drop(letters.splice(at..end, own)),
        }
    }
    letters.into_iter().collect()
}

/// Whatever is accepted must be fit for use. Returns a child, if there is one.
fn exercise(rules: &Rules, position: &Position, random: &mut Random) -> Option<Position> {
    let text = position.to_string();
    assert_eq!(rules.parse(&text).as_ref(), Ok(position), "{rules}");
    assert!(
        !position.board().spots.is_empty() && position.class().contains(position),
        "{rules}: {text}"
    );
    if let Some(key) = position.key() {
        assert_eq!(rules.unpack(key), *position, "{rules}");
    }
    let moves = position.moves();
    assert_eq!(moves.is_empty(), position.outcome().is_some(), "{rules}: {text}");
    let played = moves.choose(random)?;
    // An export writes these as they are.
    for cell in [&text, &played.name] {
        assert!(
            !cell.starts_with(['=', '+', '-', '@']) && !cell.contains([',', ';', '"']),
            "{rules}: {cell}"
        );
    }
    match position.find_move(&mutated(&played.name, random)) {
        Ok(found) => assert!(moves.iter().any(|legal| legal.name == found.name), "{rules}: {text}"),
        Err(error) => assert_one_line(&error),
    }
    Some(played.to.clone())
}

fn assert_one_line(error: &kalmar::bitboards::Error) {
    assert!(!error.to_string().contains(char::is_control), "{error:?}");
}

/// Names the input if `check` panics.
fn trying(input: &str, check: impl FnOnce()) {
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(check));
    assert!(outcome.is_ok(), "on {input:?}");
}

#[test]
fn options() {
    let random = &mut Random::seed_from_u64(1);
    for family in kalmar::bitboards::definitions() {
        let settings = kalmar::game(family.id()).unwrap().options().to_vec();
        for _ in 0..rounds(20) {
            let mut text = family.id().to_owned();
            let count = random.random_range(1..4);
            for setting in settings.sample(random, count).collect::<Vec<_>>() {
                // The words that tell what is allowed include its extremes.
                let words: Vec<&str> = setting.allowed.split([' ', '|', ',']).collect();
                let value = match random.random_range(0..3) {
                    0 => mutated(&setting.value, random),
                    _ => words.choose(random).unwrap().to_string(),
                };
                text += &format!(" {}={value}", setting.name);
            }
            trying(&text, || match kalmar::game(&text) {
                Ok(rules) => {
                    assert_eq!(kalmar::game(&rules.to_string()).as_ref(), Ok(&rules));
                    exercise(&rules, &rules.start(), random);
                }
                Err(error) => assert_one_line(&error),
            });
        }
    }
}

#[test]
fn positions_and_moves() {
    let random = &mut Random::seed_from_u64(2);
    for family in kalmar::bitboards::definitions() {
        for options in family.solvable().iter().take(1).chain(&[""]) {
            let rules = kalmar::game(&format!("{} {options}", family.id())).unwrap();
            let mut position = rules.start();
            for _ in 0..rounds(20) {
                let text = mutated(&position.to_string(), random);
                trying(&format!("{rules}: {text}"), || match rules.parse(&text) {
                    Ok(parsed) => drop(exercise(&rules, &parsed, random)),
                    Err(error) => assert_one_line(&error),
                });
                position = exercise(&rules, &position, random).unwrap_or_else(|| rules.start());
            }
        }
    }
}

#[test]
fn batch_files() {
    let (sandbox, random) = (Sandbox::new(), &mut Random::seed_from_u64(3));
    let export = sandbox.ok("export mnk");
    let rows = ["x../.o./... x,a1,\"a\nb\"\n", ",b2 a1,\n", "\"xx./oo./... x\",,c\r\n"];
    for _ in 0..rounds(30) {
        let mut file =
            ["", "position,moves,note\n"][usize::from(random.random_ratio(5, 6))].to_owned();
        for _ in 0..random.random_range(0..40) {
            file += &mutated(rows.choose(random).unwrap(), random);
        }
        let mut bytes = mutated(&file, random).into_bytes();
        bytes.insert(random.random_range(0..=bytes.len()), random.random());
        let ran = sandbox.feed("probe mnk --batch -", &bytes);
        assert!(matches!(ran.status, 0 | 2), "{}: {ran:?}", bytes.escape_ascii());
        for row in ran.out.lines() {
            let is_sound = match row.strip_suffix(",error,") {
                Some(echo) => {
                    ran.status == 2 && !echo.trim_start_matches('"').starts_with(['=', '+', '-'])
                }
                None => row.ends_with(",unreachable,") || export.contains(row),
            };
            assert!(is_sound, "{}: {row}", bytes.escape_ascii());
        }
    }
}
