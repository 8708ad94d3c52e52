//! Checks a certificate, by `docs/proof-format.md`.
