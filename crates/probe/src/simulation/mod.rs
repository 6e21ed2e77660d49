//! Seeded, simulated programs whose causes are known, for measuring runs and correctness.
//!
//! ```
//! use probe::Settings;
//! use probe::simulation::Program;
//!
//! let program = Program::generate("two groups", 7).expect("it is among the PROGRAMS");
//! let trial = program.trial(&Settings::default());
//! assert!(trial.is_exact && trial.report.runs < 300);
//! ```

mod catalogue;
mod program;

pub use catalogue::{Group, PROGRAMS};
pub use program::{Program, Trial};
