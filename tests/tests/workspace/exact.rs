//! `boollearn exact`.
