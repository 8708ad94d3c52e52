//! Charts as SVG: narrow enough for a phone, and light or dark to match the screen.

use std::ops::Range;

use maud::{Markup, PreEscaped, Render, html};

use crate::render::markup::wrap;

/// After Okabe and Ito's palette, whose colours differ for colour-blind readers too.
pub(crate) const BLUE: &str = "#2389d0";
pub(crate) const ORANGE: &str = "#e69f00";
pub(crate) const GREEN: &str = "#009e73";
pub(crate) const PINK: &str = "#cc79a7";
pub(crate) const RED: &str = "#d55e00";
pub(crate) const GREY: &str = "#989ea8";
pub(crate) const INK: &str = "currentColor";

const DARK_THEME: &str = "@media screen and (prefers-color-scheme:dark)\
                    {.kalmar-plot{color:#e6e6e6}.kalmar-plot>rect:first-of-type{fill:#1c2027}}";

const WIDTH: f64 = 420.0;
const LEFT: f64 = 66.0;
const RIGHT: f64 = WIDTH - 14.0;
const PLOT_HEIGHT: f64 = 220.0;
const LINE_HEIGHT: f64 = 19.0;
const LETTER_WIDTH: f64 = 7.4;

/// A plot, as data.
pub(crate) struct Chart {
    pub title: &'static str,
    /// What was measured, and how.
    pub subtitle: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
}

pub(crate) struct Axis {
    pub label: String,
    pub range: Range<f64>,
    pub ticks: Vec<f64>,
    /// A value as a tick shows it.
    pub text: Box<dyn Fn(f64) -> String>,
}

pub(crate) struct Series {
    pub name: String,
    pub colour: &'static str,
    pub mark: Mark,
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mark {
    /// Dots joined by a line, each with a whisker over its span.
    Line,
    /// Rings joined by dashes, through which a line in the same place shows.
    Dashes,
    /// A thin line alone, for the background.
    Faint,
    /// Dots and whiskers alone.
    Dots,
    /// A bar of this width over each span.
    Bars(f64),
}

#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
    /// Its span on the y axis.
    pub low: f64,
    pub high: f64,
}

impl Series {
    pub fn new(name: &str, colour: &'static str, mark: Mark, points: Vec<Point>) -> Series {
        Series { name: name.to_owned(), colour, mark, points }
    }

    fn dot(&self, x: f64, y: f64, radius: f64) -> Markup {
        let is_ring = self.mark == Mark::Dashes;
        html! {
            circle cx=(round(x)) cy=(round(y)) r=(radius) fill=(if is_ring { "none" } else { self.colour })
                stroke=[is_ring.then_some(self.colour)] stroke-width=[is_ring.then_some(1.5)] {}
        }
    }
}

impl Point {
    pub fn within(x: f64, y: f64, margin: f64) -> Point {
        Point { x, y, low: y - margin, high: y + margin }
    }
}

impl Axis {
    /// An axis of shares, from 0 to `max`.
    pub fn percent(label: &str, max: f64) -> Axis {
        let whole = Axis::whole(label, 0.0..100.0 * max);
        Axis {
            range: -0.03 * max..1.03 * max,
            ticks: whole.ticks.iter().map(|tick| tick / 100.0).collect(),
            text: Box::new(|share| format!("{:.0}%", 100.0 * share)),
            ..whole
        }
    }

    /// An axis with ticks at a few round whole numbers.
    pub fn whole(label: &str, range: Range<f64>) -> Axis {
        let steps = (0..18).flat_map(|power| [1.0, 2.0, 5.0].map(|it| it * 10f64.powi(power)));
        let step = steps.into_iter().find(|step| (range.end - range.start) / step < 8.0);
        let step = step.unwrap_or(f64::MAX);
        let multiples = (range.start / step).ceil() as i64..=(range.end / step).floor() as i64;
        Axis {
            label: label.to_owned(),
            ticks: multiples.map(|multiple| multiple as f64 * step).collect(),
            text: Box::new(|value| format!("{value:.0}")),
            range,
        }
    }

    /// How far along a value lies, from 0 to 1.
    fn share(&self, value: f64) -> f64 {
        ((value - self.range.start) / (self.range.end - self.range.start)).clamp(0.0, 1.0)
    }
}

impl Chart {
    /// What it shows, in words, for a reader who cannot see it.
    fn description(&self) -> String {
        let at =
            |point: &Point| format!("{} at {}", (self.y.text)(point.y), (self.x.text)(point.x));
        let mut text = format!("{}. ", self.subtitle);
        text += &format!("{} against {}.", self.y.label, self.x.label);
        for series in &self.series {
            let highest = series.points.iter().max_by(|a, b| a.y.total_cmp(&b.y));
            let ends = series.points.first().zip(series.points.last());
            if let Some(((first, last), highest)) = ends.zip(highest) {
                let [first, last, highest] = [first, last, highest].map(at);
                text +=
                    &format!(" {}: from {first} to {last}, and at most {highest}.", series.name);
            }
        }
        text
    }

    /// The title, the subtitle and the legend, and the y at which the plot begins beneath them.
    fn heading(&self) -> (Markup, f64) {
        let mut y = 22.0;
        let mut parts =
            vec![html! { text x="8" y=(y) font-size="16" font-weight="bold" { (self.title) } }];
        for line in wrap(&self.subtitle, (WIDTH / LETTER_WIDTH) as usize) {
            y += LINE_HEIGHT;
            parts.push(html! { text x="8" y=(y) opacity=".75" { (line) } });
        }
        let mut left = WIDTH;
        for series in self.series.iter().filter(|_| self.series.len() > 1) {
            let width = 30.0 + LETTER_WIDTH * series.name.chars().count() as f64;
            if left + width > WIDTH {
                left = 8.0;
                y += LINE_HEIGHT;
            }
            parts.push(series.dot(left + 6.0, y - 5.0, 5.5));
            parts.push(html! { text x=(round(left + 16.0)) y=(y) { (series.name) } });
            left += width;
        }
        (html! { @for part in parts { (part) } }, y + 14.0)
    }
}

impl Render for Chart {
    fn render(&self) -> Markup {
        let (heading, top) = self.heading();
        let plot = PlotArea { chart: self, top };
        let height = top + PLOT_HEIGHT + 50.0;
        html! {
            svg.kalmar-plot xmlns="http://www.w3.org/2000/svg" role="img"
                width=(1.25 * WIDTH) height=(1.25 * height) viewBox={ "0 0 " (WIDTH) " " (height) }
                font-family="sans-serif" font-size="14" color="#222" fill="currentColor" {
                title { (self.title) }
                desc { (self.description()) }
                style { (PreEscaped(DARK_THEME)) }
                rect width=(WIDTH) height=(height) fill="#fff" {}
                (heading)
                (plot.axes())
                @for series in &self.series { (plot.series(series)) }
            }
        }
    }
}

/// Maps a chart's values to coordinates.
struct PlotArea<'a> {
    chart: &'a Chart,
    top: f64,
}

impl PlotArea<'_> {
    fn x(&self, value: f64) -> f64 {
        round(LEFT + (RIGHT - LEFT) * self.chart.x.share(value))
    }

    fn y(&self, value: f64) -> f64 {
        round(self.top + PLOT_HEIGHT * (1.0 - self.chart.y.share(value)))
    }

    fn axes(&self) -> Markup {
        let Chart { x, y, .. } = self.chart;
        let bottom = self.top + PLOT_HEIGHT;
        let grid = y.ticks.iter().map(|&tick| format!("M{LEFT} {}H{RIGHT}", self.y(tick)));
        let ticks = x.ticks.iter().map(|&tick| format!("M{} {bottom}v5", self.x(tick)));
        html! {
            @for &tick in &y.ticks {
                text x=(LEFT - 6.0) y=(round(self.y(tick) + 5.0)) text-anchor="end" { ((y.text)(tick)) }
            }
            g text-anchor="middle" {
                @for &tick in &x.ticks {
                    text x=(self.x(tick)) y=(bottom + LINE_HEIGHT) { ((x.text)(tick)) }
                }
                text x=(LEFT.midpoint(RIGHT)) y=(bottom + 42.0) { (x.label) }
                text x=(-self.top.midpoint(bottom)) y="17" transform="rotate(-90)" { (y.label) }
            }
            path d=(String::from_iter(grid.chain(ticks))) stroke="currentColor" opacity=".18" {}
        }
    }

    fn series(&self, series: &Series) -> Markup {
        let mut line = String::new();
        let mut spans = String::new();
        for point in &series.points {
            let x = self.x(point.x);
            line += &format!("{}{x} {}", if line.is_empty() { 'M' } else { 'L' }, self.y(point.y));
            if point.low < point.high {
                spans += &format!("M{x} {}V{}", self.y(point.low), self.y(point.high));
            }
        }
        let dots = |radius| {
            html! {
                @for point in &series.points { (series.dot(self.x(point.x), self.y(point.y), radius)) }
            }
        };
        let path = |steps: &str, width: f64| {
            html! {
                path d=(steps) fill="none" stroke=(series.colour) stroke-width=(round(width)) {}
            }
        };
        let range = &self.chart.x.range;
        html! {
            @match series.mark {
                Mark::Line => { (path(&(line + &spans), 2.0)) (dots(3.0)) }
                Mark::Dashes => { g stroke-dasharray="3 5" { (path(&line, 1.5)) } (path(&spans, 1.5)) (dots(5.5)) }
                Mark::Faint => { (path(&line, 1.2)) }
                Mark::Dots => { (path(&spans, 1.5)) (dots(3.0)) }
                Mark::Bars(width) => { (path(&spans, 0.84 * width * (RIGHT - LEFT) / (range.end - range.start))) }
            }
        }
    }
}

/// A tenth of a pixel is precise enough.
fn round(coordinate: f64) -> f64 {
    (10.0 * coordinate).round() / 10.0
}
