//! Journals of each version, and programs that have changed since.

use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex};

use oracles::Control;
use probe::process::{CommandLine, OptionList, Rules, probe_command};
use probe::{Event, Report, Settings, Share, Verdict};
use tempfile::TempDir;

use crate::support::{causes, settings};

const VERSION_1: &[u8] = include_bytes!("../fixtures/journal-v1.jsonl");
const VERSION_2: &[u8] = include_bytes!("../fixtures/journal-v2.jsonl");

/// Opens `bytes` as the journal of a fixture's command, and makes no run.
fn opened(bytes: &[u8], options: &str) -> oracles::Result<Report> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    let command = CommandLine::new(["no-such-program", "{}"], OptionList::parse(options)?)?;
    let control = Control::default();
    control.cancel();
    probe_command(&command, &Rules::default(), Some(file.path()), &Settings::default(), &control)
}

#[test]
fn a_journal_of_version_1_opens() {
    let report = opened(VERSION_1, "-a\n-j 4").unwrap();
    assert_eq!(
        (report.runs, report.failures, report.unanswered),
        (3, Share { count: 1, of: 2 }, 1)
    );
    assert_eq!(report.kinds[0].message, "out of memory");
    assert_eq!(report.kinds[0].fails, "no-such-program -a -j 4");
}

#[test]
fn a_journal_of_version_2_opens() {
    let report = opened(VERSION_2, "-a\n(none) < -j 2 < -j 4").unwrap();
    assert_eq!(
        (report.runs, report.failures, report.unanswered),
        (3, Share { count: 1, of: 2 }, 1)
    );
    assert_eq!(report.kinds[0].message, "error: out of memory");
    assert_eq!(report.kinds[0].fails, "no-such-program -a -j 4");
    assert!(!report.kinds[0].settled, "it has not been run again");

    assert_eq!(opened(VERSION_2, "-a\n(none) | -j 2 | -j 4\n@never -a").unwrap().runs, 2);
    assert!(opened(VERSION_2, "-a\n-j 2\n-j 4").unwrap_err().to_string().contains("another run"));
}

#[test]
fn a_journal_opens_wherever_it_is_cut_and_damage_never_panics() {
    for (journal, options) in [(VERSION_1, "-a\n-j 4"), (VERSION_2, "-a\n(none) < -j 2 < -j 4")] {
        for at in (0..journal.len()).step_by(3) {
            assert!(opened(&journal[..at], options).is_ok(), "cut at {at}");
            let mut damaged = journal.to_vec();
            damaged[at] = b"1\"}\n"[at % 4];
            assert!(opened(&damaged, options).map_or(true, |report| report.runs <= 5));
        }
    }
}

/// A script of ten switches whose body can change, with a journal.
struct Changing(TempDir);

impl Changing {
    /// The report, the number of runs that were made, and whether a change was noticed.
    fn probe(&self, body: &str, settings: &Settings) -> (Report, usize, bool) {
        let path = |name: &str| self.0.path().join(name);
        let prelude =
            r#"echo >>"$0.runs"; all=" $* "; on() { case $all in *" $1 "*) ;; *) false ;; esac; }"#;
        fs::write(path("script"), format!("{prelude}\n{body}")).unwrap();
        fs::write(path("script.runs"), "").unwrap();
        let options =
            OptionList::parse(&Vec::from_iter(('a'..='j').map(String::from)).join("\n")).unwrap();
        let command =
            CommandLine::new(["sh", path("script").to_str().unwrap(), "{}"], options).unwrap();
        let events = Arc::new(Mutex::new(Vec::new()));
        let heard = events.clone();
        let control = Control::default()
            .on_progress(move |event: &Event| heard.lock().unwrap().push(event.clone()));
        let report =
            probe_command(&command, &Rules::default(), Some(&path("journal")), settings, &control);
        let changed = events.lock().unwrap().contains(&Event::ProgramChanged);
        (report.unwrap(), lines(&path("script.runs")).len(), changed)
    }
}

fn lines(path: &Path) -> Vec<String> {
    fs::read_to_string(path).unwrap().lines().map(String::from).collect()
}

const ONE_BUG: &str = "! { on a && on b; }";
const TWO_BUGS: &str = "! { on a && on b || { on c && on d && ! on e; }; }";

#[test]
fn a_journal_does_not_answer_for_a_changed_program() {
    let both = ["a & b", "c & d, unless e"];
    for (then, now, truth) in [
        (ONE_BUG, "true", &both[..0]),
        (TWO_BUGS, ONE_BUG, &both[..1]),
        ("true", ONE_BUG, &both[..1]),
        ("! { on c && on d && ! on e; }", TWO_BUGS, &both[..]),
    ] {
        let (program, settings) = (Changing(TempDir::new().unwrap()), Settings::default());
        program.probe(then, &settings);
        let before = lines(&program.0.path().join("journal"));
        let (report, _, changed) = program.probe(now, &settings);
        assert!(changed && causes(&report) == truth, "{then} became {now}: {}", report.formula);
        assert!(lines(&program.0.path().join("journal")).starts_with(&before));

        let (report, runs, changed) = program.probe(now, &settings);
        assert!(!changed && causes(&report) == truth && runs < 35, "{runs} runs");
    }
}

#[test]
fn a_larger_budget_goes_on_from_a_journal_of_version_1() {
    let program = Changing(TempDir::new().unwrap());
    let (first, runs, _) = program.probe(TWO_BUGS, &settings(|s| s.max_runs = 40));
    assert_eq!((first.verdict, runs), (Verdict::Unfinished, 40));
    let path = program.0.path().join("journal");
    let old = fs::read_to_string(&path).unwrap().replace(r#""version":2"#, r#""version":1"#);
    fs::write(&path, old.replace(r#""exit""#, r#""repeat":0,"exit""#)).unwrap();

    let (report, runs, changed) = program.probe(TWO_BUGS, &Settings::default());
    assert_eq!((report.runs, report.resumed, changed), (40 + runs, 40, false));
    assert!(report.to_string().contains("The journal gave 40 of the "), "{report}");
    assert_eq!(causes(&report), ["a & b", "c & d, unless e"]);
}

#[test]
fn a_flaky_program_is_not_taken_for_a_changed_one() {
    let flaky =
        r#"on a && on b || exit 0; echo >>"$0.tries"; [ $(($(wc -l <"$0.tries") % 3)) != 0 ]"#;
    let program = Changing(TempDir::new().unwrap());
    for _ in 0..3 {
        let (report, _, changed) = program.probe(flaky, &Settings::default());
        assert_eq!((causes(&report), changed), (vec!["a & b"], false));
    }
}
