//! Smooth distributions, planted functions of k terms, and POS and NEG for them.
