//! `kalmar completions`.

use std::io::Write;

use clap::builder::PossibleValuesParser;
use clap::{Arg, CommandFactory};

use crate::cli::{Context, Program, Result};
use crate::games::Catalogue;

/// Print a script that completes commands, flags and games in a shell
#[derive(clap::Args)]
#[command(after_help = examples!(
    "kalmar completions bash > ~/.local/share/bash-completion/completions/kalmar"
))]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: Args, context: &Context) -> Result {
    let offer = |arg| offer_games(arg, &context.catalogue);
    let mut program = Program::command().mut_subcommands(|command| command.mut_args(offer));
    // The generator panics if it cannot write, which a buffer always can.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "kalmar", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}

fn offer_games(arg: Arg, catalogue: &Catalogue) -> Arg {
    match arg.get_value_names() {
        Some([name]) if name == "GAME" || name == "SUBJECT" => {
            let ids = catalogue.games().iter().map(|game| game.id().to_owned());
            arg.value_parser(PossibleValuesParser::new(ids))
        }
        _ => arg,
    }
}
