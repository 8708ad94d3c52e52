//! The table that `play` and `ugi` play from, which is not worth a long wait.

use std::time::{Duration, Instant};

use crate::program::args::{Named, Subject};
use crate::program::progress::Bar;
use crate::program::{Context, Result, output};
use crate::{Engine, Needs, Progress, Table};

/// A table that looked quick to make is given up after this long, which is less than an engine has
/// for `readyok`.
const PATIENCE: Duration = Duration::from_secs(20);

/// How much the players depend on a table.
#[derive(Clone, Copy, PartialEq)]
pub enum Want {
    None,
    IfQuick,
    Needed,
}

/// A table with depths, if one is named or needed, or is wanted and is stored or quick to make.
pub fn table(subject: &Subject, want: Want, context: &Context) -> Result<Option<Table>> {
    let rules = &match subject.named(context)? {
        Named::Game(_) if want == Want::None => return Ok(None),
        Named::Game(rules) if want == Want::IfQuick => rules,
        _ => return context.table(subject, Needs::DEPTHS).map(Some),
    };
    let stored = context.stored(rules)?.filter(|table| table.summary().has_depths);
    if stored.is_some() || context.no_solve {
        return Ok(stored);
    }
    let progress = Impatient { bar: Bar::new(), deadline: Instant::now() + PATIENCE };
    let solver = context.solver(rules, &progress.bar).progress(&progress);
    if !solver.plan().is_ok_and(|plan| is_quick(&plan) && plan.memory <= context.memory()) {
        return Ok(None);
    }
    progress.note(&format!("there is no table of {rules} yet; solving it first"));
    let solved = context.store()?.table(solver, Needs::DEPTHS);
    drop(progress);
    let give_up = |error: &_| output::note(format_args!("playing without a table ({error})"));
    Ok(solved.inspect_err(give_up).ok())
}

/// Whether a solve takes a few seconds.
fn is_quick(plan: &crate::Plan) -> bool {
    plan.entries < if plan.engine == Engine::Cube { 3e8 } else { 3e6 }
}

/// A progress bar that cancels its work at a deadline, since a plan may guess far too low.
struct Impatient {
    bar: Bar,
    deadline: Instant,
}

impl Progress for Impatient {
    fn begin(&self, phase: &str, total: Option<u64>) {
        self.bar.begin(phase, total);
    }

    fn advance(&self, units: u64) {
        self.bar.advance(units);
    }

    fn note(&self, message: &str) {
        self.bar.note(message);
    }

    fn cancelled(&self) -> bool {
        Instant::now() > self.deadline
    }
}
