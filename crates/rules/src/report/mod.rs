//! A page on a rule for a reviewer.

mod figures;
mod page;
mod sections;

pub use page::Report;
