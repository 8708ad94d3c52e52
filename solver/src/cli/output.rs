//! Printing. Results go to standard output and messages to standard error. Styles reach only a
//! terminal that wants them.

use std::fmt::Display;
use std::io::Write;

use anstyle::{AnsiColor, Style};
use kalmar_bitboards::Side;
use serde::Serialize;

use crate::cli::Result;
use crate::table::{Value, Verdict};

/// `println!` for results, which returns the failure if nobody is reading.
macro_rules! say {
    () => { $crate::cli::output::line("") };
    ($($format:tt)+) => { $crate::cli::output::line(format_args!($($format)+)) };
}

/// The `after_help` of a command, from its example command lines.
macro_rules! examples {
    ($($line:literal),+ $(,)?) => {
        concat!("\x1b[1m\x1b[4mExamples:\x1b[0m" $(, "\n  ", $line)+)
    };
}

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const EVEN: Style = AnsiColor::Yellow.on_default();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn side_style(side: Side) -> Style {
    [AnsiColor::Cyan, AnsiColor::Magenta][side].on_default().bold()
}

/// `x` or `o`, in its colour.
pub fn side(side: Side) -> String {
    paint(side_style(side), side)
}

/// Such as `win in 19`, in the value's colour.
pub fn verdict(verdict: Verdict) -> String {
    let style = match verdict.value {
        Value::Win => GOOD,
        Value::Loss => BAD,
        Value::Draw => EVEN,
    };
    paint(style, verdict)
}

/// Such as `75,855,461`.
pub fn thousands(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// Breaks lines only at spaces.
fn wrapping(width: usize) -> textwrap::Options<'static> {
    textwrap::Options::new(width)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
}

/// Wraps text for a terminal, with a hanging indent as wide as `lead`.
pub fn wrap(lead: &str, text: &str) -> String {
    let indent = " ".repeat(lead.len());
    let text = textwrap::fill(text, wrapping(80).initial_indent(lead).subsequent_indent(&indent));
    text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

pub fn line(text: impl Display) -> Result {
    Ok(writeln!(anstream::stdout().lock(), "{text}")?)
}

/// Prints unstyled text at once, for a reader that may be waiting for it.
pub fn print(text: &str) -> Result {
    let mut out = std::io::stdout().lock();
    out.write_all(text.as_bytes())?;
    Ok(out.flush()?)
}

/// Prints one JSON document.
pub fn json(document: &impl Serialize) -> Result {
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    serde_json::to_writer_pretty(&mut out, document).map_err(std::io::Error::from)?;
    writeln!(out)?;
    Ok(out.flush()?)
}

/// Tells the user something that is not a result.
pub fn note(message: impl Display) {
    write_message(paint(BOLD, "note:"), message);
}

pub fn error(message: impl Display) {
    write_message(paint(BAD, "error:"), message);
}

/// Shows a mistake in a rules file, with its line. The text has no control characters.
pub fn mistake(mistake: &kalmar_bitboards::Mistake) {
    let _ = writeln!(anstream::stderr(), "{} {}", paint(BAD, "error:"), mistake.rendered);
}

fn write_message(label: String, message: impl Display) {
    // A file's name may hold anything, and a message is one line.
    let message = message.to_string().replace(char::is_control, " ");
    // With standard error gone there is nobody left to tell.
    let _ = anstream::stderr().write_all(format!("{label} {message}\n").as_bytes());
}

/// How many characters of a styled text show.
pub fn width(text: &str) -> usize {
    anstream::adapter::strip_str(text).map(|plain| plain.chars().count()).sum()
}

/// Text in aligned columns, whose cells may be styled. Print it with `say!("{columns}")`.
#[derive(Default)]
pub struct Columns {
    rows: Vec<Vec<String>>,
    right: Vec<usize>,
}

impl Columns {
    /// Columns under headings. `Columns::default()` has none.
    pub fn new(headings: impl IntoIterator<Item = impl Display>) -> Columns {
        let mut columns = Columns::default();
        columns.row(headings.into_iter().map(|heading| paint(BOLD, heading)));
        columns
    }

    /// Aligns these columns, counted from 0, to the right.
    pub fn right(self, columns: impl IntoIterator<Item = usize>) -> Columns {
        Columns { right: columns.into_iter().collect(), ..self }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Display>) {
        self.rows.push(cells.into_iter().map(|cell| cell.to_string()).collect());
    }

    /// A row whose last cell is `text`, wrapped to `width` over as many lines as it takes.
    pub fn wrapped_row(&mut self, leading: &[&str], text: &str, style: Style, width: usize) {
        for (i, line) in textwrap::wrap(text, wrapping(width)).into_iter().enumerate() {
            let leading = leading.iter().map(|&cell| if i == 0 { cell } else { "" });
            self.row(leading.chain([&paint(style, line)[..]]));
        }
    }

    /// A row of a name and its value.
    pub fn fact(&mut self, name: &str, value: impl Display) {
        self.row([paint(DIM, name), value.to_string()]);
    }
}

impl Display for Columns {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let count = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        let widest = |i: usize| self.rows.iter().filter_map(|row| Some(width(row.get(i)?))).max();
        let widths: Vec<usize> = (0..count).filter_map(widest).collect();
        let padded = |(i, cell): (usize, &String)| {
            let gap = " ".repeat(widths[i] - width(cell));
            if self.right.contains(&i) { gap + cell } else { format!("{cell}{gap}") }
        };
        let line = |row: &Vec<String>| {
            row.iter().enumerate().map(padded).collect::<Vec<_>>().join("  ").trim_end().to_owned()
        };
        f.write_str(&self.rows.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}
