//! On Unix, a process group holds a child's descendants, and `/proc` shows those that have left it.

mod descendants;
mod proc;
mod tree;
mod watchdog;

pub(super) use tree::Tree;
pub use tree::while_suspended;
