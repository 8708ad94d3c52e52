//! Which solved tiers stay in memory.
//!
//! A tier's exits need only one of its children at a time, but each sweep takes as many as fit.
//! Other tiers stay while a later sweep needs them and the budget has a surplus. The rest are
//! evicted, and read back from the draft. Half-moves are not in the draft, so they are pinned.

use std::ops::Range;

use super::MemoryStore;
use crate::Result;
use crate::solve::cube::driver::Driver;
use crate::solve::cube::estimate::max_bytes;
use crate::solve::cube::schedule::Role;

impl MemoryStore<'_> {
    /// The memory that would be free if all but the pinned tiers were evicted.
    pub(super) fn capacity(&self) -> u64 {
        let evictable = self.tiers.iter().filter(|&(&tier, _)| !self.job.is_half_move(tier));
        self.job.budget.free() + evictable.map(|(_, resident)| resident.bytes()).sum::<u64>()
    }

    /// How much of the capacity a solved tier takes.
    fn cost(&self, driver: &Driver, tier: usize) -> u64 {
        match self.tiers.get(&tier) {
            Some(_) if self.job.is_half_move(tier) => 0,
            Some(resident) => resident.bytes(),
            None => max_bytes(&self.job.tiers[tier], driver.planes(Role::Values, tier)),
        }
    }

    /// Cuts `children` into groups that fit in `capacity`, as ranges. There is at least one group.
    /// A child that seems not to fit is still tried, alone.
    pub(super) fn group(
        &self,
        driver: &Driver,
        children: &[usize],
        capacity: u64,
    ) -> Vec<Range<usize>> {
        let mut groups = Vec::new();
        let mut start = 0;
        let mut bytes = 0;
        for (number, &child) in children.iter().enumerate() {
            bytes += self.cost(driver, child);
            if bytes > capacity && number > start {
                groups.push(start..number);
                start = number;
                bytes = self.cost(driver, child);
            }
        }
        groups.push(start..children.len());
        groups
    }

    /// Evicts tiers until the `needed` ones fit in `capacity` beside those that stay.
    pub(super) fn evict(
        &mut self,
        driver: &mut Driver,
        needed: &[usize],
        capacity: u64,
    ) -> Result<()> {
        let taken = needed.iter().map(|&tier| self.cost(driver, tier)).sum();
        let mut spare = capacity.saturating_sub(taken).min(self.job.budget.surplus());
        let mut evicted = Vec::new();
        for (&tier, resident) in self.tiers.iter().rev() {
            if self.job.is_half_move(tier) || needed.contains(&tier) {
                continue;
            }
            if self.uses_left[tier] > 0 && resident.bytes() <= spare {
                spare -= resident.bytes();
            } else {
                evicted.push(tier);
            }
        }
        if self.unwritten.is_some_and(|tier| evicted.contains(&tier)) {
            self.flush(driver)?;
        }
        evicted.into_iter().for_each(|tier| self.forget(tier));
        Ok(())
    }

    /// Brings the `needed` tiers into memory.
    pub(super) fn load(
        &mut self,
        driver: &mut Driver,
        needed: &[usize],
        capacity: u64,
    ) -> Result<()> {
        self.evict(driver, needed, capacity)?;
        for &tier in needed {
            if !self.tiers.contains_key(&tier) {
                self.read(driver, Role::Values, tier)?;
            }
        }
        self.spent = None;
        Ok(())
    }
}
