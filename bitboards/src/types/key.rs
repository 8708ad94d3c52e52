//! Exact keys: a position as one number.
//!
//! Fields fill a key from its low end, and are read back in the same order:
//!
//! ```text
//! 127         width                            0
//!  | zeros ... | last field | ... | first field |
//! ```

use crate::Side;

/// A packed position.
pub type Key = u128;

/// Packs fields into a key of at most 128 bits.
#[derive(Debug, Default)]
pub struct KeyWriter {
    key: Key,
    width: u32,
    spilled: bool,
}

impl KeyWriter {
    /// Adds a field of up to 64 bits. A value that does not fit leaves the position with no key.
    #[inline]
    pub fn bits(&mut self, value: u64, width: u32) -> &mut Self {
        self.spilled |= value.unbounded_shr(width) != 0;
        self.key |= Key::from(value).unbounded_shl(self.width);
        self.width += width;
        self
    }

    /// Adds a number from 0 to `max`.
    #[inline]
    pub fn number(&mut self, value: u32, max: u32) -> &mut Self {
        self.bits(value.into(), width_of(max))
    }

    /// Adds a side.
    #[inline]
    pub fn side(&mut self, side: Side) -> &mut Self {
        self.bits(side as u64, 1)
    }

    /// The key that `pack` writes, which is known to fit.
    #[inline]
    pub(crate) fn key(pack: impl FnOnce(&mut KeyWriter)) -> Key {
        let mut writer = KeyWriter::default();
        pack(&mut writer);
        writer.key
    }

    /// The key that `pack` writes, if it fits.
    #[doc(hidden)]
    #[inline]
    pub fn packed(pack: impl FnOnce(&mut KeyWriter)) -> Option<Key> {
        let mut writer = KeyWriter::default();
        pack(&mut writer);
        writer.finish(Key::BITS)
    }

    pub(crate) fn width(&self) -> u32 {
        self.width
    }

    /// The key, if all that was added fits in `width` bits.
    #[inline]
    pub(crate) fn finish(&self, width: u32) -> Option<Key> {
        (!self.spilled && self.width <= width.min(Key::BITS)).then_some(self.key)
    }
}

/// Reads back the fields that a [`KeyWriter`] packed.
#[derive(Debug)]
pub struct KeyReader(pub(crate) Key);

impl KeyReader {
    #[doc(hidden)]
    #[inline]
    pub fn new(key: Key) -> KeyReader {
        KeyReader(key)
    }

    /// Takes a field of up to 64 bits.
    #[inline]
    pub fn bits(&mut self, width: u32) -> u64 {
        let value = self.0 as u64 & !u64::MAX.unbounded_shl(width);
        self.0 >>= width;
        value
    }

    /// Takes a number from 0 to `max`.
    #[inline]
    pub fn number(&mut self, max: u32) -> u32 {
        self.bits(width_of(max)) as u32
    }

    /// Takes a side.
    #[inline]
    pub fn side(&mut self) -> Side {
        Side::BOTH[self.bits(1) as usize]
    }
}

#[inline]
fn width_of(max: u32) -> u32 {
    u32::BITS - max.leading_zeros()
}
