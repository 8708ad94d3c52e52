//! The lanes of a slab in which the side to move wins at once, by which a table is compressed.

use kalmar_bitboards::LimitError;
use kalmar_bitboards::internal::{Cube, End, Lanes, Layout, Logic};
use smallvec::SmallVec;

use super::FileCubes;
use super::board::Board;
use super::describe::lanes_of;
use super::patterns::{Pattern, Test};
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
        let logic = &mut Logic { leaves };
        let ends = ends.iter().map(|end| NextEnd::new(end, &board, endings, logic));
        let ends = SmallVec::<[NextEnd; 4]>::from_iter(ends);
        let cells = self.ground.board.len();
        let sink: Sink = &mut |child, _, lanes, logic| {
            let changed = child.changes(&board, cells);
            let mut add = |lanes: Lanes| wins.push((lanes.guard(), lanes.filter));
            each_loss(&ends, (child, changed), lanes, endings, logic, &mut add);
            Ok(())
        };
        let mut expander = TurnExpander {
            turn: &self.turns[sector.key.side],
            halves: &[],
            limits: self.slab_limits,
            positions,
            logic,
            sink,
        };
        expander.play(&board, MOVES, Lanes::ALL).map(drop)
    }
}

/// An end of the side that moves next.
struct NextEnd<'a> {
    finish: Finish,
    when: &'a Test,
    /// Its pattern, if every match before the move had ended the game. Only the instances that
    /// the move has touched can then matter.
    fresh: Option<&'a Pattern>,
}

impl<'a> NextEnd<'a> {
    fn new(end: &'a (Finish, Test), parent: &Board, ended: &[End], logic: &mut Logic) -> Self {
        let (finish, when) = (end.0, &end.1);
        let Test::Has(pattern) = when else { return NextEnd { finish, when, fresh: None } };
        let mut instances = pattern.instances(parent, None);
        let all_ended = instances.all(|it| !is_news(it.matches(parent, Lanes::ALL, logic), ended));
        NextEnd { finish, when, fresh: all_ended.then_some(pattern) }
    }
}

/// Whether some lanes may hold one that had not `ended`.
fn is_news(lanes: Lanes, ended: &[End]) -> bool {
    !lanes.is_none() && ended.iter().all(|end| lanes_of(end) != lanes)
}

/// Calls `each` with sets of the `open` lanes of a board where the first end that holds is a loss.
/// A move has just `changed` some of its cells. It may say anything of the lanes that had `ended`
/// before.
fn each_loss(
    ends: &[NextEnd],
    (board, changed): (&Board, u64),
    mut open: Lanes,
    ended: &[End],
    logic: &mut Logic,
    each: &mut impl FnMut(Lanes),
) {
    for NextEnd { finish, when, fresh } in ends {
        let mut cases = SmallVec::new();
        match fresh {
            Some(pattern) => pattern.instances(board, None).for_each(|instance| {
                if instance.cover & changed != 0 {
                    cases.push(instance.matches(board, Lanes::ALL, logic));
                }
            }),
            None => when.cases(board, None, logic, &mut cases),
        }
        cases.retain(|case| is_news(*case, ended));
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
