//! The changes of a round, as the ranks exchange them.

use serde::{Deserialize, Serialize};

use crate::solve::cube::budget::Quota;
use crate::solve::cube::communicator::Communicator;
use crate::solve::cube::cycles::{Changes, Settled, Updates};

/// A change in one cube: whether any lane is newly won, and whether any is newly lost.
pub type Delta = (u32, [bool; 2]);

#[derive(Default, Serialize, Deserialize)]
pub struct Deltas {
    unlisted: Vec<Delta>,
    /// Those whose lanes are few.
    listed: Vec<(Delta, Box<[Settled]>)>,
}

impl Deltas {
    /// The deltas of some updates, which list their lanes while the `quota` lasts.
    pub fn of(updates: &Updates, quota: &Quota) -> Deltas {
        let mut deltas = Deltas::default();
        for change in &updates.changes {
            let delta = (change.slab.cube as u32, change.planes);
            let bytes = |lanes: &[Settled]| size_of_val(lanes) + size_of::<(Delta, &[Settled])>();
            match change.listed().filter(|lanes| quota.take(bytes(lanes))) {
                Some(lanes) => deltas.listed.push((delta, lanes.into())),
                None => deltas.unlisted.push(delta),
            }
        }
        deltas
    }

    pub fn is_empty(&self) -> bool {
        self.unlisted.is_empty() && self.listed.is_empty()
    }

    pub fn append(&mut self, mut more: Deltas) {
        self.unlisted.append(&mut more.unlisted);
        self.listed.append(&mut more.listed);
    }

    /// Records the deltas of all ranks as the changes of a round.
    pub fn exchange(self, communicator: &dyn Communicator, changes: &mut Changes, round: u32) {
        let mut listed = Vec::new();
        for deltas in communicator.all_gather(self) {
            for (cube, planes) in deltas.unlisted {
                changes.record(cube as usize, planes, None, round);
            }
            listed.extend(deltas.listed);
        }
        // The slabs of a cube can be listed only if they come together.
        listed.sort_by_key(|&((cube, _), _)| cube);
        for ((cube, planes), lanes) in listed {
            changes.record(cube as usize, planes, Some(&lanes), round);
        }
    }
}
