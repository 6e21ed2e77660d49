//! `boollearn fit`.
