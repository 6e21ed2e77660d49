//! The lines between a learner and a teacher that is a program.
//!
//! | Question | Answer |
//! |---|---|
//! | `mq 0110` | `0`, `1` or `?`; from a black box, one of those for each output |
//! | `eq FORMULA` | `yes`, or `no 0110` |

use std::io::{self, BufRead, Read, Write};

use boolcore::{Formula, Names, Point};

use crate::{Answer, Error, MembershipOracle, Result, Teacher};

/// The most outputs of a black box.
pub const MAX_OUTPUTS: usize = 4096;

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
    input: impl BufRead,
    out: &mut dyn Write,
) -> Result<(), ServeError> {
    serve_lines(input, out, |question| respond(teacher, vars, question))
}

/// As [`serve`], for a black box with any number of outputs. It answers only `mq`.
pub fn serve_box(
    oracle: &mut dyn MembershipOracle<Vec<Answer>>,
    vars: usize,
    input: impl BufRead,
    out: &mut dyn Write,
) -> Result<(), ServeError> {
    serve_lines(input, out, |question| match split(question) {
        ("mq", bits) => {
            let reply = oracle.membership(&parse_point(bits, vars).map_err(Error::Invalid)?)?;
            Ok(reply.iter().map(Answer::to_string).collect())
        }
        _ => Err(Error::Invalid("a box with many outputs answers only `mq BITS`".into())),
    })
}

fn serve_lines(
    mut input: impl BufRead,
    out: &mut dyn Write,
    mut respond: impl FnMut(&str) -> Result<String>,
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
            Ok(_) => respond(&line),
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
    match parse_reply(answer).as_deref() {
        Ok(&[only]) => Ok(only),
        Ok(_) => Err("expected `0`, `1` or `?`, for one output".into()),
        Err(_) => Err("expected `0`, `1` or `?`".into()),
    }
}

/// Reads a black box's answer to `mq`: a character for each output.
pub fn parse_reply(answer: &str) -> Result<Vec<Answer>, String> {
    let reply = trimmed(answer).chars().map(|letter| match letter {
        '0' => Some(Answer::False),
        '1' => Some(Answer::True),
        '?' => Some(Answer::DontKnow),
        _ => None,
    });
    match reply.collect::<Option<Vec<_>>>().filter(|reply| !reply.is_empty()) {
        Some(reply) if reply.len() <= MAX_OUTPUTS => Ok(reply),
        Some(_) => Err(format!("a box has at most {MAX_OUTPUTS} outputs")),
        None => Err("expected `0`, `1` or `?` for each output, with nothing between".into()),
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

pub(super) fn parse_point(bits: &str, vars: usize) -> Result<Point, String> {
    match bits.parse::<Point>() {
        Ok(point) if point.len() == vars => Ok(point),
        Ok(point) => Err(format!("the point has {} bits, not {vars}", point.len())),
        Err(error) => Err(format!("in the point, {error}")),
    }
}
