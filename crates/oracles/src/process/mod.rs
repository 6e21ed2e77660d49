//! Other programs as oracles. This needs the feature `process`.

mod answers;
mod black_box;
mod box_journal;
mod clock;
mod copies;
mod exchange;
mod group;
mod log;
mod pipes;
mod program;
pub mod protocol;
mod teacher;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use black_box::{BoxRun, BoxSettings, ProcessBox};
pub use group::{Ending, ProcessGroup};
pub use log::{Log, LogHeader};
pub use teacher::{ProcessRun, ProcessTeacher, TeacherSettings};
#[cfg(unix)]
pub use unix::while_suspended;
