//! The positions from which an endgame table begins.

use std::collections::HashSet;
use std::ops::ControlFlow;

use kalmar_bitboards::game;

#[test]
fn an_endgame_begins_with_every_placement_and_all_its_moves_have_keys() {
    // Each number is the placements of two pieces, with either side to move.
    for (member, positions) in [
        ("panic-button", 2 * 4 * 64 * 63 / 2),
        ("panic-button size=4x4 men=1", 2 * 16 * 15),
        ("patineurs", 2 * 4 * 128 * 127 / 2),
        ("awithlaknakwe", 2 * 4 * 168 * 167 / 2),
        ("attacco layout=tiny own-keep=open", 2 * 4 * 15 * 14 / 2),
        ("attacco layout=tiny", 2 * (14 * 13 + 14 * 14 - 13)),
        ("attacco", 0),
        ("maeuschen", 0),
    ] {
        let rules = game(&format!("{member} endgame=2")).unwrap();
        let whole = game(member).unwrap();
        let mut found = HashSet::new();
        rules.batch().roots(&mut |key| {
            let position = rules.unpack(key.unwrap());
            if found.len().is_multiple_of(64) {
                assert_eq!(whole.parse(&position.to_string()).unwrap().pieces(), 2);
                for legal in position.moves() {
                    assert_eq!(rules.unpack(legal.to.key().unwrap()), legal.to, "{member}");
                }
            }
            found.extend(position.class().iter().map(|image| image.key().unwrap()));
            ControlFlow::Continue(())
        });
        let counted = rules.batch().count_roots() * f64::from(rules.batch().symmetries());
        assert_eq!(found.len() as f64, counted.round(), "{member}");
        assert!(positions == 0 || positions == found.len(), "{member}: {}", found.len());
    }
}
