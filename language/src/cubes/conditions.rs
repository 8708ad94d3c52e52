//! The lanes in which conditions hold.

use kalmar_bitboards::internal::{Lanes, Leaf, Logic, is_zero, zip};
use smallvec::SmallVec;

use super::board::Board;
use super::patterns::{Item, Sum, Test};
use crate::bits::ones;
use crate::ground::board::Cell;

impl Test {
    #[inline]
    pub fn lanes(&self, board: &Board, focus: Option<Cell>, logic: &mut Logic) -> Lanes {
        match self {
            Test::Always(holds) => Lanes::always(*holds),
            _ => {
                let mut cases = SmallVec::new();
                self.cases(board, focus, logic, &mut cases);
                logic.any(&cases)
            }
        }
    }

    /// Appends sets whose union is where it holds. Each is often a plain guard, when that is not.
    pub fn cases(
        &self,
        board: &Board,
        focus: Option<Cell>,
        logic: &mut Logic,
        out: &mut SmallVec<[Lanes; 16]>,
    ) {
        let lanes = match self {
            Test::Has(pattern) => {
                let instances = pattern.instances(board, focus);
                return instances.for_each(|it| out.push(it.matches(board, Lanes::ALL, logic)));
            }
            Test::Any(any) => {
                return any.iter().for_each(|inner| inner.cases(board, focus, logic, out));
            }
            Test::Always(holds) => Lanes::always(*holds),
            Test::Not(inner) => {
                let inner = inner.lanes(board, focus, logic);
                logic.not(inner)
            }
            Test::All(all) => all.iter().fold(Lanes::ALL, |lanes, inner| {
                let inner = if lanes.is_none() { lanes } else { inner.lanes(board, focus, logic) };
                logic.and(lanes, inner)
            }),
            Test::Within(sum, least, most) => match sum.bounds(board, focus) {
                [low, high] if high < *least || *most < low => Lanes::NONE,
                [low, high] if *least <= low && high <= *most => Lanes::ALL,
                _ => sum.lanes(board, focus, logic, &|it| (*least..=*most).contains(&it)),
            },
            Test::Joins { item, links, zones } => {
                joined(&item.cells(board, focus, logic), links, zones, logic)
            }
        };
        out.push(lanes);
    }
}

impl Sum {
    /// The least and the greatest value that the layout allows it.
    fn bounds(&self, board: &Board, focus: Option<Cell>) -> [i64; 2] {
        let mut bounds = [self.ground.off_board(board.tallies); 2];
        for (factor, item) in &self.counts {
            let cells = item.possible_cells(board, focus).count_ones();
            bounds[usize::from(*factor > 0)] += factor * i64::from(cells);
        }
        bounds
    }

    /// The lanes in which `accept` takes its value.
    pub fn lanes(
        &self,
        board: &Board,
        focus: Option<Cell>,
        logic: &mut Logic,
        accept: &dyn Fn(i64) -> bool,
    ) -> Lanes {
        let off_board = self.ground.off_board(board.tallies);
        if self.counts.is_empty() {
            return Lanes::always(accept(off_board));
        }
        let mut terms: SmallVec<[(i64, Lanes); 32]> = SmallVec::new();
        for (factor, item) in &self.counts {
            terms.extend(
                item.cells(board, focus, logic).into_iter().map(|(_, lanes)| (*factor, lanes)),
            );
        }
        logic.weighted(&terms, &|counted| accept(off_board + counted))
    }
}

impl Item {
    /// The cells that may fit, by the layout.
    fn possible_cells(&self, board: &Board, focus: Option<Cell>) -> u64 {
        let zone =
            if self.on_focus { focus.map_or(0, |cell| self.zone & 1 << cell) } else { self.zone };
        zone & ones(self.places).fold(0, |cells, place| cells | board.masks[place / 4])
    }

    /// The cells that may fit, each with the lanes in which it does.
    pub fn cells(
        &self,
        board: &Board,
        focus: Option<Cell>,
        logic: &mut Logic,
    ) -> SmallVec<[(usize, Lanes); 32]> {
        ones(self.possible_cells(board, focus))
            .map(|cell| (cell, board.contents[cell].fits(self.places, Lanes::ALL, logic)))
            .collect()
    }
}

/// The lanes in which one connected group of the `fitting` cells meets every zone, by flooding.
fn joined(
    fitting: &[(usize, Lanes)],
    links: &[(Cell, Cell)],
    zones: &[u64],
    logic: &mut Logic,
) -> Lanes {
    let possible = fitting.iter().fold(0u64, |cells, it| cells | 1 << it.0);
    if zones.iter().any(|zone| zone & possible == 0) {
        return Lanes::NONE;
    }
    let links = links.iter().map(|&(a, b)| (usize::from(a), usize::from(b)));
    let links: Vec<(usize, usize)> =
        links.filter(|&(a, b)| possible >> a & possible >> b & 1 == 1).collect();
    // With two zones it does not matter which cell of the first is joined to the second.
    let first = zones[0] & possible;
    let seeds: Vec<u64> =
        if zones.len() == 2 { vec![first] } else { ones(first).map(|it| 1 << it).collect() };
    let or = |a: Leaf, b: Leaf| zip(a, b, |a, b| a | b);
    let and = |a: Leaf, b: Leaf| zip(a, b, |a, b| a & b);
    logic.tabulate(fitting.iter().fold(0, |outer, it| outer | it.1.outer()), |logic, vector| {
        let mut fits = [[0; 8]; 64];
        fitting.iter().for_each(|&(cell, lanes)| fits[cell] = logic.at(lanes, vector));
        let joins = seeds.iter().map(|&seeds| {
            let reached = flood(&fits, &links, seeds);
            let meets = |&zone: &u64| ones(zone).map(|cell| reached[cell]).fold([0; 8], or);
            zones.iter().map(meets).fold([u64::MAX; 8], and)
        });
        joins.fold([0; 8], or)
    })
}

/// For each cell, the lanes in which it is connected to one of the `seeds`.
fn flood(fits: &[Leaf; 64], links: &[(usize, usize)], seeds: u64) -> [Leaf; 64] {
    let mut reached = [[0; 8]; 64];
    ones(seeds).for_each(|cell| reached[cell] = fits[cell]);
    loop {
        let mut gained = [0; 8];
        for (from, to) in links.iter().copied().chain(links.iter().rev().map(|&(a, b)| (b, a))) {
            let fresh = zip(zip(reached[from], fits[to], |a, b| a & b), reached[to], |a, b| a & !b);
            reached[to] = zip(reached[to], fresh, |a, b| a | b);
            gained = zip(gained, fresh, |a, b| a | b);
        }
        if is_zero(gained) {
            return reached;
        }
    }
}
