//! The probe against simulated programs, and its files.

mod flakiness;
#[cfg(all(feature = "process", unix))]
mod journals;
mod kinds;
mod learning;
#[cfg(feature = "process")]
mod options_file;
mod spaces;
mod support;
