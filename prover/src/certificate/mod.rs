//! The nodes of a certificate, as `docs/proof-format.md` has them.
//!
//! The search keeps no proof, only answers. A writer follows those from the root, and searches
//! again for the small ones that were dropped.

pub mod positions;
pub mod zones;
