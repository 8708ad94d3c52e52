//! Whole turns as single instances. A turn of several rules, such as a run of jumps, is composed
//! of theirs, if the player may stop after each.

use kalmar_language::internal::ground::{
    Condition, Entry, Instance, MOVES, Play, Touch, Turn, Write,
};

/// The most instances and the most whole turns, where a turn can have several rules.
const MAX_TURNS: usize = 2048;

/// The entries of a list that an option has not switched off, if none has a condition. A part must
/// have a `pass`, and `moves` must not.
pub fn unconditional(turn: &Turn, list: usize) -> Option<Vec<&Play>> {
    let [section] = &turn.lists[list][..] else { return None };
    let (mut plays, mut has_pass) = (Vec::new(), false);
    for entry in section {
        match entry {
            Entry::Pass => has_pass = true,
            Entry::Play(play) => plays.extend(constant(&play.when)?.then_some(&**play)),
        }
    }
    (has_pass == (list != MOVES)).then_some(plays)
}

/// `None` unless the instances alone say which turns are legal.
pub fn whole_turns(turn: &Turn) -> Option<Vec<Instance>> {
    let count: usize = turn.rules().map(|rule| rule.instances.len()).sum();
    let (mut turns, mut unfinished) = (Vec::new(), vec![(None::<Instance>, MOVES)]);
    while let Some((before, list)) = unfinished.pop() {
        for play in unconditional(turn, list)? {
            let part = match &play.then {
                Some((part, when)) => constant(when)?.then_some(*part),
                None => None,
            };
            for instance in &play.rule.instances {
                let copies = instance.touches.iter().any(|it| matches!(it.write, Write::Copy(_)));
                if copies || before.is_some() && count.max(turns.len()) > MAX_TURNS {
                    return None;
                }
                let whole = match &before {
                    Some(before) => compose(before, instance),
                    None => Some(instance.clone()),
                };
                let Some(whole) = whole else { continue };
                unfinished.extend(part.map(|part| (Some(whole.clone()), part)));
                turns.push(whole);
            }
        }
    }
    turn.after.is_empty().then_some(turns)
}

fn constant(condition: &Condition) -> Option<bool> {
    if let Condition::Always(holds) = condition { Some(*holds) } else { None }
}

/// One instance and then another, unless the second can never follow the first.
fn compose(first: &Instance, second: &Instance) -> Option<Instance> {
    if second.needs_focus.is_some_and(|focus| first.leaves_focus != Some(focus)) {
        return None;
    }
    let mut touches: Vec<Touch> = first.touches.to_vec();
    for later in &second.touches {
        let Some(earlier) = touches.iter_mut().find(|touch| touch.cell == later.cell) else {
            touches.push(*later);
            continue;
        };
        if first.written(earlier).0 & later.fits.0 == 0 {
            return None;
        }
        if earlier.write == Write::Keep {
            earlier.fits.0 &= later.fits.0;
        }
        if later.write != Write::Keep {
            earlier.write = later.write;
        }
    }
    Some(Instance { touches: touches.into(), leaves_focus: second.leaves_focus, ..*first })
}
