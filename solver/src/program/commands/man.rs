//! `kalmar man`.

use std::path::PathBuf;

use clap::CommandFactory;

use crate::program::{Context, Failure, Program, Result};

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
        return Ok(clap_mangen::Man::new(Program::command()).render(&mut std::io::stdout())?);
    };
    std::fs::create_dir_all(&folder)
        .and_then(|()| clap_mangen::generate_to(Program::command(), &folder))
        .map_err(|error| Failure::Other(format!("{}: {error}", folder.display())))
}
