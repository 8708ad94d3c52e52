//! Rewrites that keep the meaning of ground rules, and remove the accidents of their wording.
//!
//! Symmetries and lemmas are recognised by the form of the rules, so they depend on these. For
//! example, a domino is the same from either end only once its focus is dropped.

use std::collections::BTreeMap;
use std::mem::take;

use crate::game::condition::{Condition, Sum};
use crate::game::pattern::{Instance, Pattern, Write};
use crate::game::position::Letters;
use crate::game::rules::{End, Entry, Outcome, Rule, Section, Turn};

pub fn negation(condition: Condition) -> Condition {
    match condition {
        Condition::Always(holds) => Condition::Always(!holds),
        other => Condition::Not(Box::new(other)),
    }
}

pub fn all_of(factors: Vec<Condition>) -> Condition {
    fold_constants(factors, false, Condition::All)
}

/// A flat disjunction, with all its patterns in one `has`.
pub fn any_of(mut waiting: Vec<Condition>) -> Condition {
    let (mut alternatives, mut instances) = (Vec::new(), Vec::new());
    while let Some(condition) = waiting.pop() {
        match condition {
            Condition::Any(inner) => waiting.extend(inner),
            Condition::Has(pattern) => instances.extend(pattern.into_instances()),
            other => alternatives.push(other),
        }
    }
    if !instances.is_empty() {
        alternatives.push(Condition::Has(Pattern::new(instances)));
    }
    fold_constants(alternatives, true, Condition::Any)
}

fn fold_constants(
    mut operands: Vec<Condition>,
    absorbing: bool,
    join: fn(Vec<Condition>) -> Condition,
) -> Condition {
    if operands.contains(&Condition::Always(absorbing)) {
        return Condition::Always(absorbing);
    }
    operands.retain(|operand| *operand != Condition::Always(!absorbing));
    match operands.len() {
        0 => Condition::Always(!absorbing),
        1 => operands.remove(0),
        _ => join(operands),
    }
}

/// Drops the cells that may hold anything, and are neither written nor copied.
pub fn without_wildcards(mut instance: Instance, all: Letters) -> Instance {
    let writes = Vec::from_iter(instance.touches.iter().map(|touch| touch.write));
    instance.touches.retain(|touch| {
        touch.fits != all || touch.write != Write::Keep || writes.contains(&Write::Copy(touch.cell))
    });
    instance
}

pub fn simplify(turns: &mut [Turn; 2], all: Letters) {
    let is_scored = turns.iter().any(|turn| {
        turn.stuck.is_none_or(|outcome| outcome == Outcome::Score)
            || turn.ends.iter().any(|end| end.outcome == Outcome::Score)
    });
    for turn in turns {
        simplify_turn(turn, all);
        if !is_scored {
            (turn.score, turn.bonus) = (Sum::default(), Sum::default());
        }
    }
}

fn simplify_turn(turn: &mut Turn, all: Letters) {
    turn.ends = merged_ends(take(&mut turn.ends));

    let after_needs_focus = turn.after.iter().any(|rule| rule.pattern.needs_focus());
    let needs_focus = |list: &Vec<Section>| {
        let mut entries = list.iter().flat_map(|section| &section.entries);
        entries.any(|entry| entry.rule.pattern.needs_focus())
    };
    let list_needs_focus = Vec::from_iter(turn.lists.iter().map(needs_focus));
    let is_focus_read = |then: &Option<(usize, Condition)>| {
        let reads =
            |(list, when): &(usize, Condition)| list_needs_focus[*list] || when.uses_focus();
        after_needs_focus || then.as_ref().is_some_and(reads)
    };
    for list in &mut turn.lists {
        for section in list.iter_mut() {
            section.entries = merged_entries(take(&mut section.entries), all, is_focus_read);
        }
        list.retain(|section| section.has_pass || !section.entries.is_empty());
    }

    for rule in &mut turn.after {
        let instances = take(&mut rule.pattern).into_instances().map(|instance| {
            let instance = Instance { tested_at: None, leaves_focus: None, ..instance };
            // Counters change once for each set of cells that is covered, wildcards included.
            if rule.changes.is_empty() { without_wildcards(instance, all) } else { instance }
        });
        rule.pattern = Pattern::new(instances.collect());
    }
}

/// Neighbouring ends with one outcome are one end.
fn merged_ends(ends: Vec<End>) -> Vec<End> {
    let mut runs: Vec<(Outcome, Vec<Condition>)> = Vec::new();
    for End { outcome, when } in ends {
        match runs.last_mut() {
            _ if when == Condition::Always(false) => {}
            Some((last, conditions)) if *last == outcome => conditions.push(when),
            _ => runs.push((outcome, vec![when])),
        }
    }
    runs.into_iter().map(|(outcome, run)| End { outcome, when: any_of(run) }).collect()
}

/// The entries of a section that differ only in their patterns are one entry.
fn merged_entries(
    entries: Vec<Entry>,
    all: Letters,
    is_focus_read: impl Fn(&Option<(usize, Condition)>) -> bool,
) -> Vec<Entry> {
    let mut merged: BTreeMap<_, Vec<Instance>> = BTreeMap::new();
    for Entry { rule, when, then } in entries {
        let then = then.filter(|(_, when)| *when != Condition::Always(false));
        let (keeps_tested_at, keeps_focus) = (when.uses_focus(), is_focus_read(&then));
        let instances = rule.pattern.into_instances().map(|instance| Instance {
            tested_at: instance.tested_at.filter(|_| keeps_tested_at),
            leaves_focus: instance.leaves_focus.filter(|_| keeps_focus),
            ..without_wildcards(instance, all)
        });
        merged.entry((when, then, rule.changes)).or_default().extend(instances);
    }
    merged.retain(|(when, ..), it| *when != Condition::Always(false) && !it.is_empty());
    let entry = |((when, then, changes), instances)| Entry {
        rule: Rule { pattern: Pattern::new(instances), changes },
        when,
        then,
    };
    merged.into_iter().map(entry).collect()
}
