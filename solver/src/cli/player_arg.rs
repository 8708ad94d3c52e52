//! The PLAYER argument of `odds` and `play`, which may start a UGI engine. The server never parses one.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use kalmar_bitboards::{Position, Rules};

use crate::cli::Result;
use crate::players::{Player, UgiEngine};
use crate::util::progress::Progress;

#[derive(Clone, PartialEq)]
pub enum PlayerArg {
    /// Only `play` parses this.
    Human,
    Builtin(Player),
    /// The command that starts the engine.
    Ugi(String),
}

impl PlayerArg {
    pub fn builtin(&self) -> Option<Player> {
        match self {
            PlayerArg::Builtin(player) => Some(*player),
            _ => None,
        }
    }
}

impl FromStr for PlayerArg {
    type Err = crate::Error;

    fn from_str(text: &str) -> crate::Result<PlayerArg> {
        let (kind, command) = text.split_once(':').unwrap_or((text, ""));
        if !kind.trim().eq_ignore_ascii_case("ugi") {
            return text.parse().map(PlayerArg::Builtin);
        }
        crate::players::split_command(command.trim())
            .map(|_| PlayerArg::Ugi(command.trim().to_owned()))
    }
}

impl fmt::Display for PlayerArg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            PlayerArg::Human => f.pad("human"),
            PlayerArg::Builtin(player) => player.fmt(f),
            PlayerArg::Ugi(command) => write!(f, "ugi:{command}"),
        }
    }
}

#[derive(clap::Args)]
pub struct UgiArgs {
    /// How long a ugi:COMMAND player may think about a move, in milliseconds
    #[arg(long, value_name = "MS", default_value_t = UgiEngine::MOVETIME.as_millis() as u32)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    movetime: u32,
}

impl UgiArgs {
    /// Starts the players that are engines, for games from this position.
    pub fn start(
        &self,
        players: [Option<&PlayerArg>; 2],
        rules: &Rules,
        position: &Position,
        progress: &dyn Progress,
    ) -> Result<[Option<UgiEngine>; 2]> {
        let mut engines = [None, None];
        for (engine, player) in engines.iter_mut().zip(players) {
            if let Some(PlayerArg::Ugi(command)) = player {
                let movetime = Duration::from_millis(self.movetime.into());
                let spawned =
                    spawn_killed_on_signal(|| Ok(UgiEngine::spawn(command, rules, movetime)?))?;
                engine.insert(spawned).handshake(position, progress)?;
            }
        }
        Ok(engines)
    }
}

/// Starts an engine, and kills it if a signal ends this program. The engine has its own process
/// group, so Ctrl-C does not reach it.
#[cfg(unix)]
fn spawn_killed_on_signal(spawn: impl FnOnce() -> Result<UgiEngine>) -> Result<UgiEngine> {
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
fn spawn_killed_on_signal(spawn: impl FnOnce() -> Result<UgiEngine>) -> Result<UgiEngine> {
    spawn()
}
