//! A round over one span of a tier that is all in memory.

use super::round::{Frontier, Look, Round, Watch, nothing_found};
use super::sparse::Suspects;
use crate::solve::cube::index::Span;
use crate::solve::cube::kernel::Simd;
use crate::solve::cube::planes::{ViewMut, Window};
use crate::solve::cube::program::Kept;
use crate::solve::cube::worker::{Flow, Worker};

/// What a span keeps from pass to pass.
pub struct SpanState {
    /// Its compiled steps, if there is memory for them.
    kept: Option<Kept>,
    watches: Vec<Watch>,
}

impl SpanState {
    pub fn new(span: &Span, kept: Option<Kept>) -> SpanState {
        SpanState { kept, watches: vec![Watch::NEW; span.cubes.len()] }
    }

    /// Closes the lanes that a round settles, and notes them in `frontier`.
    #[inline(always)]
    #[allow(clippy::too_many_arguments, reason = "each has another owner")]
    pub fn visit(
        &mut self,
        simd: Simd,
        round: &Round,
        worker: &mut Worker,
        span: &Span,
        settled: Window,
        mut values: ViewMut,
        frontier: &mut Frontier,
    ) {
        let mut suspects = Suspects::default();
        frontier.most_fresh = span.vectors.len();
        for (number, slab) in round.index.slabs(span).enumerate() {
            let watch = &mut self.watches[number];
            if !watch.is_open() {
                continue;
            }
            let values = &mut values.of(&slab);
            let ops = match &self.kept {
                Some(kept) => kept.program.slab(number),
                None => {
                    worker.describe(round.job, round.index, &slab);
                    worker.compile_alone(simd, round.index, round.index, Flow::Back);
                    worker.compiler.program.slab(0)
                }
            };
            match round.look(simd, &slab, ops, watch, values, &mut suspects) {
                None => {}
                Some(Look::Sparse) => {
                    suspects.acquit(simd, ops, settled);
                    round.conclude_sparsely(slab, &suspects, values, frontier);
                }
                Some(Look::Dense(questions)) => {
                    let found = &mut worker.buffer;
                    found.clear();
                    for verdicts in values.each() {
                        found.push(nothing_found(verdicts));
                    }
                    round.play_densely(&mut worker.scratch, ops, settled, questions, found);
                    round.conclude_densely(slab, questions, watch, values, found, frontier);
                }
            }
        }
    }
}
