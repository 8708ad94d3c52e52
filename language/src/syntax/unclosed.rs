//! Finding the string, bracket or brace that a file opens and does not close.
//!
//! The TOML parser reports the place where it gives up, which may be many lines later.

use toml_parser::Source;
use toml_parser::lexer::{Token, TokenKind};

use super::diagnostic::{Diagnostic, line_number};

/// A sign that must be closed.
#[derive(Clone, Copy)]
struct Opening {
    at: usize,
    what: &'static str,
    closer: &'static str,
}

/// The fault of the first thing that is not closed, unless it opens below the parser's own error.
pub fn unclosed(source: &str, error_at: usize) -> Option<Diagnostic> {
    let Opening { at, what, closer } = first_unclosed(source)?;
    let cause = format!("this {what} is not closed");
    let fault =
        Diagnostic::new(at..at + closer.len(), cause, format!("expected a {closer} to match it"));
    (line_number(source, at) <= line_number(source, error_at)).then_some(fault)
}

fn first_unclosed(source: &str) -> Option<Opening> {
    let tokens = Source::new(source).lex().into_vec();
    let mut open: Vec<Opening> = Vec::new();
    // A string that is not closed ends at the next one's opening mark, and text then follows it.
    let mut overrun: Option<Opening> = None;
    for pair in tokens.windows(2) {
        let (at, text) =
            (pair[0].span().start(), &source[pair[0].span().start()..pair[0].span().end()]);
        match pair[0].kind() {
            TokenKind::LeftSquareBracket => open.push(Opening { at, what: "bracket", closer: "]" }),
            TokenKind::LeftCurlyBracket => open.push(Opening { at, what: "brace", closer: "}" }),
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                let innermost = open.pop()?;
                if innermost.closer != text {
                    return overrun.or(Some(innermost));
                }
            }
            // The lexer takes the mark that is left over for part of a bare word.
            TokenKind::Atom if overrun.is_some() && text.contains(['"', '\'']) => return overrun,
            kind => {
                let Some(closer) = quotation_mark(kind) else { continue };
                let string = Opening { at, what: "string", closer };
                if !text[closer.len()..].ends_with(closer) {
                    return overrun.or(Some(string));
                }
                overrun = overrun.or(is_text(pair[1]).then_some(string));
            }
        }
    }
    open.pop()
}

fn quotation_mark(kind: TokenKind) -> Option<&'static str> {
    match kind {
        TokenKind::BasicString => Some("\""),
        TokenKind::LiteralString => Some("'"),
        TokenKind::MlBasicString => Some("\"\"\""),
        TokenKind::MlLiteralString => Some("'''"),
        _ => None,
    }
}

fn is_text(token: Token) -> bool {
    matches!(token.kind(), TokenKind::Atom | TokenKind::Dot | TokenKind::LeftSquareBracket)
}
