//! `boollearn experiment`.
