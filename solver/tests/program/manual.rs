//! The manual's `console` examples. Each page runs in an empty folder of its own, with `tables`
//! as its tables folder.

use std::fs;
use std::path::Path;

#[test]
fn the_examples_print_what_the_manual_shows() {
    let folder = tempfile::tempdir().unwrap();
    let cases = trycmd::TestCases::new();
    cases.register_bin("kalmar", Path::new(env!("CARGO_BIN_EXE_kalmar")));
    cases.env("KALMAR_TABLES", "tables");
    for page in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs")).unwrap() {
        let page = page.unwrap().path();
        if page.extension().is_some_and(|extension| extension == "md") {
            let copy = folder.path().join(page.file_name().unwrap());
            fs::copy(&page, &copy).unwrap();
            fs::create_dir(copy.with_extension("in")).unwrap();
            for (name, text) in files_to_save(&fs::read_to_string(&page).unwrap()) {
                fs::write(copy.with_extension("in").join(name), text).unwrap();
            }
            cases.case(copy);
        }
    }
    cases.run();
}

/// The files that a page tells its reader to save, each with its name.
fn files_to_save(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("Save this as `").skip(1).map(|rest| {
        let text = rest.split_once("```toml\n").unwrap().1;
        (rest.split('`').next().unwrap(), text.split("```").next().unwrap())
    })
}
