//! Text for pages and pictures.

mod table;

use kalmar_bitboards::Rules;
pub(crate) use table::HtmlTable;

/// Text as it must be written in HTML or SVG, between tags or in a quoted attribute.
pub(crate) fn escape(text: impl ToString) -> String {
    let mut escaped = String::new();
    for letter in text.to_string().chars() {
        match letter {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\'' => escaped += "&#39;",
            // XML has no way to write most of these.
            '\u{fffe}' | '\u{ffff}' => escaped.push(' '),
            _ if letter.is_control() => escaped.push(' '),
            _ => escaped.push(letter),
        }
    }
    escaped
}

/// A whole page that needs no other file and runs no script. The `body` is HTML.
pub(crate) fn page(title: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n\
         <meta name='viewport' content='width=device-width, initial-scale=1'>\n\
         <title>{}</title>\n<style>\n{}</style>\n</head>\n<body>\n<main>\n{body}\n</main>\n\
         </body>\n</html>\n",
        escape(title),
        include_str!("page.css")
    )
}

/// A game as a reader knows it: its name, and the options that are not the usual ones.
pub(crate) fn title(rules: &Rules) -> String {
    let changed = rules.options().iter().filter(|option| option.value != option.default);
    changed.fold(rules.definition().name().to_owned(), |title, option| format!("{title} {option}"))
}

/// Such as `75,855,461`.
pub(crate) fn thousands(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// Text in lines of at most so many letters, but for a longer word.
pub(crate) fn wrap(text: &str, letters: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < letters => {
                *line = format!("{line} {word}");
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
