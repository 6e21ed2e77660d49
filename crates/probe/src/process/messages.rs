//! Finding the lines of a program's output that say what went wrong.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Regex, RegexSet, bytes};

/// How many lines of each rank are kept. The later ones serve if passing runs print the earlier.
const KEPT: usize = 4;
/// How many bytes of a line are kept.
const LINE_LENGTH: usize = 500;
/// How many lines with a keyword are examined in one stretch of output.
const EXAMINED: usize = 2000;

/// What a line that tells of a failure looks like, the most specific first.
const RANKS: [&str; 4] = [
    // The summary of pytest, which names the test.
    r"^(FAILED|ERROR) \S+::",
    // An exception, or a panic.
    r"^(E +)?[\w.]*(Error|Exception)(:|$)|^Exception in thread|^panic:| panicked at ",
    r"(?i)(^|[\s:\[(])(error|fatal|assertion)($|[\s:\[\])!])|undefined reference",
    r"\b(FAIL|FAILED)\b|\bfailed\b|^not ok ",
];

static KEYWORD: LazyLock<bytes::Regex> = LazyLock::new(|| {
    bytes::Regex::new("(?i-u)error|exception|panic|fatal|assertion|undefined ref|fail|not ok")
        .expect("a constant")
});
static RANKED: LazyLock<RegexSet> = LazyLock::new(|| RegexSet::new(RANKS).expect("constants"));
/// A blank line, source code as compilers quote it, or a known wrapper passing a status on.
static NOISE: LazyLock<Regex> = LazyLock::new(|| {
    let wrappers =
        r"^srun: .*Exited with|\*\*\* .*Error \d|returned \d+ exit status|didn't exit successfully";
    constant(&format!(r"^\s*($|\d* +\|)|{wrappers}"))
});
/// The severity of a line is the first that it names. The group holds a mild one.
static SEVERITY: LazyLock<Regex> = LazyLock::new(|| {
    let grave = r"^FAILED |(?:error|exception|fatal|panic|failed)[:\[]";
    constant(&format!(r"(?i){grave}|(?:^|[^(])\b(warning|note|hint)[:\[]"))
});
static STARTS_AS_ERROR: LazyLock<Regex> =
    LazyLock::new(|| constant(r"(?i)^\s*(error|fatal|fatal error)[:\[]"));
/// A line that may quote source code, or pass on the status of another program.
static SECOND_HAND: LazyLock<Regex> =
    LazyLock::new(|| constant(r"^[\s>]|(?i:exit(ed with exit)? (code|status))"));
static COLOUR: LazyLock<Regex> = LazyLock::new(|| constant(r"\x1b\[[0-9;]*[mK]"));

fn constant(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a constant")
}

/// Whether `line` should be the message only if no other can be.
fn is_aside(line: &str) -> bool {
    SEVERITY.captures(line).is_some_and(|severity| severity.get(1).is_some())
        || SECOND_HAND.is_match(line) && !STARTS_AS_ERROR.is_match(line)
}

fn keep(lines: &mut Vec<String>, line: &str) {
    if lines.len() < KEPT && !lines.iter().any(|kept| kept == line.trim_start()) {
        lines.push(line.trim_start().into());
    }
}

/// The lines of one stream that may be its message.
#[derive(Default)]
pub(super) struct Clues {
    /// The last rank is for indented errors.
    ranked: [Vec<String>; RANKS.len() + 1],
    /// Its first lines.
    opening: Vec<String>,
    /// Its last line, if that is text.
    closing: Option<String>,
    asides: Vec<String>,
}

impl Clues {
    pub(super) fn of(text: &str) -> Self {
        let mut clues = Self::default();
        clues.gather(text.as_bytes(), 0..text.len());
        clues
    }

    /// Looks at the lines that touch `range` of `output`. A stream starts with a range from 0.
    pub(super) fn gather(&mut self, output: &[u8], range: Range<usize>) {
        if range.start == 0 {
            let lines =
                output.split(|&byte| byte == b'\n').take(EXAMINED).map(|line| line_at(line, 0));
            for line in lines.filter(|line| !NOISE.is_match(line)) {
                keep(if is_aside(&line) { &mut self.asides } else { &mut self.opening }, &line);
                if self.opening.len() == KEPT {
                    break;
                }
            }
        }
        if let Some(last) = output.trim_ascii_end().len().checked_sub(1) {
            let is_binary =
                |c: char| c.is_control() && c != '\t' || c == char::REPLACEMENT_CHARACTER;
            let line = line_at(output, last);
            self.closing = (!line.contains(is_binary) && !NOISE.is_match(&line)).then_some(line);
        }
        let mut from = range.start;
        for _ in 0..EXAMINED {
            let Some(keyword) = output.get(from..range.end).and_then(|rest| KEYWORD.find(rest))
            else {
                return;
            };
            let at = from + keyword.start();
            let mut line = line_at(output, at);
            from = output[at..]
                .iter()
                .position(|&byte| byte == b'\n')
                .map_or(output.len(), |end| at + end + 1);
            let Some(rank) = RANKED.matches(&line).iter().next().filter(|_| !NOISE.is_match(&line))
            else {
                continue;
            };
            // Rust gives a panic's place on one line, and its message on the next.
            if line.ends_with(':') && line.contains(" panicked at ") {
                line = format!("{line} {}", line_at(output, from));
            }
            let rank = if line.starts_with(char::is_whitespace) { RANKS.len() } else { rank };
            keep(if is_aside(&line) { &mut self.asides } else { &mut self.ranked[rank] }, &line);
        }
    }
}

/// The lines that may be a run's message, the likeliest first. A program that was killed had no
/// last word, so only one that `has_exited` is quoted for want of anything better.
pub(super) fn candidates(errors: Clues, output: Clues, has_exited: bool) -> Vec<String> {
    let ranked =
        errors.ranked.into_iter().zip(output.ranked).flat_map(|(a, b)| a.into_iter().chain(b));
    let closing = output.closing.map(|line| line.trim_start().to_owned());
    let last_resorts = closing.into_iter().chain(errors.asides).filter(|_| has_exited);
    let mut lines = Vec::new();
    for line in ranked.chain(errors.opening).chain(last_resorts) {
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    lines
}

/// The line of `output` that has the byte `at`, without its colours. A long one is cut.
pub(super) fn line_at(output: &[u8], at: usize) -> String {
    let earliest = at.saturating_sub(LINE_LENGTH * 3 / 4);
    let start = output[earliest..at]
        .iter()
        .rposition(|&byte| byte == b'\n')
        .map_or(earliest, |n| earliest + n + 1);
    let mut lines =
        output[start..output.len().min(start + LINE_LENGTH)].split(|&byte| byte == b'\n');
    let line = String::from_utf8_lossy(lines.next().unwrap_or_default());
    COLOUR.replace_all(&line, "").trim_end().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_candidate_is_the_line_that_a_person_would_quote() {
        for (errors, output, line) in [
            ("tar: name too long\ntar: Exiting with failure status due to previous errors", "", 0),
            (
                "a.c: In function 'f':\na.c:1:2: error: bad\n 1 | error(1);\na.c:7:1: error: worse",
                "",
                1,
            ),
            (
                "   Compiling proc-macro-error\nwarning: unused error\n3 | Err(error)\nerror[E0428]: twice",
                "",
                3,
            ),
            (
                "Traceback (most recent call last):\n    raise error\nImportError: no name 'x'",
                "",
                2,
            ),
            ("xz: too little memory\nsrun: error: node: task 0: Exited with exit code 1", "", 0),
            ("a.o: undefined reference to `f'\ncollect2: error: ld returned 1 exit status", "", 0),
            ("no room\nmake: *** [Makefile:2: all] Error 1", "", 0),
            ("", "E   AssertionError\nFAILED t.py::test_a - AssertionError\n1 failed", 1),
            ("Compiling\nerror: linking with `cc` failed: exit status: 1\nerror: aborting", "", 1),
            ("starting\nerror: bad value (hint: use 1)", "", 1),
            ("starting\nValueError: too big. Hint: use 1", "", 1),
            ("starting\n  error: disk full", "", 1),
            ("    error: str = f()\nKeyError: 'a'", "", 1),
            ("", "checking\nthe sums differ\n\n", 1),
            ("  the disk is full", "", 0),
            ("the worker ended with exit code 3", "", 0),
            ("error.c:1: warning: error ahead\nno room", "", 1),
        ] {
            let expected = errors.lines().chain(output.lines()).nth(line).unwrap();
            assert_eq!(candidates(Clues::of(errors), Clues::of(output), true)[0], expected.trim());
        }
    }

    #[test]
    fn a_panic_keeps_its_message_and_colours_go() {
        let errors = Clues::of("\x1b[1m\x1b[91merror\x1b[0m: test failed");
        let output = Clues::of("thread 'a' panicked at src/lib.rs:3:5:\ntoo big\n");
        let expected = ["thread 'a' panicked at src/lib.rs:3:5: too big", "error: test failed"];
        assert_eq!(candidates(errors, output, false), expected);
    }

    #[test]
    fn data_and_a_wrapper_are_no_message() {
        let wrapper = "srun: error: node7: task 0: Exited with exit code 1";
        assert!(candidates(Clues::of(wrapper), Clues::of("7zXZ\0\x04"), true).is_empty());
        assert!(candidates(Clues::of("warning: slow"), Clues::of("step one"), false).is_empty());
    }
}
