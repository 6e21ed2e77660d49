//! `boollearn predict`.
