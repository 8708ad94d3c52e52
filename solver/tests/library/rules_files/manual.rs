//! What the manual shows of rules files and of the example crates.

use std::path::Path;

use kalmar::bitboards::contract;
use kalmar::{Engine, RulesFile, Solver, check};

fn read(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name)).unwrap()
}

fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = read(page);
    let opening = format!("```{language}\n");
    text.split(&opening).skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
}

#[test]
fn every_recipe_is_a_game() {
    let recipes = blocks("docs/rules-recipes.md", "toml");
    assert!(recipes.len() > 20);
    for recipe in recipes {
        let rules = RulesFile::read("my.toml", &recipe).unwrap().member([""; 0]).unwrap();
        let checked = check(Solver::new(&rules).engine(Engine::General)).unwrap();
        assert!(checked.warnings.is_empty() && !checked.first_moves.is_empty(), "{recipe}");
        contract::check(&rules, 1);
    }
}

#[test]
fn the_schema_has_the_keys_of_the_language() {
    let schema: serde_json::Value = serde_json::from_str(&read("docs/rules.schema.json")).unwrap();
    let keys = Vec::from_iter(schema["properties"].as_object().unwrap().keys().cloned()).join(", ");
    let refusal = RulesFile::read("my.toml", "unknown = 1").unwrap_err().to_string();
    assert!(refusal.ends_with(&format!("expected one of: {keys}")), "{refusal}");
}

#[test]
fn the_manual_shows_the_example_crates() {
    let files = [
        "domineering/src/lib.rs",
        "domineering/tests/solve.rs",
        "domineering/src/main.rs",
        "clobber/src/cubes.rs",
    ];
    assert_eq!(
        blocks("docs/adding-a-game.md", "rust"),
        files.map(|file| read(&format!("examples/{file}")))
    );
}
