//! Where a request's rules come from: the catalogue, the served file or certificate, or a text in
//! the request.
//!
//! The served file's is the only path here. No part of a request is ever used as a path.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::UNIX_EPOCH;

use kalmar_bitboards::Rules;
use kalmar_bitboards::internal::{quote, split_options};
use kalmar_language::RulesFile;
use serde_json::{Value as Json, json};

use super::{ApiError, ErrorKind, Result, ServedProof, lock};
use crate::Error;
use crate::games::Catalogue;
use crate::util::progress::Progress;

/// The longest rules text in a request. Percent-encoded, an ordinary one still fits in a URL.
const MAX_TEXT_BYTES: usize = 16 << 10;
const MAX_ID_BYTES: usize = 64;
/// The page makes several requests for each text, and a new text every few keystrokes.
const MAX_CACHED_TEXTS: usize = 3;

/// What the server was started with.
#[derive(Default)]
pub struct Served {
    pub file: Option<ServedFile>,
    pub proof: Option<ServedProof>,
}

pub struct Sources {
    pub catalogue: Catalogue,
    pub file: Option<ServedFile>,
    pub proof: Option<ServedProof>,
    /// An LRU cache, with the most recently used last.
    recent: Mutex<Vec<Compiled>>,
}

struct Compiled {
    game: String,
    text: String,
    rules: Result<Rules>,
}

impl Sources {
    pub fn new(catalogue: Catalogue, Served { file, proof }: Served) -> Sources {
        Sources { catalogue, file, proof, recent: Mutex::default() }
    }

    /// The rules of an id with options. With a `text`, the id is only a name for it.
    pub fn rules(
        &self,
        game: &str,
        text: Option<String>,
        progress: &dyn Progress,
    ) -> Result<Rules> {
        let file = self.file.as_ref().filter(|file| file.id.eq_ignore_ascii_case(split(game).0));
        match (text, file) {
            (Some(text), _) if text.len() > MAX_TEXT_BYTES => {
                let cause = format!(
                    "a text may have at most {MAX_TEXT_BYTES} bytes; `kalmar serve FILE` takes more"
                );
                Err(ApiError::new(ErrorKind::TextTooLong, cause))
            }
            (Some(text), _) => self.compiled(game, &text, progress),
            (None, Some(file)) => self.compiled(game, &file.text()?, progress),
            (None, None) => match self.proved_text(split(game).0) {
                Some(text) => self.compiled(game, text, progress),
                None => Ok(self.catalogue.game(game)?),
            },
        }
    }

    /// The served certificate, if it is of these rules.
    pub fn proof_of(&self, rules: &Rules) -> Option<&ServedProof> {
        self.proof.as_ref().filter(|proof| proof.is_of(rules))
    }

    /// The rules that the served certificate brings along under this id.
    fn proved_text(&self, id: &str) -> Option<&str> {
        self.proof.as_ref().filter(|proof| proof.id.eq_ignore_ascii_case(id))?.text.as_deref()
    }

    /// One text is compiled at a time, which bounds the memory that texts can take.
    fn compiled(&self, game: &str, text: &str, progress: &dyn Progress) -> Result<Rules> {
        let mut recent = lock(&self.recent);
        if progress.cancelled() {
            return Err(Error::Cancelled.into());
        }
        let cached = recent.extract_if(.., |it| it.game == game && it.text == text).next();
        let compiled = cached.unwrap_or_else(|| Compiled {
            game: game.to_owned(),
            text: text.to_owned(),
            rules: compile(game, text),
        });
        let rules = compiled.rules.clone();
        recent.push(compiled);
        if recent.len() > MAX_CACHED_TEXTS {
            recent.remove(0);
        }
        rules
    }
}

fn compile(game: &str, text: &str) -> Result<Rules> {
    let (id, options) = split(game);
    if id.is_empty() || id != plain_id(id) {
        let cause = format!("a text is called by letters, digits, - and _, unlike {}", quote(id));
        return Err(ApiError::invalid(cause));
    }
    Ok(RulesFile::read(&format!("{id}.toml"), text)?.member(split_options(options))?)
}

/// A game's id and its options.
fn split(game: &str) -> (&str, &str) {
    game.trim().split_once(char::is_whitespace).unwrap_or((game.trim(), ""))
}

pub(super) fn plain_id(name: &str) -> String {
    let plain = |it: char| if it.is_ascii_alphanumeric() || it == '_' { it } else { '-' };
    name.chars().map(plain).take(MAX_ID_BYTES).collect()
}

/// The file of `kalmar serve FILE`. It is read for each request, so it is always as last saved.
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
        file.text().map_err(|error| error.message)?;
        Ok(file)
    }

    pub fn to_json(&self) -> Json {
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
        RulesFile::text_of(&self.path).map_err(ApiError::invalid)
    }
}
