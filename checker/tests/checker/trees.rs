//! Position nodes, valid and forged.

use kalmar_check::{Checked, Expansion, PlainRules, Proof, Settings, Side};

use crate::solver::{Solver, to_move};
use crate::support::{Draft, MEMORY, Random, assert_fault, grid_maps, rules_file, tiny};

fn proved(name: &str, given: &str) -> Draft {
    let draft = Draft::new(&rules_file(name), given);
    Solver::new(&draft.game()).prove(&draft)
}

#[test]
fn the_example_is_valid() {
    assert_eq!(tiny().check(), Ok(Checked { nodes: 2, trusted: 0 }));
    tiny().proving("xo x", "loss", "claim o wins\np xo x:").check().unwrap();
}

#[test]
fn each_token_is_checked() {
    for (old, new, cause) in [
        ("o: 0", "o: 1", "line 4: in \"x. o\": there is no child 1"),
        ("o: 0", "o: (", "needs the opponent"),
        ("o: 0", "o: *", "cannot begin"),
        ("o: 0", "o: +0", "no token"),
        ("o: 0", "o: Q", "no token"),
        ("p x. o: 0", "p .x x: C\np x. o: 0", "counting does not hold"),
        ("o: 0", "o: F", "needs a line game"),
        ("o: 0", "o: T", "needs a table"),
        ("o: 0", "o: 0 0", "left over"),
        ("( * *", "0 *", "needs the prover"),
        ("( * *", "( *", "too soon"),
        ("p x. o: 0", "p xo o:", "ending is bad"),
        ("p x. o: 0", "p xx x:", "no node is equivalent"),
        ("p x. o: 0\np .. x: ( * *", "p .. x: ( * *\np x. o: 0", "not lower"),
        ("\np .. x: ( * *", "", "header's position"),
        ("p x. o", "p x.. o", "wrong shape"),
        ("p x. o: 0", "z o 21", "one kind"),
        ("o wins", "o holds", "the value needs"),
    ] {
        tiny().replacing(old, new).is_refused(cause);
    }
    // With an end there are no regions, so only the symmetry makes the two replies equivalent.
    let end = "\nends = ['win if count(o) = 2']";
    let with_end = tiny().with(|header| header.rules.as_mut().unwrap().push_str(end));
    with_end.check().unwrap();
    with_end.with(|header| header.symmetries.clear()).is_refused("no node is equivalent");
}

#[test]
fn generated_proofs_are_valid_only_as_they_are() {
    for draft in [
        proved("twins/mnk.toml", ""),
        proved("games/hex.toml", "size=3x3"),
        proved("games/othello.toml", ""),
        proved("games/clobber.toml", "size=3x3"),
        proved("games/domineering.toml", "size=4x3"),
    ] {
        draft.check().unwrap();
        for value in ["win", "draw", "loss", "unknown"] {
            let changed = draft.with(|header| header.value = value.to_owned());
            assert_eq!(changed.check().is_ok(), value == draft.header.value);
        }
        let misere = draft.with(|it| _ = it.options.insert("misere".into(), "yes".into()));
        misere.is_refused("ending is bad");
    }
    let draft = proved("twins/mnk.toml", "");
    let rules = draft.header.rules.as_ref().unwrap().replace("\"draw\"", "\"lose\"");
    draft.with(|header| header.rules = Some(rules)).is_refused("ending is bad");
    let draft = proved("games/hex.toml", "size=3x3");
    draft.with(|header| header.symmetries = grid_maps(3, 3)).is_refused("is false");
}

#[test]
fn a_losing_move_is_refused_on_its_line() {
    let draft = proved("twins/mnk.toml", "");
    let game = draft.game();
    let mut solver = Solver::new(&game);
    let mut random = Random(3);
    let mut forgeries = 0;
    while forgeries < 20 {
        let at = random.below(draft.lines.len());
        let Some((position, tokens)) = draft.lines[at][2..].split_once(": ") else { continue };
        let children = crate::support::children(&game, position);
        let losing = children.iter().position(|it| !solver.meets(it, to_move(position), false));
        let Some(losing) = losing.filter(|_| !tokens.starts_with('(')) else { continue };
        let mut forged = draft.clone();
        forged.lines[at] = format!("p {position}: {losing} *");
        forged.lines.push("p .../.../... x: 99".to_owned());
        assert_eq!(forged.check().unwrap_err().line(), Some(at as u64 + 3));
        forgeries += 1;
    }
}

#[test]
fn a_cycle_holds_but_does_not_win() {
    let draft = Draft::new("board = '1x1'\nmoves = ['pass']", "");
    let body = "claim x holds\np . x: 0 ( *\nclaim o holds\np . x: ( *\np . o: 0 *";
    draft.proving(". x", "draw", body).check().unwrap();
    draft.proving(". x", "win", "claim x wins\np . x: 0 ( *").is_refused("not lower");
    draft.proving(". x", "draw", "claim x holds\np . x: 0 ( *").is_refused("claim o holds");

    let deep = |turns| body.replace("0 ( *", &("0 ( ".repeat(turns) + "*"));
    draft.proving(". x", "draw", &deep(500)).check().unwrap();
    draft.proving(". x", "draw", &deep(1_000_000)).is_refused("1000 plies");
}

#[test]
fn tables_are_counted_or_asked() {
    let draft = tiny().replacing("o: 0", "o: T").with(|it| it.tables = vec!["ab".repeat(32)]);
    assert_eq!(draft.check(), Ok(Checked { nodes: 2, trusted: 1 }));
    let check = |answer| {
        let table = move |position: &str| if position == "x. o" { answer } else { None };
        draft.check_with(&Settings { table: Some(&table), ..Settings::new(MEMORY) })
    };
    check(Some(Some(Side::O))).unwrap();
    assert_fault(check(Some(None)), "contradicts");
    assert_fault(check(None), "no trusted table");
    draft.with(|header| header.tables = vec!["ab".to_owned()]).is_refused("SHA-256");
}

/// Players take one or two from a heap, and taking two gives another turn. The last to take wins.
struct Heap {
    swaps_sides: bool,
}

impl PlainRules for Heap {
    fn expand(&self, position: &str) -> Result<Expansion, String> {
        let side = to_move(position);
        Ok(match position[..position.len() - 2].parse::<u32>().map_err(|it| it.to_string())? {
            0 => Expansion::Over(Some(!side)),
            heap @ (1 | 2) => Expansion::Children(vec![format!("{} {}", heap - 1, !side)]),
            heap => Expansion::Children(vec![
                format!("{} {}", heap - 1, !side),
                format!("{} {side}", heap - 2),
            ]),
        })
    }

    fn canonical(&self, position: &str) -> Result<String, String> {
        Ok(if self.swaps_sides { position.replace('o', "x") } else { position.to_owned() })
    }
}

#[test]
fn a_game_in_rust_needs_its_rules() {
    let settings = |heap| Settings { plain_rules: Some(heap), ..Settings::new(MEMORY) };
    let heap = Heap { swaps_sides: false };
    let draft = tiny().with(|it| (it.rules, it.position) = (None, "12 o".to_owned()));
    let draft = Solver::new(&heap).prove(&draft);
    draft.check_with(&settings(&heap)).unwrap();
    draft.is_refused("kalmar verify");
    assert_fault(draft.check_with(&settings(&Heap { swaps_sides: true })), "swaps the sides");
}

#[test]
fn ranks_follow_equivalence() {
    let file = tiny().replacing("( * *", "( * *\np .x o: 0").file();
    let ranks = Proof::open(file.path()).unwrap().ranks(&Settings::new(MEMORY)).unwrap();
    assert_eq!(ranks.claims(), [(Side::O, true)]);
    let found = [".x o", ".. x", ".. o", "nonsense"].map(|position| ranks.rank(Side::O, position));
    assert_eq!(found, [Some(0), Some(1), None, None]);
    assert_eq!(ranks.rank(Side::X, ".. x"), None);
}

#[test]
fn a_check_can_be_cancelled() {
    let settings = Settings { progress: &|nodes| nodes == 0, ..Settings::new(MEMORY) };
    assert_fault(tiny().check_with(&settings), "cancelled");
}
