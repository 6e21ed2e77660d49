//! Runs the README's Rust example as a test.

#![cfg_attr(doctest, doc = include_str!("../../README.md"))]

/// The Rust examples of the guide to oracles.
#[cfg(doctest)]
#[doc = include_str!("../../docs/guide/oracles.md")]
struct Oracles;

/// The Rust example of the guide to tables.
#[cfg(doctest)]
#[doc = include_str!("../../docs/guide/tables.md")]
struct Tables;
