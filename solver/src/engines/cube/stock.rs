//! Memory that is used again and again. Fresh pages cost the system far more than clearing old ones.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use memmap2::MmapMut;

use crate::Result;
use crate::pages::{huge_pages, ready_pages};

/// A smaller buffer would share its huge pages with others, and keep them from being freed.
const LARGE: usize = 8 << 20;

/// Buffers that are not in use. With those that are, they never take more than those once did.
#[derive(Clone, Default)]
pub struct Stock(Arc<Mutex<Idle>>);

#[derive(Default)]
struct Idle {
    /// By their length. No list is empty.
    buffers: BTreeMap<usize, Vec<MmapMut>>,
    bytes: usize,
}

/// Some bytes, which go back to their stock if they have one.
pub struct Buffer {
    map: Option<MmapMut>,
    home: Option<Stock>,
}

impl Stock {
    /// So many bytes or somewhat more, which may hold anything.
    pub fn lend(&self, bytes: usize) -> Result<Buffer> {
        let longest = if bytes < LARGE { bytes + bytes / 8 } else { usize::MAX };
        let mut idle = self.idle();
        let fitting = idle.buffers.range(bytes..=longest).next().map(|(&len, _)| len);
        let map = match fitting.and_then(|len| idle.take(len)) {
            Some(map) => map,
            None => {
                let left = idle.bytes.saturating_sub(bytes);
                idle.trim(left);
                drop(idle);
                if bytes < LARGE { ready_pages(bytes) } else { huge_pages(bytes) }?
            }
        };
        Ok(Buffer { map: Some(map), home: Some(self.clone()) })
    }

    /// Gives the system all but so many bytes.
    pub fn trim(&self, bytes: u64) {
        self.idle().trim(bytes as usize);
    }

    fn idle(&self) -> MutexGuard<'_, Idle> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Idle {
    fn take(&mut self, len: usize) -> Option<MmapMut> {
        let alike = self.buffers.get_mut(&len)?;
        let map = alike.pop();
        if alike.is_empty() {
            self.buffers.remove(&len);
        }
        self.bytes -= len;
        map
    }

    fn trim(&mut self, bytes: usize) {
        while let Some(&shortest) = self.buffers.keys().next().filter(|_| self.bytes > bytes) {
            self.take(shortest);
        }
    }
}

impl From<MmapMut> for Buffer {
    fn from(map: MmapMut) -> Buffer {
        Buffer { map: Some(map), home: None }
    }
}

impl Deref for Buffer {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        self.map.as_deref().unwrap_or_default()
    }
}

impl DerefMut for Buffer {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u8] {
        self.map.as_deref_mut().unwrap_or_default()
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if let Some((home, map)) = self.home.as_ref().zip(self.map.take()) {
            let mut idle = home.idle();
            idle.bytes += map.len();
            idle.buffers.entry(map.len()).or_default().push(map);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buffer_is_used_again_or_makes_room_for_another() {
        let stock = Stock::default();
        stock.lend(9000).unwrap()[0] = 7;
        assert_eq!(stock.lend(8500).unwrap()[0], 7);
        let larger = stock.lend(20_000).unwrap();
        assert_eq!((larger[0], stock.idle().bytes), (0, 0));
    }
}
