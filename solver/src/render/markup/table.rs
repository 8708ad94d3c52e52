//! Rows and columns of text, as HTML.

use std::fmt;

use super::escape;

/// An HTML table whose rows each begin with a name. It escapes all that it is given.
pub(crate) struct HtmlTable {
    head: String,
    rows: String,
}

impl HtmlTable {
    /// `corner` is the heading of the names.
    pub fn new(caption: &str, corner: &str, headings: &[&str]) -> HtmlTable {
        let heading = |text: &&str| format!("<th scope='col'>{}</th>", escape(text));
        let headings: String = [corner].iter().chain(headings).map(heading).collect();
        let head =
            format!("<caption>{}</caption>\n<thead><tr>{headings}</tr></thead>", escape(caption));
        HtmlTable { head, rows: String::new() }
    }

    pub fn row(&mut self, name: &str, cells: impl IntoIterator<Item = String>) {
        self.add("<tr>", name, cells);
    }

    /// The row that the others are there to be compared with.
    pub fn own_row(&mut self, name: &str, cells: impl IntoIterator<Item = String>) {
        self.add("<tr class='own'>", name, cells);
    }

    fn add(&mut self, tag: &str, name: &str, cells: impl IntoIterator<Item = String>) {
        let cells: String =
            cells.into_iter().map(|it| format!("<td>{}</td>", escape(it))).collect();
        self.rows += &format!("{tag}<th scope='row'>{}</th>{cells}</tr>\n", escape(name));
    }
}

impl fmt::Display for HtmlTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let HtmlTable { head, rows } = self;
        writeln!(f, "<div class='table'><table>\n{head}\n<tbody>\n{rows}</tbody>\n</table></div>")
    }
}
