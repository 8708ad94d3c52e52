//! The `kalmar` program, run as a user runs it.

mod support;

mod batch;
mod budgets;
mod designers;
mod engines;
mod export;
mod formats;
mod fuzz;
mod grade;
mod manual;
#[cfg(target_os = "linux")]
mod play;
mod probe;
mod rules_files;
mod search;
#[cfg(feature = "web")]
mod serve;
mod statistics;
mod tables;
mod ugi;
mod usage;
