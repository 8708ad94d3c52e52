//! Imports run one way, as `docs/architecture.md` says.

use std::path::{Path, PathBuf};

/// A module may not name one in a later layer. One that is not listed is in the last but one.
const LAYERS: [&[&str]; 5] = [
    &["bits", "deadline", "error", "memory", "pace", "pages", "progress", "verdict", "walker"],
    &["graph", "table"],
    &["engines"],
    &[],
    &["program"],
];

fn layer(module: &str) -> usize {
    LAYERS.iter().position(|layer| layer.contains(&module)).unwrap_or(LAYERS.len() - 2)
}

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|it| it == "rs").then_some(path)),
    }
}

#[test]
fn no_module_imports_from_a_later_layer_or_from_inside_an_engine() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let module_of = |path: &Path| path.file_stem().unwrap().to_str().unwrap().to_owned();
    let modules: Vec<PathBuf> = root.read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    let names: Vec<String> = modules.iter().map(|path| module_of(path)).collect();
    let mut breaches = Vec::new();
    for (path, name) in modules.into_iter().zip(&names).filter(|(_, name)| *name != "lib") {
        for file in sources(path) {
            let text = std::fs::read_to_string(&file).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests").next().unwrap();
            for other in names.iter().filter(|other| code.contains(&format!("crate::{other}::"))) {
                let names = |engine| code.contains(&format!("crate::engines::{engine}"));
                let is_inside = other == "engines" && ["cube", "general"].into_iter().any(names);
                if other != name && (layer(other) > layer(name) || is_inside) {
                    breaches.push(format!("{} imports {other}", file.display()));
                }
            }
        }
    }
    assert!(breaches.is_empty(), "{breaches:#?}");
}
