//! Imports run one way through the layers of each crate, as `docs/architecture.md` says.

use std::path::{Path, PathBuf};

/// Every top-level module of `solver/src`, from the lowest layer.
const SOLVER: &str =
    "error util games table solve search players render analysis export api web cli";

fn sources(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => {
            Vec::from_iter(path.extension().is_some_and(|it| it == "rs").then(|| path.into()))
        }
    }
}

/// A file without its comments and its tests.
fn code(file: &Path) -> String {
    let text = std::fs::read_to_string(file).unwrap();
    let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//"))).join("\n")
}

/// The first name of each path that begins with `crate::`.
fn imported(code: &str) -> Vec<&str> {
    let is_in_name = |it: char| it.is_alphanumeric() || it == '_';
    let mut names = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let paths = match rest.strip_prefix('{') {
            Some(list) => list.split('}').next().unwrap().split(',').collect(),
            None => vec![rest],
        };
        let first_names = paths.into_iter().map(|it| it.trim().split(|it| !is_in_name(it)).next());
        names.extend(first_names.flatten().filter(|name| !name.is_empty()));
    }
    names
}

/// `at_the_root` has the names that may be imported without their layer.
fn check(package: &str, layers: &str, at_the_root: &[&str]) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(package).join("src");
    let layer = |name: &str| layers.split(' ').position(|it| it == name);
    let mut breaches = Vec::new();
    for module in root.read_dir().unwrap().map(|it| it.unwrap().path()) {
        let name = module.file_stem().unwrap().to_str().unwrap();
        if ["lib", "main"].contains(&name) {
            continue;
        }
        let own = layer(name).unwrap_or_else(|| panic!("{name} is in no layer"));
        for file in sources(&module).into_iter().filter(|file| !file.ends_with("tests.rs")) {
            for other in imported(&code(&file)) {
                if layer(other).is_none_or(|it| it > own) && !at_the_root.contains(&other) {
                    breaches.push(format!("{} imports {other}", file.display()));
                }
            }
        }
    }
    assert!(breaches.is_empty(), "{breaches:#?}");
}

#[test]
fn no_module_of_the_solver_imports_from_a_higher_layer() {
    check("solver", SOLVER, &["Error", "Result"]);
}

#[test]
fn nothing_outside_the_solve_layer_reaches_into_an_engine() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for file in sources(&root).iter().filter(|file| !file.starts_with(root.join("solve"))) {
        let code = code(file);
        let is_inside = code.contains("solve::cube") || code.contains("solve::general");
        assert!(!is_inside || file.ends_with("lib.rs"), "{}", file.display());
    }
}
