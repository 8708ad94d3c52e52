//! `kalmar probe F.proof`.

use std::path::Path;
use std::time::Duration;

use kalmar_bitboards::Position;

use super::{Args, draw, standing};
use crate::api::documents;
use crate::api::documents::{UNKNOWN, UNREACHABLE};
use crate::cli::batch::{Answer, BatchFile};
use crate::cli::output::{BOLD, paint};
use crate::cli::{Context, Failure, Result, certificates, drawing, output};
use crate::export::Column;
use crate::prove::Certificate;
use crate::search::{Limits, Stop};
use crate::table::Verdict;

/// How long it tries to prove what the certificate leaves out of a position.
const PROVING_TIME: Duration = Duration::from_secs(2);

pub fn run(args: &Args, certificate: Certificate, context: &Context) -> Result {
    if let Some(path) = &args.batch {
        return run_batch(path, args, certificate, context);
    }
    let position = args.at.position_from(certificate.position().clone(), certificate.rules())?;
    if let Some(path) = &args.svg {
        return draw(&position, path, context);
    }
    let strategy = certificates::strategy(certificate, context.memory(), context)?;
    let advice = strategy.advise(&position, &Limits::new(Some(PROVING_TIME), &()))?;
    if context.json {
        return output::json(&documents::advice(&position, &advice));
    }
    say!("{}\n\n{}", drawing::draw(&position.board()), paint(BOLD, &position))?;
    match advice.value {
        Some(value) => say!("{}", standing(&position, Some(Verdict::of_value(value))))?,
        None => say!("{UNKNOWN}: the certificate does not cover this position")?,
    }
    for (lead, moves) in [("Moves that keep it: ", advice.moves), ("Line: ", advice.line)] {
        let names = Vec::from_iter(moves.into_iter().map(|legal| legal.name));
        if !names.is_empty() {
            say!("\n{}", output::wrap(lead, &names.join(" ")))?;
        }
    }
    Ok(())
}

fn run_batch(path: &Path, args: &Args, certificate: Certificate, context: &Context) -> Result {
    let columns: &[&str] = match args.with.columns()?[..] {
        [] => &[],
        [Column::Best] => &["best"],
        _ => return Err(Failure::Input("--with: a certificate has only the column best".into())),
    };
    let rules = certificate.rules().clone();
    let batch = BatchFile::open(path, &rules, context)?;
    let strategy = certificates::strategy(certificate, context.uncached(), context)?;
    let answer = |position: &Position| {
        if position.is_contradictory() {
            return Ok(Answer::new(None, UNREACHABLE));
        }
        let limits = Limits::new(Some(PROVING_TIME), &());
        let value = Stop::in_time(strategy.value(position, &limits))?;
        let mut answer = Answer::new(value.map(Verdict::of_value), UNKNOWN);
        if let Some(value) = value.filter(|_| !columns.is_empty()) {
            let moves = Stop::in_time(strategy.keeping(value, position, &limits))?;
            answer.cells.push(moves.into_iter().flatten().map(|legal| legal.name).collect());
        }
        Ok(answer)
    };
    batch.answer(columns, 1, |positions| positions.iter().map(answer).collect())
}
