//! A report as HTML.

use super::scale::Comparison;
use super::{Figure, Lead, Level, Opening, Report, Standing, plots};
use crate::analysis::odds::Match;
use crate::analysis::puzzles;
use crate::render::markup;
use crate::render::markup::{HtmlTable, escape, thousands};
use crate::render::picture::svg;

const OWN: &str = "This game";
const NO_TIME: &str = "<p>There was no time to measure this.</p>";
/// So many openings are shown at once, and the rest on request, up to a limit.
const OPENINGS_SHOWN: usize = 12;
const MAX_OPENINGS: usize = 500;

pub(super) fn html(report: &Report) -> String {
    let title = markup::title(&report.rules);
    let findings = report.verdict.iter().map(|finding| format!("<li>{}</li>\n", escape(finding)));
    let sections = [
        (
            "Verdict",
            Some(format!("<ul class='verdict'>\n{}</ul>\n{MARGINS}", String::from_iter(findings))),
        ),
        ("Balance and draws", balance(report)),
        ("Length and choices", length(report)),
        ("Depth of play", depth(report)),
        ("Changes of lead", lead(report)),
        ("Openings", openings(report)),
        ("Puzzles", Some(puzzles(report))),
        ("How this was measured", Some(method(report))),
    ];
    let section = |(heading, body): (&str, Option<String>)| {
        format!("<h2>{heading}</h2>\n{}\n", body.as_deref().unwrap_or(NO_TIME))
    };
    markup::page(&title, &(header(report, &title) + &sections.map(section).concat()))
}

const MARGINS: &str = "<p><small>A figure is marked exact, or has the margin of its 95% interval \
                       after ±. A score counts 1 for a win, and a half for a drawn or unfinished \
                       game.</small></p>";

fn header(report: &Report, title: &str) -> String {
    let definition = report.rules.definition();
    let paragraph = |text| format!("<p>{}</p>\n", escape(text));
    let options = report.options.iter().map(|(name, value)| format!("{name}={value}"));
    format!(
        "<header>\n<div>\n<h1>{}</h1>\n<p class='faint'>{}</p>\n{}<p><small>Options: {}</small></p>\n\
         </div>\n{}</header>\n",
        escape(title),
        escape(definition.credit()),
        String::from_iter(definition.rules().split("\n\n").map(paragraph)),
        escape(Vec::from_iter(options).join(", ")),
        svg(&report.rules.start())
    )
}

fn balance(report: &Report) -> Option<String> {
    report.strongest()?;
    let headings = ["First player's score", "Drawn", "Unfinished"];
    let cells = |level: &Level| [level.score, level.drawn, level.unfinished].map(Figure::percent);
    let mut table =
        HtmlTable::new("Each level against itself", "Level", &[&headings[..], &["Games"]].concat());
    for (name, level) in numbered(report) {
        let games = if level.games > 0 { thousands(level.games) } else { String::new() };
        table.row(&name, cells(level).into_iter().chain([games]));
    }
    Some(format!(
        "<p>A game that is fair between beginners may not stay so. Here two equal players meet at \
         each level, from random moves up.</p>\n<div class='pair'>\n{}{}</div>\n{table}",
        plots::balance(report).svg(),
        for_scale(report, &headings[..2], |level| cells(level)[..2].to_vec())?
    ))
}

fn length(report: &Report) -> Option<String> {
    let best = report.strongest()?;
    let mut text = String::new();
    let mut charts = String::new();
    if let Some(lengths) = &report.lengths {
        let when = |ply: Figure| match ply.at_least {
            true => format!("no sooner than ply {}", ply.value),
            false => format!("by ply {}", ply.whole()),
        };
        text = format!(
            "<p>Between the strongest players, half of the games are over {}. A tenth are over {}, \
             and nine tenths {}.</p>\n",
            when(lengths.median),
            when(lengths.short),
            when(lengths.long)
        );
        if !lengths.histogram.is_empty() {
            charts = plots::lengths(lengths, best).svg();
        }
    }
    charts += &plots::choices(report, best).svg();
    let cells = |level: &Level| {
        [level.plies, level.choices].map(|it| it.map_or_else(String::new, Figure::plain)).to_vec()
    };
    let scale = for_scale(report, &["Mean plies", "Moves to choose from"], cells)?;
    Some(format!("{text}<div class='pair'>\n{charts}</div>\n{scale}"))
}

fn depth(report: &Report) -> Option<String> {
    let range = report.depth_of_play?.plain();
    let rating = |level: &Level| level.rating.map_or_else(String::new, Figure::plain);
    let mut table =
        HtmlTable::new("The ladder", "Level", &["Score against the level below", "Elo"]);
    for (name, level) in numbered(report) {
        table.row(
            &name,
            [level.against_below.map_or_else(String::new, Figure::percent), rating(level)],
        );
    }
    Some(format!(
        "<p>A deep game has many steps between a beginner and a master. This ladder spans {range} Elo \
         points, where 191 points mean that the better player scores 75%. A step that the weaker \
         player hardly ever wins has only a floor.</p>\n<div class='pair'>\n{}{}</div>\n{table}",
        plots::ratings(report).svg(),
        for_scale(report, &["Elo above random"], |level| vec![rating(level)])?
    ))
}

fn lead(report: &Report) -> Option<String> {
    let headings = ["Changes a game", "Wins from behind", "Time with a leader", "Players"];
    let cells = |it: &Lead| {
        let comebacks = it.comebacks.map_or_else(|| "too few wins".to_owned(), Figure::percent);
        [it.changes.plain(), comebacks, it.uneven.percent(), it.player.clone()]
    };
    let own = report.lead.as_ref()?;
    let mut table = HtmlTable::new("For scale", "Game", &headings);
    table.own_row(OWN, cells(own));
    for yardstick in &report.yardsticks {
        yardstick.lead.iter().for_each(|lead| table.row(&yardstick.name, cells(lead)));
    }
    Some(format!(
        "<p>A side leads where it wins clearly more of 64 quick games played on from the position. \
         The lead was followed through {} games. Where there is seldom a leader, the game hides who \
         is ahead, and the other figures say little.</p>\n{table}",
        thousands(own.games)
    ))
}

fn openings(report: &Report) -> Option<String> {
    let first = report.openings.first().filter(|it| it.score.is_some() || it.perfect.is_some())?;
    let headings =
        ["First player's score", "Games", "Against the rest", "With perfect play (exact)"];
    let table = |caption: &str, openings: &[Opening]| {
        let mut table = HtmlTable::new(
            caption,
            "Move",
            &headings[..3 + usize::from(report.solution.is_some())],
        );
        for opening in openings {
            let standing = match opening.standing {
                Some(Standing::Better) => "better",
                Some(Standing::Worse) => "worse",
                None => "",
            };
            let score = opening.score.map_or_else(|| "too few games".to_owned(), Figure::percent);
            let cells = [score, thousands(opening.games), standing.to_owned()];
            table.row(
                &opening.moves.join(", "),
                cells.into_iter().chain(opening.perfect.map(|it| it.to_string())),
            );
        }
        table
    };
    let (shown, others) = report.openings.split_at(report.openings.len().min(OPENINGS_SHOWN));
    let mut html = format!(
        "<p>Each first move was played out by {} against itself. Mirror images share a row. Only a \
         move that is marked better or worse differs from the rest by more than chance: the order of \
         the others may be noise.</p>\n{}",
        first.player,
        table("By practical score", shown)
    );
    if !others.is_empty() {
        let listed = &others[..others.len().min(MAX_OPENINGS)];
        let table = table("The next by practical score", listed);
        html += &format!("<details>\n<summary>{} more</summary>\n{table}</details>", listed.len());
    }
    Some(html)
}

fn puzzles(report: &Report) -> String {
    if report.puzzles.is_empty() {
        let games = thousands(report.effort.puzzles);
        return format!(
            "<p>No win of three plies or more with a single solution was met in {games} games.</p>"
        );
    }
    format!(
        "{}\n<h3><br>Solutions</h3>\n{}",
        puzzles::diagrams(&report.puzzles),
        puzzles::solutions(&report.puzzles)
    )
}

fn method(report: &Report) -> String {
    let plies = if report.plies == Match::PLIES {
        String::new()
    } else {
        format!(" --plies {}", report.plies)
    };
    let game = report.rules.to_string();
    let is_plain = game.chars().all(|it| it.is_alphanumeric() || " =,.-_/".contains(it));
    let game = if is_plain { game } else { format!("'{}'", game.replace('\'', r"'\''")) };
    format!(
        "<p>Kalmar {} played {} games, and stopped any that had not ended after {} plies. The player \
         <i>random</i> makes any move. <i>engine:N</i> searches about N positions a move, and <i>30% \
         engine:16</i> does so at three turns in ten and is otherwise random. \
         <i>perfect</i> follows the solution, where there is one. The well-known games were measured \
         in the same way.</p>\n<p>The verdict names a difference only if it is about three standard \
         errors or more. This command gives the same report again:</p>\n\
         <p><code>kalmar report {} --seed {} --effort {}{plies} --out report.html</code></p>",
        env!("CARGO_PKG_VERSION"),
        thousands(report.effort.games()),
        report.plies,
        escape(game),
        report.seed,
        report.effort
    )
}

/// Some figures of the game and of the yardsticks, between the same players.
fn for_scale(
    report: &Report,
    headings: &[&str],
    cells: impl Fn(&Level) -> Vec<String>,
) -> Option<HtmlTable> {
    let Comparison { own, others } = Comparison::of(report)?;
    let mut table =
        HtmlTable::new(&format!("For scale, all with {}", own.player), "Game", headings);
    table.own_row(OWN, cells(own));
    others.into_iter().for_each(|(name, level)| table.row(name, cells(level)));
    Some(table)
}

/// Each level with the number that the plots give it.
fn numbered(report: &Report) -> impl Iterator<Item = (String, &Level)> {
    (1..).zip(&report.levels).map(|(number, level)| (format!("{number}. {}", level.player), level))
}
