//! The one table of learners.
