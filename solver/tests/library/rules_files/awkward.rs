//! Rules files that are small games, but hard on the compiler or past a limit in play.

use kalmar::{Bytes, Engine, Error, Match, Player, Searcher, Solver, Thinker, Value, Verifier};

use super::member;
use crate::support::Solved;

const CHOMP: &str = include_str!("../../data/rules/awkward/chomp.toml");
const FLOOD: &str = include_str!("../../data/rules/awkward/flood.toml");
const LOOPING_PARTS: &str = include_str!("../../data/rules/awkward/looping-parts.toml");

/// Its second turn puts down any number of stones, in more ways than a turn may have.
const OVER_THE_LIMIT: &str = "
    board = '5x5'
    moves = [{ for = 'x', do = '.@a1 -> x' }, { for = 'o', do = '. -> o', then = 'more' }]
    parts.more = [{ do = '. -> x', then = 'more' }, 'pass']";

#[test]
fn keys_have_no_room_for_letters_that_never_occur() {
    // On 66 cells, four letters would need 133 bits.
    let rules = member(CHOMP, &["size=2x33"]);
    let plan = Solver::new(&rules).estimate_time(None).plan().unwrap();
    let table = Solved::by(Solver::new(&rules).engine(Engine::General));
    assert_eq!(plan.fits, Some(true));
    assert_eq!(
        table.summary().positions.unwrap().total,
        crate::support::positions(rules.start()).len() as u64
    );
    assert_eq!(table.summary().verdict.value, Value::Win);
    assert!(Verifier::new(&table).verify().unwrap().complete);
    let with_stranger = rules.start().to_string().replacen('#', "x", 1);
    assert_eq!(table.probe(&rules.parse(&with_stranger).unwrap()).unwrap(), None);
}

#[test]
fn small_games_with_costly_cubes_go_to_the_general_engine() {
    let catalogue = ["othello", "domineering"].map(|id| kalmar::game(id).unwrap());
    for rules in [member(FLOOD, &[]), member(LOOPING_PARTS, &[])].iter().chain(&catalogue) {
        let solver = Solver::new(rules).memory(Bytes(100 << 20)).estimate_time(None);
        let plan = solver.plan().unwrap();
        assert_eq!((plan.engine, plan.fits), (Engine::General, Some(true)), "{rules}");
    }
    let flood = Solved::by(Solver::new(&member(FLOOD, &[])).memory(Bytes(100 << 20)));
    assert_eq!(flood.summary().positions.unwrap().total, 5752);
}

#[test]
fn a_limit_that_shows_in_play_is_an_error_and_does_not_unwind() {
    let rules = member(OVER_THE_LIMIT, &[]);
    let start = rules.start();
    let errors = [
        Searcher::new(&rules).search(&start).unwrap_err(),
        Searcher::new(&rules).best_moves(&start).unwrap_err(),
        kalmar::perft(&start, 3, &()).unwrap_err(),
        Match::new(&rules, Player::Random, Player::Random).odds().unwrap_err(),
        Thinker::new(Player::Engine(10)).choose(&start.play("a1").unwrap(), 1).unwrap_err(),
        kalmar::report::Reporter::new(&rules).report().map(drop).unwrap_err(),
        kalmar::puzzles::Composer::new(&rules).compose().map(drop).unwrap_err(),
        Solver::new(&rules).plan().unwrap_err(),
    ];
    for error in errors {
        assert!(matches!(error, Error::Limit(_)) && error.to_string().contains("limit"), "{error}");
    }
}

mod slow {
    use super::*;

    #[test]
    #[ignore = "slow"]
    fn a_game_that_random_play_hardly_sees_goes_to_its_cubes() {
        let rules = kalmar::game("alquerque").unwrap();
        let solver = Solver::new(&rules).depths(false).census(false).memory(Bytes(32 << 30));
        assert_eq!(solver.estimate_time(None).plan().unwrap().engine, Engine::Cube);
    }
}
