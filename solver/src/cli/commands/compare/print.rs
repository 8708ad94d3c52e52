//! The rows of a comparison as JSON, CSV or text.

use serde_json::{Map, Value, json};

use super::{Measured, Row};
use crate::analysis::odds::{Method, Odds};
use crate::analysis::stats::Fairness;
use crate::cli::commands::stats::{mean_plies, percent};
use crate::cli::output::{Columns, DIM, paint};
use crate::cli::{Result, output};
use crate::players::Player;

/// The rows in their order, and what heads them.
pub(super) struct Listing<'a> {
    pub game: &'a str,
    pub names: Vec<&'a str>,
    pub player: Option<Player>,
    pub rows: Vec<Row<'a>>,
}

impl Listing<'_> {
    pub fn json(&self) -> Result {
        output::json(&Vec::from_iter(self.rows.iter().map(|row| self.object(row))))
    }

    fn object(&self, row: &Row) -> Map<String, Value> {
        let options = self.names.iter().copied().zip(row.values.iter().copied());
        let mut parts = vec![json!({ "game": self.game, "options": Value::from_iter(options) })];
        if let Ok(Measured { solved, odds, balance }) = &row.found {
            parts.push(match solved {
                Some(fairness) => json!(fairness),
                None => json!({
                    "value": null,
                    "depth": null,
                    "positions": null,
                    "drawn_share": null,
                    "skills": [],
                    "player": self.player,
                    "odds": odds[0],
                }),
            });
            parts.extend([json!(balance), json!({ "tied_with": row.tied_with })]);
        }
        parts.push(json!({ "error": row.found.as_ref().err() }));
        parts.iter().filter_map(Value::as_object).flat_map(Map::clone).collect()
    }

    pub fn csv(&self) -> Result {
        let mut columns =
            Vec::from(["value", "depth", "positions", "drawn_share", "bias"].map(String::from));
        columns.extend(
            Fairness::SKILLS.iter().flat_map(|skill| PLAY.map(|it| format!("{it}_{skill}"))),
        );
        let rest = ["method", "margin", "error", "bias_margin", "drawn_games", "dead", "tied_with"];
        columns.extend(rest.map(String::from));
        if self.player.is_some() {
            columns.extend(["player", "games"].into_iter().chain(PLAY).map(String::from));
        }
        let mut writer = csv::Writer::from_writer(Vec::new());
        let header = self.names.iter().copied().chain(columns.iter().map(String::as_str));
        writer.write_record(header).map_err(std::io::Error::from)?;
        for row in &self.rows {
            let cells = self.csv_cells(row);
            let cell =
                |column: &String| cells.iter().find(|it| it.0 == *column).map_or("", |it| &it.1);
            let record = row.values.iter().copied().chain(columns.iter().map(cell));
            writer.write_record(record).map_err(std::io::Error::from)?;
        }
        let text = writer.into_inner().map_err(|error| error.into_error())?;
        say!("{}", String::from_utf8_lossy(&text).trim_end())
    }

    /// The cells that a row has, each after the name of its column.
    fn csv_cells(&self, row: &Row) -> Vec<(String, String)> {
        let found = match &row.found {
            Ok(found) => found,
            Err(cause) => return vec![("error".to_owned(), cause.clone())],
        };
        let Measured { solved, odds, balance } = found;
        let fixed = |figure: f64| format!("{figure:.6}");
        let mut cells = Vec::new();
        let mut add = |column: &str, cell: String| cells.push((column.to_owned(), cell));
        let mut add_play = |suffix: String, odds: &Odds| {
            let figures = [odds.advantage, undecided(odds), odds.mean_plies];
            PLAY.iter()
                .zip(figures)
                .for_each(|(name, it)| add(&format!("{name}{suffix}"), fixed(it)));
        };
        match solved {
            Some(fairness) => {
                fairness.skills.iter().for_each(|it| add_play(format!("_{}", it.skill), &it.odds));
                add("value", fairness.verdict.value.to_string());
                fairness
                    .verdict
                    .depth
                    .into_iter()
                    .for_each(|plies| add("depth", plies.to_string()));
                add("positions", fairness.positions.to_string());
                add("drawn_share", fixed(fairness.drawn_share));
            }
            None => {
                add_play(String::new(), &odds[0]);
                self.player.iter().for_each(|player| add("player", player.to_string()));
                odds[0].games.iter().for_each(|games| add("games", games.to_string()));
            }
        }
        add("bias", fixed(balance.bias));
        add("method", odds[0].method.to_string());
        add("margin", fixed(widest_margin(odds)));
        add("bias_margin", fixed(balance.bias_margin));
        add("drawn_games", fixed(balance.drawn_games));
        add("dead", if balance.dead { "yes" } else { "no" }.to_owned());
        add("tied_with", Vec::from_iter(row.tied_with.iter().map(usize::to_string)).join(" "));
        cells
    }

    pub fn text(&self) -> Result {
        let skills = Fairness::SKILLS.map(|skill| format!("x at {skill}"));
        let first: &[&str] = match self.player {
            Some(_) => &["x's score"],
            None => &["verdict", &skills[0], &skills[1], &skills[2]],
        };
        let figures = [first, &["bias", "drawn games", "plies"]].concat();
        let headings = [&["#"], &self.names[..], &figures, &["odds", ""]].concat();
        let leftmost = 1 + self.names.len() + usize::from(self.player.is_none());
        let mut table = Columns::new(&headings).right(leftmost..headings.len() - 2);
        let mut causes = Vec::new();
        for (number, row) in (1..).zip(&self.rows) {
            let cells =
                row.found.as_ref().map(|found| cells(found, &row.tied_with)).unwrap_or_else(
                    |cause| {
                        causes.push(format!("[{}] {cause}", causes.len() + 1));
                        vec![paint(DIM, format_args!("none [{}]", causes.len()))]
                    },
                );
            let values = row.values.iter().map(|value| value.escape_debug().to_string());
            table.row([format!("{number}")].into_iter().chain(values).chain(cells));
        }
        say!("{table}\n")?;
        causes.iter().try_for_each(|cause| say!("{cause}"))?;
        match self.player {
            Some(player) => say!(
                "{}",
                paint(DIM, format_args!("Games of {player} against itself. {BY_PLAYER}"))
            )?,
            None => say!("{}", paint(DIM, BY_SKILL))?,
        }
        say!("{}", paint(DIM, MARKS))
    }
}

/// The columns of one pair of players.
const PLAY: [&str; 3] = ["advantage", "draws", "plies"];

const BY_SKILL: &str = "\
x at P: the first player's score when both have skill P. bias: their mean distance from 50%.
drawn games: those drawn or unfinished, at the same three skills. plies: the mean length at 0.5.";
const BY_PLAYER: &str = "bias: the score's distance from 50%.
drawn games: those drawn or unfinished. plies: the mean length.";
const MARKS: &str = "\
ties: its bias cannot be told from theirs. dead: the best players here win under a tenth of games.";

fn cells(found: &Measured, tied_with: &[usize]) -> Vec<String> {
    let Measured { solved, odds, balance } = found;
    let mut cells = Vec::from_iter(solved.iter().map(|fairness| output::verdict(fairness.verdict)));
    cells.extend(odds.iter().map(|odds| odds.advantage).chain([balance.bias]).map(percent));
    cells.push(
        Vec::from_iter(odds.iter().map(|it| format!("{:3.0}%", 100.0 * undecided(it)))).join(" "),
    );
    cells.push(mean_plies(odds[odds.len() / 2]));
    cells.push(match odds[0].method {
        Method::Exact => "exact".to_owned(),
        Method::Sampled => format!("sampled ± {}", percent(widest_margin(odds))),
    });
    cells.push(match tied_with {
        _ if balance.dead => "dead".to_owned(),
        [] => String::new(),
        _ => format!("ties {}", runs(tied_with)),
    });
    cells
}

/// Rising numbers, such as `1, 3-6`.
fn runs(numbers: &[usize]) -> String {
    let run = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    Vec::from_iter(numbers.chunk_by(|a, b| a + 1 == *b).map(run)).join(", ")
}

fn undecided(odds: &Odds) -> f64 {
    odds.draw + odds.unfinished
}

fn widest_margin(odds: &[Odds]) -> f64 {
    odds.iter().map(|odds| odds.margin).fold(0.0, f64::max)
}
