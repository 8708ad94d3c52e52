//! The way from a subject or a player to a certificate and its strategy.

use std::path::Path;

use kalmar_bitboards::Side;

use crate::cli::args::Subject;
use crate::cli::output::{BOLD, Columns, paint};
use crate::cli::progress::Bar;
use crate::cli::{Context, Result, output};
use crate::prove::{Certificate, Strategy};
use crate::table::{Table, Value};
use crate::util::memory::Bytes;

/// Whether a file is meant as a certificate, even if it is too damaged to begin as one.
pub fn is_meant(path: &Path) -> bool {
    let is_named = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("proof"));
    path.is_file() && (Certificate::is_certificate(path) || is_named && !Table::is_table(path))
}

/// The certificate that a subject names, if it names one.
pub fn of_subject(subject: &Subject, context: &Context) -> Result<Option<Certificate>> {
    subject.file(context).filter(|path| is_meant(path)).map(|path| open(path, context)).transpose()
}

pub fn open(path: &Path, context: &Context) -> Result<Certificate> {
    let certificate = Certificate::open_in(path, &context.catalogue)?;
    if let Some(namesake) = certificate.namesake() {
        let (path, game) = (path.display(), certificate.game());
        output::note(format_args!(
            "{path} has rules of its own, so it is of {game}, not {namesake}"
        ));
    }
    Ok(certificate)
}

/// The tables that a certificate trusts, whose caches share some `memory`.
pub fn trusted_tables(
    certificate: &Certificate,
    memory: Bytes,
    context: &Context,
) -> Result<Vec<Table>> {
    if certificate.trusted_hashes().is_empty() {
        return Ok(Vec::new());
    }
    let tables = certificate.trusted_tables(&context.store()?, &Bar::new())?;
    let share = Bytes(memory.0 / tables.len() as u64);
    Ok(tables.into_iter().map(|table| table.with_cache(share)).collect())
}

pub fn strategy(
    certificate: Certificate,
    memory: Bytes,
    context: &Context,
) -> Result<Strategy<'static>> {
    // They are needed until the program ends.
    let tables = trusted_tables(&certificate, Bytes(memory.0 / 4), context)?.leak();
    let memory = if tables.is_empty() { memory } else { Bytes(memory.0 / 4 * 3) };
    Ok(Strategy::new(certificate, tables, memory, &Bar::new())?)
}

/// The game and what is claimed of it, and the facts that the header gives.
pub fn describe(certificate: &Certificate) -> (String, Columns) {
    let wins = |&side: &Side| certificate.claim(side) == Some(Value::Win);
    let result = match Side::BOTH.into_iter().find(wins) {
        Some(winner) => format!("{} wins", output::side(winner)),
        None => "a draw".to_owned(),
    };
    let rules = certificate.rules();
    let is_start = *certificate.position() == rules.start();
    let place = if is_start { " (the start)" } else { "" };
    let options = Vec::from_iter(rules.options().iter().map(ToString::to_string)).join(" ");
    let mut facts = Columns::default();
    facts.fact("Options", options.replace(char::is_control, " "));
    facts.fact("Position", format_args!("{}{place}", certificate.position()));
    facts.fact(
        "Certificate",
        format_args!("{} ({})", certificate.path().display(), certificate.size()),
    );
    let title = rules.to_string().replace(char::is_control, " ");
    let from = if is_start { "" } else { " from the position" };
    (format!("{}: {result}{from}", paint(BOLD, title)), facts)
}
