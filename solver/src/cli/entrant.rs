//! The PLAYER of `odds` and `play`, which may be an outside engine. The server never parses one.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use kalmar_bitboards::{Position, Rules};

use crate::cli::Result;
use crate::players::{Player, UgiEngine};
use crate::util::progress::Progress;

#[derive(Clone, PartialEq)]
pub enum Entrant {
    Own(Player),
    /// The command that starts it.
    Ugi(String),
}

impl Entrant {
    pub fn own(&self) -> Option<Player> {
        match self {
            Entrant::Own(player) => Some(*player),
            Entrant::Ugi(_) => None,
        }
    }
}

impl FromStr for Entrant {
    type Err = crate::Error;

    fn from_str(text: &str) -> crate::Result<Entrant> {
        let (kind, command) = text.split_once(':').unwrap_or((text, ""));
        if !kind.trim().eq_ignore_ascii_case("ugi") {
            return text.parse().map(Entrant::Own);
        }
        crate::players::words(command.trim()).map(|_| Entrant::Ugi(command.trim().to_owned()))
    }
}

impl fmt::Display for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Entrant::Own(player) => player.fmt(f),
            Entrant::Ugi(command) => write!(f, "ugi:{command}"),
        }
    }
}

#[derive(clap::Args)]
pub struct Engines {
    /// How long a ugi:COMMAND player may think about a move, in milliseconds
    #[arg(long, value_name = "MS", default_value_t = UgiEngine::MOVETIME.as_millis() as u32)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    movetime: u32,
}

impl Engines {
    /// Starts the entrants that are engines, for games from this position.
    pub fn start(
        &self,
        entrants: [Option<&Entrant>; 2],
        rules: &Rules,
        position: &Position,
        progress: &dyn Progress,
    ) -> Result<[Option<UgiEngine>; 2]> {
        let mut engines = [None, None];
        for (engine, entrant) in engines.iter_mut().zip(entrants) {
            if let Some(Entrant::Ugi(command)) = entrant {
                let movetime = Duration::from_millis(self.movetime.into());
                let spawned = tethered(|| Ok(UgiEngine::spawn(command, rules, movetime)?))?;
                engine.insert(spawned).greet(position, progress)?;
            }
        }
        Ok(engines)
    }
}

/// Starts an engine that a signal to end this program ends too. In a process group of its own, it
/// would not hear of Ctrl-C.
#[cfg(unix)]
fn tethered(spawn: impl FnOnce() -> Result<UgiEngine>) -> Result<UgiEngine> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    static GROUPS: std::sync::Mutex<Vec<u32>> = std::sync::Mutex::new(Vec::new());

    let mut groups = GROUPS.lock().expect("no holder panics");
    if groups.is_empty() {
        let signals = [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|&it| !is_ignored(it));
        let mut signals = signal_hook::iterator::Signals::new(signals)?;
        std::thread::Builder::new().spawn(move || {
            for signal in signals.forever() {
                let groups = GROUPS.lock().expect("no holder panics");
                groups.iter().copied().for_each(crate::players::kill_group);
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        })?;
    }
    spawn().inspect(|engine| groups.push(engine.id()))
}

/// Whether a signal is to be ignored, as under `nohup`. Only Linux tells without unsafe code.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}

#[cfg(not(unix))]
fn tethered(spawn: impl FnOnce() -> Result<UgiEngine>) -> Result<UgiEngine> {
    spawn()
}
