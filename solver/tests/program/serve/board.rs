//! What `board` tells beyond the position: routes, changes, and what only the moves know.

use serde_json::{Value, json};

use super::Served;

/// The names of the spots whose numbers are listed, in order.
fn names<'a>(scene: &'a Value, numbers: &Value) -> Vec<&'a str> {
    let name = |number: &Value| &scene["board"]["spots"][number.as_u64().unwrap() as usize]["name"];
    let numbers = numbers.as_array().unwrap().iter();
    let mut names: Vec<&str> = numbers.map(|number| name(number).as_str().unwrap()).collect();
    names.sort_unstable();
    names
}

#[test]
fn the_line_that_ends_a_game_is_named() {
    let served = Served::start("");
    for (query, line) in [
        ("mnk&moves=a1 b1 a2 b2 a3", "a1 a2 a3"),
        ("mnk misere=yes&moves=a1 b1 a2 b2 a3", "a1 a2 a3"),
        ("mnk&moves=a1 b1 a2", ""),
        ("connect-four&moves=2233445", "b1 c1 d1 e1"),
        ("shove-off&position=..../..../xxxx/oo.. o", "a2 b2 c2 d2"),
        ("teeko&moves=a1 e5 a2 e4 b1 c3 b2", "a1 a2 b1 b2"),
        ("hex size=3x3&moves=a1 b1 a2 c1 c3 b3 a3", "a1 a2 a3"),
        ("megiddo size=3x2 line=3&moves=a1 a2 b1 b2 c1", "a1 b1 c1"),
    ] {
        let scene = served.get(&format!("board?game={query}"));
        assert_eq!(names(&scene, &scene["board"]["decisive"]).join(" "), line, "{query}");
    }
}

#[test]
fn all_that_a_move_changed_is_named() {
    let scene = Served::start("").get("board?game=megiddo&moves=a1 a2 d5 a3 a4");
    assert_eq!(names(&scene, &scene["last"]), ["a4"]);
    assert_eq!(names(&scene, &scene["changed"]), ["a2", "a3", "a4"]);
}

#[test]
fn a_box_is_its_takers() {
    let moves = "a1-b1 a1-a2 a2-b2 b1-b2 b1-c1 b2-c2 c1-d1 c1-c2";
    let scene = Served::start("").get(&format!("board?game=dots-and-boxes size=3x1&moves={moves}"));
    let spots = scene["board"]["spots"].as_array().unwrap();
    let takers: Vec<&str> = spots.iter().filter_map(|spot| spot["taker"].as_str()).collect();
    assert_eq!(takers, ["o", "x"]);
    assert_eq!(scene["board"]["notes"][0], json!(["points", "x 1, o 1"]));
}

#[test]
fn every_route_leads_to_a_legal_move() {
    let served = Served::start("");
    let attacco = "attacco&moves=f7-g8 o2-q4 d9-e10 n3-m2 c2-d2 p3-o2 g8-f9";
    for (query, route) in [
        (attacco, json!(["n5", "l3", "n1"])),
        ("dots-and-boxes", json!(["d3", "c3"])),
        ("triade", json!(["b2", "a1"])),
        ("beeline-1984", json!(["b2", "a1", "b1"])),
    ] {
        let scene = served.get(&format!("board?game={query}"));
        let routes = scene["routes"].as_array().unwrap();
        assert!(routes.iter().any(|it| it["spots"] == route), "{query}");
        let moves = scene["moves"].as_array().unwrap();
        assert!(routes.iter().all(|it| moves.iter().any(|legal| legal["move"] == it["move"])));
    }
}

#[test]
fn a_picture_is_sent_on_request_with_the_place_of_each_spot() {
    let served = Served::start("");
    assert!(served.get("board?game=mnk").get("picture").is_none());
    let picture = &served.get("board?game=mnk&moves=b2&picture=yes")["picture"];
    assert_eq!(picture["spots"].as_array().unwrap().len(), 9);
    assert_eq!(picture["spots"][4]["centre"], json!([2.0, -2.0]));
    let piece = r#"<g data-number="4" transform="translate(2 -2)">"#;
    assert!(picture["svg"].as_str().unwrap().contains(piece), "{picture}");
    assert!(served.get("thumbnail?game=mnk")["svg"].as_str().unwrap().contains("data-number"));
}

#[test]
fn a_lenient_board_stops_at_the_first_mistake() {
    let served = Served::start("");
    for (query, ply, problem) in [
        ("moves=a1 b1 a1 c1", 2, "illegal move"),
        ("moves=a1 b1&ply=7", 2, "beyond"),
        ("moves=a1 b1&ply=soon", 2, "`ply`"),
        ("position=nonsense&moves=a1", 0, "malformed position"),
    ] {
        let scene = served.get(&format!("board?game=mnk&lenient=yes&{query}"));
        assert_eq!(scene["ply"], ply, "{query}");
        assert!(scene["problem"].as_str().unwrap().contains(problem), "{scene}");
    }
}

#[test]
fn a_position_with_too_many_moves_is_refused() {
    let served = Served::start("--memory 32M");
    let game = "game=nim heaps=100000,100000,100000,100000";
    for path in ["board?", "board?moves=a1&", "plan?", "search?", "choice?player=random&"] {
        served.call("GET", &format!("{path}{game}")).is_error(422, "400000 moves");
    }
    served.call("POST", &format!("solve?{game}")).is_error(422, "400000 moves");
    assert_eq!(served.get(&format!("board?{game}&position=1/2/3/4 x"))["side"], "x");
}
