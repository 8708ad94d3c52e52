//! The one error of this crate.

use std::fmt;

pub type Result<T> = std::result::Result<T, Fault>;

/// Returns a fault with a formatted cause unless a condition holds.
macro_rules! ensure {
    ($condition:expr, $($cause:tt)+) => {
        if !$condition {
            return Err(format!($($cause)+).into());
        }
    };
}
pub(crate) use ensure;

/// Why a proof or a rules file was not accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    line: Option<u64>,
    cause: String,
    is_too_large: bool,
}

impl Fault {
    /// The line of the decompressed proof, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// Whether the memory limit stopped the check, so that the proof may yet be valid.
    pub fn is_too_large(&self) -> bool {
        self.0.is_too_large
    }

    pub(crate) fn too_large(cause: String) -> Fault {
        Fault(Box::new(Details { line: None, cause, is_too_large: true }))
    }

    pub(crate) fn out_of_memory<E>(_: E) -> Fault {
        Fault::too_large("the system has no more memory for the nodes".to_owned())
    }

    pub(crate) fn at(mut self, line: u64) -> Fault {
        self.0.line = Some(line);
        self
    }

    pub(crate) fn within(mut self, context: &str) -> Fault {
        self.0.cause = format!("in {context}: {}", self.0.cause);
        self
    }
}

impl From<String> for Fault {
    fn from(cause: String) -> Fault {
        Fault(Box::new(Details { line: None, cause, is_too_large: false }))
    }
}

impl From<&str> for Fault {
    fn from(cause: &str) -> Fault {
        cause.to_owned().into()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0.line {
            Some(line) => write!(f, "line {line}: {}", self.0.cause),
            None => f.write_str(&self.0.cause),
        }
    }
}

impl std::error::Error for Fault {}

/// Untrusted text in quotes, cut short and with its control characters escaped.
pub fn excerpt(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(160)];
    format!("{shown:?}{}", if shown.len() < text.len() { "..." } else { "" })
}
