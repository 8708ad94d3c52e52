//! `kalmar tables`.

use serde_json::{Value as Json, json};

use crate::Error;
use crate::cli::output::{BAD, Columns, DIM, paint};
use crate::cli::{Context, Failure, Result, output};
use crate::solve::{Store, Stored};
use crate::table::Table;
use crate::util::memory::Bytes;

/// List the stored tables with their sizes, or remove some
#[derive(clap::Args)]
#[command(after_help = examples!(
    "kalmar tables",
    "kalmar tables remove shove-off entries=ramps",
    "kalmar tables remove --unfinished"
))]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Delete stored tables, and what their unfinished solves have left
    #[command(visible_alias = "rm")]
    #[command(after_help = examples!("kalmar tables remove pentana mnk size=4x4 oies.kalmar"))]
    Remove(Removal),
}

#[derive(clap::Args)]
#[group(required = true, multiple = true)]
struct Removal {
    /// Games, each followed by its options, or files as `kalmar tables` lists them
    names: Vec<String>,
    /// Delete the files of every interrupted solve
    #[arg(long)]
    unfinished: bool,
    /// Delete every table
    #[arg(long)]
    all: bool,
}

pub fn run(args: Args, context: &Context) -> Result {
    let store = context.store()?;
    let files = store.list()?;
    match args.action {
        Some(Action::Remove(removal)) => {
            remove(&store, &chosen(&removal, &store, files, context)?, context)
        }
        None if context.json => {
            output::json(&Vec::from_iter(files.iter().map(|file| entry(file, context))))
        }
        None => list(&store, &files, context),
    }
}

/// A file's table, or a word for what is wrong with it.
fn open(file: &Stored, context: &Context) -> std::result::Result<Table, &'static str> {
    if file.is_unfinished() {
        return Err("unfinished");
    }
    Table::open_in(&file.path, &context.catalogue).map_err(|error| match error {
        Error::ForeignTable { .. } => "stale",
        Error::Io { .. } => "unreadable",
        _ => "damaged",
    })
}

fn entry(file: &Stored, context: &Context) -> Json {
    let (mut entry, state) = match open(file, context) {
        Ok(table) => (crate::api::documents::info(&table), "ok"),
        Err(state) => (json!({"path": file.path.display().to_string(), "bytes": file.size}), state),
    };
    entry["state"] = state.into();
    entry
}

fn list(store: &Store, files: &[Stored], context: &Context) -> Result {
    let folder = store.folder().display();
    if files.is_empty() {
        return say!("There are no tables in {folder}.");
    }
    let mut columns = Columns::new(["Game", "Result", "Size", "File"]).right([2]);
    for file in files {
        let (game, result) = match open(file, context) {
            Ok(table) if !table.summary().has_start => (described(&table), "endgame".to_owned()),
            Ok(table) => (described(&table), output::verdict(table.summary().verdict)),
            Err(state) => (paint(BAD, format_args!("({state})")), String::new()),
        };
        let name = file.path.file_name().unwrap_or_default().display();
        columns.row([game, result, file.size.to_string(), paint(DIM, name)]);
    }
    let total = Bytes(files.iter().map(|file| file.size.0).sum());
    say!("{columns}\n\n{total} in {folder}")
}

fn described(table: &Table) -> String {
    let depths = if table.summary().has_depths { "" } else { " --values-only" };
    let census = if table.summary().has_census { "" } else { " --no-census" };
    format!("{}{depths}{census}", table.rules())
}

/// The files to remove. Every name must match one, so that a slip removes nothing.
fn chosen(
    removal: &Removal,
    store: &Store,
    mut files: Vec<Stored>,
    context: &Context,
) -> Result<Vec<Stored>> {
    let mut named = Vec::new();
    let mut words = &removal.names[..];
    while let [name, rest @ ..] = words {
        let is_named = |file: &&Stored| file.path.ends_with(name);
        let options = rest.iter().take_while(|word| word.contains('=')).count();
        let text = words[..=options].join(" ");
        let path = match files.iter().find(is_named) {
            Some(file) if options == 0 => file.path.clone(),
            _ if name.contains(".kalmar") => store.folder().join(name),
            _ => store.path(&context.catalogue.game_or_file(&text)?),
        };
        if !files.iter().any(|file| file.path == path || file.table == path) {
            let cause = format!("{} has no table of {text}", store.folder().display());
            return Err(Failure::Input(cause).advising("`kalmar tables` lists those that it has"));
        }
        named.push(path);
        words = &rest[options..];
    }
    files.retain(|file| {
        let is_named = named.contains(&file.path) || named.contains(&file.table);
        is_named || removal.all || removal.unfinished && file.is_unfinished()
    });
    Ok(files)
}

fn remove(store: &Store, files: &[Stored], context: &Context) -> Result {
    files.iter().try_for_each(|file| store.remove(file))?;
    if context.json {
        let paths: Vec<String> = files.iter().map(|file| file.path.display().to_string()).collect();
        return output::json(&json!({ "removed": paths }));
    }
    files.iter().try_for_each(|file| say!("Removed {} ({})", file.path.display(), file.size))
}
