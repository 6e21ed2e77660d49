//! The (ε, δ) guarantee for the search, from tests on fresh examples.
