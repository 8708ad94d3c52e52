//! A match and its odds as JSON.

use serde_json::{Value as Json, json};

use super::{Match, Odds};
use crate::{Side, documents};

impl Match<'_> {
    /// The document of `kalmar odds`: the settings of this match, and its `odds`.
    pub fn document(&self, odds: &Odds) -> Json {
        let mut document = json!({
            "game": self.rules.id(),
            "options": documents::options(self.rules),
            "position": self.position.to_string(),
            "x_player": self.name(Side::X),
            "o_player": self.name(Side::O),
            "plies": self.plies,
            "seed": odds.games.map(|_| self.seed),
        });
        if let (Json::Object(settings), Json::Object(figures)) = (&mut document, json!(odds)) {
            settings.extend(figures);
        }
        // JSON has no infinity, so that becomes null.
        let [low, high] = odds.elo_interval();
        document["elo"] = odds.elo().into();
        document["elo_low"] = low.into();
        document["elo_high"] = high.into();
        document
    }
}
