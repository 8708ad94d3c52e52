//! The games that a request can name: those of the catalogue, the served file's, and a text's.
//!
//! The only path here is the one on the command line. No part of a request is ever taken for one.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::UNIX_EPOCH;

use axum::http::StatusCode;
use kalmar_bitboards::Rules;
use kalmar_bitboards::internal::{quote, split_options};
use kalmar_language::RulesFile;
use serde_json::{Value, json};

use super::locked;
use super::refusal::{Refusal, Result};
use crate::Error;
use crate::games::Catalogue;
use crate::util::progress::Progress;

/// The longest text of a request. With its escapes, an ordinary one fits in an address.
const MAX_TEXT_BYTES: usize = 16 << 10;
const MAX_ID_BYTES: usize = 64;
/// The page makes several calls for each text, and a new text every few keystrokes.
const TEXTS_KEPT: usize = 3;

pub struct Sources {
    pub catalogue: Catalogue,
    pub file: Option<ServedFile>,
    /// The most recently used is last.
    recent: Mutex<Vec<Compiled>>,
}

struct Compiled {
    game: String,
    text: String,
    rules: std::result::Result<Rules, Refusal>,
}

impl Sources {
    pub fn new(catalogue: Catalogue, file: Option<ServedFile>) -> Sources {
        Sources { catalogue, file, recent: Mutex::default() }
    }

    /// The rules of an id with options. With a `text`, the id is only what that is called.
    pub fn rules(&self, game: &str, text: Option<&str>, client: &dyn Progress) -> Result<Rules> {
        let file = self.file.as_ref().filter(|file| file.id.eq_ignore_ascii_case(split(game).0));
        match (text, file) {
            (Some(text), _) if text.len() > MAX_TEXT_BYTES => {
                let cause = format!(
                    "a text may have at most {MAX_TEXT_BYTES} bytes; `kalmar serve FILE` takes more"
                );
                Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, cause))
            }
            (Some(text), _) => self.compiled(game, text, client),
            (None, Some(file)) => self.compiled(game, &file.text()?, client),
            (None, None) => Ok(self.catalogue.game(game)?),
        }
    }

    /// One text is compiled at a time, which bounds the memory that texts can take.
    fn compiled(&self, game: &str, text: &str, client: &dyn Progress) -> Result<Rules> {
        let mut recent = locked(&self.recent);
        if client.cancelled() {
            return Err(Error::Cancelled.into());
        }
        let kept = recent.extract_if(.., |it| it.game == game && it.text == text).next();
        let compiled = kept.unwrap_or_else(|| Compiled {
            game: game.to_owned(),
            text: text.to_owned(),
            rules: compile(game, text),
        });
        let rules = compiled.rules.clone();
        recent.push(compiled);
        if recent.len() > TEXTS_KEPT {
            recent.remove(0);
        }
        rules
    }
}

fn compile(game: &str, text: &str) -> Result<Rules> {
    let (id, options) = split(game);
    if id.is_empty() || id != plain_id(id) {
        let cause = format!("a text is called by letters, digits, - and _, unlike {}", quote(id));
        return Err(Refusal::bad_request(cause));
    }
    Ok(RulesFile::read(&format!("{id}.toml"), text)?.member(split_options(options))?)
}

/// A game's id and its options.
fn split(game: &str) -> (&str, &str) {
    game.trim().split_once(char::is_whitespace).unwrap_or((game.trim(), ""))
}

fn plain_id(name: &str) -> String {
    let plain = |it: char| if it.is_ascii_alphanumeric() || it == '_' { it } else { '-' };
    name.chars().map(plain).take(MAX_ID_BYTES).collect()
}

/// The file of `kalmar serve FILE`. It is read at each call, so it is always as last saved.
pub struct ServedFile {
    path: PathBuf,
    id: String,
    options: Vec<String>,
}

impl ServedFile {
    /// The file may have mistakes, which the page will show, but it must be there.
    pub fn new(path: PathBuf, options: Vec<String>) -> std::result::Result<ServedFile, String> {
        let id = plain_id(&path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase());
        let file = ServedFile { path, id, options };
        file.text().map_err(|refusal| refusal.cause)?;
        Ok(file)
    }

    pub fn document(&self) -> Value {
        let saved = self.path.metadata().and_then(|file| file.modified()).unwrap_or(UNIX_EPOCH);
        json!({
            "name": self.path.file_name().unwrap_or_default().to_string_lossy(),
            "id": self.id,
            "game": format!("{} {}", self.id, self.options.join(" ")).trim_end(),
            "text": self.text().unwrap_or_default(),
            "stamp": saved.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos().to_string(),
        })
    }

    fn text(&self) -> Result<String> {
        RulesFile::text_of(&self.path).map_err(Refusal::bad_request)
    }
}
