//! The runs as they ended, and their sorting into kinds of failure.

mod kinds;
mod template;

pub(crate) use kinds::History;
