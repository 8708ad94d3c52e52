//! The report, against figures that are worked out another way.

use std::collections::HashSet;

use kalmar::bitboards::definitions;
use kalmar::stats::{Combinations, Stats};
use kalmar::{Bytes, Match, Method, Player, Position, Table, Value, game};

use crate::support::{Solved, general, graph, positions, solve};

const ROOMY: Bytes = Bytes(1 << 30);

fn stats(table: &Table) -> Stats {
    Stats::of(table, ROOMY, &()).unwrap()
}

fn unfinished_positions(start: Position) -> Vec<Position> {
    positions(start).into_iter().filter(|it| it.outcome().is_none()).collect()
}

#[test]
fn sharpness_and_zugzwangs_are_those_of_the_plain_positions() {
    let rules = game("dots-and-boxes size=2x2").unwrap();
    let table = solve(&rules);
    let (report, positions) = (stats(&table), unfinished_positions(rules.start()));
    let verdict = |position: &Position| table.probe(position).unwrap();
    assert!(report.sharpness.len() > 3);
    for row in &report.sharpness {
        let won =
            positions.iter().filter(|it| verdict(it) == Some(kalmar::Verdict::win(row.depth)));
        let shares = Vec::from_iter(won.map(|position| {
            let moves = table.moves(position).unwrap();
            let winning = moves.iter().filter(|it| it.verdict.value == Value::Win);
            winning.count() as f64 / moves.len() as f64
        }));
        assert_eq!(row.examined, shares.len() as u64);
        assert!((row.keeping - shares.iter().sum::<f64>() / shares.len() as f64).abs() < 1e-9);
    }
    let would_pass = |position: &&Position| {
        let text = position.to_string();
        let passed = rules.parse(&format!("{}{}", &text[..text.len() - 1], !position.side()));
        verdict(&passed.unwrap()).is_some_and(|it| !it.value > verdict(position).unwrap().value)
    };
    let zugzwangs: HashSet<_> =
        positions.iter().filter(would_pass).map(Position::to_string).collect();
    assert_eq!(report.zugzwangs.positions, zugzwangs.len() as u64);
    assert_eq!(report.zugzwangs.examples.len(), 10);
    assert!(report.zugzwangs.examples.iter().all(|it| zugzwangs.contains(&it.position)));
}

#[test]
#[ignore = "plays millions of games"]
fn sampled_figures_are_marked_and_near_the_exact_ones() {
    let table = solve(&game("shove-off size=4x3 line=3 pieces=6").unwrap());
    let (exact, sampled) = (stats(&table), Stats::of(&table, Bytes(1 << 20), &()).unwrap());
    let is_near = |method, error: f64, margin: f64| {
        assert!(
            method == Method::Sampled && error.abs() <= 2.0 * margin + 1e-9,
            "{error} {margin}"
        );
    };
    for (exact, sampled) in exact.skill_curve.iter().zip(&sampled.skill_curve) {
        assert_eq!(exact.odds.method, Method::Exact);
        is_near(
            sampled.odds.method,
            sampled.odds.advantage - exact.odds.advantage,
            sampled.odds.margin,
        );
    }
    for (exact, sampled) in exact.handicaps.iter().zip(&sampled.handicaps) {
        let error = sampled.break_even.unwrap_or(0.0) - exact.break_even.unwrap_or(0.0);
        is_near(sampled.method, error, sampled.margin);
    }
    for (exact, sampled) in exact.sharpness.iter().zip(&sampled.sharpness).take(3) {
        is_near(sampled.method, sampled.keeping - exact.keeping, sampled.margin);
    }
    let error = sampled.zugzwangs.positions as f64 - exact.zugzwangs.positions as f64;
    is_near(sampled.zugzwangs.method, error, sampled.zugzwangs.margin as f64);
}

#[test]
fn the_handicapped_player_breaks_even() {
    for name in ["mnk", "mnk misere=yes"] {
        let rules = game(name).unwrap();
        let handicap = stats(&solve(&rules)).handicaps[2];
        let [weaker, other] = [handicap.break_even.unwrap(), handicap.against].map(Player::Skill);
        let (x, o) = if handicap.favoured == Some('x') { (weaker, other) } else { (other, weaker) };
        assert!((Match::new(&rules, x, o).odds().unwrap().advantage - 0.5).abs() < 1e-4, "{name}");
    }
}

#[test]
fn the_longest_win_plays_out() {
    let rules = game("shove-off size=3x3 line=3 pieces=4").unwrap();
    let longest = stats(&solve(&rules)).longest_win.unwrap();
    let position = rules.parse(&longest.position).unwrap();
    assert_eq!((longest.depth, longest.line.len()), (9, 9));
    let end = position.play(&longest.line.join(" ")).unwrap();
    assert_eq!(end.outcome(), Some(kalmar::Outcome::Won(position.side())));
}

#[test]
fn the_pie_rule_draws_only_if_an_opening_does() {
    for (nodes, pie) in [
        ("x>1 2; o=x; o=draw", Value::Draw),
        ("x>1 2; o=x; o=o", Value::Loss),
        ("x>1; o>0", Value::Draw),
        ("x>", Value::Loss),
    ] {
        let report = stats(&solve(&graph(nodes)));
        assert_eq!(report.pie, pie, "{nodes}");
        assert!(report.files().iter().all(|file| !file.text.contains("NaN")), "{nodes}");
    }
}

#[test]
fn a_scoring_game_has_its_margin_whatever_the_komi() {
    // The first player takes the 2x2 board of Dots and Boxes by three boxes to one.
    for komi in [0, -2, 5, -100_000] {
        let table = solve(&game(&format!("dots-and-boxes size=2x2 komi={komi}")).unwrap());
        let margin = stats(&table).score_margin.unwrap();
        let found = (margin.points, margin.x_wins_at_komi, margin.o_wins_at_komi);
        assert_eq!(found, (Some(2.0), Some(-1), Some(-3)), "komi={komi}");
    }
    // Whoever draws the fourth side of the one box gets it, like it or not.
    let misere = solve(&game("dots-and-boxes size=1x1 misere=yes").unwrap());
    let margin = stats(&misere).score_margin.unwrap();
    assert_eq!((margin.points, margin.x_wins_at_komi), (Some(-1.0), Some(0)));
    assert_eq!(stats(&solve(&game("mnk").unwrap())).score_margin, None);
}

#[test]
fn a_poor_table_is_refused() {
    let rules = game("mnk").unwrap();
    let error = Stats::of(&Solved::by(general(&rules).depths(false)), ROOMY, &()).unwrap_err();
    assert!(error.is_input() && error.to_string().contains("--values-only"));
}

#[test]
fn every_solvable_member_is_one_combination() {
    for family in definitions() {
        for options in family.solvable().iter().filter(|options| !options.is_empty()) {
            let words: Vec<&str> = options.split_whitespace().collect();
            let combinations = Combinations::of(family, &words).unwrap();
            let members: Vec<_> = combinations.members().map(|it| it.1.unwrap()).collect();
            assert_eq!(members, [family.member(words).unwrap()]);
        }
    }
}

#[test]
fn a_sampled_handicap_has_an_interval_that_holds_the_exact_one() {
    let table = solve(&game("dots-and-boxes size=2x2").unwrap());
    let exact = stats(&table).handicaps;
    // Too little time and memory for exact odds, or to tell who is favoured.
    let hurried = Stats::within(&table, Bytes(1 << 16), std::time::Duration::ZERO, &()).unwrap();
    for (exact, sampled) in exact.iter().zip(hurried.handicaps) {
        assert_eq!(sampled.method, Method::Sampled);
        let error = sampled.break_even.unwrap() - exact.break_even.unwrap_or(0.0);
        assert!(sampled.margin > 0.0 && error.abs() <= sampled.margin, "{exact:?} {sampled:?}");
    }
}

#[test]
fn a_plot_says_in_words_what_it_shows() {
    let files = stats(&solve(&game("mnk").unwrap())).files();
    let skill = &files.iter().find(|file| file.name == "skill.svg").unwrap().text;
    assert!(skill.contains("x wins: from 58% at 0.0 to 0% at 1.0"), "{skill}");
}
