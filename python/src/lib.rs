//! `boollearn._native`: what the Python package calls. It translates, and holds no logic of its own.
//!
//! The package checks the types of parameters and takes frames apart. This crate turns their cells
//! into Arrow's arrays, so that `tables` reads them as it reads a Parquet file.

mod advice;
mod arguments;
mod callable;
mod cells;
mod fit;
mod frame;
mod infer;
mod model;
mod objects;
mod probe;
mod work;

/// As in the command. Python's own objects keep their allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::io::Write;
    use std::process::ExitCode;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{cells::Cells, fit::fit, infer::Formulas, infer::infer, model::Model, probe::run};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const DEFAULT_TOLERANCE: f64 = rules::Learner::DEFAULT_TOLERANCE;
    /// With fewer rows than this, a prediction starts no thread.
    #[pymodule_export]
    const FEW_ROWS: usize = tables::RawTable::FEW_ROWS;
    #[pymodule_export]
    const MAX_VALUES: usize = ::probe::MAX_VALUES;

    /// Runs the `boollearn` command, and gives its exit status.
    #[pyfunction]
    fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
        let status = py.detach(|| boollearn::run(arguments));
        std::io::stdout().flush().ok();
        (0..=u8::MAX).find(|&code| ExitCode::from(code) == status).unwrap_or(1)
    }
}
