//! One solve over the ranks of an MPI job.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use mpi::Threading;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator as _, Destination, Source};

use crate::cli::{Context, Failure, Result};
use crate::solve::{Communicator, Solver};
use crate::table::Table;

/// MPI counts a message's bytes in 32 bits.
const MAX_MESSAGE_BYTES: usize = 1 << 30;
/// How long a rank keeps an error to itself, in case rank 0 has the same one and ends the job.
const ERROR_DELAY: Duration = Duration::from_secs(2);

/// This process's place in the job.
pub struct Ranks {
    rank: usize,
    size: usize,
    on_this_machine: u64,
    sent: AtomicU64,
}

/// Does `work` as one rank. If it fails or panics, the whole job is aborted.
pub fn run(work: impl FnOnce(&Ranks) -> Result) -> Result {
    let begun = mpi::initialize_with_threading(Threading::Funneled);
    let (universe, _) =
        begun.ok_or_else(|| Failure::Other("MPI has been started before".to_owned()))?;
    let world = universe.world();
    let ranks = Ranks {
        rank: world.rank() as usize,
        size: world.size() as usize,
        on_this_machine: world.split_shared(0).size() as u64,
        sent: 0.into(),
    };
    let work = || work(&ranks);
    let failure = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => return Ok(()),
        Ok(Err(failure)) if ranks.is_leader() => failure,
        Ok(Err(failure)) => {
            std::thread::sleep(ERROR_DELAY);
            failure.advising(&format!("that was on rank {}", ranks.rank))
        }
        // The panic has printed its message.
        Err(_) => Failure::Quiet(1),
    };
    // To finalise would be to wait for the others, who may be waiting for this rank.
    world.abort(failure.report().into())
}

impl Ranks {
    /// Whether it is rank 0, which alone has the table's folder.
    pub fn is_leader(&self) -> bool {
        self.rank == 0
    }

    /// Has rank 0 `lead` the solve, and returns the table there. The other ranks assist.
    pub fn solve(
        &self,
        solver: Solver,
        scratch: &Path,
        context: &Context,
        lead: impl FnOnce(Solver) -> Result<Table>,
    ) -> Result<Option<Table>> {
        let solver =
            solver.memory(context.memory_among(self.on_this_machine)).communicator(self, scratch);
        if self.is_leader() {
            return lead(solver).map(Some);
        }
        solver.progress(&()).assist()?;
        Ok(None)
    }
}

impl Communicator for Ranks {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.size
    }

    /// A message goes in pieces, of which only the last is short.
    fn exchange(&self, mut messages: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
        let world = SimpleCommunicator::world();
        let mut answers = vec![Vec::new(); self.size];
        answers[self.rank] = std::mem::take(&mut messages[self.rank]);
        let others = || (1..self.size).map(|step| (self.rank + step) % self.size);
        mpi::request::scope(|scope| {
            let mut sends = Vec::new();
            for other in others() {
                let message = &messages[other];
                self.sent.fetch_add(message.len() as u64, Relaxed);
                for start in (0..=message.len()).step_by(MAX_MESSAGE_BYTES) {
                    let piece = &message[start..message.len().min(start + MAX_MESSAGE_BYTES)];
                    sends.push(world.process_at_rank(other as i32).immediate_send(scope, piece));
                }
            }
            for other in others().rev() {
                let receive = || world.process_at_rank(other as i32).receive_vec::<u8>().0;
                let mut answer = receive();
                let mut last = answer.len();
                while last == MAX_MESSAGE_BYTES {
                    let mut piece = receive();
                    last = piece.len();
                    answer.append(&mut piece);
                }
                answers[other] = answer;
            }
            sends.into_iter().for_each(|send| send.wait_without_status());
        });
        answers
    }

    fn sent(&self) -> u64 {
        self.sent.load(Relaxed)
    }
}
