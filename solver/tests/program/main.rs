//! The `kalmar` program, run as a user runs it.

mod support;

mod batch;
#[cfg(target_os = "linux")]
mod budgets;
mod designers;
mod engines;
mod export;
mod formats;
mod fuzz;
mod grade;
mod manual;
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
