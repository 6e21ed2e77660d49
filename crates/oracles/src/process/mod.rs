//! Other programs as oracles. This needs the feature `process`.

mod group;
mod log;
mod program;
pub mod protocol;
mod teacher;

pub use group::{Ending, ProcessGroup};
pub use log::{Log, LogError, LogHeader};
pub use teacher::{ProcessTeacher, TeacherSettings};
