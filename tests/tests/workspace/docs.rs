//! The commands that the docs show.
