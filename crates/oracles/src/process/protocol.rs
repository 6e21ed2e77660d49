//! The lines between a learner and a teacher that is a program.
//!
//! | Question | Answer |
//! |---|---|
//! | `mq 0110` | `0`, `1` or `?` |
//! | `eq FORMULA` | `yes`, or `no 0110` |

use std::io::{self, BufRead, Read, Write};

use boolcore::{Formula, Names, Point};

use crate::{Answer, Error, Result, Teacher};

/// The longest question, in bytes.
const LONGEST_LINE: u64 = 1 << 28;

/// Why [`serve`] ended before its input did.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    /// A line could not be read or answered.
    #[error("line {number} of the input")]
    Line {
        /// The line, counted from 1.
        number: u64,
        /// What is wrong with it.
        source: Error,
    },
    /// An answer could not be written.
    #[error("cannot write an answer")]
    Write(#[source] io::Error),
}

/// Answers each line of `input` on `out`, until the input ends. Blank lines are passed over.
pub fn serve(
    teacher: &mut dyn Teacher,
    vars: usize,
    mut input: impl BufRead,
    out: &mut dyn Write,
) -> Result<(), ServeError> {
    let mut line = String::new();
    for number in 1.. {
        line.clear();
        let answer = match input.by_ref().take(LONGEST_LINE).read_line(&mut line) {
            Ok(0) => break,
            Ok(length) if length as u64 == LONGEST_LINE => {
                Err(Error::Invalid("it is 256 MiB or longer".into()))
            }
            Ok(_) if line.trim().is_empty() => continue,
            Ok(_) => respond(teacher, vars, &line),
            Err(error) => Err(Error::Invalid(error.to_string())),
        };
        let answer = answer.map_err(|source| ServeError::Line { number, source })? + "\n";
        out.write_all(answer.as_bytes()).and_then(|()| out.flush()).map_err(ServeError::Write)?;
    }
    Ok(())
}

/// What `teacher` says to one line about `vars` variables. A line that is no question is
/// [`Error::Invalid`].
pub fn respond(teacher: &mut dyn Teacher, vars: usize, question: &str) -> Result<String> {
    match split(question) {
        ("mq", bits) => {
            Ok(teacher.membership(&parse_point(bits, vars).map_err(Error::Invalid)?)?.to_string())
        }
        ("eq", text) => {
            let formula = Formula::parse(text, &Names::numbered('x', vars));
            let formula = formula.map_err(|error| Error::Invalid(error.to_string()))?;
            Ok(teacher.equivalence(&formula)?.map_or("yes".into(), |point| format!("no {point}")))
        }
        _ => Err(Error::Invalid("expected `mq BITS` or `eq FORMULA`".into())),
    }
}

/// Reads the answer to `mq`.
pub fn parse_membership(answer: &str) -> Result<Answer, String> {
    match trimmed(answer) {
        "0" => Ok(Answer::False),
        "1" => Ok(Answer::True),
        "?" => Ok(Answer::DontKnow),
        _ => Err("expected `0`, `1` or `?`".into()),
    }
}

/// Reads the answer to `eq`, about `vars` variables.
pub fn parse_equivalence(answer: &str, vars: usize) -> Result<Option<Point>, String> {
    match split(answer) {
        ("yes", "") => Ok(None),
        ("no", bits) => parse_point(bits, vars).map(Some),
        _ => Err("expected `yes`, or `no` and a point".into()),
    }
}

/// Some Windows programs begin their output with a byte-order mark.
fn trimmed(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim()
}

fn split(line: &str) -> (&str, &str) {
    let line = trimmed(line);
    let (word, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
    (word, rest.trim_start())
}

fn parse_point(bits: &str, vars: usize) -> Result<Point, String> {
    match bits.parse::<Point>() {
        Ok(point) if point.len() == vars => Ok(point),
        Ok(point) => Err(format!("the point has {} bits, not {vars}", point.len())),
        Err(error) => Err(format!("in the point, {error}")),
    }
}
