//! How often a tight loop looks at the clock.

use std::time::{Duration, Instant};

/// The most steps between two looks. A look costs a fraction of even the quickest step.
const MAX_STRIDE: u32 = 32;
/// Steps that together took longer than this are then timed one by one.
const SLOW: Duration = Duration::from_micros(500);

/// Spaces looks at the clock by what a step costs, which in a wide game is milliseconds.
pub(crate) struct Pace {
    looked: Instant,
    stride: u32,
    steps_left: u32,
}

impl Default for Pace {
    fn default() -> Pace {
        Pace { looked: Instant::now(), stride: 1, steps_left: 2 }
    }
}

impl Pace {
    /// Counts a step, and gives the time if a look is due.
    #[inline]
    pub fn step(&mut self) -> Option<Instant> {
        self.steps_left -= 1;
        (self.steps_left == 0).then(|| self.look())
    }

    #[inline(never)]
    fn look(&mut self) -> Instant {
        let now = Instant::now();
        let was_slow = now - self.looked > SLOW;
        self.stride = if was_slow { 1 } else { MAX_STRIDE.min(2 * self.stride) };
        self.steps_left = self.stride;
        self.looked = now;
        now
    }
}
