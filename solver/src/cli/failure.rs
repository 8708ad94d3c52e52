//! How the program ends when it does not succeed.

use std::io;

use clap::error::ErrorKind;
use kalmar_bitboards::Mistake;

use crate::cli::output;

pub type Result<T = (), E = Failure> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Failure {
    /// The request is wrong: exit status 2.
    Input(String),
    /// A rules file has a mistake, which is shown in its place: exit status 2.
    Mistake(Box<Mistake>),
    /// Anything else: exit status 1.
    Other(String),
    /// There is nothing more to say, and this is the exit status.
    Quiet(u8),
}

impl Failure {
    /// The same failure, with what to do next.
    pub fn advising(self, advice: &str) -> Failure {
        match self {
            Failure::Input(cause) => Failure::Input(format!("{cause}; {advice}")),
            Failure::Other(cause) => Failure::Other(format!("{cause}; {advice}")),
            whole => whole,
        }
    }

    /// Prints the failure, and gives the exit status.
    pub fn report(self) -> u8 {
        let (status, message) = match self {
            Failure::Input(message) => (2, message),
            Failure::Other(message) => (1, message),
            Failure::Mistake(mistake) => {
                output::mistake(&mistake);
                return 2;
            }
            Failure::Quiet(status) => return status,
        };
        output::error(message);
        status
    }
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Failure {
        match error {
            crate::Error::Rules(error) => error.into(),
            crate::Error::Io { source, .. } if source.kind() == io::ErrorKind::BrokenPipe => {
                source.into()
            }
            error if error.is_input() => Failure::Input(error.to_string()),
            error => Failure::Other(error.to_string()),
        }
    }
}

impl From<kalmar_bitboards::Error> for Failure {
    fn from(error: kalmar_bitboards::Error) -> Failure {
        let failure = Failure::Input(error.to_string());
        match error {
            kalmar_bitboards::Error::Game(cause) if cause.starts_with("unknown") => {
                failure.advising("`kalmar games` lists them")
            }
            kalmar_bitboards::Error::File(mistake) => Failure::Mistake(mistake),
            _ => failure,
        }
    }
}

/// An error of a standard stream. That of a file should be given the file's name instead.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        match error.kind() {
            // Whoever was reading has seen enough.
            io::ErrorKind::BrokenPipe => Failure::Quiet(0),
            _ => Failure::Other(format!("input or output failed: {error}")),
        }
    }
}

impl From<clap::Error> for Failure {
    fn from(error: clap::Error) -> Failure {
        if error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
            let _ = error.print();
            return Failure::Quiet(2);
        }
        let text = error.to_string();
        let is_cause = |part: &&str| !part.starts_with("Usage:") && !part.starts_with("For more");
        let paragraphs = text.trim_start_matches("error: ").split("\n\n").take_while(is_cause);
        let joined = |part: &str| part.split_whitespace().collect::<Vec<_>>().join(" ");
        Failure::Input(paragraphs.map(joined).collect::<Vec<_>>().join("; ")).advising("see --help")
    }
}
