//! The rules of `after`, in all lanes at once.
//!
//! Such a rule applies at every match together, and which matches hold depends on the lane. A step
//! must do the same to all its lanes, so the lanes are split into *branches*, one for each board
//! that can come out. Where two matches write different letters to a cell, the cell stays as it is.

use kalmar_bitboards::LimitError;
use kalmar_bitboards::internal::{Lanes, Logic};
use smallvec::SmallVec;

use super::board::{Bit, Board, Content};
use super::budget::SlabLimits;
use super::patterns::{Rule, SlabInstance};
use crate::ground::board::Cell;
use crate::ground::counters::changed;

/// A board, and the lanes in which it comes about.
pub type Branch = (Board, Lanes);

/// An instance, and the lanes in which it matches.
type Match<'a> = (&'a SlabInstance, Lanes);

/// Splits lanes into branches, which it appends to `out`.
pub struct Splitter<'a, 'l> {
    pub logic: &'a mut Logic<'l>,
    pub limits: SlabLimits,
    pub out: &'a mut Vec<Branch>,
}

impl Splitter<'_, '_> {
    /// Applies a rule at all its matches. Returns how many instances it tried.
    pub fn apply(
        &mut self,
        rule: &Rule,
        board: Board,
        focus: Option<Cell>,
        lanes: Lanes,
    ) -> Result<usize, LimitError> {
        let mut matches: SmallVec<[Match; 8]> = SmallVec::new();
        let mut tried = 0;
        for instance in rule.pattern.instances(&board, focus) {
            tried += 1;
            let matching = instance.matches(&board, Lanes::ALL, self.logic);
            if self.logic.meet(lanes, matching).is_some() {
                matches.push((instance, matching));
            }
        }
        if matches.is_empty() {
            drop(matches);
            self.out.push((board, lanes));
        } else if rule.changes.is_empty() && rule.only_puts {
            self.split_by_cell(&board, &matches, lanes)?;
        } else {
            self.split_by_match(rule, &board, &matches, lanes)?;
        }
        Ok(tried)
    }

    /// The general case: splits until each branch knows which matches hold and what they write.
    fn split_by_match(
        &mut self,
        rule: &Rule,
        board: &Board,
        matches: &[Match],
        lanes: Lanes,
    ) -> Result<(), LimitError> {
        // Each case has the instances that hold in its lanes.
        let mut cases: Vec<(Vec<&SlabInstance>, Lanes)> = vec![(Vec::new(), lanes)];
        for &(instance, matching) in matches {
            for (holding, lanes) in std::mem::take(&mut cases) {
                if let Some(lanes) = self.logic.meet(lanes, matching) {
                    cases.push(([&holding[..], &[instance]].concat(), lanes));
                }
                if let Some(lanes) = self.logic.without(lanes, matching) {
                    cases.push((holding, lanes));
                }
                self.limits.check(cases.len(), self.logic)?;
            }
        }
        while let Some((holding, lanes)) = cases.pop() {
            self.limits.check(self.out.len(), self.logic)?;
            let Some(bit) = varying_bit(board, &holding, lanes) else {
                self.out.push((applied(rule, board, &holding, lanes), lanes));
                continue;
            };
            for half in [bit.is(false, lanes), bit.is(true, lanes)] {
                if !self.logic.is_empty(half) {
                    cases.push((holding.clone(), half));
                }
            }
        }
        Ok(())
    }

    /// The common case of matches that only put letters, which needs at most one split a cell.
    fn split_by_cell(
        &mut self,
        board: &Board,
        matches: &[Match],
        lanes: Lanes,
    ) -> Result<(), LimitError> {
        let edits = self.edits(board, matches);
        let mut branches = vec![(board.clone(), lanes)];
        for edit in &edits {
            let applying = self.undisputed(edit, &edits, board);
            for index in 0..branches.len() {
                self.limits.check(branches.len(), self.logic)?;
                let lanes = branches[index].1;
                // Lanes in which the cell has the letter already can go with either branch.
                let differs = edit.differs(&branches[index].0, self.logic);
                let Some(differing) = self.logic.meet(lanes, differs) else { continue };
                if self.logic.meet(differing, applying).is_none() {
                    continue;
                }
                if self.logic.without(differing, applying).is_some() {
                    let unedited = self.logic.without(lanes, applying);
                    branches.extend(unedited.map(|rest| (branches[index].0.clone(), rest)));
                    branches[index].1 = self.logic.and(lanes, applying);
                }
                branches[index].0.set(edit.cell, edit.content);
            }
        }
        self.out.append(&mut branches);
        Ok(())
    }

    /// What some matches write, with one edit for each cell and letter.
    fn edits(&mut self, board: &Board, matches: &[Match]) -> SmallVec<[Edit; 8]> {
        let mut edits: SmallVec<[Edit; 8]> = SmallVec::new();
        for &(instance, matching) in matches {
            for (cell, content) in instance.written(board) {
                match edits.iter_mut().find(|edit| (edit.cell, edit.content) == (cell, content)) {
                    Some(edit) => edit.lanes = self.logic.any(&[edit.lanes, matching]),
                    None => edits.push(Edit { cell, content, lanes: matching }),
                }
            }
        }
        edits
    }

    /// The lanes of an edit in which no other edit changes its cell to another letter.
    fn undisputed(&mut self, edit: &Edit, edits: &[Edit], board: &Board) -> Lanes {
        let mut lanes = edit.lanes;
        for rival in edits.iter().filter(|it| it.cell == edit.cell && it.content != edit.content) {
            let differs = rival.differs(board, self.logic);
            let disputed = self.logic.and(rival.lanes, differs);
            lanes = self.logic.without(lanes, disputed).unwrap_or(Lanes::NONE);
        }
        lanes
    }
}

/// A bit that varies within `lanes`, of a letter that the instances write or overwrite.
fn varying_bit(board: &Board, instances: &[&SlabInstance], lanes: Lanes) -> Option<Bit> {
    let writes = instances.iter().flat_map(|instance| instance.written(board));
    let contents = writes.flat_map(|(cell, content)| [content, board.contents[cell]]);
    contents.flat_map(|content| content.bits).find(|bit| bit.within(lanes).axis().is_some())
}

/// The board after some instances of a rule, all of whose cells are constant in `lanes`.
fn applied(rule: &Rule, board: &Board, instances: &[&SlabInstance], lanes: Lanes) -> Board {
    let mut after = board.clone();
    // Matches that cover the same cells and change them alike count once for the counters.
    let mut effects = Vec::new();
    for instance in instances {
        let writes = instance.written(board).map(|(cell, content)| (cell, content.within(lanes)));
        let mut changes: Vec<_> =
            writes.filter(|&(cell, it)| it != board.contents[cell].within(lanes)).collect();
        changes.sort_unstable_by_key(|&(cell, _)| cell);
        let effect = (instance.cover, changes);
        if !effects.contains(&effect) {
            after.tallies = changed(after.tallies, &rule.changes);
            effects.push(effect);
        }
    }
    let changes = effects.iter().flat_map(|(_, changes)| changes);
    for &(cell, content) in changes.clone() {
        let is_disputed = changes.clone().any(|other| other.0 == cell && other.1 != content);
        if !is_disputed {
            after.set(cell, content);
        }
    }
    after
}

/// A letter that is put on a cell in some lanes.
struct Edit {
    cell: usize,
    content: Content,
    lanes: Lanes,
}

impl Edit {
    /// The lanes in which the cell holds another letter.
    fn differs(&self, board: &Board, logic: &mut Logic) -> Lanes {
        let [low, high] = self.content.bits.map(|bit| u8::from(bit.is_flipped()));
        let place = 1 << (4 * self.content.group + 2 * high + low);
        let same = board.contents[self.cell].fits(place, Lanes::ALL, logic);
        logic.not(same)
    }
}
