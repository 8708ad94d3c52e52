//! Memory that is used again and again. Fresh pages cost the system far more than clearing old ones.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use memmap2::MmapMut;

use super::kernel::Vector;
use crate::Result;
use crate::util::mmap::{give_back, huge_pages, ready_pages};

/// A buffer of fewer vectors would share its huge pages with others, and keep them from being freed.
const LARGE: usize = 1 << 17;
/// Further small buffers are on the heap, which is slower to give memory back. Linux lets a process
/// have 65,530 mappings, and past that even unmapping fails.
const MAX_MAPPED: usize = 16_384;
/// The heap is told to give back what is freed after so many vectors.
const MAX_FREED: usize = 1 << 18;

/// Buffers that are not in use. With those that are, they never take more than those once did.
#[derive(Clone, Default)]
pub struct Stock(Arc<Mutex<Idle>>);

#[derive(Default)]
struct Idle {
    /// By their length. No list is empty.
    buffers: BTreeMap<usize, Vec<Memory>>,
    vectors: usize,
    /// How many buffers there are, with those that are in use.
    made: usize,
    /// The vectors that the heap may still hold on to.
    freed: usize,
}

enum Memory {
    Heap(Vec<Vector>),
    Mapped(MmapMut),
}

/// Some vectors, which go back to their stock if they have one.
pub struct Buffer {
    memory: Memory,
    home: Option<Stock>,
}

impl Stock {
    /// So many vectors or somewhat more, which may hold anything.
    pub fn lend(&self, vectors: usize) -> Result<Buffer> {
        let longest = if vectors < LARGE { vectors + vectors / 8 } else { usize::MAX };
        let mut idle = self.idle();
        let fitting = idle.buffers.range(vectors..=longest).next().map(|(&len, _)| len);
        let memory = match fitting.and_then(|len| idle.take(len)) {
            Some(memory) => memory,
            None => {
                let left = idle.vectors.saturating_sub(vectors);
                idle.trim(left);
                idle.made += 1;
                let is_one_of_many = idle.made > MAX_MAPPED;
                drop(idle);
                Memory::new(vectors, is_one_of_many)?
            }
        };
        Ok(Buffer { memory, home: Some(self.clone()) })
    }

    /// Gives the system all but so many bytes.
    pub fn trim(&self, bytes: u64) {
        self.idle().trim(bytes as usize / size_of::<Vector>());
    }

    fn idle(&self) -> MutexGuard<'_, Idle> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Idle {
    fn take(&mut self, len: usize) -> Option<Memory> {
        let alike = self.buffers.get_mut(&len)?;
        let memory = alike.pop();
        if alike.is_empty() {
            self.buffers.remove(&len);
        }
        self.vectors -= len;
        memory
    }

    fn trim(&mut self, vectors: usize) {
        while let Some(&shortest) = self.buffers.keys().next().filter(|_| self.vectors > vectors) {
            if let Some(Memory::Heap(vectors)) = self.take(shortest) {
                self.freed += vectors.len();
            }
            self.made -= 1;
        }
        if self.freed > MAX_FREED {
            give_back();
            self.freed = 0;
        }
    }
}

impl Memory {
    fn new(vectors: usize, is_one_of_many: bool) -> Result<Memory> {
        let bytes = vectors * size_of::<Vector>();
        Ok(match vectors {
            ..LARGE if is_one_of_many => Memory::Heap(vec![Vector::ZERO; vectors]),
            ..LARGE => Memory::Mapped(ready_pages(bytes)?),
            _ => Memory::Mapped(huge_pages(bytes)?),
        })
    }
}

impl Buffer {
    /// So many vectors of zeros, which take no memory until they are written.
    pub fn mapped(vectors: usize) -> Result<Buffer> {
        let memory = Memory::Mapped(huge_pages(vectors.max(1) * size_of::<Vector>())?);
        Ok(Buffer { memory, home: None })
    }
}

impl Deref for Buffer {
    type Target = [Vector];

    #[inline(always)]
    fn deref(&self) -> &[Vector] {
        match &self.memory {
            Memory::Heap(vectors) => vectors,
            Memory::Mapped(bytes) => bytemuck::cast_slice(bytes),
        }
    }
}

impl DerefMut for Buffer {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Vector] {
        match &mut self.memory {
            Memory::Heap(vectors) => vectors,
            Memory::Mapped(bytes) => bytemuck::cast_slice_mut(bytes),
        }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let Some(home) = self.home.take() else { return };
        let len = self.len();
        let mut idle = home.idle();
        idle.vectors += len;
        let memory = std::mem::replace(&mut self.memory, Memory::Heap(Vec::new()));
        idle.buffers.entry(len).or_default().push(memory);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buffer_is_used_again_or_makes_room_for_another() {
        let stock = Stock::default();
        stock.lend(900).unwrap()[0] = Vector::ONES;
        assert!(stock.lend(850).unwrap()[0].any());
        let larger = stock.lend(2000).unwrap();
        assert_eq!((larger[0].any(), stock.idle().vectors), (false, 0));
    }

    #[test]
    fn the_mappings_stay_few() {
        let stock = Stock::default();
        let buffers = Vec::from_iter((0..MAX_MAPPED + 100).map(|_| stock.lend(1).unwrap()));
        let mapped = buffers.iter().filter(|it| matches!(it.memory, Memory::Mapped(_)));
        assert_eq!(mapped.count(), MAX_MAPPED);
    }
}
