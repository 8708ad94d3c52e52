//! Games from rules files.

mod answers;
