//! The `kalmar-check` program.

use std::ffi::OsString;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use kalmar_check::{Checked, Fault, Header, Proof, Settings};

const HELP: &str = "\
Checks a certificate of the Kalmar solver, with none of the solver's code.

Usage: kalmar-check [OPTIONS] FILE

Options:
      --memory SIZE  The most memory for the index of the nodes, such as 500M [default: 4G]
      --threads N    How many threads check nodes [default: one for each core]
      --json         Print {game, options, position, value, nodes}
  -h, --help         Print this help
  -V, --version      Print the version

The exit status is 0 for a valid proof, 1 for any other file, and 2 for bad usage.";

const MAX_THREADS: usize = 1024;

enum Request {
    Print(String),
    Check { path: PathBuf, memory: u64, threads: Option<NonZeroUsize>, json: bool },
}

fn main() -> ExitCode {
    let (message, status) = match parse(std::env::args_os().skip(1)).map(run) {
        Ok(Ok(report)) => match writeln!(io::stdout(), "{report}") {
            Ok(()) => return ExitCode::SUCCESS,
            Err(error) => (format!("cannot print the result: {error}"), 1),
        },
        Ok(Err(fault)) => (fault, 1),
        Err(mistake) => (format!("{mistake}\nSee kalmar-check --help."), 2),
    };
    // If this fails too, the status still tells.
    let _ = writeln!(io::stderr(), "error: {message}");
    ExitCode::from(status)
}

fn parse(mut arguments: impl Iterator<Item = OsString>) -> Result<Request, String> {
    let (mut paths, mut memory, mut threads, mut json) = (Vec::new(), 4 << 30, None, false);
    while let Some(argument) = arguments.next() {
        let text = argument.to_string_lossy().into_owned();
        let (name, joined) = text.split_once('=').map_or((&*text, None), |(a, b)| (a, Some(b)));
        let mut value = || {
            let next = || arguments.next().map(|next| next.to_string_lossy().into_owned());
            joined.map(str::to_owned).or_else(next).ok_or(format!("{name} needs a value"))
        };
        match (name, joined) {
            ("-h" | "--help", None) => return Ok(Request::Print(HELP.to_owned())),
            ("-V" | "--version", None) => {
                return Ok(Request::Print(format!("kalmar-check {}", env!("CARGO_PKG_VERSION"))));
            }
            ("--json", None) => json = true,
            ("--memory", _) => {
                let size = parse_size::Config::new().with_binary().parse_size(value()?);
                memory = size.map_err(|_| "--memory takes a size, such as 500M or 4G")?;
            }
            ("--threads", _) => {
                let count =
                    value()?.parse().ok().filter(|it: &NonZeroUsize| it.get() <= MAX_THREADS);
                threads = Some(count.ok_or(format!("--threads takes 1 to {MAX_THREADS}"))?);
            }
            ("--", None) => paths.extend(arguments.by_ref()),
            _ if name.starts_with('-') => return Err(format!("there is no option {text:?}")),
            _ => paths.push(argument),
        }
    }
    let [path] = <[_; 1]>::try_from(paths).map_err(|_| "expected one proof file")?;
    Ok(Request::Check { path: path.into(), memory, threads, json })
}

fn run(request: Request) -> Result<String, String> {
    let (path, memory, threads, json) = match request {
        Request::Print(text) => return Ok(text),
        Request::Check { path, memory, threads, json } => (path, memory, threads, json),
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, NonZeroUsize::get));
    let pool = pool.build().map_err(|error| format!("cannot start the threads: {error}"))?;
    let proof = Proof::open(&path).map_err(|fault| refusal(&path, &fault))?;
    let checked = pool.install(|| proof.check(&Settings::new(memory)));
    let checked = checked.map_err(|fault| refusal(&path, &fault))?;
    Ok(if json { as_json(proof.header(), checked) } else { as_text(proof.header(), checked) })
}

fn refusal(path: &Path, fault: &Fault) -> String {
    let hint = if fault.is_too_large() { "\nIt may be valid. See --memory." } else { "" };
    format!("{}: {fault}{hint}", path.display())
}

fn as_json(header: &Header, checked: Checked) -> String {
    let Header { game, options, position, value, tables, .. } = header;
    let mut report = serde_json::json!({
        "game": game, "options": options, "position": position, "value": value, "nodes": checked.nodes
    });
    if checked.trusted > 0 {
        report["trusted_tables"] = tables.clone().into();
    }
    report.to_string()
}

fn as_text(header: &Header, checked: Checked) -> String {
    let Header { game, options, position, value, tables, .. } = header;
    let options = String::from_iter(options.iter().map(|(name, value)| format!(" {name}={value}")));
    // The name and the options are free text, which must not steer a terminal.
    let game = format!("{game}{options}").escape_debug().to_string();
    let nodes = checked.nodes;
    let verdict = match checked.trusted {
        0 => "The proof is valid.".to_owned(),
        leaves => format!(
            "The proof is CONDITIONAL. In {leaves} positions it trusts these tables, \
             which were not looked up:\n{}",
            tables.join("\n")
        ),
    };
    format!(
        "game      {game}\nposition  {position}\nvalue     {value} for the side to move\n\
         nodes     {nodes}\n{verdict}"
    )
}
