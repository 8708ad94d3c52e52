//! Between the members' shelves and the leader's journal.

use std::time::Instant;

use super::Desk;
use super::journal::{Entry, Sink, Writer};
use super::tasks::State;
use crate::Result;

/// Saves what has changed on the shelves, or all of them if the journal would be mostly stale.
pub fn save(desk: &Desk, state: &State, writer: Option<&mut Writer>) -> Result<()> {
    let began = Instant::now();
    let sizes = desk.team.share(desk.shelves.bytes());
    let [all, unsaved] = [0, 1].map(|it| sizes.iter().map(|own| own[it]).sum::<u64>());
    let is_stale = |len: u64| len == 0 || len + unsaved > all + all / 2;
    let anew = desk.team.heed(writer.as_ref().map(|writer| is_stale(writer.journal.len())));
    let Some(writer) = writer else { return collect(desk, anew, &mut |_| Ok(())) };
    writer.commit(state, anew, |sink| collect(desk, anew, sink))?;
    writer.journal.rest(began);
    Ok(())
}

/// Fills the shelves from the journal, if that goes with the draft.
pub fn restore(desk: &Desk, mut writer: Option<&mut Writer>) -> Result<Option<State>> {
    let state = writer.as_ref().map(|writer| writer.journal.state(writer.draft).cloned());
    let Some(state) = desk.team.heed(state) else {
        // What it holds is of other shelves than these.
        writer.into_iter().for_each(|writer| writer.journal.remove());
        return Ok(None);
    };
    let entries = writer.as_mut().map(|writer| writer.journal.replay()).transpose()?;
    let mut entries = entries.into_iter().flatten().peekable();
    while desk.team.any(entries.peek().is_some()) {
        let mut parcels = Vec::new();
        for entry in entries.by_ref().take(desk.at_once) {
            match entry? {
                entry @ Entry::Page(_, page, _) => parcels.push((desk.owner(page), entry)),
                Entry::Forget(label) => {
                    parcels.extend((0..desk.team.size()).map(|it| (it, Entry::Forget(label))));
                }
                Entry::Commit { .. } => {}
            }
        }
        for entry in desk.team.post(parcels) {
            match entry {
                Entry::Page(label, page, packed) => desk.shelves.put(label, page, packed)?,
                Entry::Forget(label) => desk.shelves.forget(label),
                Entry::Commit { .. } => {}
            }
        }
    }
    desk.shelves.take_changes(false);
    Ok(Some(state))
}

/// Hands the leader's `sink` every member's changes, or `all` its pages.
fn collect(desk: &Desk, all: bool, sink: Sink) -> Result<()> {
    let (forgotten, own) = desk.shelves.take_changes(all);
    forgotten.into_iter().try_for_each(|label| sink(Entry::Forget(label)))?;
    let mut chunks = own.chunks(desk.at_once.div_ceil(desk.team.size()));
    while desk.team.any(chunks.len() > 0) {
        let mut parcels = Vec::new();
        for &(label, page) in chunks.next().unwrap_or_default() {
            let packed = desk.shelves.get(label, page)?;
            parcels.extend(packed.map(|packed| (0, Entry::Page(label, page, packed))));
        }
        desk.team.post(parcels).into_iter().try_for_each(&mut *sink)?;
    }
    Ok(())
}
