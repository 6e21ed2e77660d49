//! Runs the README's Rust example as a test.

#![cfg_attr(doctest, doc = include_str!("../../README.md"))]
