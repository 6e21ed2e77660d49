//! Standard output, for results, and standard error, for notes. Unlike `println!`, nothing here
//! panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use serde::Serialize;

/// Lets `write` fill standard output through a buffer.
pub(crate) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    write(&mut out)?;
    out.flush()
}

/// Prints the one object of `--json`.
pub(crate) fn print_json(result: &impl Serialize) -> io::Result<()> {
    print(|out| {
        serde_json::to_writer(&mut *out, result)?;
        writeln!(out)
    })
}

/// Tells the user something that is not the result.
pub(crate) fn note(message: impl Display) {
    writeln!(io::stderr(), "note: {message}").ok();
}
