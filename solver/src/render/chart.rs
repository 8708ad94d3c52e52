//! One look for every plot: small enough for a phone, and light or dark as its reader's screen is.

use std::ops::Range;

use crate::render::markup::{escape, wrap};

/// After Okabe and Ito's palette, whose colours differ for colour-blind readers too.
pub(crate) const BLUE: &str = "#2389d0";
pub(crate) const ORANGE: &str = "#e69f00";
pub(crate) const GREEN: &str = "#009e73";
pub(crate) const PINK: &str = "#cc79a7";
pub(crate) const RED: &str = "#d55e00";
pub(crate) const GREY: &str = "#989ea8";
pub(crate) const INK: &str = "currentColor";

const DARK: &str = "@media screen and (prefers-color-scheme:dark)\
                    {.kalmar-plot{color:#e6e6e6}.kalmar-plot>rect:first-of-type{fill:#1c2027}}";

const WIDTH: f64 = 420.0;
const LEFT: f64 = 66.0;
const RIGHT: f64 = WIDTH - 14.0;
const PLOT_HEIGHT: f64 = 220.0;
/// The height of a line of text, and about the width of a letter.
const LINE: f64 = 19.0;
const LETTER: f64 = 7.4;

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

impl Point {
    pub fn within(x: f64, y: f64, margin: f64) -> Point {
        Point { x, y, low: y - margin, high: y + margin }
    }
}

impl Axis {
    /// An axis of shares, from none to the `most`.
    pub fn percent(label: &str, most: f64) -> Axis {
        let whole = Axis::whole(label, 0.0..100.0 * most);
        Axis {
            range: -0.03 * most..1.03 * most,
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

    pub fn svg(&self) -> String {
        let (heading, top) = self.heading();
        let frame = PlotArea { chart: self, top };
        let height = top + PLOT_HEIGHT + 50.0;
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' class='kalmar-plot' role='img' width='{:.0}' \
             height='{:.0}' viewBox='0 0 {WIDTH} {height}' font-family='sans-serif' font-size='14' \
             color='#222' fill='currentColor'>\n<title>{}</title>\n<desc>{}</desc>\n\
             <style>{DARK}</style>\n<rect width='{WIDTH}' height='{height}' fill='#fff'/>\n\
             {heading}{}{}</svg>\n",
            1.25 * WIDTH,
            1.25 * height,
            self.title,
            escape(self.description()),
            frame.axes(),
            String::from_iter(self.series.iter().map(|series| frame.series(series))),
        )
    }

    /// The titles and the legend, and where the plot begins beneath them.
    fn heading(&self) -> (String, f64) {
        let mut y = 22.0;
        let mut svg = text(8.0, y, "font-size='16' font-weight='bold'", self.title);
        for line in wrap(&self.subtitle, (WIDTH / LETTER) as usize) {
            y += LINE;
            svg += &text(8.0, y, "opacity='.75'", &line);
        }
        let mut left = WIDTH;
        for series in self.series.iter().filter(|_| self.series.len() > 1) {
            let width = 30.0 + LETTER * series.name.chars().count() as f64;
            if left + width > WIDTH {
                left = 8.0;
                y += LINE;
            }
            svg += &dot(left + 6.0, y - 5.0, series, 5.5);
            svg += &text(left + 16.0, y, "", &series.name);
            left += width;
        }
        (svg, y + 14.0)
    }
}

/// A chart's plot, in its place.
struct PlotArea<'a> {
    chart: &'a Chart,
    top: f64,
}

impl PlotArea<'_> {
    fn x(&self, value: f64) -> f64 {
        LEFT + (RIGHT - LEFT) * self.chart.x.share(value)
    }

    fn y(&self, value: f64) -> f64 {
        self.top + PLOT_HEIGHT * (1.0 - self.chart.y.share(value))
    }

    fn axes(&self) -> String {
        let Chart { x, y, .. } = self.chart;
        let foot = self.top + PLOT_HEIGHT;
        let centred = "text-anchor='middle'";
        let mut grid = String::new();
        let mut svg = String::new();
        for &tick in &y.ticks {
            grid += &format!("M{LEFT} {:.1}H{RIGHT}", self.y(tick));
            svg += &text(LEFT - 6.0, self.y(tick) + 5.0, "text-anchor='end'", &(y.text)(tick));
        }
        for &tick in &x.ticks {
            grid += &format!("M{:.1} {foot}v5", self.x(tick));
            svg += &text(self.x(tick), foot + LINE, centred, &(x.text)(tick));
        }
        svg += &text(LEFT.midpoint(RIGHT), foot + 2.2 * LINE, centred, &x.label);
        let upright = format!("{centred} transform='rotate(-90)'");
        svg += &text(-self.top.midpoint(foot), 17.0, &upright, &y.label);
        svg + &format!("<path d='{grid}' stroke='currentColor' opacity='.18'/>\n")
    }

    fn series(&self, series: &Series) -> String {
        let colour = series.colour;
        let mut line = Vec::new();
        let mut spans = String::new();
        let mut dots = String::new();
        for point in &series.points {
            let x = self.x(point.x);
            let y = self.y(point.y);
            line.push(format!("{x:.1} {y:.1}"));
            if point.low < point.high {
                spans += &format!("M{x:.1} {:.1}V{:.1}", self.y(point.low), self.y(point.high));
            }
            dots += &dot(x, y, series, if series.mark == Mark::Dashes { 5.5 } else { 3.0 });
        }
        let path = |steps: &str, width: f64, style: &str| {
            let pen = format!("fill='none' stroke='{colour}' stroke-width='{width:.1}'");
            format!("<path d='{steps}' {pen} {style}/>\n")
        };
        let line = if line.is_empty() { String::new() } else { format!("M{}", line.join("L")) };
        match series.mark {
            Mark::Line => path(&(line + &spans), 2.0, "") + &dots,
            Mark::Dashes => {
                path(&line, 1.5, "stroke-dasharray='3 5'") + &path(&spans, 1.5, "") + &dots
            }
            Mark::Faint => path(&line, 1.2, ""),
            Mark::Dots => path(&spans, 1.5, "") + &dots,
            Mark::Bars(width) => {
                let range = &self.chart.x.range;
                path(&spans, 0.84 * width * (RIGHT - LEFT) / (range.end - range.start), "")
            }
        }
    }
}

fn dot(x: f64, y: f64, series: &Series, radius: f64) -> String {
    let paint = match series.mark {
        Mark::Dashes => format!("fill='none' stroke='{}' stroke-width='1.5'", series.colour),
        _ => format!("fill='{}'", series.colour),
    };
    format!("<circle cx='{x:.1}' cy='{y:.1}' r='{radius}' {paint}/>\n")
}

fn text(x: f64, y: f64, style: &str, text: &str) -> String {
    format!("<text x='{x:.1}' y='{y:.1}' {style}>{}</text>\n", escape(text))
}
