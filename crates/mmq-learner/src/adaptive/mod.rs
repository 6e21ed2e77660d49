//! The fast learner of read-once DNF.
