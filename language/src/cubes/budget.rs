//! What compiling to cubes may take.

use std::fmt;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use kalmar_bitboards::LimitError;
use kalmar_bitboards::internal::{Leaf, Logic};

use crate::limits;

/// The limits of one compilation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CompileBudget {
    /// The bytes that it may take, and that describing the layouts may take afterwards.
    pub memory: u64,
    /// About the processor seconds that it may take, judged by counting and not by the clock.
    pub seconds: f64,
    /// Whether cubes are wanted even if they are poor, so that each position may be a layout.
    pub accepts_poor_cubes: bool,
}

/// Why a game has no cubes.
#[derive(Clone, Debug)]
pub enum NoCubes {
    /// The budget's time ran out. More might find some.
    OutOfTime,
    /// The reason, in words.
    Because(String),
}

impl fmt::Display for NoCubes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            NoCubes::OutOfTime => "preparing the game for it takes too long",
            NoCubes::Because(reason) => reason,
        })
    }
}

/// What the turns of one slab may take, beyond which describing it is refused.
#[derive(Clone, Copy)]
pub(super) struct SlabLimits {
    /// The stages and ends of its turns.
    pub stages: usize,
    pub leaves: usize,
}

impl SlabLimits {
    pub const LARGEST: SlabLimits = SlabLimits { stages: limits::CUBE_STAGES, leaves: 1 << 26 };
    /// The most that choosing among cubes waits for.
    const SAMPLED: SlabLimits = SlabLimits { stages: 4096, leaves: 1 << 21 };

    /// The limits that let all threads describe slabs in half of some memory.
    pub fn within(memory: u64) -> SlabLimits {
        /// A board, in the lists and maps that hold it and its step.
        const STAGE_BYTES: usize = 1024;
        /// A plan allows each thread so much, whatever the game.
        const MIN: usize = 4 << 20;
        let share = (memory / 2 / rayon::current_num_threads() as u64).try_into();
        let room = share.unwrap_or(usize::MAX).max(MIN);
        SlabLimits::LARGEST
            .min(SlabLimits { stages: room / STAGE_BYTES, leaves: room / size_of::<Leaf>() })
    }

    pub fn for_a_sample(self) -> SlabLimits {
        self.min(SlabLimits::SAMPLED)
    }

    /// Fails if a slab has too many stages or leaves.
    #[inline]
    pub fn check(self, stages: usize, logic: &Logic) -> Result<(), LimitError> {
        let fits = stages <= self.stages && logic.leaves.len() <= self.leaves;
        if fits { Ok(()) } else { Err(LimitError::CubeBranching) }
    }

    fn min(self, other: SlabLimits) -> SlabLimits {
        SlabLimits { stages: self.stages.min(other.stages), leaves: self.leaves.min(other.leaves) }
    }
}

/// The time that a compilation has left, which its threads share.
pub(super) struct TimeBudget {
    nanoseconds: u64,
    spent: AtomicU64,
}

impl TimeBudget {
    pub fn new(seconds: f64) -> TimeBudget {
        TimeBudget { nanoseconds: (seconds * 1e9) as u64, spent: AtomicU64::new(0) }
    }

    pub fn spend(&self, seconds: f64) {
        self.spent.fetch_add((seconds * 1e9) as u64, Relaxed);
    }

    pub fn seconds_left(&self) -> f64 {
        self.nanoseconds.saturating_sub(self.spent.load(Relaxed)) as f64 / 1e9
    }

    pub fn check(&self) -> Result<(), NoCubes> {
        if self.spent.load(Relaxed) < self.nanoseconds { Ok(()) } else { Err(NoCubes::OutOfTime) }
    }
}
