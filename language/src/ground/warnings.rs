//! Rules that can never apply.

use kalmar_bitboards::Side;

use super::letters::{EMPTY, Letters};
use super::{Condition, Entry, Ground, Instance, MOVES, Origin, Turn, needs_focus};
use crate::file::Fault;

/// What is written at a place, and why it never applies if it does not.
type Finding<'a> = (&'a Origin, Option<&'static str>);

/// One warning for each rule or end that applies for neither side.
pub fn warnings(ground: &Ground) -> Vec<Fault> {
    let letters = arising(ground);
    let findings = Side::BOTH.map(|side| findings(&ground.turns[side], letters));
    let mut findings = findings.concat();
    findings.sort_by_key(|(origin, _)| origin.span.start);
    let places = findings.chunk_by(|a, b| a.0.span == b.0.span);
    let idle = places.filter(|place| place.iter().all(|(_, reason)| reason.is_some()));
    let warning = |place: &[Finding]| {
        Some(Fault::new(place[0].0.span.clone(), "this can never apply", place[0].1?))
    };
    idle.filter_map(warning).collect()
}

/// The letters that may come to be on the board.
fn arising(ground: &Ground) -> Letters {
    if ground.endgame.is_some() {
        return ground.alphabet.all();
    }
    let mut letters: Letters = ground.start.letters.iter().copied().chain([EMPTY]).collect();
    loop {
        let before = letters;
        let rules = ground.turns.iter().flat_map(Turn::rules);
        for instance in rules.flat_map(|rule| &rule.instances).filter(|it| fits(it, before)) {
            let put = instance.touches.iter().filter_map(|it| instance.written(it).only());
            letters.0 |= Letters::from_iter(put).0;
        }
        if letters == before {
            return letters;
        }
    }
}

fn fits(instance: &Instance, letters: Letters) -> bool {
    instance.touches.iter().all(|touch| touch.fits.0 & letters.0 != 0)
}

fn findings(turn: &Turn, letters: Letters) -> Vec<Finding<'_>> {
    let of_pattern = |instances: &[Instance]| match instances {
        [] => Some("its pattern fits nowhere on the board"),
        _ if !instances.iter().any(|it| fits(it, letters)) => {
            Some("it needs a piece that never comes on the board")
        }
        _ => None,
    };
    // A condition that an option has switched off is meant to be so.
    let of_condition = |when: &Condition, origin: &Origin| match when {
        _ if origin.has_option => None,
        Condition::Always(false) => Some("its condition never holds"),
        Condition::Has(instances) => of_pattern(instances),
        _ => None,
    };
    let reached = reached(turn);
    let mut findings = Vec::new();
    for (number, list) in turn.lists.iter().enumerate() {
        let mut is_shadowed = false;
        for section in list {
            for entry in section {
                let Entry::Play(play) = entry else { continue };
                let reason = match () {
                    () if !reached[number] => Some("no move leads to its part"),
                    () if is_shadowed => Some("a pass before \"otherwise\" is always legal"),
                    () if number == MOVES && needs_focus(&play.rule.instances) => {
                        Some("a turn begins with no focus")
                    }
                    () => of_pattern(&play.rule.instances)
                        .or(of_condition(&play.when, &play.rule.origin)),
                };
                findings.push((&play.rule.origin, reason));
            }
            is_shadowed |= section.iter().any(|entry| matches!(entry, Entry::Pass));
        }
    }
    findings.extend(turn.after.iter().map(|rule| (&rule.origin, of_pattern(&rule.instances))));
    findings
        .extend(turn.ends.iter().map(|end| (&end.origin, of_condition(&end.when, &end.origin))));
    findings
}

/// Which lists a turn can come to.
fn reached(turn: &Turn) -> Vec<bool> {
    let mut reached = vec![false; turn.lists.len()];
    let mut waiting = vec![MOVES];
    while let Some(list) = waiting.pop() {
        if !std::mem::replace(&mut reached[list], true) {
            waiting
                .extend(super::plays(&turn.lists[list]).filter_map(|it| Some(it.then.as_ref()?.0)));
        }
    }
    reached
}
