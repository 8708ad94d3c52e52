//! The `kalmar` program. Each command parses its arguments, calls the library and prints.

#[macro_use]
mod output;

mod args;
mod batch;
mod certificates;
mod commands;
mod context;
mod drawing;
mod failure;
mod out_file;
mod player_arg;
mod progress;
mod quick_table;
#[cfg_attr(not(feature = "mpi"), path = "no_ranks.rs")]
mod ranks;
mod tables_folder;
mod warnings;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};
use commands::Command;
use context::Context;
use failure::{Failure, Result};
#[doc(hidden)]
pub use tables_folder::tables_folder;

use crate::games::Catalogue;

/// Solves board games exactly: who wins, how fast, from every position, and how fairly.
#[derive(Parser)]
#[command(name = "kalmar", version, propagate_version = true, max_term_width = 100)]
#[command(after_help = examples!(
    "kalmar games",
    "kalmar solve shove-off",
    "kalmar probe shove-off --moves \"a2e d1w\""
))]
struct Program {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    context: Context,
}

/// Runs the command line of this process on the games of `catalogue`, and gives its exit status.
pub fn main(catalogue: Catalogue) -> ExitCode {
    main_with(catalogue, std::env::args_os().collect())
}

/// [`main`] on another command line, whose first word is the program's name. Call it only once.
#[doc(hidden)]
pub fn main_with(catalogue: Catalogue, words: Vec<OsString>) -> ExitCode {
    run(catalogue, words).map_or_else(Failure::report, |()| 0).into()
}

fn run(catalogue: Catalogue, words: Vec<OsString>) -> Result {
    let matches = match Program::command().try_get_matches_from(words) {
        Ok(matches) => matches,
        Err(help) if !help.use_stderr() => return Ok(help.print()?),
        Err(misuse) => return Err(misuse.into()),
    };
    let Program { command, mut context } = Program::from_arg_matches(&matches)?;
    // Clap overlooks this conflict when `--json` comes before the command.
    let wants_csv =
        |(_, flags): (_, &ArgMatches)| matches!(flags.try_get_one("csv"), Ok(Some(true)));
    if context.json && matches.subcommand().is_some_and(wants_csv) {
        return Err(Failure::Input("--csv cannot be used with --json".to_owned()));
    }
    context.catalogue = catalogue;
    context.start_threads()?;
    command.run(&context)
}
