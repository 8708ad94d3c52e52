//! The rules of `after`, in all lanes at once.
//!
//! A step must do the same to every lane, so the lanes are split by how the board comes out.

use kalmar_bitboards::internal::{Lanes, Logic};
use smallvec::SmallVec;

use super::board::{Board, Content};
use super::budget::SlabLimits;
use super::patterns::{Rule, SlabInstance};
use crate::ground::board::Cell;
use crate::ground::counters::changed;

/// A board, and the lanes in which it comes about.
pub type Branch = (Board, Lanes);

type Matches<'a> = SmallVec<[(&'a SlabInstance, Lanes); 8]>;

impl Rule {
    /// Appends each way in which all matches together can leave a board. Gives how many instances
    /// it tried.
    pub fn apply_everywhere(
        &self,
        board: Board,
        focus: Option<Cell>,
        lanes: Lanes,
        logic: &mut Logic,
        limits: SlabLimits,
        out: &mut Vec<Branch>,
    ) -> usize {
        let mut matches = Matches::new();
        let mut tried = 0;
        for instance in self.pattern.instances(&board, focus) {
            tried += 1;
            let own = instance.matches(&board, Lanes::ALL, logic);
            matches.extend(logic.meet(lanes, own).map(|_| (instance, own)));
        }
        if matches.is_empty() {
            drop(matches);
            out.push((board, lanes));
        } else if self.changes.is_empty() && self.only_puts {
            by_cell(&board, &matches, lanes, logic, limits, out);
        } else {
            self.by_match(&board, &matches, lanes, logic, limits, out);
        }
        tried
    }

    /// Splits the lanes until it is known which matches hold and what they write.
    fn by_match(
        &self,
        board: &Board,
        matches: &Matches,
        lanes: Lanes,
        logic: &mut Logic,
        limits: SlabLimits,
        out: &mut Vec<Branch>,
    ) {
        let mut cases: Vec<(Vec<&SlabInstance>, Lanes)> = vec![(Vec::new(), lanes)];
        for &(instance, own) in matches {
            for (held, lanes) in std::mem::take(&mut cases) {
                cases.extend(
                    logic.meet(lanes, own).map(|lanes| ([&held[..], &[instance]].concat(), lanes)),
                );
                cases.extend(logic.without(lanes, own).map(|lanes| (held, lanes)));
                limits.check(cases.len(), logic);
            }
        }
        while let Some((held, lanes)) = cases.pop() {
            limits.check(out.len(), logic);
            let written = held.iter().flat_map(|instance| instance.written(board));
            let bits = written
                .flat_map(|(cell, content)| [content, board.contents[cell]])
                .flat_map(|it| it.bits);
            let Some(unknown) = bits.into_iter().find(|bit| bit.within(lanes).axis().is_some())
            else {
                out.push((self.applied(board, &held, lanes), lanes));
                continue;
            };
            let halves = [false, true].map(|value| unknown.is(value, lanes));
            cases.extend(
                halves.into_iter().filter(|&it| !logic.is_empty(it)).map(|it| (held.clone(), it)),
            );
        }
    }

    /// The board after some matches, all of whose cells are known in these lanes.
    fn applied(&self, board: &Board, held: &[&SlabInstance], lanes: Lanes) -> Board {
        let mut after = board.clone();
        let mut distinct = Vec::new();
        for instance in held {
            let written =
                instance.written(board).map(|(cell, content)| (cell, content.within(lanes)));
            let mut changes: Vec<_> =
                written.filter(|&(cell, it)| it != board.contents[cell].within(lanes)).collect();
            changes.sort_unstable_by_key(|change| change.0);
            let effect = (instance.cover, changes);
            if !distinct.contains(&effect) {
                after.tallies = changed(after.tallies, &self.changes);
                distinct.push(effect);
            }
        }
        let changes = distinct.iter().flat_map(|effect| &effect.1);
        for &(cell, content) in changes.clone() {
            if changes.clone().all(|other| other.0 != cell || other.1 == content) {
                after.set(cell, content);
            }
        }
        after
    }
}

/// Where matches only put letters, the lanes are split by cell. A cell that ends the same in all of
/// them needs no split, whether it changes or was so before.
fn by_cell(
    board: &Board,
    matches: &Matches,
    lanes: Lanes,
    logic: &mut Logic,
    limits: SlabLimits,
    out: &mut Vec<Branch>,
) {
    let mut edits: SmallVec<[Edit; 8]> = SmallVec::new();
    for &(instance, own) in matches {
        for (cell, content) in instance.written(board) {
            match edits.iter_mut().find(|edit| (edit.cell, edit.content) == (cell, content)) {
                Some(edit) => edit.lanes = logic.any(&[edit.lanes, own]),
                None => edits.push(Edit { cell, content, lanes: own }),
            }
        }
    }
    let mut branches = vec![(board.clone(), lanes)];
    for edit in &edits {
        // Another letter disputes the cell, unless that is there already.
        let mut put = edit.lanes;
        for rival in edits.iter().filter(|it| it.cell == edit.cell && it.content != edit.content) {
            let differs = rival.differs(board, logic);
            let disputed = logic.and(rival.lanes, differs);
            put = logic.without(put, disputed).unwrap_or(Lanes::NONE);
        }
        for number in 0..branches.len() {
            limits.check(branches.len(), logic);
            let differs = edit.differs(&branches[number].0, logic);
            let lanes = branches[number].1;
            let Some(differing) = logic.meet(lanes, differs) else { continue };
            if logic.meet(differing, put).is_none() {
                continue;
            }
            if logic.without(differing, put).is_some() {
                branches.extend(
                    logic.without(lanes, put).map(|rest| (branches[number].0.clone(), rest)),
                );
                branches[number].1 = logic.and(lanes, put);
            }
            branches[number].0.set(edit.cell, edit.content);
        }
    }
    out.append(&mut branches);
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
