//! What a graph of some size takes, and what to say when that is too much.

use kalmar_bitboards::Rules;
use kalmar_language::internal::Compiled;

use crate::Error;
use crate::solve::general::blocks::sorting_bytes;
use crate::solve::general::reach;
use crate::solve::graph::index::{Index, MAX_KEYS};
use crate::solve::graph::packed::Packed;
use crate::solve::graph::parents::{BUCKET, bits_of};
use crate::solve::graph::{State, working_bytes};
use crate::util::memory::{Bytes, for_threads};

/// A logged move whose gap takes one byte.
const LOGGED_MOVE: f64 = 3.0;
/// A solve makes room for the children of a chunk before it knows how many of them are new.
const RESERVED_NODES: f64 = 32_768.0;

/// The size of a class graph.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    pub classes: f64,
    /// The moves that have to be logged.
    pub moves: f64,
    /// The logged moves that go into the fullest bucket, where that is known.
    pub busiest: f64,
}

impl Size {
    pub fn new(classes: f64, moves: f64) -> Size {
        Size { classes, moves, busiest: 0.0 }
    }

    pub fn of_roots(rules: &Rules) -> Size {
        Size::new(rules.batch().count_roots().floor(), 0.0)
    }

    /// The effort of counting it.
    pub fn work(self) -> f64 {
        self.classes + self.moves
    }

    /// The floor that two floors make.
    pub fn max(self, other: Size) -> Size {
        Size::new(self.classes.max(other.classes), self.moves.max(other.moves))
    }

    /// The least that the peak of a solve can be.
    pub fn memory(self, rules: &Rules) -> Bytes {
        self.memory_with_log(rules, self.moves * LOGGED_MOVE, 0.0)
    }

    /// The most that the peak can be.
    pub fn max_memory(self, rules: &Rules) -> Bytes {
        // A gap takes another byte from 128 on, and the gaps of a bucket add up to under `classes`.
        let long_gaps = self.classes / 127.0;
        let buckets = (self.classes / BUCKET as f64).ceil();
        let log = self.moves * LOGGED_MOVE + (buckets * long_gaps).min(4.0 * self.moves);
        let longest = self.busiest * LOGGED_MOVE + long_gaps;
        let reserved = Size { classes: self.classes + RESERVED_NODES, ..self };
        reserved.memory_with_log(rules, log, longest)
    }

    /// The peak of a solve whose log takes `log` bytes, and that of one bucket at most `longest`.
    pub fn memory_with_log(self, rules: &Rules, log: f64, longest: f64) -> Bytes {
        let Size { classes, moves, .. } = self;
        let key_bits = rules.batch().key_bits();
        // Each thread sorts one bucket at a time, which it then holds twice.
        let copied = log.min(longest * rayon::current_num_threads() as f64);
        let keys = classes * Packed::width(key_bits) as f64;
        let finding = Index::peak_bytes(classes, key_bits) + classes / 2.0 + log + copied;
        // Each node has the start of its parents, and may be in a frontier.
        let parents = moves * Packed::width(bits_of(classes as u64).min(u32::BITS)) as f64;
        let working_back = keys + classes * (3.0 + 4.0) + parents.max(log) + copied;
        let writing = keys + classes * sorting_bytes(key_bits) as f64 + self.disk(rules).0 as f64;
        let is_folded = Compiled::of(rules).is_some_and(|it| it.orbits().is_some());
        let views = if is_folded { reach::BYTES_PER_NODE } else { 0.0 };
        let states = classes * (size_of::<State>() as f64 + views);
        Bytes((working_bytes() + states + finding.max(working_back).max(writing)) as u64)
    }

    /// About how long a solve takes, as fitted to the quicker games of the catalogue. One thread
    /// numbers the nodes.
    pub fn seconds(self) -> f64 {
        /// Beyond this many classes, ever more look-ups miss the cache.
        const CACHED: f64 = 2e6;
        let shared =
            (0.15 * self.classes + 0.06 * self.moves) / rayon::current_num_threads() as f64;
        let slowdown = (self.classes / CACHED).max(1.0).powf(0.15);
        (shared + 0.025 * self.classes) * slowdown / 1e6
    }

    /// The table: the gaps between the keys if they were spread evenly, and a byte a verdict.
    pub fn disk(self, rules: &Rules) -> Bytes {
        let gap_bits = f64::from(rules.batch().key_bits()) - self.classes.max(1.0).log2();
        Bytes((self.classes * (1.0 + gap_bits.clamp(4.0, 128.0) / 16.0) + 4096.0) as u64)
    }

    /// Why a graph of at least this size cannot be solved in `budget`, if it cannot.
    pub fn obstacle(self, rules: &Rules, budget: Bytes) -> Option<Obstacle> {
        if rules.batch().key_bits() > u128::BITS {
            Some(Obstacle::Keys)
        } else if self.memory(rules) > budget {
            Some(Obstacle::Memory(budget))
        } else {
            (self.classes > MAX_KEYS as f64).then_some(Obstacle::Numbers)
        }
    }
}

/// What keeps a game from being solved.
#[derive(Clone, Copy)]
pub enum Obstacle {
    Keys,
    Memory(Bytes),
    Numbers,
}

impl Obstacle {
    /// The error for a game of at least `classes`, which need `memory`.
    pub fn error(self, rules: &Rules, classes: f64, memory: Bytes) -> Error {
        const WORTH_TELLING: f64 = 1e5;
        let bits = rules.batch().key_bits();
        let cause = match self {
            Obstacle::Keys => {
                format!("a position takes {bits} bits, where a table has room for 128")
            }
            Obstacle::Memory(budget) => {
                let fixed = Bytes(working_bytes() as u64);
                let cause = for_threads(fixed, budget);
                format!("it needs {memory} of memory or more{cause}, where the budget is {budget}")
            }
            Obstacle::Numbers => format!("the general engine holds at most {MAX_KEYS}"),
        };
        // A small number of positions is not what is in the way.
        let most = (f64::from(bits) * 2f64.log10()).ceil();
        let size = match classes {
            ..WORTH_TELLING => String::new(),
            _ => format!(
                "up to symmetry it has an estimated {classes:.1e} positions or more (and under \
                 1e{most}), and "
            ),
        };
        Error::TooLarge(format!("{rules} is too large to solve: {size}{cause}"))
    }
}
