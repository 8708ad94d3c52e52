//! Move lists and options, as people write them.

use kalmar_bitboards::game;

fn read(member: &str, list: &str) -> Result<String, String> {
    let moves = game(member).unwrap().start().read_moves(list).map_err(|it| it.to_string())?;
    Ok(moves.into_iter().map(|it| it.name).collect::<Vec<_>>().join(" "))
}

#[test]
fn a_list_with_one_legal_reading_is_read() {
    for list in [
        "1. b2 a2 2. a1",
        "1.b2 1...a2 2.a1 1/2-1/2",
        "1) B2 2) A2 3) A1 1–0",
        "b2a2a1",
        "b2,a2; a1,",
        "['b2', 'a2', 'a1']",
        "b2! a2?? {this loses, by force} a1 *",
        "1. b2a2\n2. a1",
    ] {
        assert_eq!(read("mnk", list).as_deref(), Ok("b2 a2 a1"), "{list}");
    }
    for list in ["4,4,5,5", "4455", "1. 4 4 2. 5 5 1-0", "1.4 4 2.5 5", "[4, 4, 5, 5]"] {
        assert_eq!(read("connect-four", list).as_deref(), Ok("4 4 5 5"), "{list}");
    }
    assert_eq!(read("mnk size=11x11 line=5", "a1a11a10").as_deref(), Ok("a1 a11 a10"));
    assert_eq!(read("pentana", "1. a1-a2 a4–a3").as_deref(), Ok("a1-a2 a4-a3"));
}

#[test]
fn a_list_with_none_or_several_is_refused() {
    for list in ["b2b2", "b2 1-0 a2", "b2 {open", "1. 2. b2", "b2a", "?"] {
        assert!(read("mnk", list).is_err(), "{list}");
    }
    for list in ["4453.", "4453.0", "2.25", "4. 4. 5. 5.", "44 8"] {
        assert!(read("connect-four", list).is_err(), "{list}");
    }
    assert!(read("connect-four size=11x6", "1011").unwrap_err().contains("more than one way"));
}

#[test]
fn an_option_may_have_spaces_for_the_eye() {
    for (spaced, plain) in [
        ("mnk size=4 x 4 line =3", "mnk size=4x4 line=3"),
        ("mnk size = 4x 3", "mnk size=4x3"),
        ("nim heaps=3, 4 , 5", "nim heaps=3,4,5"),
    ] {
        assert_eq!(game(spaced), game(plain), "{spaced}");
    }
    assert!(game("nim heaps=3 4").unwrap_err().to_string().starts_with("heaps cannot be"));
}

#[test]
fn the_cells_of_a_line_or_a_tile_may_come_in_any_order() {
    for (member, typed, name) in [
        ("dots-and-boxes", "b1-a1", "a1-b1"),
        ("triade", "b1-a2", "a2-b1"),
        ("beeline-1984", "b2o+a1x+b1x", "a1x+b1x+b2o"),
    ] {
        assert_eq!(read(member, typed).as_deref(), Ok(name), "{member}");
    }
}

#[test]
fn two_ends_name_a_chain_if_they_tell_which_it_is() {
    let name = |member: &str, position: &str, typed: &str| {
        game(member).unwrap().parse(position).unwrap().find_move(typed).ok().map(|it| it.name)
    };
    let jumps = "#..#..#/#.....#/.#.ox#./#.x...#/#o.#..# x";
    assert_eq!(name("attacco layout=small", jumps, "c2xe2").unwrap(), "c2xe4-e2");
    assert_eq!(name("attacco layout=small", jumps, "c2-e2"), None);
    let cat = "../..o./..x./..x./../xx o";
    assert_eq!(name("maeuschen layout=tiny multi=yes", cat, "e5xc3").unwrap(), "e5xg3xc3");
    let glide = "...../xo.o. x";
    assert_eq!(name("patineurs size=5x2 centres=no", glide, "a1xc1").unwrap(), "a1xb1-c1");
}
