//! Testing many instances at once.
//!
//! Instances that differ only by a shift of the cells' numbers share a *probe*. Each lies at an
//! *anchor*, its lowest cell, and a few shifts and ANDs find all anchors at which it matches.
//! Probes that have the same effect share a *stencil*, so one loop plays all their matches: a disc
//! that drops has a probe for each height, and one stencil.

use std::collections::hash_map::Entry;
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
    /// If the pattern needs the focus: for each cell, the instances that have it there.
    at_focus: Option<Vec<Vec<Place>>>,
}

/// Where an instance is found.
#[derive(Clone, Copy)]
struct Place {
    stencil: u32,
    probe: u32,
    anchor: Cell,
}

pub struct Stencil<const W: usize, const P: usize> {
    probes: Vec<Probe<W>>,
    /// What follows is as it would be at anchor 0.
    written: Cells<W>,
    put: Position<W, P>,
    copies: Box<[Copy<W>]>,
    pub effect: Instance,
}

struct Probe<const W: usize> {
    anchors: Cells<W>,
    /// How far the stencil's anchor lies above the probe's.
    lead: Cell,
    test: Test,
    more_tests: Box<[Test]>,
}

/// Four cells that must hold one of some letters. Fewer are repeated, to spare a loop.
#[derive(Clone, Copy)]
struct Test {
    picker: Picker,
    cells: [Cell; 4],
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
    /// `None` if its stencils would take more than is left of `room`, in bytes. Matches that are
    /// `counted` stay apart unless they cover the same cells.
    pub fn new(
        instances: &[Instance],
        counted: bool,
        any: Letters,
        cells: usize,
        room: &mut usize,
    ) -> Option<Self> {
        let at_focus = needs_focus(instances).then(|| vec![Vec::new(); cells]);
        let mut matcher = Matcher { stencils: Vec::new(), at_focus };
        let mut stencils: FxHashMap<Instance, usize> = FxHashMap::default();
        let mut probes: FxHashMap<Instance, (usize, usize)> = FxHashMap::default();
        for instance in instances {
            let anchor = lowest(instance);
            let (stencil, probe) = match probes.entry(shifted(instance, anchor)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    let effect = effect(new.key(), counted, any);
                    let lead = lowest(&effect);
                    let effect = shifted(&effect, lead);
                    let number = *stencils.entry(effect.clone()).or_insert(matcher.stencils.len());
                    if number == matcher.stencils.len() {
                        matcher.stencils.push(Stencil::new(effect));
                    }
                    let stencil = &mut matcher.stencils[number];
                    let bytes = size_of_val(stencil) + size_of_val(&*stencil.copies);
                    *room = room.checked_sub(bytes + 64 * instance.touches.len())?;
                    stencil.probes.push(Probe::new(new.key(), lead, any));
                    *new.insert((number, stencil.probes.len() - 1))
                }
            };
            matcher.stencils[stencil].probes[probe].anchors |= Cells::of(anchor.into());
            if let Some((at_focus, focus)) = matcher.at_focus.as_mut().zip(instance.needs_focus) {
                let place = Place { stencil: stencil as u32, probe: probe as u32, anchor };
                at_focus[usize::from(focus)].push(place);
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
                Some(places) => self.matching_at(places[number], position),
                None => (&self.stencils[number], self.stencils[number].matching(position)),
            };
            for anchor in anchors.iter() {
                each(Match { stencil, anchor: anchor as Cell })?;
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn matching_at(&self, place: Place, position: &Position<W, P>) -> (&Stencil<W, P>, Cells<W>) {
        let stencil = &self.stencils[place.stencil as usize];
        let probe = &stencil.probes[place.probe as usize];
        (stencil, probe.matching(Cells::of(place.anchor.into()), position))
    }

    #[inline(always)]
    pub fn has_match(&self, position: &Position<W, P>, focus: Option<Cell>) -> bool {
        if self.at_focus.is_some() {
            return self.matches(position, focus, |_| ControlFlow::Break(())).is_break();
        }
        self.stencils.iter().any(|stencil| !stencil.matching(position).is_empty())
    }
}

/// The lowest cell that an instance speaks of.
fn lowest(instance: &Instance) -> Cell {
    let sources = instance.touches.iter().filter_map(|touch| match touch.write {
        Write::Copy(from) => Some(from),
        _ => None,
    });
    let cells = instance.touches.iter().map(|touch| touch.cell).chain(sources);
    cells.chain(instance.tested_at).chain(instance.leaves_focus).min().unwrap_or(0)
}

/// An instance without what only decides whether it matches.
fn effect(instance: &Instance, counted: bool, any: Letters) -> Instance {
    let writes = |touch: &Touch| touch.write != Write::Keep;
    let keeps_all = counted || !instance.touches.iter().any(writes);
    let touches = instance.touches.iter().filter(|touch| keeps_all || writes(touch));
    Instance { touches: touches.map(|&touch| Touch { fits: any, ..touch }).collect(), ..*instance }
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
    fn new(effect: Instance) -> Self {
        let mut written = Cells::EMPTY;
        let mut put = Position::empty(0, Default::default());
        let mut copies: Vec<Copy<W>> = Vec::new();
        for touch in effect.touches.iter().filter(|touch| touch.write != Write::Keep) {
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
        Stencil { probes: Vec::new(), written, put, copies: copies.into(), effect }
    }

    #[inline(always)]
    fn matching(&self, position: &Position<W, P>) -> Cells<W> {
        let found = self.probes.iter().map(|probe| probe.matching(probe.anchors, position));
        found.fold(Cells::EMPTY, |all, anchors| all | anchors)
    }
}

impl<const W: usize> Probe<W> {
    fn new(instance: &Instance, lead: Cell, any: Letters) -> Self {
        let mut tested: Vec<&Touch> = instance.touches.iter().filter(|it| it.fits != any).collect();
        // The empty cell comes first, since it is the rarer when there are many moves to make.
        tested.sort_by_key(|touch| touch.fits);
        let runs = tested.chunk_by(|a, b| a.fits == b.fits).flat_map(|run| run.chunks(4));
        let mut tests = runs.map(|run| Test {
            picker: Picker::new(run[0].fits),
            cells: std::array::from_fn(|at| run[at % run.len()].cell),
        });
        let test = tests.next().unwrap_or(Test { picker: Picker::new(any), cells: [0; 4] });
        Probe { anchors: Cells::EMPTY, lead, test, more_tests: tests.collect() }
    }

    /// The stencil's anchors for those of its own `anchors` at which it matches.
    #[inline(always)]
    fn matching<const P: usize>(&self, anchors: Cells<W>, position: &Position<W, P>) -> Cells<W> {
        let mut anchors = self.test.narrow(anchors, position);
        // On one word, the tests cost less than a branch that is guessed wrong.
        if W == 1 || !anchors.is_empty() {
            for test in &self.more_tests {
                anchors = test.narrow(anchors, position);
            }
        }
        raised(anchors, self.lead)
    }
}

impl Test {
    #[inline(always)]
    fn narrow<const W: usize, const P: usize>(
        &self,
        anchors: Cells<W>,
        position: &Position<W, P>,
    ) -> Cells<W> {
        let fitting = self.picker.cells(position);
        self.cells.iter().fold(anchors, |anchors, &cell| anchors & lowered(fitting, cell))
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
        self.stencil.effect.tested_at.map(|cell| cell + self.anchor)
    }

    #[inline(always)]
    pub fn leaves_focus(self) -> Option<Cell> {
        self.stencil.effect.leaves_focus.map(|cell| cell + self.anchor)
    }

    /// The cells that it covers, if matches are counted.
    pub fn cover(self) -> Cells<W> {
        self.stencil.effect.touches.iter().map(|it| usize::from(it.cell + self.anchor)).collect()
    }
}
