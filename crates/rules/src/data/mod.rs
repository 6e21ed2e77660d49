//! A table with a label, and how much each of its rows is worth as evidence.

mod counts;
mod dataset;
mod evidence;
mod identifiers;
mod repeats;
mod roles;
mod split;
mod subjects;
mod test_table;

pub use dataset::Dataset;
pub(crate) use evidence::Evidence;
pub(crate) use identifiers::looks_like_code;
pub use roles::Roles;
pub(crate) use split::Split;
