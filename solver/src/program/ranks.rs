//! One solve over the ranks of an MPI job.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use mpi::Threading;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Source};

use crate::engines::Team;
use crate::program::{Context, Failure, Result};
use crate::{Solver, Table};

/// MPI counts a message's bytes in 32 bits.
const LONGEST_MESSAGE: usize = 1 << 30;
/// So long a rank keeps an error to itself, in case rank 0 has the same one and ends the job.
const DEFERENCE: Duration = Duration::from_secs(2);

struct Ranks {
    rank: usize,
    size: usize,
    sent: AtomicU64,
}

/// Has rank 0 `lead` the solve, and returns the table there. The other ranks assist.
pub fn solve(
    solver: Solver,
    scratch: &Path,
    context: &Context,
    lead: impl FnOnce(Solver) -> Result<Table>,
) -> Result<Option<Table>> {
    let begun = mpi::initialize_with_threading(Threading::Funneled);
    let (universe, _) =
        begun.ok_or_else(|| Failure::Other("MPI has been started before".to_owned()))?;
    let world = universe.world();
    let ranks = Ranks { rank: world.rank() as usize, size: world.size() as usize, sent: 0.into() };
    let on_this_machine = world.split_shared(0).size() as u64;
    let solver = solver.memory(context.memory_among(on_this_machine)).team(&ranks, scratch);
    let solved = match ranks.rank {
        0 => lead(solver).map(Some),
        _ => solver.progress(&()).assist().map(|()| None).map_err(|error| {
            std::thread::sleep(DEFERENCE);
            Failure::from(error).advising(&format!("that was on rank {}", ranks.rank))
        }),
    };
    if solved.is_err() {
        // To finalise would be to wait for the others. If a rank just ends, mpirun ends the job.
        std::mem::forget(universe);
    }
    solved
}

impl Team for Ranks {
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
                for start in (0..=message.len()).step_by(LONGEST_MESSAGE) {
                    let piece = &message[start..message.len().min(start + LONGEST_MESSAGE)];
                    sends.push(world.process_at_rank(other as i32).immediate_send(scope, piece));
                }
            }
            for other in others().rev() {
                let receive = || world.process_at_rank(other as i32).receive_vec::<u8>().0;
                let mut answer = receive();
                let mut last = answer.len();
                while last == LONGEST_MESSAGE {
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
