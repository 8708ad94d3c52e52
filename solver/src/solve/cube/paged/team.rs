//! The processes that share one solve.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Some processes, numbered from 0. That one is the *leader*, and alone writes the table.
///
/// All members make the same calls in the same order, from the thread that began the solve.
pub(crate) trait Team: Sync {
    /// This member's number.
    fn rank(&self) -> usize;

    fn size(&self) -> usize;

    /// Whether it is one of a cluster, however small, and so keeps its pages in memory if it can.
    fn is_cluster(&self) -> bool {
        true
    }

    /// Hands each member its message, and returns the one from each.
    fn exchange(&self, messages: Vec<Vec<u8>>) -> Vec<Vec<u8>>;

    /// How many bytes it has handed to the others.
    fn sent(&self) -> u64 {
        0
    }
}

/// A team of one, on a disk.
pub(crate) struct Alone;

impl Team for Alone {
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

impl dyn Team + '_ {
    /// Every member's value, by rank.
    pub(crate) fn share<T: Serialize + DeserializeOwned>(&self, value: T) -> Vec<T> {
        if self.size() == 1 {
            return vec![value];
        }
        let answers = self.exchange(vec![encoded(&value); self.size()]);
        answers.iter().map(|bytes| decoded(bytes)).collect()
    }

    /// The leader's value.
    pub(crate) fn heed<T: Serialize + DeserializeOwned>(&self, value: Option<T>) -> T {
        self.share(value).swap_remove(0).expect("the leader has a value")
    }

    pub(crate) fn any(&self, holds: bool) -> bool {
        self.share(holds).contains(&true)
    }

    /// Takes each item to the member that it is for, and returns all that are for this one.
    pub(crate) fn post<T: Serialize + DeserializeOwned>(&self, items: Vec<(usize, T)>) -> Vec<T> {
        let mut bags: Vec<Vec<T>> = (0..self.size()).map(|_| Vec::new()).collect();
        items.into_iter().for_each(|(member, item)| bags[member].push(item));
        let mut arrived = std::mem::take(&mut bags[self.rank()]);
        for bytes in self.exchange(bags.into_iter().map(|bag| encoded(&bag)).collect()) {
            arrived.extend(decoded::<Vec<T>>(&bytes));
        }
        arrived
    }
}

fn encoded(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("all that is sent has a known length")
}

fn decoded<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("all members are the same program")
}
