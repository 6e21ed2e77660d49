//! Other programs as oracles. This needs the feature `outside`.

mod group;
mod log;
mod program;
pub mod protocol;
mod teacher;

pub use group::{Ending, ProcessGroup};
pub use log::{Log, LogError, LogHeader};
pub use teacher::{OutsideTeacher, Settings};
