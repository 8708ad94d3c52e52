//! Move generation: the positions that whole turns lead to.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::Cell;
use super::pattern::Instance;
use super::position::Position;
use super::rules::{Rule, Turn};
use crate::fault::{Result, ensure};

/// The most turns from one position, and the most partial turns.
pub const MAX_TURNS: usize = 50_000;

/// The middle or the end of a turn.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Stage {
    position: Position,
    focus: Option<Cell>,
    /// The list to play from next, or `None` if the turn is over.
    list: Option<usize>,
    /// How many rules were played, counted up to two.
    played: u8,
}

impl Turn {
    /// Visits the result of every turn, perhaps more than once, until the visitor breaks.
    pub fn visit_turns(
        &self,
        origin: &Position,
        mut visit: impl FnMut(Position) -> ControlFlow<()>,
    ) -> Result<()> {
        // Parts may lead round in circles, so no stage is followed twice.
        let mut seen = BTreeSet::new();
        let mut waiting = Vec::new();
        let mut next =
            Some(Stage { position: origin.clone(), focus: None, list: Some(0), played: 0 });
        while let Some(stage) = next {
            let flow = self.visit_steps(&stage, |stage| {
                if stage.list.is_none() {
                    let is_void = stage.played == 2 && stage.position == *origin;
                    if !is_void {
                        visit(self.finish(stage))?;
                    }
                } else if seen.len() <= MAX_TURNS && seen.insert(stage.clone()) {
                    waiting.push(stage);
                }
                ControlFlow::Continue(())
            });
            ensure!(seen.len() <= MAX_TURNS, "there are over {MAX_TURNS} partial turns");
            next = waiting.pop().filter(|_| flow.is_continue());
        }
        Ok(())
    }

    /// Visits the stages that follow one by a single entry.
    #[inline]
    fn visit_steps(
        &self,
        stage: &Stage,
        mut visit: impl FnMut(Stage) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let before = &stage.position;
        for section in stage.list.map_or(&[][..], |list| &self.lists[list]) {
            let mut is_legal = section.has_pass;
            for entry in &section.entries {
                let holds_anywhere = LazyCell::new(|| entry.when.holds(before, None));
                let is_allowed = |instance: &&Instance| match instance.tested_at {
                    None => *holds_anywhere,
                    focus => entry.when.holds(before, focus),
                };
                for instance in entry.rule.pattern.matches(before, stage.focus).filter(is_allowed) {
                    is_legal = true;
                    let position = entry.rule.apply(instance, before);
                    let focus = instance.leaves_focus;
                    let then = entry.then.as_ref().filter(|(_, when)| when.holds(&position, focus));
                    let list = then.map(|(list, _)| *list);
                    visit(Stage { position, focus, list, played: 2.min(stage.played + 1) })?;
                }
            }
            if section.has_pass {
                visit(Stage { list: None, ..stage.clone() })?;
            }
            if is_legal {
                return ControlFlow::Continue(());
            }
        }
        // A part with no legal entry ends the turn. If `moves` has none, there is no turn.
        if stage.played > 0 {
            visit(Stage { list: None, ..stage.clone() })?;
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn finish(&self, Stage { mut position, focus, .. }: Stage) -> Position {
        for rule in &self.after {
            position = rule.apply_everywhere(&position, focus);
        }
        position.side = !position.side;
        position
    }
}

impl Rule {
    #[inline(always)]
    fn apply(&self, instance: &Instance, before: &Position) -> Position {
        let mut after = before.clone();
        let (old, new) = (&before.cells[..], &mut after.cells[..]);
        for touch in &instance.touches {
            new[touch.cell] = touch.result(old);
        }
        self.change_counters(&mut after.counters);
        after
    }

    /// Applies all matches together, as a rule of `after`.
    fn apply_everywhere(&self, before: &Position, focus: Option<Cell>) -> Position {
        let mut after = before.clone();
        let (old, new) = (&before.cells[..], &mut after.cells[..]);
        let mut disputed = Vec::new();
        let mut counted = BTreeSet::new();
        for instance in self.pattern.matches(before, focus) {
            let writes = instance.touches.iter().map(|touch| (touch.cell, touch.result(old)));
            for (cell, letter) in writes.clone().filter(|&(cell, letter)| letter != old[cell]) {
                if new[cell] != old[cell] && new[cell] != letter {
                    disputed.push(cell);
                }
                new[cell] = letter;
            }
            if !self.changes.is_empty() && counted.insert(Vec::from_iter(writes)) {
                self.change_counters(&mut after.counters);
            }
        }
        for cell in disputed {
            new[cell] = old[cell];
        }
        after
    }

    fn change_counters(&self, counters: &mut u64) {
        for &(counter, amount) in &self.changes {
            counter.add(counters, amount);
        }
    }
}
