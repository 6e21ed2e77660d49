//! `boollearn probe`.
