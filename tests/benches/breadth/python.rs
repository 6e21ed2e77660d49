//! The Python package, as `python3` imports it. The cases are in `package.py`.

use std::process::Command;

use crate::case::Case;
use crate::files::ROWS;
use crate::samples::{table_file, write_table};

pub(crate) fn is_installed() -> bool {
    let import = Command::new("python3").args(["-c", "import boollearn._native"]).output();
    import.is_ok_and(|output| output.status.success())
}

pub(crate) fn cases() -> Vec<Case> {
    let jobs = ["fit a frame", "fit Python's objects", "predict_proba", "explain"];
    let tables = jobs.map(|job| {
        Case::python(job, ROWS, |rows| table_file("csv", rows))
            .after(|rows| write_table("csv", rows))
    });
    let functions = [("probe", (12, 150, "options")), ("infer", (12, 300, "variables"))]
        .map(|(job, sizes)| Case::python(job, sizes, |size| size.to_string()));
    tables.into_iter().chain(functions).collect()
}
