//! `kalmar man`.

use std::path::PathBuf;

use clap::{Command, CommandFactory};
use clap_mangen::Man;

use crate::cli::out_file::OutFolder;
use crate::cli::{Context, Program, Result};

/// Print the manual page, or write one for every command
#[derive(clap::Args)]
#[command(after_help = examples!("kalmar man | man -l -", "kalmar man --out ~/.local/share/man/man1"))]
pub struct Args {
    /// Write kalmar.1 and a page for each command into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: Args, _: &Context) -> Result {
    let Some(folder) = args.out else {
        return Ok(Man::new(Program::command()).render(&mut std::io::stdout())?);
    };
    let mut program = Program::command().disable_help_subcommand(true);
    program.build();
    OutFolder::new(&folder)?.write(pages(&program)?)
}

/// The file name and the text of a command's page, and of its subcommands' pages.
fn pages(command: &Command) -> Result<Vec<(String, String)>> {
    let page = Man::new(command.clone());
    let mut text = Vec::new();
    page.render(&mut text)?;
    let mut all = vec![(page.get_filename(), String::from_utf8_lossy(&text).into_owned())];
    for subcommand in command.get_subcommands().filter(|it| !it.is_hide_set()) {
        all.extend(pages(subcommand)?);
    }
    Ok(all)
}
