//! The rows of a comparison as JSON, CSV or text.

use serde_json::{Map, Value, json};

use super::{Measured, Row};
use crate::analysis::odds::{Method, Odds};
use crate::analysis::stats::Fairness;
use crate::cli::commands::stats::{mean_plies, percent};
use crate::cli::output::{Columns, DIM, paint};
use crate::cli::{Result, output};
use crate::players::Player;

/// The ranked rows, and their headings.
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
        let mut writer = csv::Writer::from_writer(Vec::new());
        for (index, row) in self.rows.iter().enumerate() {
            let (header, cells): (Vec<_>, Vec<_>) = self.csv_cells(row).into_iter().unzip();
            if index == 0 {
                writer.write_record(header).map_err(std::io::Error::from)?;
            }
            writer.write_record(cells).map_err(std::io::Error::from)?;
        }
        let text = writer.into_inner().map_err(|error| error.into_error())?;
        say!("{}", String::from_utf8_lossy(&text).trim_end())
    }

    /// The name of every column, with the row's cell.
    fn csv_cells(&self, row: &Row) -> Vec<(String, String)> {
        let found = row.found.as_ref().ok();
        let solved = found.and_then(|it| it.solved.as_ref());
        let fixed = |figure: f64| format!("{figure:.6}");
        let play = |odds: Option<&Odds>| {
            let figure = |of: fn(&Odds) -> f64| odds.map(of).map(fixed);
            [
                ("advantage", figure(|it| it.advantage)),
                ("draws", figure(Odds::undecided)),
                ("plies", figure(|it| it.mean_plies)),
            ]
        };
        let mut cells = Vec::new();
        let mut add = |name: &str, cell: Option<String>| {
            cells.push((name.to_owned(), cell.unwrap_or_default()))
        };
        self.names.iter().zip(&row.values).for_each(|(name, &value)| add(name, Some(value.into())));
        add("value", solved.map(|it| it.verdict.value.to_string()));
        add("depth", solved.and_then(|it| it.verdict.depth).map(|plies| plies.to_string()));
        add("positions", solved.map(|it| it.positions.to_string()));
        add("drawn_share", solved.map(|it| fixed(it.drawn_share)));
        add("bias", found.map(|it| fixed(it.balance.bias)));
        for (index, skill) in Fairness::SKILLS.iter().enumerate() {
            for (name, cell) in play(solved.map(|it| &it.skills[index].odds)) {
                add(&format!("{name}_{skill}"), cell);
            }
        }
        add("method", found.map(|it| it.odds[0].method.to_string()));
        add("margin", found.map(|it| fixed(widest_margin(&it.odds))));
        add("error", row.found.as_ref().err().cloned());
        add("bias_margin", found.map(|it| fixed(it.balance.bias_margin)));
        add("drawn_games", found.map(|it| fixed(it.balance.drawn_games)));
        add("dead", found.map(|it| if it.balance.dead { "yes" } else { "no" }.to_owned()));
        add(
            "tied_with",
            Some(Vec::from_iter(row.tied_with.iter().map(usize::to_string)).join(" ")),
        );
        if let Some(player) = self.player {
            add("player", found.map(|_| player.to_string()));
            add("games", found.and_then(|it| it.odds[0].games).map(|games| games.to_string()));
            play(found.map(|it| &it.odds[0])).into_iter().for_each(|(name, cell)| add(name, cell));
        }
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
            let cells = match &row.found {
                Ok(found) => cells(found, &row.tied_with),
                Err(cause) => {
                    causes.push(format!("[{}] {cause}", causes.len() + 1));
                    vec![paint(DIM, format_args!("none [{}]", causes.len()))]
                }
            };
            let values = row.values.iter().map(|value| value.escape_debug().to_string());
            table.row([format!("{number}")].into_iter().chain(values).chain(cells));
        }
        say!("{table}\n")?;
        causes.iter().try_for_each(|cause| say!("{cause}"))?;
        let by_player = self.player.map(|it| format!("Games of {it} against itself. {BY_PLAYER}"));
        say!("{}", paint(DIM, by_player.as_deref().unwrap_or(BY_SKILL)))?;
        say!("{}", paint(DIM, MARKS))
    }
}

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
        Vec::from_iter(odds.iter().map(|it| format!("{:3.0}%", 100.0 * it.undecided()))).join(" "),
    );
    cells.push(mean_plies(odds[odds.len() / 2]));
    cells.push(match odds[0].method {
        Method::Exact => "exact".to_owned(),
        Method::Sampled => format!("sampled ± {}", percent(widest_margin(odds))),
    });
    cells.push(match tied_with {
        _ if balance.dead => "dead".to_owned(),
        [] => String::new(),
        _ => format!("ties {}", ranges(tied_with)),
    });
    cells
}

/// Rising numbers, such as `1, 3-6`.
fn ranges(numbers: &[usize]) -> String {
    let run = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    Vec::from_iter(numbers.chunk_by(|a, b| a + 1 == *b).map(run)).join(", ")
}

fn widest_margin(odds: &[Odds]) -> f64 {
    odds.iter().map(|odds| odds.margin).fold(0.0, f64::max)
}
