//! Answers as JSON, which the command line, the server and Python share. It knows no transport.

pub mod documents;
#[cfg(feature = "cli")]
pub(crate) mod filters;
