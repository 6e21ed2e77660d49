//! The papers' claims about rates, as experiments.
