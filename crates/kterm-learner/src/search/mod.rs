//! The fast learner: a local search for the shortest description of a sample.
