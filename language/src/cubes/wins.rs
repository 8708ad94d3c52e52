//! The lanes of a slab in which the side to move wins at once, by which a table is compressed.

use kalmar_bitboards::LimitError;
use kalmar_bitboards::internal::{Cube, End, Lanes, Layout, Logic};
use smallvec::SmallVec;

use super::FileCubes;
use super::board::Board;
use super::describe::lanes_of;
use super::patterns::Test;
use super::turns::{Sink, TurnExpander};
use crate::ground::{Finish, MOVES};

impl FileCubes {
    pub(super) fn describe_slab_wins(
        &self,
        layout: Layout,
        cube: &mut Cube,
    ) -> Result<(), LimitError> {
        let Some((sector, board, positions)) = self.describe_endings(layout, cube) else {
            return Ok(());
        };
        let ends = &self.turns[!sector.key.side].ends;
        let Some(last_loss) = ends.iter().rposition(|end| end.0 == Finish::Loss) else {
            return Ok(());
        };
        let ends = &ends[..=last_loss];
        // Whole turns, or a flood fill for each move, would take longer than the solve.
        if !self.scheme.halves.is_empty() || ends.iter().any(|end| end.1.floods()) {
            return Ok(());
        }
        let Cube { endings, wins, leaves, .. } = cube;
        let sink: Sink = &mut |board, _, lanes, logic| {
            let mut add = |lanes: Lanes| wins.push((lanes.guard(), lanes.filter));
            each_loss(ends, board, lanes, endings, logic, &mut add);
            Ok(())
        };
        let mut expander = TurnExpander {
            turn: &self.turns[sector.key.side],
            halves: &[],
            limits: self.slab_limits,
            positions,
            logic: &mut Logic { leaves },
            sink,
        };
        expander.play(&board, MOVES, Lanes::ALL).map(drop)
    }
}

/// Calls `each` with sets of the `open` lanes of a board where the first end that holds is a loss.
/// It may say anything of the lanes that had `ended` before.
fn each_loss(
    ends: &[(Finish, Test)],
    board: &Board,
    mut open: Lanes,
    ended: &[End],
    logic: &mut Logic,
    each: &mut impl FnMut(Lanes),
) {
    for (finish, when) in ends {
        let mut cases = SmallVec::new();
        when.cases(board, None, logic, &mut cases);
        cases.retain(|case| !case.is_none() && ended.iter().all(|end| lanes_of(end) != *case));
        if *finish == Finish::Loss {
            cases.iter().filter_map(|&case| logic.meet(open, case)).for_each(&mut *each);
            continue;
        }
        let holds = logic.any(&cases);
        let Some(rest) = logic.without(open, holds) else { return };
        open = rest;
    }
}

impl Test {
    /// Whether it has a `joins`.
    fn floods(&self) -> bool {
        match self {
            Test::Joins { .. } => true,
            Test::Not(inner) => inner.floods(),
            Test::All(inner) | Test::Any(inner) => inner.iter().any(Test::floods),
            Test::Always(_) | Test::Has(_) | Test::Within(..) => false,
        }
    }
}
