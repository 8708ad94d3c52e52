//! A table's header: its summary and its census.

use std::collections::BTreeMap;
use std::path::Path;

use kalmar_bitboards::{Rules, Side};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value as Json, json};

use super::Classes;
use super::cubes::CubeSource;
use super::provenance::Addressing;
use crate::table::{Value, Verdict};
use crate::util::memory::Bytes;

/// A way to solve a whole game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Engine {
    /// Retrograde analysis on 512 positions at a time, for games that describe themselves to it.
    Cube,
    /// Retrograde analysis of any game, from its plain rules.
    General,
}

impl std::fmt::Display for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Engine::Cube => "cube",
            Engine::General => "general",
        })
    }
}

/// A table's header: enough to cite its result and to get it again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(remote = "Self")]
#[non_exhaustive]
pub struct Summary {
    /// The game's id.
    pub game: String,
    /// Every option.
    pub options: BTreeMap<String, String>,
    /// The verdict of the start.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// Whether it holds the start, as an endgame table may not. If not, [`Summary::verdict`] means
    /// nothing, and in JSON `value` and `depth` are `null`.
    #[serde(skip)]
    pub has_start: bool,
    /// The census, if one was taken.
    pub positions: Option<Counts>,
    /// The greatest depths among the positions of the census.
    pub longest: Longest,
    /// Whether it has depths as well as values.
    pub has_depths: bool,
    /// Whether it knows which positions can arise in play.
    pub has_census: bool,
    /// The engine that made it.
    pub engine: Engine,
    /// The version of Kalmar that made it.
    pub version: String,
    /// The revision of the game's rules.
    pub rules_revision: u32,
    /// The way in which its keys or cubes are laid out.
    #[serde(default = "built_in_scheme")]
    pub scheme: String,
    /// The text of its rules, if they came from a file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// What else a reader needs to find the positions of a rules file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) addressing: Option<Addressing>,
    /// Whether its large cubes lack their lowest axis, which follows from the others.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) folded: bool,
}

/// The scheme of every game that is written in Rust: the game's own, at its revision.
pub(super) fn built_in_scheme() -> String {
    "built-in".to_owned()
}

impl Serialize for Summary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = Summary::serialize(self, serde_json::value::Serializer);
        let mut json = json.map_err(serde::ser::Error::custom)?;
        if !self.has_start {
            json["value"] = Json::Null;
        }
        json.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Summary {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Summary, D::Error> {
        let mut json = Json::deserialize(deserializer)?;
        let absent = json.get_mut("value").filter(|value| value.is_null());
        let has_start = absent.map(|value| *value = Value::Draw.name().into()).is_none();
        let summary = Summary::deserialize(json).map_err(serde::de::Error::custom)?;
        Ok(Summary { has_start, ..summary })
    }
}

impl Summary {
    /// The summary as users see it, with the `path` and `size` of its file.
    pub(crate) fn to_json(&self, path: &Path, size: Bytes) -> Json {
        let mut document = json!(self);
        for key in ["addressing", "folded"] {
            document.as_object_mut().map(|keys| keys.shift_remove(key));
        }
        document["path"] = path.display().to_string().into();
        document["bytes"] = size.0.into();
        document
    }

    /// The summary of a solve that has yet to find anything.
    pub(crate) fn unsolved(
        rules: &Rules,
        cubes: Option<&CubeSource>,
        depths: bool,
        census: bool,
    ) -> Summary {
        let addressing = Addressing::of(rules, cubes.and_then(CubeSource::compiled));
        Summary {
            game: rules.id().to_owned(),
            options: options_of(rules),
            verdict: Verdict::DRAW,
            has_start: true,
            scheme: addressing.as_ref().map_or_else(built_in_scheme, Addressing::scheme),
            source: rules.definition().source().map(str::to_owned),
            addressing,
            folded: cubes.is_some_and(CubeSource::is_folded),
            positions: None,
            longest: Longest::default(),
            has_depths: depths,
            has_census: census,
            engine: if cubes.is_some() { Engine::Cube } else { Engine::General },
            version: env!("CARGO_PKG_VERSION").to_owned(),
            rules_revision: rules.definition().revision(),
        }
    }
}

pub(super) fn options_of(rules: &Rules) -> BTreeMap<String, String> {
    rules.options().iter().map(|it| (it.name.clone(), it.value.clone())).collect()
}

/// Numbers of positions, by value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counts {
    /// All positions.
    pub total: u64,
    /// Positions won for the side to move.
    pub win: u64,
    /// Positions lost for the side to move.
    pub loss: u64,
    /// Drawn positions.
    pub draw: u64,
}

impl Counts {
    pub(crate) fn add(&mut self, value: Value, positions: u64) {
        let count = match value {
            Value::Win => &mut self.win,
            Value::Loss => &mut self.loss,
            Value::Draw => &mut self.draw,
        };
        *count = count.saturating_add(positions);
        self.total = self.total.saturating_add(positions);
    }
}

impl FromIterator<Tally> for Counts {
    fn from_iter<I: IntoIterator<Item = Tally>>(tallies: I) -> Counts {
        let mut counts = Counts::default();
        tallies.into_iter().for_each(|tally| counts.add(tally.verdict.value, tally.positions));
        counts
    }
}

/// The greatest depths, in plies, where they exist and are known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Longest {
    /// The depth of the longest win.
    pub win: Option<u32>,
    /// The depth of the longest loss.
    pub loss: Option<u32>,
}

/// How many positions of the census have one piece count, side to move and verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The players' pieces on the board.
    pub pieces: u32,
    /// Who moves.
    pub side: Side,
    /// The verdict.
    pub verdict: Verdict,
    /// How many there are, with no reduction by symmetry.
    pub positions: u64,
}

/// The exact numbers of the positions that can arise in play.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<StoredTally>", into = "Vec<StoredTally>")]
pub struct Census(BTreeMap<(u32, Side, Verdict), u64>);

/// A tally in a file: pieces, side (0 for `x`), value, depth, positions.
type StoredTally = (u32, u8, Value, Option<u32>, u64);

impl Census {
    /// The tallies that are not zero, by piece count, side and verdict.
    pub fn tallies(&self) -> impl Iterator<Item = Tally> + '_ {
        let tally =
            |(&(pieces, side, verdict), &positions)| Tally { pieces, side, verdict, positions };
        self.0.iter().map(tally)
    }

    pub(crate) fn add(&mut self, pieces: u32, side: Side, verdict: Verdict, positions: u64) {
        if positions > 0 {
            let count = self.0.entry((pieces, side, verdict)).or_default();
            *count = count.saturating_add(positions);
        }
    }

    /// The census of the positions of some classes.
    pub(crate) fn of(rules: &Rules, Classes { keys, verdicts }: &Classes) -> Census {
        let (batch, mut weights) = (rules.batch(), Vec::new());
        batch.weights(keys, &mut weights);
        let mut counts = rustc_hash::FxHashMap::default();
        for ((&key, &verdict), weight) in keys.iter().zip(verdicts).zip(weights) {
            let count = counts.entry((batch.pieces(key), batch.side(key), verdict)).or_default();
            *count += u64::from(weight);
        }
        Census(counts.into_iter().collect())
    }

    /// The census with every count divided by `unit`.
    pub(crate) fn divided(mut self, unit: u64) -> Census {
        self.0.values_mut().for_each(|count| *count /= unit);
        self
    }

    /// The sum of two censuses.
    pub(crate) fn merged(mut self, other: Census) -> Census {
        other.tallies().for_each(|it| self.add(it.pieces, it.side, it.verdict, it.positions));
        self
    }

    pub(crate) fn longest(&self) -> Longest {
        let verdicts = |value| self.0.keys().map(|key| key.2).filter(move |it| it.value == value);
        let deepest = |value| verdicts(value).filter_map(|verdict| verdict.depth).max();
        Longest { win: deepest(Value::Win), loss: deepest(Value::Loss) }
    }
}

impl From<Vec<StoredTally>> for Census {
    fn from(rows: Vec<StoredTally>) -> Census {
        let mut census = Census::default();
        for (pieces, side, value, depth, positions) in rows {
            let side = if side == 0 { Side::X } else { Side::O };
            census.add(pieces, side, Verdict { value, depth }, positions);
        }
        census
    }
}

impl From<Census> for Vec<StoredTally> {
    fn from(census: Census) -> Vec<StoredTally> {
        let row = |it: Tally| {
            (it.pieces, it.side as u8, it.verdict.value, it.verdict.depth, it.positions)
        };
        census.tallies().map(row).collect()
    }
}
