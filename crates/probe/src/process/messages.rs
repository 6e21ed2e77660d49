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
/// Quoted source code, a warning, or a wrapper such as `make` or `srun` passing a status on.
static ASIDE: LazyLock<Regex> = LazyLock::new(|| {
    let status = r"exit(ed with exit)? (code|status)|\*\*\* .*Error \d";
    Regex::new(&format!(r"^([\s>]|\d+ +\||$)|(?i:\b(warning|note|hint)[:\[])|(?i:{status})"))
        .expect("a constant")
});
static COLOUR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*[mK]").expect("a constant"));

/// The lines of one stream that may be its message.
#[derive(Default)]
pub(super) struct Clues {
    ranked: [Vec<String>; RANKS.len()],
    /// Its first lines.
    opening: Vec<String>,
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
            self.opening = lines.filter(|line| !ASIDE.is_match(line)).take(KEPT).collect();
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
            let Some(rank) = RANKED.matches(&line).iter().next().filter(|_| !ASIDE.is_match(&line))
            else {
                continue;
            };
            // Rust gives a panic's place on one line, and its message on the next.
            if line.ends_with(':') && line.contains(" panicked at ") {
                line = format!("{line} {}", line_at(output, from));
            }
            if self.ranked[rank].len() < KEPT && !self.ranked[rank].contains(&line) {
                self.ranked[rank].push(line);
            }
        }
    }
}

/// The lines that may be a run's message, the likeliest first.
pub(super) fn candidates(errors: Clues, output: Clues) -> Vec<String> {
    let ranked =
        errors.ranked.into_iter().zip(output.ranked).flat_map(|(a, b)| a.into_iter().chain(b));
    let mut lines = Vec::from_iter(ranked);
    let opening = Vec::from_iter(errors.opening.into_iter().filter(|line| !lines.contains(line)));
    lines.extend(opening);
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
        ] {
            let expected = errors.lines().chain(output.lines()).nth(line).unwrap();
            assert_eq!(candidates(Clues::of(errors), Clues::of(output))[0], expected);
        }
    }

    #[test]
    fn a_panic_keeps_its_message_and_colours_go() {
        let errors = Clues::of("\x1b[1m\x1b[91merror\x1b[0m: test failed");
        let output = Clues::of("thread 'a' panicked at src/lib.rs:3:5:\ntoo big\n");
        let expected = ["thread 'a' panicked at src/lib.rs:3:5: too big", "error: test failed"];
        assert_eq!(candidates(errors, output), expected);
    }
}
