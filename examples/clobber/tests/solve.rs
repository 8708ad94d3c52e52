use clobber::CLOBBER;
use kalmar::bitboards::contract;
use kalmar::{Engine, Solver, Verdict};

#[test]
fn the_cubes_keep_the_contract() {
    for size in ["size=2x2", "size=4x3", "size=4x4"] {
        contract::check(&CLOBBER.member([size]).unwrap(), 5);
    }
}

#[test]
fn the_second_player_wins_on_4x3() -> Result<(), Box<dyn std::error::Error>> {
    let rules = CLOBBER.member(["size=4x3"])?;
    let folder = tempfile::tempdir()?;
    let table = Solver::new(&rules).solve(folder.path().join("clobber.kalmar"))?;
    assert_eq!(table.summary().engine, Engine::Cube);
    assert_eq!(table.summary().verdict, Verdict::loss(8));
    assert_eq!(table.summary().positions.map(|counts| counts.total), Some(13_343));
    Ok(())
}
