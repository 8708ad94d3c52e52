//! The processes that share one solve, and their collective operations.

use std::ops::Range;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Some processes, or *ranks*, numbered from 0. Rank 0 is the *leader*, and alone writes the table.
///
/// All ranks make the same calls in the same order, from the thread that began the solve.
pub(crate) trait Communicator: Sync {
    fn rank(&self) -> usize;

    fn size(&self) -> usize;

    /// Whether it is a cluster, however small. A cluster keeps its pages in memory if it can.
    fn is_cluster(&self) -> bool {
        true
    }

    /// Sends each rank its message, and returns the message from each.
    fn exchange(&self, messages: Vec<Vec<u8>>) -> Vec<Vec<u8>>;

    /// How many bytes this rank has sent to the others.
    fn sent(&self) -> u64 {
        0
    }
}

/// The communicator of a solve without MPI.
pub(crate) struct SingleProcess;

impl Communicator for SingleProcess {
    fn rank(&self) -> usize {
        0
    }

    fn size(&self) -> usize {
        1
    }

    fn is_cluster(&self) -> bool {
        false
    }

    fn exchange(&self, messages: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
        messages
    }
}

impl dyn Communicator + '_ {
    /// The rank that keeps a page. Pages are dealt round-robin.
    pub(crate) fn owner(&self, page: usize) -> usize {
        page % self.size()
    }

    pub(crate) fn owns(&self, page: usize) -> bool {
        self.owner(page) == self.rank()
    }

    pub(crate) fn own_pages(&self, pages: Range<usize>) -> Vec<usize> {
        pages.filter(|&page| self.owns(page)).collect()
    }

    /// Every rank's value, by rank.
    pub(crate) fn all_gather<T: Serialize + DeserializeOwned>(&self, value: T) -> Vec<T> {
        if self.size() == 1 {
            return vec![value];
        }
        let answers = self.exchange(vec![encoded(&value); self.size()]);
        answers.iter().map(|bytes| decoded(bytes)).collect()
    }

    /// The leader's value.
    pub(crate) fn broadcast<T: Serialize + DeserializeOwned>(&self, value: Option<T>) -> T {
        self.all_gather(value).swap_remove(0).expect("the leader has a value")
    }

    /// Whether a condition holds on any rank.
    pub(crate) fn any(&self, holds: bool) -> bool {
        self.all_gather(holds).contains(&true)
    }

    /// Sends each item to the rank that it names, and returns the items for this rank.
    pub(crate) fn all_to_all<T: Serialize + DeserializeOwned>(
        &self,
        items: Vec<(usize, T)>,
    ) -> Vec<T> {
        let mut outboxes: Vec<Vec<T>> = (0..self.size()).map(|_| Vec::new()).collect();
        items.into_iter().for_each(|(rank, item)| outboxes[rank].push(item));
        let mut arrived = std::mem::take(&mut outboxes[self.rank()]);
        for bytes in self.exchange(outboxes.into_iter().map(|outbox| encoded(&outbox)).collect()) {
            arrived.extend(decoded::<Vec<T>>(&bytes));
        }
        arrived
    }
}

fn encoded(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("all that is sent has a known length")
}

fn decoded<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("all ranks are the same program")
}
