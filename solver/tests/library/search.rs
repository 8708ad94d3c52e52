//! Forward search, held to retrograde analysis.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use kalmar::bitboards::definitions;
use kalmar::{
    Bytes, Error, Move, Position, Progress, Rules, Searcher, Table, Value, Verdict, game, perft,
};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use crate::support::{Solved, general, graph, solve};

fn searcher(rules: &Rules) -> Searcher<'static> {
    Searcher::new(rules).memory(Bytes(256 << 20))
}

fn verdict_after(rules: &Rules, moves: &str) -> Option<Verdict> {
    searcher(rules).line(false).search(&rules.start().play(moves).unwrap()).unwrap().verdict
}

fn names(line: &[Move]) -> Vec<&str> {
    line.iter().map(|best| &best.name[..]).collect()
}

#[track_caller]
fn assert_agrees(searcher: &mut Searcher, table: &Solved, position: &Position) {
    let (finding, rules) = (searcher.search(position).unwrap(), table.rules());
    assert_eq!(finding.verdict, table.probe(position).unwrap(), "{rules}: {position}");
    let line: Vec<String> = table.line(position).unwrap().into_iter().map(|it| it.name).collect();
    assert_eq!(names(&finding.line), line, "{rules}: {position}");
}

/// The positions of some random games, in a random order.
pub fn sample(rules: &Rules, games: usize) -> Vec<Position> {
    let (mut random, mut positions) = (Random::seed_from_u64(3), Vec::new());
    for _ in 0..games {
        let next = |position: &Position| Some(position.moves().choose(&mut random)?.to.clone());
        positions.extend(std::iter::successors(Some(rules.start()), next).take(60));
    }
    positions.shuffle(&mut random);
    positions
}

/// Runs on more threads than small machines have, so that they get in each other's way.
fn crowded(work: impl FnOnce() + Send) {
    rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap().install(work);
}

/// A pile from which each turn takes one. The side that finds it empty is blocked.
fn pile(plies: u32) -> Rules {
    let side = |node: u32| if node.is_multiple_of(2) { 'x' } else { 'o' };
    let nodes: String = (0..plies).map(|node| format!("{}>{};", side(node), node + 1)).collect();
    graph(&format!("{nodes}{}>", side(plies)))
}

#[test]
fn great_depths_are_exact() {
    for plies in [300, 999, 1000, 1001, 1034, 70_000] {
        let rules = pile(plies);
        let finding = searcher(&rules).search(&rules.start()).unwrap();
        let expected = if plies % 2 == 1 { Verdict::win(plies) } else { Verdict::loss(plies) };
        assert_eq!((finding.verdict, finding.line.len()), (Some(expected), plies as usize));
    }
}

#[test]
fn a_great_depth_in_little_memory_is_exact_or_an_error() {
    let search = |rules: Rules| Searcher::new(&rules).memory(Bytes(1)).search(&rules.start());
    assert_eq!(search(pile(1000)).unwrap().verdict, Some(Verdict::loss(1000)));
    assert!(matches!(search(pile(70_000)), Err(Error::TooLarge(_))));
}

#[test]
fn small_graphs_have_their_verdicts() {
    for (nodes, verdict, line) in [
        ("x>1; o>0", Verdict::DRAW, "1 0"),
        ("x>0", Verdict::DRAW, "0"),
        ("x>", Verdict::loss(0), ""),
        ("x=x", Verdict::win(0), ""),
        ("x=draw", Verdict::DRAW, ""),
        ("x>1; o>", Verdict::win(1), "1"),
        ("x>1; x>", Verdict::loss(1), "1"),
        ("x>1; o=o", Verdict::loss(1), "1"),
        ("x>1; x>2; x>3; o=x", Verdict::win(3), "1 2 3"),
        ("x>1 2; o=o; o>3; x>1", Verdict::loss(3), "2 3 1"),
    ] {
        let rules = graph(nodes);
        let finding = searcher(&rules).search(&rules.start()).unwrap();
        assert_eq!((finding.verdict, &names(&finding.line).join(" ")[..]), (Some(verdict), line));
    }
}

#[test]
fn a_cycle_entered_at_two_points_is_right_in_any_order() {
    // The cycle is 1 2 3 4. Its way out at 2 wins for x, loses, or draws.
    let mut random = Random::seed_from_u64(1);
    for ending in ["x", "o", "draw"] {
        let rules = graph(&format!("x>1 3; o>2; x>3 5; o>4; x>1; o>6; x={ending}"));
        let (table, mut positions) = (solve(&rules), sample(&rules, 8));
        for _ in 0..10 {
            positions.shuffle(&mut random);
            let mut searcher = searcher(&rules);
            positions.iter().for_each(|position| assert_agrees(&mut searcher, &table, position));
        }
    }
}

pub fn random_graph(random: &mut Random) -> String {
    let count = random.random_range(1..40);
    let node = |_| {
        let side = ["x", "o"].choose(random).unwrap();
        if random.random_ratio(1, 8) {
            return format!("{side}={}", ["x", "o", "draw"].choose(random).unwrap());
        }
        let moves = *[0, 1, 1, 1, 2, 2, 2, 2, 3, 3].choose(random).unwrap();
        let children = rand::seq::index::sample(random, count, moves.min(count));
        format!("{side}>{}", children.iter().map(|child| format!("{child} ")).collect::<String>())
    };
    (0..count).map(node).collect::<Vec<_>>().join(";")
}

#[test]
fn random_graphs_agree_with_retrograde_analysis() {
    let mut random = Random::seed_from_u64(2);
    for misere in ["misere=no", "misere=yes"].repeat(60) {
        let nodes = format!("nodes={}", random_graph(&mut random));
        let rules = graph("x>").definition().member([&nodes, misere]).unwrap();
        let (table, mut searcher) = (solve(&rules), searcher(&rules));
        for position in sample(&rules, 4).iter().take(20) {
            assert_agrees(&mut searcher, &table, position);
        }
    }
}

#[test]
fn every_game_agrees_with_its_table() {
    for family in definitions() {
        let rules = game(&format!("{} {}", family.id(), family.solvable()[0])).unwrap();
        let (table, mut searcher) = (solve(&rules), searcher(&rules));
        let is_decided = |it: &&Position| table.probe(it).unwrap().unwrap().value != Value::Draw;
        for position in sample(&rules, 8).iter().filter(is_decided).take(8) {
            assert_agrees(&mut searcher, &table, position);
        }
    }
}

#[test]
fn endless_play_is_proved_a_draw() {
    let rules = game("shove-off size=3x3 line=3 pieces=4").unwrap();
    let (table, mut searcher) = (solve(&rules), searcher(&rules));
    assert_eq!(table.probe(&rules.start()).unwrap(), Some(Verdict::DRAW));
    assert_agrees(&mut searcher, &table, &rules.start());
    sample(&rules, 2).iter().for_each(|position| assert_agrees(&mut searcher, &table, position));
}

#[test]
fn the_smallest_table_keeps_values_and_lines_right() {
    for member in ["connect-four size=4x4 misere=yes", "shove-off size=4x3 line=3 pieces=6"] {
        let rules = game(member).unwrap();
        let (table, mut searcher) = (solve(&rules), Searcher::new(&rules).memory(Bytes(1)));
        let is_decided = |it: &&Position| table.probe(it).unwrap().unwrap().value != Value::Draw;
        for position in sample(&rules, 8).iter().filter(is_decided) {
            crowded(|| assert_agrees(&mut searcher, &table, position));
        }
    }
}

#[test]
fn threads_agree_with_one_thread() {
    let rules = game("connect-four").unwrap();
    let alone = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for moves in ["4444433213", "1234567444"] {
        let expected = alone.install(|| verdict_after(&rules, moves));
        crowded(|| assert_eq!(verdict_after(&rules, moves), expected, "{moves}"));
    }
}

#[test]
fn four_in_a_row_on_five_by_five_is_a_draw() {
    assert_eq!(verdict_after(&game("mnk size=5x5 line=4").unwrap(), ""), Some(Verdict::DRAW));
}

#[test]
#[ignore = "takes a minute or more"]
fn connect_four_is_won_with_the_last_piece() {
    assert_eq!(verdict_after(&game("connect-four").unwrap(), ""), Some(Verdict::win(41)));
}

#[test]
fn a_search_out_of_time_claims_no_verdict() {
    let rules = game("connect-four size=9x7").unwrap();
    let finding = searcher(&rules).time(Duration::ZERO).search(&rules.start()).unwrap();
    assert!(finding.out_of_time && finding.line.is_empty() && finding.no_win_within.is_some());
    assert_eq!((finding.verdict, finding.value), (None, None));
}

/// Cancels once it has heard of so much work.
struct Impatient(AtomicU64);

impl Progress for Impatient {
    fn advance(&self, units: u64) {
        self.0.fetch_add(units, Ordering::Relaxed);
    }

    fn cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed) > 50_000
    }
}

#[test]
fn endless_work_can_be_cancelled() {
    let (rules, impatient) = (game("connect-four size=9x7").unwrap(), || Impatient(0.into()));
    let searched = Searcher::new(&rules).progress(&impatient()).search(&rules.start());
    assert!(matches!(searched, Err(Error::Cancelled)));
    assert!(matches!(perft(&rules.start(), 60, &impatient()), Err(Error::Cancelled)));
}

#[test]
fn a_position_is_searched_by_the_searchers_rules() {
    let (plain, misere) = (game("mnk").unwrap(), game("mnk misere=yes").unwrap());
    let finished = plain.parse("oo./.../xxx o").unwrap();
    assert_eq!(searcher(&misere).search(&finished).unwrap().verdict, Some(Verdict::win(0)));
    assert!(searcher(&game("connect-four").unwrap()).search(&finished).is_err());
}

#[test]
fn perft_counts_each_length() {
    let counts = [1, 9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872, 0, 0];
    for plies in 0..counts.len() {
        let found = perft(&game("tic-tac-toe").unwrap().start(), plies as u32, &()).unwrap();
        assert_eq!(found, counts[..=plies]);
    }
    assert_eq!(perft(&graph("x>1; o>0").start(), 70_000, &()).unwrap(), [1; 70_001]);
    assert!(perft(&graph("x>").start(), u32::MAX, &()).unwrap_err().is_input());
}

#[test]
fn a_search_with_tables_agrees_with_one_without() {
    for member in ["pentana size=3x3", "dots-and-boxes size=2x2", "mnk"] {
        let rules = game(member).unwrap();
        let truth = solve(&rules);
        let positions = sample(&rules, 3);
        let late =
            positions.iter().filter(|it| it.outcome().is_none()).max_by_key(|it| it.pieces());
        let endgame = rules.with([format!("start={}", late.unwrap())]).unwrap();
        for solved in [solve(&rules), solve(&endgame), Solved::by(general(&rules).depths(false))] {
            let tables = [Table::open(solved.path()).unwrap()];
            let mut searcher = searcher(&rules).tables(&tables);
            for position in positions.iter().take(12) {
                assert_agrees(&mut searcher, &truth, position);
                let best = searcher.best_moves(position).unwrap();
                assert_eq!(names(&best), truth.best_moves(position).unwrap(), "{position}");
            }
        }
    }
}

/// The loop of nodes 0 and 1 needs the whole graph, whose other leaves are 1,500 plies from the end.
#[test]
fn a_table_gives_depths_beyond_the_horizon() {
    let side = |node: u32| ["x", "o"][node as usize % 2];
    let chain: String = (3..1502).map(|node| format!("{}>{};", side(node), node + 1)).collect();
    let rules = graph(&format!("x>1 3 5; o>0 2; x>3; {chain} x>"));
    let truth = solve(&rules);
    let solved = solve(&rules.with(["start=3 o"]).unwrap());
    let tables = [Table::open_for(solved.path(), solved.rules()).unwrap()];
    for position in ["0 x", "1 o", "2 x"] {
        let position = rules.parse(position).unwrap();
        let finding = searcher(&rules).tables(&tables).line(false).search(&position).unwrap();
        assert_eq!(finding.verdict, truth.probe(&position).unwrap(), "{position}");
    }
}

#[test]
fn a_table_of_other_rules_is_never_probed() {
    let rules = game("mnk").unwrap();
    let other = solve(&game("mnk misere=yes").unwrap());
    let tables = [Table::open(other.path()).unwrap()];
    assert!(searcher(&rules).tables(&tables).search(&rules.start()).unwrap_err().is_input());
    for position in [rules.start(), game("nim").unwrap().start()] {
        assert!(other.probe(&position).unwrap_err().is_input());
        assert!(other.probe_many(&[position]).unwrap_err().is_input());
    }
    let late = solve(&game("mnk start=x../.../... o").unwrap());
    assert_eq!(late.probe(&rules.start().play("a3 a2").unwrap()).unwrap(), Some(Verdict::win(5)));
}

#[test]
fn a_guess_does_not_lose_at_once() {
    let rules = game("connect-four size=9x7").unwrap();
    let position = rules.start().play("1 9 1 9 1").unwrap();
    let finding = searcher(&rules).time(Duration::ZERO).search(&position).unwrap();
    assert_eq!((finding.verdict, &finding.best.unwrap().name[..]), (None, "1"));
}

mod slow {
    use super::*;

    #[test]
    #[ignore = "slow"]
    fn advice_changes_no_verdict_and_no_line() {
        for member in [
            "connect-four size=4x4",
            "connect-four size=4x4 misere=yes",
            "connect-four size=4x5",
            "connect-four size=5x3 line=3",
            "connect-four size=3x5 line=3",
            "connect-four size=2x9 line=3",
            "mnk size=4x3 line=3",
            "mnk size=4x3 line=3 supply=3",
            "mnk size=4x3 line=3 overline=ignored",
            "mnk size=6x2 line=3",
        ] {
            let rules = game(member).unwrap();
            let table = solve(&rules);
            for position in sample(&rules, 40) {
                assert_agrees(&mut searcher(&rules), &table, &position);
            }
        }
    }
}
