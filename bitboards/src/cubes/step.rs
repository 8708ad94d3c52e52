//! Moves between cubes, and the sets of lanes in which they are legal.

use super::lanes::{ones, submasks};
use super::{Filter, Layout, Leaf};

/// The most axes that a cube may have.
pub const MAX_AXES: u32 = 30;
/// The source of a child axis that no parent axis feeds.
pub const CONSTANT: u8 = u8::MAX;

/// A set of lanes: those with given values on some axes, and with a bounded number of ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guard {
    /// The axes that are given.
    #[doc(hidden)]
    pub fixed: u32,
    /// Their values, and zero elsewhere.
    #[doc(hidden)]
    pub value: u32,
    /// The fewest and the most ones, over all axes.
    #[doc(hidden)]
    pub ones: (i8, i8),
}

impl Guard {
    /// Every lane.
    pub const ALL: Guard = Guard { fixed: 0, value: 0, ones: (0, i8::MAX) };

    /// The lanes of this guard that also have `value` on `axes`, which it does not fix yet.
    #[doc(hidden)]
    #[inline]
    pub fn fixing(self, axes: u32, value: u32) -> Guard {
        Guard { fixed: self.fixed | axes, value: self.value | value & axes, ..self }
    }

    /// The same axes fixed, with from `fewest` to `most` ones: in a game of stones, with so many
    /// pieces of the mover.
    pub fn counting(self, fewest: u32, most: u32) -> Guard {
        Guard { ones: (fewest.min(64) as i8, most.min(64) as i8), ..self }
    }

    /// Whether it limits the number of ones.
    #[doc(hidden)]
    #[inline]
    pub fn counts(self) -> bool {
        self.ones != Guard::ALL.ones
    }

    /// Whether a lane is in the set.
    #[doc(hidden)]
    #[inline]
    pub fn holds(self, lane: u32) -> bool {
        lane & self.fixed == self.value
            && (self.ones.0..=self.ones.1).contains(&(lane.count_ones() as i8))
    }

    /// The guard within the slab of lanes from `first` that differ only on the lowest `axes`,
    /// unless it fixes a higher axis otherwise.
    #[doc(hidden)]
    #[inline]
    pub fn within(self, first: u32, axes: u32) -> Option<Guard> {
        let low = (1 << axes) - 1;
        let guard = Guard { fixed: self.fixed & low, value: self.value & low, ..self };
        ((first ^ self.value) & self.fixed & !low == 0)
            .then(|| guard.with_more_ones(-(first.count_ones() as i8)))
    }

    #[inline]
    fn with_more_ones(self, more: i8) -> Guard {
        let ones = (self.ones.0.saturating_add(more), self.ones.1.saturating_add(more));
        if self.counts() { Guard { ones, ..self } } else { self }
    }
}

/// A move, played in every lane that passes a guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// The lanes where it is legal. If this limits their ones, `flips` has all or none of the
    /// axes that have a source.
    pub when: Guard,
    /// It is legal only in those of them that pass this too. That is not carried to a child, so a
    /// reversed step's filter is still on the lanes of the parent.
    pub filter: Filter,
    /// How many tiers further on it leads.
    pub onward: u32,
    /// The symmetry that takes the stored child to the one that the move leads to, where a game's
    /// views need that.
    pub frame: u8,
    /// Whether it is a ply after which the same side moves again. Such a step leaves its tier.
    pub keeps_turn: bool,
    /// The layout that it leads to.
    pub child: Layout,
    /// The parent axis that each child axis copies, no two the same, or [`CONSTANT`] for zero.
    pub sources: [u8; 32],
    /// The child axes that are then complemented.
    pub flips: u32,
}

impl Step {
    /// A step in every lane to lane 0 of layout 0 of the same tier, to make others from.
    pub const STAY: Step = Step {
        when: Guard::ALL,
        filter: Filter::ALL,
        onward: 0,
        frame: 0,
        keeps_turn: false,
        child: 0,
        sources: [CONSTANT; 32],
        flips: 0,
    };

    /// Whether it is legal in a lane.
    pub fn is_legal(&self, leaves: &[Leaf], lane: u32) -> bool {
        self.when.holds(lane) && self.filter.holds(leaves, lane)
    }

    /// The child lane of a parent lane.
    #[inline(always)]
    pub fn apply(&self, lane: u32) -> u32 {
        // No lane has bit 31, so a constant needs no branch, and the loop is done in vectors.
        let mut child = self.flips;
        for to in 0..32 {
            child ^= (lane >> (self.sources[to] % 32) & 1) << to;
        }
        child
    }

    /// The step from a slab, as in [`Guard::within`]: the higher axes become constants.
    #[inline]
    pub fn within(&self, first: u32, axes: u32) -> Option<Step> {
        let sources = self.sources.map(|from| if u32::from(from) < axes { from } else { CONSTANT });
        Some(Step {
            when: self.when.within(first, axes)?,
            sources,
            flips: self.apply(first),
            ..*self
        })
    }

    /// Appends the steps from the child's lanes back to those of the parent that lead to them: one
    /// for each value of the parent axes that are neither copied nor fixed. `child` is left as it is.
    ///
    /// A parent axis is of one of three kinds, and each is known from the child's lane:
    ///
    /// - A *copied* axis is its child axis, with the flip undone. If the guard fixes it, the
    ///   reversed guard fixes that child axis instead.
    /// - One that is only *fixed* has the guard's value.
    /// - A *lost* axis may have been anything, so each choice gets a step of its own.
    ///
    /// A child lane has a parent at all only if its constant axes hold their constants, which the
    /// reversed guard also demands. So every legal pair of lanes is joined by exactly one step.
    ///
    /// A limit on the parent's ones carries over as well. Take away the ones of the axes that are
    /// not copied, which a step knows. The rest are on the copied axes, so they are the child's
    /// ones there or, if all those are flipped, its zeros. Then add the child's constant ones.
    /// That is why such a step may not flip some copied axes and leave others.
    #[inline(always)]
    pub fn reverse(&self, parent_axes: u32, child_axes: u32, out: &mut Vec<Step>) {
        // It is made in place: copying bytes that have just been written would wait for each.
        let first = out.len();
        let sources = &mut out.push_mut(Step { sources: [CONSTANT; 32], ..*self }).sources;
        let mut flips = 0u32;
        let mut copied = 0u32;
        let mut constant = 0;
        // A constant is taken for a copy of axis 31, which no cube has, so that it needs no branch.
        for (to, &source) in (0..child_axes).zip(&self.sources) {
            let from = source % 32;
            sources[usize::from(from)] = to as u8;
            flips |= (self.flips >> to & 1) << from;
            copied |= 1 << from;
            constant |= u32::from(source == CONSTANT) << to;
        }
        sources[31] = CONSTANT;
        copied &= !(1 << 31);
        flips &= copied;
        let mut when = Guard::ALL.fixing(constant, self.flips);
        for from in ones(self.when.fixed & copied) {
            let value = (self.when.value ^ flips) >> from & 1;
            when = when.fixing(1 << sources[from], value << sources[from]);
        }
        let constant_ones = (self.flips & constant).count_ones() as i8;
        for choice in submasks(((1 << parent_axes) - 1) & !copied & !self.when.fixed) {
            let uncopied = choice | self.when.value & !copied;
            if self.when.counts() {
                let (fewest, most) = self.when.with_more_ones(-(uncopied.count_ones() as i8)).ones;
                let all = copied.count_ones() as i8;
                let (fewest, most) =
                    if flips == 0 { (fewest, most) } else { (all - most, all - fewest) };
                when.ones = (fewest + constant_ones, most + constant_ones);
            }
            let back = if choice == 0 { &mut out[first] } else { out.push_mut(out[first]) };
            back.when = when;
            back.flips = flips | uncopied;
        }
    }
}
