//! A plan against the solve that it foretells.

use kalmar::bitboards::definitions;
use kalmar::{Bytes, Engine, Plan, Solver, Verifier, game};

use crate::support::{Solved, general};

/// Checks that a plan is certain, and that its memory is enough. Gives it with the true entries.
fn check_certain(solver: Solver) -> (Plan, Solved) {
    let solver = solver.estimate_time(None);
    let plan = solver.plan().unwrap();
    let tight = solver.memory(plan.memory);
    assert_eq!((plan.certain, plan.fits), (true, Some(true)), "{plan:?}");
    assert_eq!(tight.plan().unwrap().fits, Some(true), "{plan:?}");
    // With less, only the other engine may fit.
    let short = solver.memory(Bytes(plan.memory.0 - 1)).plan().unwrap();
    assert_ne!((short.engine, short.fits), (plan.engine, Some(true)));
    (plan, Solved::by(tight))
}

fn entries(table: &Solved) -> f64 {
    Verifier::new(table).verify().unwrap().entries as f64
}

#[test]
fn either_engine_solves_in_the_memory_of_its_plan() {
    check_certain(Solver::new(&game("pentana").unwrap()));
    let (plan, table) = check_certain(general(&game("mnk").unwrap()));
    assert_eq!(plan.entries, entries(&table));
}

#[test]
fn a_games_own_bounds_hold() {
    for member in [
        "mnk",
        "mnk size=4x3 line=4",
        "mnk size=4x4 line=3 supply=2",
        "connect-four size=3x4",
        "connect-four size=5x2 line=9",
        "dots-and-boxes size=2x2",
        "dots-and-boxes size=3x3 border=drawn",
        "pegpen size=2x1",
        "squaresville size=3x2",
        "nim",
        "nim heaps=0,5,5,1",
        "nim start=1/2/3/3 o",
        "push size=3x3 line=9",
    ] {
        let rules = game(member).unwrap();
        let bounds = rules.start().size_bounds().unwrap().of_classes(rules.batch().symmetries());
        let classes = entries(&Solved::by(general(&rules)));
        assert!((bounds.fewest..=bounds.most).contains(&classes), "{member}: {classes} {bounds:?}");
    }
}

#[test]
fn a_game_that_random_play_makes_look_small_is_never_said_to_fit() {
    for (member, fits) in [
        ("dots-and-boxes size=4x4", Some(false)),
        ("nim heaps=100000,100000,100000,100000", Some(false)),
        ("push size=5x5", None),
    ] {
        let plan = general(&game(member).unwrap()).memory(Bytes(64 << 20)).plan().unwrap();
        assert!(!plan.certain && [fits, Some(false)].contains(&plan.fits), "{member}: {plan:?}");
    }
}

#[test]
fn a_game_that_random_play_makes_look_small_goes_to_the_cubes_that_fit() {
    let rules = game("push size=5x5").unwrap();
    let plan =
        Solver::new(&rules).depths(false).census(false).memory(Bytes(20 << 30)).plan().unwrap();
    assert_eq!((plan.engine, plan.fits), (Engine::Cube, Some(true)));
}

#[test]
#[ignore = "takes minutes"]
fn cubes_take_over_a_game_that_outgrows_the_general_engine() {
    let rules = game("alquerque start=ooooo/...../...../...../xxxxx x").unwrap();
    let solver = Solver::new(&rules).depths(false).census(false).memory(Bytes(320 << 20));
    assert_eq!(Solved::by(solver).summary().engine, Engine::Cube);
}

#[test]
fn a_plan_is_the_same_each_time() {
    let rules = game("connect-four size=4x6").unwrap();
    let solver = general(&rules).memory(Bytes(24 << 20)).estimate_time(None);
    let plan = || format!("{:?}", solver.plan().unwrap());
    assert_eq!(plan(), plan());
}

#[test]
fn a_refusal_names_the_threads_and_offers_only_what_fits() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = |member, threads, mebibytes: u64| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let rules = game(member).unwrap();
        let solver = Solver::new(&rules).memory(Bytes(mebibytes << 20));
        pool.install(|| solver.solve(folder.path().join("table"))).unwrap_err().to_string()
    };
    assert!(refusal("pentana", 16, 64).contains("buffers of 16 threads"));
    let message = refusal("oies", 2, 70);
    assert!(message.contains("'oies size=4x4'") && !message.contains("chain"), "{message}");
}

mod slow {
    use super::*;

    #[test]
    #[ignore = "slow"]
    fn the_first_member_of_every_family_is_solved_in_the_memory_of_its_plan() {
        for family in definitions() {
            let rules = game(&format!("{} {}", family.id(), family.solvable()[0])).unwrap();
            let (plan, table) = check_certain(Solver::new(&rules));
            if plan.engine == Engine::General {
                assert_eq!(plan.entries, entries(&table), "{rules}");
            }
        }
    }

    #[test]
    #[ignore = "slow"]
    fn larger_cubes_are_solved_in_the_memory_of_their_plans() {
        for member in
            ["shove-off", "pentana", "caesars size=4x3", "quixo size=4x4", "teeko size=4x4"]
        {
            check_certain(Solver::new(&game(member).unwrap()));
        }
    }
}

#[test]
fn a_plan_knows_how_little_a_table_of_few_open_lanes_takes() {
    for (member, bytes) in [("connect-four size=5x5", 7.1e6), ("dots-and-boxes size=3x3", 1.2e6)] {
        let rules = kalmar::game(member).unwrap();
        let plan = kalmar::Solver::new(&rules).engine(kalmar::Engine::Cube).plan().unwrap();
        let ratio = plan.disk.0 as f64 / bytes;
        assert!((1.0 / 3.0..3.0).contains(&ratio), "{member}: {ratio}");
    }
}
