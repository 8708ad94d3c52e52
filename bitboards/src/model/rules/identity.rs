//! What tells one game from another.

use std::sync::Arc;

use crate::GameOption;

/// Bytes that rules share just if they are the same game. They are compared whole, not by a hash.
#[derive(Clone, Eq)]
pub(super) struct Identity(Arc<[u8]>);

impl Identity {
    /// The identity of a game in Rust: its id and all its options.
    pub fn of_options(id: &str, options: &[GameOption]) -> Identity {
        let options: String = options.iter().map(|option| format!(" {option}")).collect();
        Identity(format!("n{id}{options}").into_bytes().into())
    }

    /// The identity of a rules file: the normal form of its rules.
    pub fn of_normal_form(normal_form: &[u8]) -> Identity {
        Identity([b"m", normal_form].concat().into())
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
