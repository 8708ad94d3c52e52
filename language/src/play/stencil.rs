//! Testing many instances at once.
//!
//! Instances that differ only by a shift of the cells' numbers share a *stencil*. Each lies at an
//! *anchor*, its lowest cell, and a few shifts and ANDs find all anchors at which it matches.

use std::ops::ControlFlow;

use kalmar_bitboards::geometry::Cells;
use rustc_hash::FxHashMap;

use super::position::{Picker, Position, lowered, raised};
use crate::ground::board::Cell;
use crate::ground::letters::Letters;
use crate::ground::{Instance, Touch, Write, needs_focus};

/// The instances of one pattern.
pub struct Matcher<const W: usize, const P: usize> {
    stencils: Vec<Stencil<W, P>>,
    /// If the pattern needs the focus: for each cell, the stencils and anchors that have it there.
    at_focus: Option<Vec<Vec<(u32, Cell)>>>,
}

pub struct Stencil<const W: usize, const P: usize> {
    anchors: Cells<W>,
    test: Test,
    more_tests: Box<[Test]>,
    /// What follows is as it would be at anchor 0.
    written: Cells<W>,
    put: Position<W, P>,
    copies: Box<[Copy<W>]>,
    pub instance: Instance,
}

/// Four cells that must hold one of some letters. Fewer are repeated, to spare a loop.
#[derive(Clone, Copy)]
struct Test {
    picker: Picker,
    cells: [Cell; 4],
    /// All ones if the first cell must hold none of the letters instead.
    inversion: u64,
}

/// Cells whose letters are all copied the same way: `from` lands on `to`, and the others alike.
struct Copy<const W: usize> {
    cells: Cells<W>,
    from: Cell,
    to: Cell,
}

/// A stencil at an anchor.
#[derive(Clone, Copy)]
pub struct Match<'a, const W: usize, const P: usize> {
    pub stencil: &'a Stencil<W, P>,
    pub anchor: Cell,
}

impl<const W: usize, const P: usize> Matcher<W, P> {
    /// `None` if its stencils would take more than is left of `room`, in bytes.
    pub fn new(
        instances: &[Instance],
        any: Letters,
        cells: usize,
        room: &mut usize,
    ) -> Option<Self> {
        let at_focus = needs_focus(instances).then(|| vec![Vec::new(); cells]);
        let mut matcher = Matcher { stencils: Vec::new(), at_focus };
        let mut numbers: FxHashMap<Instance, usize> = FxHashMap::default();
        for instance in instances {
            let anchor = instance.touches.iter().map(|touch| touch.cell).min().unwrap_or(0);
            let number =
                *numbers.entry(shifted(instance, anchor)).or_insert(matcher.stencils.len());
            if number == matcher.stencils.len() {
                let stencil = Stencil::new(shifted(instance, anchor), any);
                let copies = size_of_val(&*stencil.copies);
                *room =
                    room.checked_sub(size_of_val(&stencil) + copies + 64 * instance.touches.len())?;
                matcher.stencils.push(stencil);
            }
            matcher.stencils[number].anchors |= Cells::of(anchor.into());
            if let Some((at_focus, focus)) = matcher.at_focus.as_mut().zip(instance.needs_focus) {
                at_focus[usize::from(focus)].push((number as u32, anchor));
            }
        }
        Some(matcher)
    }

    /// Calls `each` with every match, until it breaks.
    #[inline(always)]
    pub fn matches<'a>(
        &'a self,
        position: &Position<W, P>,
        focus: Option<Cell>,
        mut each: impl FnMut(Match<'a, W, P>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let at_focus =
            self.at_focus.as_ref().map(|at| focus.map_or(&[][..], |it| &at[usize::from(it)]));
        for number in 0..at_focus.map_or(self.stencils.len(), <[_]>::len) {
            let (stencil, anchors) = match at_focus {
                Some(at) => (&self.stencils[at[number].0 as usize], Cells::of(at[number].1.into())),
                None => (&self.stencils[number], self.stencils[number].anchors),
            };
            for anchor in stencil.matching(anchors, position).iter() {
                each(Match { stencil, anchor: anchor as Cell })?;
            }
        }
        ControlFlow::Continue(())
    }

    /// How many matches there are without a focus.
    #[inline(always)]
    pub fn count(&self, position: &Position<W, P>) -> usize {
        if self.at_focus.is_some() {
            return 0;
        }
        // Counting ones is dear, so anchors pile up for as long as none comes twice.
        let mut count = 0;
        let mut uncounted = Cells::EMPTY;
        for stencil in &self.stencils {
            let anchors = stencil.matching(stencil.anchors, position);
            if anchors.meets(uncounted) {
                count += std::mem::take(&mut uncounted).count();
            }
            uncounted |= anchors;
        }
        (count + uncounted.count()) as usize
    }

    #[inline(always)]
    pub fn has_match(&self, position: &Position<W, P>, focus: Option<Cell>) -> bool {
        if self.at_focus.is_some() {
            return self.matches(position, focus, |_| ControlFlow::Break(())).is_break();
        }
        for stencil in &self.stencils {
            if !stencil.matching(stencil.anchors, position).is_empty() {
                return true;
            }
        }
        false
    }
}

/// An instance as it would be at anchor 0.
fn shifted(instance: &Instance, anchor: Cell) -> Instance {
    let touches = instance.touches.iter().map(|&Touch { cell, fits, write }| {
        let write = if let Write::Copy(from) = write { Write::Copy(from - anchor) } else { write };
        Touch { cell: cell - anchor, fits, write }
    });
    Instance {
        touches: touches.collect(),
        needs_focus: None,
        tested_at: instance.tested_at.map(|cell| cell - anchor),
        leaves_focus: instance.leaves_focus.map(|cell| cell - anchor),
    }
}

impl<const W: usize, const P: usize> Stencil<W, P> {
    fn new(instance: Instance, any: Letters) -> Self {
        let mut tests = Test::all(&instance, any).into_iter();
        let always = Test { picker: Picker::new(any), cells: [0; 4], inversion: 0 };
        let test = tests.next().unwrap_or(always);
        let more_tests = tests.collect();

        let mut written = Cells::EMPTY;
        let mut put = Position::empty(0, Default::default());
        let mut copies: Vec<Copy<W>> = Vec::new();
        for touch in instance.touches.iter().filter(|touch| touch.write != Write::Keep) {
            written |= Cells::of(touch.cell.into());
            if let Write::Put(letter) = touch.write {
                put.put(touch.cell, letter);
            } else if let Write::Copy(from) = touch.write {
                let (cells, to) = (Cells::of(from.into()), touch.cell);
                match copies.iter_mut().find(|copy| copy.to + from == copy.from + to) {
                    Some(copy) => copy.cells |= cells,
                    None => copies.push(Copy { cells, from, to }),
                }
            }
        }
        let copies = copies.into();
        Stencil { anchors: Cells::EMPTY, test, more_tests, written, put, copies, instance }
    }

    #[inline(always)]
    fn matching(&self, anchors: Cells<W>, position: &Position<W, P>) -> Cells<W> {
        let mut anchors = self.test.narrow(anchors, position);
        // Whether anchors are left is hard to predict, so it is asked only where it can save work.
        if !self.more_tests.is_empty() && !anchors.is_empty() {
            for test in &self.more_tests {
                anchors = test.narrow(anchors, position);
            }
        }
        anchors
    }
}

impl Test {
    fn all(instance: &Instance, any: Letters) -> Vec<Test> {
        let tested = instance.touches.iter().filter(|it| it.fits != any);
        let mut tested: Vec<_> = tested.map(|it| (it.fits, false, it.cell)).collect();
        // The empty cell comes first, since it is the rarer when there are many moves to make.
        tested.sort_unstable();
        // It may share a test with the cells that must not be empty.
        if let Some(&(fits, _, cell)) = tested.first()
            && let Some(at) = tested.iter().position(|it| it.0.0 == any.0 & !fits.0)
        {
            tested.insert(at, (tested[at].0, true, cell));
            tested.remove(0);
        }
        let runs = tested.chunk_by(|a, b| a.0 == b.0).flat_map(|run| run.chunks(4));
        let test = |run: &[(Letters, bool, Cell)]| Test {
            picker: Picker::new(run[0].0),
            cells: std::array::from_fn(|at| run[at.min(run.len() - 1)].2),
            inversion: u64::from(run[0].1).wrapping_neg(),
        };
        runs.map(test).collect()
    }

    #[inline(always)]
    fn narrow<const W: usize, const P: usize>(
        &self,
        anchors: Cells<W>,
        position: &Position<W, P>,
    ) -> Cells<W> {
        let fitting = self.picker.cells(position);
        let first = lowered(fitting, self.cells[0]) ^ Cells::from_words([self.inversion; W]);
        let others = self.cells[1..].iter();
        others.fold(anchors & first, |anchors, &cell| anchors & lowered(fitting, cell))
    }
}

impl<const W: usize, const P: usize> Match<'_, W, P> {
    /// The position with the rule's result written into it.
    #[inline(always)]
    pub fn apply(self, position: &Position<W, P>) -> Position<W, P> {
        let Match { stencil, anchor } = self;
        let written = raised(stencil.written, anchor);
        let mut after = *position;
        for (plane, &put) in after.planes.iter_mut().zip(&stencil.put.planes) {
            *plane = (*plane - written) | raised(put, anchor);
        }
        for &Copy { cells, from, to } in &stencil.copies {
            for (plane, &before) in after.planes.iter_mut().zip(&position.planes) {
                let copied = before & raised(cells, anchor);
                *plane |= lowered(raised(copied, to.saturating_sub(from)), from.saturating_sub(to));
            }
        }
        after
    }

    #[inline(always)]
    pub fn tested_at(self) -> Option<Cell> {
        self.stencil.instance.tested_at.map(|cell| cell + self.anchor)
    }

    #[inline(always)]
    pub fn leaves_focus(self) -> Option<Cell> {
        self.stencil.instance.leaves_focus.map(|cell| cell + self.anchor)
    }

    /// The cells that it covers.
    pub fn cover(self) -> Cells<W> {
        self.stencil.instance.touches.iter().map(|it| usize::from(it.cell + self.anchor)).collect()
    }
}
