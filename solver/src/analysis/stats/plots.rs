//! The plots of the statistics.

use super::Stats;
use crate::analysis::odds::{Method, Odds};
use crate::render::chart::{Axis, BLUE, Chart, GREY, INK, Mark, ORANGE, Point, Series};
use crate::render::markup::thousands;
use crate::table::Counts;

/// Every plot, with the name of its file.
pub(super) fn all(stats: &Stats) -> [(&'static str, Chart); 5] {
    [
        ("skill.svg", skill(stats)),
        ("length.svg", length(stats)),
        ("pieces.svg", pieces(stats)),
        ("depths.svg", depths(stats)),
        ("sharpness.svg", sharpness(stats)),
    ]
}

fn skill(stats: &Stats) -> Chart {
    let score = by_skill(stats, "x's score", INK, |it| (it.advantage, it.margin));
    let series = vec![
        by_skill(stats, "drawn or unfinished", GREY, |it| (it.undecided(), 0.0)),
        by_skill(stats, "o wins", ORANGE, |it| (it.o, 0.0)),
        by_skill(stats, "x wins", BLUE, |it| (it.x, 0.0)),
        Series { mark: Mark::Dashes, ..score },
    ];
    let y = Axis::percent("Share of games", 1.0);
    skill_chart(stats, "Who wins as both players improve", y, series)
}

fn length(stats: &Stats) -> Chart {
    let series = by_skill(stats, "Mean length", BLUE, |it| (it.mean_plies, 0.0));
    let longest = series.points.iter().map(|point| point.y).fold(1.0, f64::max);
    let y = Axis::whole("Mean plies (at most 200)", 0.0..longest * 1.1);
    skill_chart(stats, "How long a game lasts", y, vec![series])
}

/// A line of the `figure`, which comes with its margin.
fn by_skill(
    stats: &Stats,
    name: &str,
    colour: &'static str,
    figure: fn(Odds) -> (f64, f64),
) -> Series {
    let figures = stats.skill_curve.iter().map(|point| (point.skill, figure(point.odds)));
    let points = figures.map(|(skill, (y, margin))| Point::within(skill, y, margin)).collect();
    Series::new(name, colour, Mark::Line, points)
}

fn skill_chart(stats: &Stats, title: &'static str, y: Axis, series: Vec<Series>) -> Chart {
    let how = match stats.skill_curve.iter().filter_map(|point| point.odds.games).min() {
        Some(games) => format!("sampled, at least {} games a point", thousands(games)),
        None => "exact".to_owned(),
    };
    let x = Axis {
        text: Box::new(|skill| format!("{skill:.1}")),
        ..Axis::percent("Skill of both (0 is random, 1 is perfect)", 1.0)
    };
    Chart { title, subtitle: subtitle(stats, &how), x, y, series }
}

fn pieces(stats: &Stats) -> Chart {
    let groups = &stats.census.by_pieces;
    let bars = |name: &str, colour, below: fn(&Counts) -> u64, own: fn(&Counts) -> u64| {
        let points = groups.iter().map(|(&pieces, counts)| {
            let [low, y] = [below, own].map(|count| count(counts) as f64 / counts.total as f64);
            Point { x: pieces.into(), y, low, high: low + y }
        });
        Series::new(name, colour, Mark::Bars(1.0), points.collect())
    };
    Chart {
        title: "Won, drawn and lost positions",
        subtitle: subtitle(stats, "exact"),
        x: integer_axis("Pieces on the board", groups.keys().copied()),
        y: Axis::percent("Share of positions", 1.0),
        series: vec![
            bars("won for the side to move", BLUE, |_| 0, |it| it.win),
            bars("drawn", GREY, |it| it.win, |it| it.draw),
            bars("lost", ORANGE, |it| it.win + it.draw, |it| it.loss),
        ],
    }
}

fn depths(stats: &Stats) -> Chart {
    let groups = &stats.census.by_depth;
    let dots = |name: &str, colour, count: fn(&Counts) -> u64| {
        let present = groups.iter().filter(|(_, counts)| count(counts) > 0);
        let points = present.map(|(&depth, it)| Point::within(depth.into(), log(count(it)), 0.0));
        Series::new(name, colour, Mark::Dots, points.collect())
    };
    let most = groups.values().map(|it| it.win.max(it.loss)).max().unwrap_or(1);
    let y = Axis::whole("Positions (log scale)", -0.2..log(most).ceil() + 0.2);
    Chart {
        title: "How far positions are from the end",
        subtitle: subtitle(stats, "exact"),
        x: integer_axis("Depth (plies to the end with perfect play)", groups.keys().copied()),
        y: Axis { text: Box::new(abbreviate), ..y },
        series: vec![
            dots("won for the side to move", BLUE, |it| it.win),
            dots("lost", ORANGE, |it| it.loss),
        ],
    }
}

fn sharpness(stats: &Stats) -> Chart {
    let rows = || stats.sharpness.iter();
    let points = rows().map(|it| Point::within(it.depth.into(), it.keeping, it.margin)).collect();
    let is_sampled = rows().any(|row| row.method == Method::Sampled);
    Chart {
        title: "How easily a win is thrown away",
        subtitle: subtitle(stats, if is_sampled { "sampled, with 95% intervals" } else { "exact" }),
        x: integer_axis("Depth of the win (plies)", rows().map(|row| row.depth)),
        y: Axis::percent("Moves that keep the win", 1.0),
        series: vec![Series::new("Share", BLUE, Mark::Line, points)],
    }
}

fn subtitle(stats: &Stats, how: &str) -> String {
    format!("{} ({how})", stats.title)
}

/// An axis that spans these whole numbers.
fn integer_axis(label: &str, numbers: impl Iterator<Item = u32> + Clone) -> Axis {
    let [min, max] = [numbers.clone().min(), numbers.max()].map(|it| f64::from(it.unwrap_or(0)));
    Axis::whole(label, min - 0.7..max + 0.7)
}

fn log(count: u64) -> f64 {
    (count as f64).log10()
}

/// The count with this logarithm, roughly: `1`, `240`, `10k`, `3M`.
fn abbreviate(logarithm: f64) -> String {
    let group = (logarithm / 3.0) as usize;
    let prefix = ["", "k", "M", "G", "T", "P", "E"][group.min(6)];
    format!("{:.0}{prefix}", 10f64.powf(logarithm - 3.0 * group as f64))
}
