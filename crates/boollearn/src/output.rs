//! Standard output, for results, and standard error, for notes. Unlike `println!`, nothing here
//! panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use serde::Serialize;

/// Lets `write` fill standard output through a buffer. A reader that has seen enough ends the
/// writing and is no error, so that the command goes on to its result's own exit status.
pub(crate) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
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
