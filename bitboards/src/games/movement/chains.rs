//! Chains of jumps, each over one adjacent piece to the empty cell behind it.
//!
//! A jump goes an even number of steps, so a chain never lands where it has jumped and never
//! jumps its origin. Thus the cell reached and the pieces taken are all that a chain need remember.

use std::collections::VecDeque;

use super::distinct::SmallSet;
use crate::geometry::{Cells, Diagram, Direction, Stones};

/// A whole move of one piece, whatever its path. A plain step is a chain without a jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Chain<const N: usize> {
    pub from: usize,
    pub to: usize,
    pub taken: Cells<N>,
}

impl<const N: usize> Chain<N> {
    pub fn step(from: usize, to: usize) -> Self {
        Chain { from, to, taken: Cells::EMPTY }
    }

    /// The position after the side to move has played it.
    #[inline]
    pub fn played(&self, stones: &Stones<N>) -> Stones<N> {
        stones.after(stones.mine().without(self.from).with(self.to), stones.theirs() - self.taken)
    }
}

/// For each cell, the jumps from it as `(over, to)`.
pub(super) struct Jumps(Vec<Vec<(usize, usize)>>);

impl Jumps {
    /// The jumps in `directions` of which both halves lead to `neighbours`.
    pub fn new<const N: usize>(
        diagram: &Diagram,
        directions: &[Direction],
        neighbours: &[Cells<N>],
    ) -> Jumps {
        let step =
            |from: usize, way| diagram.step(from, way).filter(|&to| neighbours[from].has(to));
        let jump = |from, way| step(from, way).and_then(|over| Some((over, step(over, way)?)));
        let jumps = |from| directions.iter().filter_map(|&way| jump(from, way)).collect();
        Jumps((0..diagram.len()).map(jumps).collect())
    }
}

/// What one position offers to a jumper.
#[derive(Clone, Copy)]
pub(super) struct JumpContext<'a, const N: usize> {
    pub jumps: &'a Jumps,
    /// Where it may land, besides its origin.
    pub landings: Cells<N>,
    /// The pieces that stay when they are jumped.
    pub hurdles: Cells<N>,
    /// The pieces that are taken when they are jumped.
    pub prey: Cells<N>,
    /// The landings that end a chain.
    pub stops: Cells<N>,
}

impl<const N: usize> JumpContext<'_, N> {
    /// Calls `each` with one chain for every result that the `jumpers` can reach. A chain may stop
    /// after any jump, but ends on its origin only if it has taken something.
    pub fn chains(&self, jumpers: Cells<N>, mut each: impl FnMut(Chain<N>)) {
        // Two pieces that come home with the same catch leave the same board.
        let mut round_trips = SmallSet::new();
        let mut offer = |chain: Chain<N>| {
            if chain.to != chain.from || round_trips.insert(chain.taken) {
                each(chain);
            }
        };
        for from in jumpers.iter() {
            self.explore(Chain::step(from, from), &mut SmallSet::new(), &mut offer);
        }
    }

    fn explore(
        &self,
        chain: Chain<N>,
        seen: &mut SmallSet<Chain<N>>,
        each: &mut impl FnMut(Chain<N>),
    ) {
        for next in self.onward(chain) {
            if (next.to != next.from || !next.taken.is_empty()) && seen.insert(next) {
                each(next);
                self.explore(next, seen, each);
            }
        }
    }

    /// The chains that are one jump longer.
    #[inline]
    pub fn onward(&self, chain: Chain<N>) -> impl Iterator<Item = Chain<N>> {
        let has_ended = chain.to != chain.from && self.stops.has(chain.to);
        let jumps: &[_] = if has_ended { &[] } else { &self.jumps.0[chain.to] };
        jumps.iter().filter_map(move |&(over, to)| {
            let takes = self.prey.has(over) && !chain.taken.has(over);
            let clears = takes || self.hurdles.has(over);
            (clears && (self.landings.has(to) || to == chain.from)).then(|| {
                let taken = if takes { chain.taken.with(over) } else { chain.taken };
                Chain { from: chain.from, to, taken }
            })
        })
    }

    /// The cells of a shortest path, joined by `x` for a capture and by `-` otherwise.
    pub fn name(&self, diagram: &Diagram, chain: Chain<N>) -> String {
        let (from, to) = (diagram.name(chain.from), diagram.name(chain.to));
        let context = JumpContext { prey: chain.taken, ..*self };
        let Some(path) = context.shortest_path(chain) else {
            return format!("{from}-{to}");
        };
        path.windows(2)
            .fold(from, |name, jump| name + joint(jump[0], jump[1]) + &diagram.name(jump[1].to))
    }

    /// The fewest stages that lead from a chain's origin to its end. A step has none.
    fn shortest_path(&self, goal: Chain<N>) -> Option<Vec<Chain<N>>> {
        // Breadth first. Each chain is listed with the place of the one that it extends.
        let mut found = vec![(Chain::step(goal.from, goal.from), None)];
        let mut seen = SmallSet::new();
        let mut head = 0;
        while found.get(head)?.0 != goal {
            let onward = self.onward(found[head].0).filter(|&next| seen.insert(next));
            found.extend(onward.map(|next| (next, Some(head))));
            head += 1;
        }
        let places = std::iter::successors(Some(head), |&place| found[place].1);
        let mut path: Vec<_> = places.map(|place| found[place].0).collect();
        path.reverse();
        Some(path)
    }

    /// Calls `each` with the cells of every path that the side to move can jump along, and with its
    /// result. Paths can be too many to list, so the shortest come first.
    pub fn routes(
        &self,
        diagram: &Diagram,
        stones: &Stones<N>,
        each: &mut dyn FnMut(String, Stones<N>),
    ) {
        const MAX_ROUTES: usize = 4000;
        let origins = stones.mine().iter().map(|from| vec![Chain::step(from, from)]);
        let mut paths: VecDeque<Vec<Chain<N>>> = origins.collect();
        for _ in 0..MAX_ROUTES {
            let Some(path) = paths.pop_front() else { return };
            let head = path[path.len() - 1];
            if path.len() > 1 {
                let names: Vec<String> = path.iter().map(|chain| diagram.name(chain.to)).collect();
                each(names.join(" "), head.played(stones));
            }
            let onward = self.onward(head).filter(|next| !path.contains(next));
            paths.extend(onward.map(|next| [&path[..], &[next]].concat()));
        }
    }

    /// The position after the side to move has played the chain that `text` spells: by any of its
    /// paths, or else by its two ends.
    pub fn follow(&self, diagram: &Diagram, text: &str, stones: &Stones<N>) -> Option<Stones<N>> {
        let chain =
            self.along(diagram, text, stones).or_else(|| self.between(diagram, text, stones));
        Some(chain?.played(stones))
    }

    /// The only chain with the two ends of a text such as `a1xe5`, which has `x` for a capture.
    fn between(&self, diagram: &Diagram, ends: &str, stones: &Stones<N>) -> Option<Chain<N>> {
        let (from, to) = ends.split_once(['x', '-'])?;
        let (from, to) = (diagram.named(from)?, diagram.named(to)?);
        let mut fitting = Vec::new();
        self.chains(stones.mine() & Cells::of(from), |chain| {
            let is_signed = chain.taken.is_empty() == ends.contains('-');
            fitting.extend((chain.to == to && is_signed).then_some(chain));
        });
        fitting.pop().filter(|_| fitting.is_empty())
    }

    /// The chain that jumps along `path`, if the side to move can.
    fn along(&self, diagram: &Diagram, path: &str, stones: &Stones<N>) -> Option<Chain<N>> {
        let mut cells = path.split(['x', '-']).map(|name| diagram.named(name));
        let from = cells.next()?.filter(|&from| stones.mine().has(from))?;
        let mut jumps = path.matches(['x', '-']).zip(cells);
        jumps.try_fold(Chain::step(from, from), |head, (sign, to)| {
            self.onward(head).find(|&next| Some(next.to) == to && joint(head, next) == sign)
        })
    }
}

fn joint<const N: usize>(before: Chain<N>, after: Chain<N>) -> &'static str {
    if before.taken == after.taken { "-" } else { "x" }
}
