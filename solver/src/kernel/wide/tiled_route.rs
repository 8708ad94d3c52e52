//! Compiling a map with several trades into passes of byte shuffles: one for each trade, and at
//! least one in each phase.
//!
//! # Why it is right
//!
//! An axis is known here by the target axis that it is to become. The router plays the passes on
//! these names, and keeps this true: *the bit at some coordinates of the tile is the source's bit
//! for the target lanes that have those coordinates on the named axes*. It holds at the start,
//! since the reads and the first pass to reach a place apply its flip. A constant axis has no
//! name: that pass has a zero column for it, and so copies the half that the flip selects over the
//! other, which leaves the place *vacant*. Shuffles, trades and transpositions only move names, and
//! a vacant place can stand for any target axis that the source lacks. At the end every name is in
//! its own place, which is the definition of a pull.
//!
//! It remains to see that the router never runs out of places.
//!
//! - At most three of the six places hold an axis that is to be a bit, so phase 1 can park three
//!   others. Phase 2 then sees all that is to be a bit, or else can let it enter.
//! - Each of the three final bits needs a place in phase 2: its own axis, or a vacancy. Places that
//!   hold other axes below 9 cannot be freed, but there are at most six such axes, and phase 1 has
//!   parked three of them, or all that were in its places. So at most three places are held, and
//!   the others are vacant, or can be freed by a trade.
//! - In phase 3 the six places have only the six axes from 3 to 8 to hold, so while one of them has
//!   yet to enter, some place is vacant or has an axis that is to leave.

use kalmar_bitboards::internal::CONSTANT;

use super::{INNER, MAX_OUTER, Pass, SECOND, Trades};
use crate::kernel::take_lowest;

/// Nine trades, and two phases without one.
const MAX_PASSES: usize = 11;
/// A tile of fewer axes takes more in, so that each pass has a loop worth entering.
const TILE_AXES: u8 = 4;
/// A place in the vector along which nothing varies.
const VACANT: u8 = CONSTANT;

/// The passes, and the outer axes around them.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct TiledRoute {
    /// The number of passes up to the end of each phase.
    pub phase_ends: [u8; 3],
    pub entering: u8,
    pub leaving: u8,
    /// How many axes are outer in both cubes, and how many of those a tile spans.
    pub carried: u8,
    pub batched: u8,
    pub passes: [Pass; MAX_PASSES],
    /// The source's outer axes: those batched, those entering (the first last), the other carried.
    pub reads: [u8; MAX_OUTER],
    /// The target's outer axes: those leaving (the first last), then the carried.
    pub writes: [u8; MAX_OUTER],
}

impl TiledRoute {
    #[inline(always)]
    pub fn tiles(&self) -> usize {
        1 << (self.carried - self.batched)
    }

    #[inline(always)]
    pub(super) fn new(targets: &[u8; 32], trades: Trades) -> TiledRoute {
        let mut router = Router::new(targets, trades);

        router.trade_if_due(3);
        router.park();
        router.transpose(0, [0, 1, 2].map(|bit| targets[bit]));

        let parked = router.parked;
        let mut traded = false;
        router.reserved = (!router.named & 7).count_ones();
        while router.entering & 7 != 0 || router.vacancies() < router.reserved {
            if std::mem::replace(&mut traded, true) {
                router.end_pass();
            }
            router.trade(router.entering & 7 != 0);
        }
        if !traded {
            router.trade_if_due(2);
        }
        router.gather_bits();
        router.transpose(1, parked);
        router.reserved = 0;

        while router.trades_left() > 0 {
            router.trade(router.entering != 0);
            if router.trades_left() > 0 {
                router.end_pass();
            }
        }
        router.finish()
    }
}

/// A route under construction.
struct Router {
    route: TiledRoute,
    passes: usize,
    /// The axis in each of the six places that a shuffle reaches, and its column in this pass.
    axes: [u8; 6],
    columns: [u8; 6],
    leaving_column: u8,
    parked: [u8; 3],
    /// The target axes that the source has at all, and those that have yet to enter.
    named: u32,
    entering: u32,
    /// The source's outer axis for each inner axis that enters.
    enters_from: [u8; INNER as usize],
    /// How many have yet to leave.
    leaving: u8,
    /// The vacant places that phase 2 must end with: one for each bit axis that nothing feeds.
    reserved: u32,
}

impl Router {
    #[inline(always)]
    fn new(targets: &[u8; 32], trades: Trades) -> Router {
        let (inner, outer) = targets.split_at(INNER.into());
        let [entering, leaving, carried] =
            [trades.entering, trades.leaving, trades.carried].map(|set| set.count_ones() as u8);
        let batched = carried.min(TILE_AXES.saturating_sub(entering.max(leaving)));
        let mut route = TiledRoute {
            phase_ends: [0; 3],
            entering,
            leaving,
            carried,
            batched,
            passes: Default::default(),
            reads: [0; MAX_OUTER],
            writes: [0; MAX_OUTER],
        };
        let mut enters_from = [0; INNER as usize];
        let mut seen = 0;
        let used = (0..).zip(outer).filter(|&(_, &target)| target != CONSTANT);
        for (from, &target) in used.take((entering + carried).into()) {
            if target < INNER {
                enters_from[usize::from(target)] = from;
            } else {
                let slot = if seen < batched { seen } else { entering + seen };
                route.reads[usize::from(slot)] = from;
                route.writes[usize::from(leaving + seen)] = target - INNER;
                seen += 1;
            }
        }
        let mut router = Router {
            route,
            passes: 0,
            axes: std::array::from_fn(|place| inner[3 + place]),
            columns: [0; 6],
            leaving_column: 0,
            parked: [VACANT; 3],
            named: trades.named,
            entering: trades.entering,
            enters_from,
            leaving,
            reserved: 0,
        };
        router.begin_pass();
        router
    }

    /// The set of places whose axis passes a test.
    #[inline(always)]
    fn places(&self, test: impl Fn(u8) -> bool) -> u32 {
        (0..6).fold(0, |places, place| places | u32::from(test(self.axes[place])) << place)
    }

    #[inline(always)]
    fn vacancies(&self) -> u32 {
        self.places(|axis| axis == VACANT).count_ones()
    }

    #[inline(always)]
    fn trades_left(&self) -> u32 {
        self.entering.count_ones() + u32::from(self.leaving)
    }

    /// Trades in this pass unless that would cost more than waiting. An axis that enters a vacant
    /// place halves the tile, so that is best done early, and one that leaves alone doubles it.
    #[inline(always)]
    fn trade_if_due(&mut self, phases_left: u8) {
        let entering = self.entering.count_ones() as u8;
        let can_leave = self.places(|axis| (INNER..VACANT).contains(&axis)) != 0;
        let can_halve = entering > self.leaving && self.vacancies() > self.reserved;
        if can_halve || can_leave && (entering > 0 || self.leaving >= phases_left) {
            self.trade(entering > 0);
        }
    }

    /// Lets the lowest axis that is to enter do so, or an axis leave, or both.
    #[inline(always)]
    fn trade(&mut self, enter: bool) {
        let leavers = self.places(|axis| (INNER..VACANT).contains(&axis));
        let vacant = self.places(|axis| axis == VACANT);
        let halves = enter
            && self.vacancies() > self.reserved
            && self.entering.count_ones() > self.leaving.into();
        let place = if halves || leavers == 0 { vacant } else { leavers }.trailing_zeros() as usize;
        if self.axes[place] != VACANT {
            self.leaving -= 1;
            self.route.writes[usize::from(self.leaving)] = self.axes[place] - INNER;
            self.leaving_column = self.columns[place];
        }
        self.axes[place] = VACANT;
        self.columns[place] = 0;
        if enter {
            let axis = take_lowest(&mut self.entering);
            let slot = usize::from(self.route.batched) + self.entering.count_ones() as usize;
            self.route.reads[slot] = self.enters_from[axis];
            self.axes[place] = axis as u8;
            self.columns[place] = SECOND;
        }
    }

    /// Puts first the axes that stay as bytes, so that phase 2 has room for all the final bits.
    #[inline(always)]
    fn park(&mut self) {
        let staying = self.places(|axis| (3..INNER).contains(&axis));
        let bits = self.places(|axis| axis < 3);
        let mut queue = staying | (63 & !staying & !bits) << 8 | bits << 16;
        self.reorder(|_| take_lowest(&mut queue) % 8);
    }

    /// Puts axes 0, 1 and 2 first, with a vacant place for any that the source lacks.
    #[inline(always)]
    fn gather_bits(&mut self) {
        let own: [u32; 3] = std::array::from_fn(|bit| self.places(|axis| usize::from(axis) == bit));
        let vacant = self.places(|axis| axis == VACANT);
        let mut left = 63;
        self.reorder(|place| {
            let wanted =
                own.get(place).map_or(left, |&own| if own == 0 { vacant & left } else { own });
            left ^= 1 << wanted.trailing_zeros();
            wanted.trailing_zeros() as usize
        });
    }

    #[inline(always)]
    fn reorder(&mut self, mut from: impl FnMut(usize) -> usize) {
        let Router { axes, columns, .. } = *self;
        for place in 0..6 {
            let from = from(place);
            self.axes[place] = axes[from];
            self.columns[place] = columns[from];
        }
    }

    /// Ends a phase with a transposition, which brings out `bits` and parks the first three places.
    #[inline(always)]
    fn transpose(&mut self, phase: usize, bits: [u8; 3]) {
        self.parked.copy_from_slice(&self.axes[..3]);
        self.axes[..3].copy_from_slice(&bits);
        self.end_pass();
        let last = &mut self.route.passes[self.passes - 1];
        *last = last.before_transposing();
        self.route.phase_ends[phase] = self.passes as u8;
    }

    #[inline(always)]
    fn begin_pass(&mut self) {
        self.columns = std::array::from_fn(|place| u8::from(self.axes[place] != VACANT) << place);
        self.leaving_column = 0;
    }

    #[inline(always)]
    fn end_pass(&mut self) {
        let [a, b, c, d, e, f] = self.columns;
        let columns = [a, b, c, d, e, f, self.leaving_column, 0];
        self.route.passes[self.passes] = Pass(u64::from_be_bytes(columns));
        self.passes += 1;
        self.begin_pass();
    }

    #[inline(always)]
    fn finish(mut self) -> TiledRoute {
        let mut sorted = [0; 7];
        for (axis, column) in self.axes.into_iter().zip(self.columns) {
            sorted[usize::from(axis - 3).min(6)] = column;
        }
        self.columns.copy_from_slice(&sorted[..6]);
        self.end_pass();
        self.route.phase_ends[2] = self.passes as u8;
        self.route
    }
}
