//! What tells one game from another.

use std::sync::Arc;

/// Bytes that rules share just if they are the same game. They are compared whole, not by a hash.
#[derive(Clone, Eq)]
pub(super) struct Identity(Arc<[u8]>);

impl Identity {
    /// That of a game in Rust, from its id and all its options.
    pub fn of_name(name: &str) -> Identity {
        Identity([b"n", name.as_bytes()].concat().into())
    }

    /// That of a rules file, from the normal form of its rules.
    pub fn of_meaning(meaning: &[u8]) -> Identity {
        Identity([b"m", meaning].concat().into())
    }

    pub fn digest(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&self.0)
    }
}

impl PartialEq for Identity {
    fn eq(&self, other: &Identity) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}
