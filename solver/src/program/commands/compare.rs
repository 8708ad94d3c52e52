//! `kalmar compare`.

use crate::stats::{Combinations, Fairness};
use crate::{Method, Needs, Rules};
use serde_json::{Map, Value, json};

use super::stats::percent;
use crate::program::output::{self, Columns, DIM, paint};
use crate::program::progress::Bar;
use crate::program::{Context, Failure, Result};

/// Solve every combination of some options, and list the fairest rules first
#[derive(clap::Args)]
#[command(after_help = examples!(
    "kalmar compare pentana size=3x3,4x4 corners=win,off",
    "kalmar compare nim heaps=1,2,3 heaps=3,4,5 misere=no,yes --csv"
))]
pub struct Args {
    /// A game
    #[arg(value_name = "GAME")]
    game: String,
    /// Options with the values to try. Repeat an option whose value is itself a list
    #[arg(value_name = "OPTION=VALUE,VALUE")]
    options: Vec<String>,
    /// Print the result as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

/// One combination: its options' values, and its figures or why it has none.
struct Row<'a> {
    values: Vec<&'a str>,
    found: std::result::Result<Fairness, String>,
}

pub fn run(args: Args, context: &Context) -> Result {
    let family = crate::bitboards::family(&args.game)?;
    let combinations = Combinations::new(family, &args.options)?;
    let mut rows = Vec::new();
    for (values, rules) in combinations.members() {
        let found = match rules.map_err(Failure::from).and_then(|rules| measure(&rules, context)) {
            Ok(fairness) => Ok(fairness),
            Err(Failure::Input(cause) | Failure::Other(cause)) => Err(cause),
            Err(quiet) => return Err(quiet),
        };
        rows.push(Row { values, found });
    }
    let bias = |row: &Row| row.found.as_ref().map_or(f64::INFINITY, |fairness| fairness.bias);
    rows.sort_by(|a, b| bias(a).total_cmp(&bias(b)));
    let names: Vec<&str> = combinations.names().collect();
    if context.json {
        output::json(&rows.iter().map(|row| as_json(family.id, &names, row)).collect::<Vec<_>>())?;
    } else if args.csv {
        print_csv(&names, &rows)?;
    } else {
        print(&names, &rows)?;
    }
    if combinations.members().all(|(_, rules)| rules.is_err()) {
        return Err(Failure::Input("no combination of these options is valid".to_owned()));
    }
    Ok(())
}

fn measure(rules: &Rules, context: &Context) -> Result<Fairness> {
    let table = context.cached(context.table_of(rules, Needs::ALL)?);
    Ok(Fairness::of(&table, context.uncached(), &Bar::new())?)
}

fn as_json(game: &str, names: &[&str], row: &Row) -> Value {
    let options =
        names.iter().zip(&row.values).map(|(&name, value)| (name.to_owned(), json!(value)));
    let mut object = Map::from_iter([
        ("game".to_owned(), json!(game)),
        ("options".to_owned(), Value::Object(options.collect())),
    ]);
    if let Ok(Value::Object(figures)) = row.found.as_ref().map(|fairness| json!(fairness)) {
        object.extend(figures);
    }
    object.insert("error".to_owned(), json!(row.found.as_ref().err()));
    Value::Object(object)
}

fn print_csv(names: &[&str], rows: &[Row]) -> Result {
    let mut columns =
        ["value", "depth", "positions", "drawn_share", "bias"].map(String::from).to_vec();
    for skill in Fairness::SKILLS {
        columns.extend(["advantage", "draws", "plies"].map(|figure| format!("{figure}_{skill}")));
    }
    columns.extend(["method", "margin", "error"].map(String::from));
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut write = |first: &[&str], rest: &[String]| {
        let cells = first.iter().copied().chain(rest.iter().map(String::as_str));
        writer.write_record(cells).map_err(std::io::Error::from)
    };
    write(names, &columns)?;
    for row in rows {
        let mut cells = row.found.as_ref().map(csv_cells).unwrap_or_default();
        cells.resize(columns.len() - 1, String::new());
        cells.push(row.found.clone().err().unwrap_or_default());
        write(&row.values, &cells)?;
    }
    let text = writer.into_inner().map_err(|error| error.into_error())?;
    say!("{}", String::from_utf8_lossy(&text).trim_end())
}

fn csv_cells(found: &Fairness) -> Vec<String> {
    let depth = found.verdict.depth.map(|plies| plies.to_string()).unwrap_or_default();
    let odds = found.skills.iter().map(|point| point.odds);
    let by_skill = odds.flat_map(|it| [it.advantage, it.draw + it.unfinished, it.mean_plies]);
    let figures = [found.drawn_share, found.bias].into_iter().chain(by_skill);
    let mut cells = vec![found.verdict.value.to_string(), depth, found.positions.to_string()];
    cells.extend(figures.map(|figure| format!("{figure:.6}")));
    let (method, margin) = precision(found);
    cells.extend([method.to_string(), format!("{margin:.6}")]);
    cells
}

/// How a row's odds were found, and their widest margin.
fn precision(found: &Fairness) -> (Method, f64) {
    let widest = found.skills.iter().map(|point| point.odds.margin).fold(0.0, f64::max);
    (found.skills[0].odds.method, widest)
}

fn print(names: &[&str], rows: &[Row]) -> Result {
    let [low, middle, high] = Fairness::SKILLS.map(|skill| format!("x at {skill}"));
    let headings = ["verdict", "drawn", &low, &middle, &high, "bias", "plies", "odds"];
    let figures = names.len() + 1..names.len() + headings.len() - 1;
    let mut table = Columns::new(names.iter().chain(&headings)).right(figures);
    let mut causes = Vec::new();
    for row in rows {
        let cells = row.found.as_ref().map(cells).unwrap_or_else(|cause| {
            causes.push(format!("[{}] {cause}", causes.len() + 1));
            vec![paint(DIM, format_args!("none [{}]", causes.len()))]
        });
        table.row(row.values.iter().map(|value| value.escape_debug().to_string()).chain(cells));
    }
    say!("{table}\n")?;
    causes.iter().try_for_each(|cause| say!("{cause}"))?;
    say!("{}", paint(DIM, LEGEND))
}

const LEGEND: &str = "\
drawn: the share of all positions. x at P: the first player's score when both have skill P.
bias: the mean distance of those scores from 50%. plies: the mean length at skill 0.5.";

fn cells(found: &Fairness) -> Vec<String> {
    let scores = found.skills.iter().map(|point| point.odds.advantage);
    let mut cells = vec![output::verdict(found.verdict)];
    cells.extend([found.drawn_share].into_iter().chain(scores).chain([found.bias]).map(percent));
    cells.push(format!("{:.1}", found.skills[1].odds.mean_plies));
    cells.push(match precision(found) {
        (Method::Exact, _) => "exact".to_owned(),
        (_, margin) => format!("sampled ± {}", percent(margin)),
    });
    cells
}
