//! All the [stencils](super::stencil) of one pattern, and the questions that are asked of them.

use std::ops::ControlFlow;

use kalmar_bitboards::geometry::Cells;
use rustc_hash::FxHashMap;

use super::position::{LetterMask, Position, shifted_down, shifted_up};
use super::stencil::{Match, Selected, Stencil};
use crate::ground::board::Cell;
use crate::ground::letters::Letters;
use crate::ground::{Instance, Touch, needs_focus};

/// The instances of one pattern.
pub struct Matcher<const W: usize, const P: usize> {
    stencils: Vec<Stencil<W, P>>,
    /// The distinct masks of its tests.
    masks: Vec<LetterMask>,
    required: Vec<Requirement<W>>,
    /// If the pattern needs the focus: for each cell, the stencils and anchors that have it there.
    at_focus: Option<Vec<Vec<(u32, Cell)>>>,
    /// And for each cell, some letters and a zone that must have one if a match has the focus there.
    needs_at_focus: Vec<(LetterMask, Cells<W>)>,
}

/// What every instance of a pattern needs: so many cells of a zone that one mask selects.
struct Requirement<const W: usize> {
    mask_number: usize,
    zone: Cells<W>,
    fewest: u32,
}

impl<const W: usize, const P: usize> Matcher<W, P> {
    /// `None` if its stencils would take more than `bytes_left`.
    pub fn new(
        instances: &[Instance],
        any: Letters,
        cells: usize,
        bytes_left: &mut usize,
    ) -> Option<Self> {
        let at_focus = needs_focus(instances).then(|| vec![Vec::new(); cells]);
        let needs_at_focus = needs_at_focus(instances, any, at_focus.as_ref().map_or(0, Vec::len));
        *bytes_left = bytes_left.checked_sub(size_of_val(&needs_at_focus[..]))?;
        let (stencils, masks, required) = Default::default();
        let mut matcher = Matcher { stencils, masks, required, at_focus, needs_at_focus };
        let mut numbers: FxHashMap<Instance, usize> = FxHashMap::default();
        for instance in instances {
            let anchor = instance.touches.iter().map(|touch| touch.cell).min().unwrap_or(0);
            let number =
                *numbers.entry(shifted(instance, anchor)).or_insert(matcher.stencils.len());
            if number == matcher.stencils.len() {
                let stencil = Stencil::new(shifted(instance, anchor), any);
                *bytes_left = bytes_left.checked_sub(stencil.bytes())?;
                matcher.stencils.push(stencil);
            }
            matcher.stencils[number].anchors |= Cells::of(anchor.into());
            if let Some((at_focus, focus)) = matcher.at_focus.as_mut().zip(instance.needs_focus) {
                at_focus[usize::from(focus)].push((number as u32, anchor));
            }
        }
        matcher.number_masks();
        Some(matcher)
    }

    fn number_masks(&mut self) {
        let mut numbers: FxHashMap<Letters, u32> = FxHashMap::default();
        for stencil in &mut self.stencils {
            stencil.number_masks(|mask| {
                *numbers.entry(mask.letters).or_insert_with(|| {
                    self.masks.push(mask);
                    self.masks.len() as u32 - 1
                })
            });
        }
        let requirement = |(mask_number, mask): (usize, &LetterMask)| {
            let mut all = Requirement { mask_number, zone: Cells::EMPTY, fewest: u32::MAX };
            for Stencil { anchors, instance, .. } in &self.stencils {
                let touches = instance.touches.iter().filter(|touch| touch.fits == mask.letters);
                all.fewest = all.fewest.min(touches.clone().count() as u32);
                touches.for_each(|touch| all.zone |= shifted_up(*anchors, touch.cell));
            }
            (all.fewest > 0).then_some(all)
        };
        self.required = self.masks.iter().enumerate().filter_map(requirement).collect();
    }

    /// Fills in what its masks select, and tells whether it may have a match.
    #[inline(always)]
    fn select(&self, position: &Position<W, P>, selected: &mut Selected<W>) -> bool {
        W * P == 2 || self.select_all(position, selected)
    }

    #[inline(never)]
    fn select_all(&self, position: &Position<W, P>, selected: &mut Selected<W>) -> bool {
        self.masks.iter().for_each(|mask| selected.push(mask.cells(position)));
        self.required.iter().all(|&Requirement { mask_number, zone, fewest }| {
            let cells = selected[mask_number] & zone;
            !cells.is_empty() && (fewest == 1 || cells.count() >= fewest)
        })
    }

    /// Whether one of its stencils matches at an anchor, with no focus.
    pub fn holds_at(
        &self,
        Match { stencil, anchor }: Match<W, P>,
        position: &Position<W, P>,
    ) -> bool {
        let mut selected = Selected::new();
        self.at_focus.is_none()
            && self.select(position, &mut selected)
            && !stencil.matching(Cells::of(anchor.into()), position, &selected).is_empty()
    }

    /// Calls `each` with every match, until it breaks.
    #[inline(always)]
    pub fn matches<'a>(
        &'a self,
        position: &Position<W, P>,
        focus: Option<Cell>,
        mut each: impl FnMut(Match<'a, W, P>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        // One loop serves both kinds of pattern, so that `each` is inlined only once.
        let at_focus =
            self.at_focus.as_ref().map(|at| focus.map_or(&[][..], |it| &at[usize::from(it)]));
        let mut selected = Selected::new();
        if at_focus.is_some_and(<[_]>::is_empty) || !self.select(position, &mut selected) {
            return ControlFlow::Continue(());
        }
        let selected = &selected[..];
        for number in 0..at_focus.map_or(self.stencils.len(), <[_]>::len) {
            let (stencil, anchors) = match at_focus {
                Some(at) => (&self.stencils[at[number].0 as usize], Cells::of(at[number].1.into())),
                None => (&self.stencils[number], self.stencils[number].anchors),
            };
            for anchor in stencil.matching(anchors, position, selected).iter() {
                each(Match { stencil, anchor: anchor as Cell })?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Calls `each` with every stencil that matches without a focus, and its anchors.
    #[inline(never)]
    pub fn each_stencil<'a>(
        &'a self,
        position: &Position<W, P>,
        each: &mut dyn FnMut(&'a Stencil<W, P>, Cells<W>),
    ) {
        let mut selected = Selected::new();
        if self.at_focus.is_none() && self.select(position, &mut selected) {
            for stencil in &self.stencils {
                let anchors = stencil.matching(stencil.anchors, position, &selected);
                if !anchors.is_empty() {
                    each(stencil, anchors);
                }
            }
        }
    }

    /// The cells that matches write, of those whose `if` is tested at an `allowed` cell.
    #[inline(always)]
    pub fn written(
        &self,
        position: &Position<W, P>,
        focus: Option<Cell>,
        allowed: Option<Cells<W>>,
    ) -> Cells<W> {
        let mut cells = Cells::EMPTY;
        let mut selected = Selected::new();
        if let Some(at_focus) = &self.at_focus {
            let placed = focus.filter(|_| self.select(position, &mut selected));
            for &(number, anchor) in placed.map_or(&[][..], |it| &at_focus[usize::from(it)]) {
                let stencil = &self.stencils[number as usize];
                let is_match =
                    !stencil.matching(Cells::of(anchor.into()), position, &selected).is_empty()
                        & Match { stencil, anchor }.is_tested_within(allowed);
                let written = shifted_up(stencil.written, anchor);
                cells |= std::hint::select_unpredictable(is_match, written, Cells::EMPTY);
            }
            return cells;
        }
        self.each_stencil(position, &mut |stencil, mut anchors| {
            if let Some((allowed, tested_at)) = allowed.zip(stencil.instance.tested_at) {
                anchors &= shifted_down(allowed, tested_at);
            }
            stencil.written.iter().for_each(|cell| cells |= shifted_up(anchors, cell as Cell));
        });
        cells
    }

    /// The cells at which the `if` of some match is tested.
    #[inline(always)]
    pub fn tested(&self, position: &Position<W, P>, focus: Option<Cell>) -> Cells<W> {
        let mut cells = Cells::EMPTY;
        if self.at_focus.is_some() {
            let _ = self.matches(position, focus, |found| {
                cells |= found.tested_at().map_or(Cells::EMPTY, |cell| Cells::of(cell.into()));
                ControlFlow::Continue(())
            });
            return cells;
        }
        self.each_stencil(position, &mut |stencil, anchors| {
            cells |= shifted_up(anchors, stencil.instance.tested_at.unwrap_or(0));
        });
        cells
    }

    /// Whether it may have a match. If it needs the focus, that takes only a glance.
    #[inline(always)]
    pub fn may_match(&self, position: &Position<W, P>, focus: Option<Cell>) -> bool {
        if self.at_focus.is_none() {
            return self.has_match(position, focus);
        }
        let needs = focus.map(|cell| &self.needs_at_focus[usize::from(cell)]);
        needs.is_some_and(|(mask, zone)| !zone.is_empty() && mask.cells(position).meets(*zone))
    }

    pub fn stencils(&self) -> &[Stencil<W, P>] {
        &self.stencils
    }

    /// How many matches there are without a focus.
    #[inline(always)]
    pub fn count(&self, position: &Position<W, P>) -> usize {
        let mut selected = Selected::new();
        if self.at_focus.is_some() || !self.select(position, &mut selected) {
            return 0;
        }
        // A population count is slow, so disjoint sets of anchors are merged and counted together.
        let mut count = 0;
        let mut uncounted = Cells::EMPTY;
        for stencil in &self.stencils {
            let anchors = stencil.matching(stencil.anchors, position, &selected);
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
        let mut selected = Selected::new();
        if !self.select(position, &mut selected) {
            return false;
        }
        for stencil in &self.stencils {
            if !stencil.matching(stencil.anchors, position, &selected).is_empty() {
                return true;
            }
        }
        false
    }
}

/// An instance as it would be at anchor 0.
fn shifted(instance: &Instance, anchor: Cell) -> Instance {
    let touches = instance.touches.iter().map(|&Touch { cell, fits, write }| Touch {
        cell: cell - anchor,
        fits,
        write: write.with_cells(|from| from - anchor),
    });
    Instance {
        touches: touches.collect(),
        needs_focus: None,
        tested_at: instance.tested_at.map(|cell| cell - anchor),
        leaves_focus: instance.leaves_focus.map(|cell| cell - anchor),
    }
}

/// For each of so many `cells`, the fewest letters that all instances with the focus there look for,
/// and where they look. Those beside the focus come first, since a move has just filled that.
fn needs_at_focus<const W: usize>(
    instances: &[Instance],
    any: Letters,
    cells: usize,
) -> Vec<(LetterMask, Cells<W>)> {
    let mut by_focus = vec![Vec::new(); cells];
    for (focus, instance) in instances.iter().filter_map(|it| Some((it.needs_focus?, it))) {
        by_focus[usize::from(focus)].push(instance);
    }
    let need = |(focus, instances): (Cell, Vec<&Instance>)| {
        let at_focus = Letters(instances.iter().fold(0, |all, it| all | it.fits_at(focus).0));
        let beside = |fits: Letters| {
            let cell = |it: &&Instance| {
                let is_wanted = |touch: &&Touch| touch.fits == fits && touch.cell != focus;
                Some(usize::from(it.touches.iter().find(is_wanted)?.cell))
            };
            Some((fits, instances.iter().map(cell).collect::<Option<Cells<W>>>()?))
        };
        let first = instances.first().map_or(&[][..], |it| &it.touches);
        let needs = first.iter().filter_map(|touch| beside(touch.fits));
        let own = (at_focus, Cells::from_iter(instances.first().map(|_| usize::from(focus))));
        let (letters, zone) = needs.chain([own]).min_by_key(|it| it.0.count()).unwrap_or(own);
        (LetterMask::new(letters, any), zone)
    };
    (0..).zip(by_focus).map(need).collect()
}
