//! `experiment` and `report`, as processes that can be killed or starved of disk.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use tempfile::TempDir;

use crate::support::{BOOLLEARN, boollearn, finish, installed};

const SPEC: &str = "title = 'Lies, ℓ'
[[exact]]
name = '<script>document.title = 666</script>'
learners = ['adaptive', 'general', 'angluin', 'warm-up']
vars = 24
terms = 3
term_size = 4
lies = [0, 2]
trials = 250

[[pac]]
learners = ['search', 'sakai']
vars = [5, 6]
k = 2
term_size = 2
trials = 3
";
const TRIALS: u64 = 2012;

fn folder_with(spec: impl AsRef<[u8]>) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("study.toml"), spec).unwrap();
    folder
}

fn experiment(folder: &TempDir, arguments: &[&str], status: i32) -> (String, String) {
    finish(boollearn(&["experiment", "study.toml"]).args(arguments).current_dir(folder), status)
}

/// The rows of a results directory, without their times.
fn rows(directory: &Path) -> Vec<String> {
    let text = fs::read_to_string(directory.join("trials.csv")).unwrap();
    let time = text.split(',').position(|name| name == "seconds").unwrap();
    let timeless = |line: &str| {
        let mut fields: Vec<_> = line.split(',').collect();
        fields.remove(time);
        fields.join(",")
    };
    text.lines().map(timeless).collect()
}

/// The records in all the journals of a directory, repeats included.
fn records(directory: &Path) -> u64 {
    let files = fs::read_dir(directory).into_iter().flatten().map(|entry| entry.unwrap().path());
    let journals = files.filter(|path| path.extension().is_some_and(|ending| ending == "journal"));
    let read = |path| harness::Results::from_journal(&fs::read(path).unwrap()).unwrap();
    journals.filter_map(read).map(|results| results.finished()).sum()
}

#[cfg(unix)]
#[test]
fn killed_runs_and_a_full_disk_lose_nothing_and_repeat_nothing() {
    let folder = folder_with(SPEC);
    let (summary, _) = experiment(&folder, &["--threads", "1"], 0);
    assert!(summary.ends_with("Report: results/study/report.html\n"), "{summary}");
    let (out, arguments) =
        (folder.path().join("out"), ["experiment", "study.toml", "--out", "out"]);
    let with_little_room = |arguments: &[&str]| {
        let mut shell = assert_cmd::Command::new("sh");
        shell.args(["-c", "trap '' XFSZ; ulimit -f 16; exec \"$@\"", "sh", BOOLLEARN]);
        finish(shell.args(arguments).current_dir(&folder), 1).1
    };
    assert!(with_little_room(&arguments).contains("cannot write out/shard-0-of-1.run-1.journal"));
    assert!((1..TRIALS).contains(&records(&out)));

    for _ in 0..3 {
        let goal = TRIALS.min(records(&out) + 100);
        let mut command = Command::new(BOOLLEARN);
        command.args(arguments).current_dir(&folder).stdout(Stdio::null()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        while records(&out) < goal && child.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_millis(2));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    experiment(&folder, &["--out", "out"], 0);
    let expected = rows(&folder.path().join("results/study"));
    assert_eq!((records(&out), expected.len() as u64), (TRIALS, TRIALS + 1));
    assert_eq!(rows(&out), expected);

    assert!(with_little_room(&["report", "out"]).contains("cannot write out/trials.csv"));
    assert_eq!(rows(&out), expected);
}

#[test]
fn report_names_the_missing_shard() {
    let folder = folder_with(SPEC.replace("250", "3"));
    let report =
        |status| finish(boollearn(&["report", "results/study"]).current_dir(&folder), status).1;
    assert!(report(2).contains("no journal"));
    experiment(&folder, &["--shard", "0/3"], 0);
    experiment(&folder, &["--shard", "2/3"], 0);
    assert!(report(1).contains("12 of 36 trials are missing, from shard 1/3"));
    experiment(&folder, &["--shard", "1/3"], 0);
    report(0);
    for shard in ["3/3", "1", "0/0", "a/b"] {
        assert!(experiment(&folder, &["--shard", shard], 2).1.contains("a shard is I/N"));
    }
}

#[test]
fn a_replay_shows_each_query() {
    let folder = folder_with(SPEC);
    let (row, trace) = experiment(&folder, &["--replay", "1003"], 0);
    for (column, event) in [("membership_queries", ": mq "), ("equivalence_queries", ": eq ")] {
        let counted = row.lines().find_map(|line| line.strip_prefix(column)).unwrap().trim();
        assert_eq!(trace.matches(event).count().to_string(), counted);
    }
    assert!(!folder.path().join("results").exists());
}

#[test]
fn a_failed_fresh_test_is_not_blamed_on_a_budget() {
    let folder = folder_with(
        "[[pac]]\nlearners = 'sakai'\nvars = 6\nk = 2\nterm_size = 2\nparams.sakai = { m = 5 }",
    );
    experiment(&folder, &["--out", "."], 0);
    let report = fs::read_to_string(folder.path().join("report.md")).unwrap();
    assert!(report.contains("| sakai (m = 5) | ended incomplete |"), "{report}");
    assert!(!report.contains("at a budget") && !report.contains("needed"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_shows_the_trials_done_and_the_time_left() {
    if !installed("script") {
        return;
    }
    let folder = folder_with(SPEC.replace("250", "3"));
    experiment(&folder, &["--shard", "0/3"], 0);
    let mut terminal = assert_cmd::Command::new("script");
    terminal.args(["-qec", "\"$PROGRAM\" experiment study.toml", "/dev/null"]);
    terminal.envs([("PROGRAM", BOOLLEARN), ("TERM", "xterm"), ("SHELL", "/bin/sh")]);
    let (screen, _) = finish(terminal.current_dir(&folder), 0);
    assert!(screen.contains(" 12 of 36 trials, ") && screen.contains(" left"), "{screen}");
}

#[test]
fn a_spec_reads_as_windows_saves_it() {
    let grid = |spec: &[u8]| experiment(&folder_with(spec), &["--dry-run"], 0).0;
    let windows = format!("\u{feff}{}", SPEC.replace('\n', "\r\n"));
    assert_eq!(grid(windows.as_bytes()), grid(SPEC.as_bytes()));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(grid(&wide), grid(SPEC.as_bytes()));
    let (_, error) = experiment(&folder_with(windows.replace("lies", "lise")), &[], 2);
    assert!(error.starts_with("error: study.toml: line 8: unknown key `lise`"), "{error}");
}

#[test]
fn every_cell_of_the_shipped_studies_can_run() {
    for arguments in [&["experiment", "--dry-run"][..], &["experiment", "--dry-run", "--thorough"]]
    {
        let grid = finish(&mut boollearn(arguments), 0).0;
        for name in ["adaptive", "general", "angluin", "warm-up", "search", "sakai", "claim"] {
            assert!(grid.contains(name), "{name}");
        }
    }
}

#[test]
fn the_shipped_studies_first_name_the_papers_and_their_learners() {
    for name in ["built-in", "thorough"] {
        let path = crate::support::root().join(format!("crates/boollearn/studies/{name}.toml"));
        let spec = fs::read_to_string(path).unwrap();
        let top = spec.split("[[").next().unwrap();
        let learners = "angluin warm-up adaptive general sakai search diagram cdnf".split(' ');
        for word in learners.chain(["Angluin (1994)", "Maruoka (1995)"]) {
            assert!(top.contains(word), "{name}: {word}");
        }
    }
}

/// Loads the page in a frame of each width, and says what the browser made of it.
const INSPECTOR: &str = r#"<body><script>
for (const width of [1280, 360]) {
  const frame = Object.assign(document.createElement("iframe"), { width, src: "report.html" });
  frame.onload = () => {
    const page = frame.contentDocument, plots = [...page.querySelectorAll("svg")];
    page.querySelectorAll("details").forEach(table => table.open = true);
    const within = (outer, inner) => inner.left >= outer.left - 1 && inner.right <= outer.right + 1
      && inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1;
    const sound = plots.filter(plot => plot.clientWidth > 280 && [...plot.querySelectorAll("text")]
      .every(text => within(plot.getBoundingClientRect(), text.getBoundingClientRect())));
    document.body.append(`${width}: ${page.title}, ${page.scripts.length} scripts, ` +
      `${sound.length} of ${plots.length} plots, fits ${page.documentElement.scrollWidth <= width}`);
  };
  document.body.append(frame);
}
</script>"#;

#[cfg(unix)]
#[test]
fn the_page_renders_wide_and_narrow() {
    use std::os::unix::fs::MetadataExt;
    if !installed("chromium") {
        return;
    }
    let folder = folder_with(SPEC.replace("250", "3"));
    experiment(&folder, &["--out", "."], 0);
    fs::write(folder.path().join("inspector.html"), INSPECTOR).unwrap();
    let mut chromium = assert_cmd::Command::new("chromium");
    let quiet = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
                 --disable-background-networking --disable-component-update";
    chromium.args(quiet.split_whitespace()).args(["--allow-file-access-from-files", "--dump-dom"]);
    // Chromium does not start as root with its sandbox on.
    chromium.args((folder.path().metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}/profile", folder.path().display()));
    let (page, _) =
        finish(chromium.arg(format!("file://{}/inspector.html", folder.path().display())), 0);
    let plots = fs::read_dir(folder.path().join("plots")).unwrap().count();
    assert!(plots >= 6);
    // The first plot of each study also opens the page.
    let plots = plots + 2;
    for width in [1280, 360] {
        let verdict = format!("{width}: Lies, ℓ, 0 scripts, {plots} of {plots} plots, fits true");
        assert!(page.contains(&verdict), "{page}");
    }
}

#[test]
fn the_main_on_the_page_is_that_of_the_example() {
    let read = |path: &str| fs::read_to_string(crate::support::root().join(path)).unwrap();
    let page = read("docs/guide/extending.md");
    let shown = page.split("```rust").nth(1).unwrap().split("```").next().unwrap();
    assert!(read("crates/boollearn/examples/plug_in.rs").contains(shown));
}

/// Runs a line of shell in `folder`, with the command as `$B`, and returns what it prints.
#[cfg(target_os = "linux")]
fn shell(folder: &TempDir, line: &str, status: i32) -> (String, String) {
    let mut shell = assert_cmd::Command::new("sh");
    shell.args(["-ec", line]).env("B", BOOLLEARN).env("ROOT", crate::support::root());
    finish(shell.current_dir(folder), status)
}

#[cfg(target_os = "linux")]
const TINY: &str = "[[exact]]\nlearners = 'adaptive'\nvars = 8\nterms = 2\nterm_size = 2";

#[cfg(target_os = "linux")]
#[test]
fn a_read_only_folder_gives_its_summary_and_a_report_elsewhere() {
    let folder = folder_with(TINY);
    experiment(&folder, &["--out", "out"], 0);
    // Root must first give up its right to write anywhere.
    let report = |flags: &str, status| {
        let line = format!(
            "chmod -R a-w out; trap 'chmod -R u+w out' EXIT
             [ $(id -u) != 0 ] || meek='setpriv --bounding-set -dac_override'
             $meek $B report out {flags}"
        );
        shell(&folder, &line, status)
    };
    let (summary, note) = report("", 0);
    assert!(summary.contains("adaptive") && !summary.contains("Report:") && note.contains("--out"));
    assert!(report("--out copy", 0).0.contains("Report: copy/report.html"));
    assert_eq!(rows(&folder.path().join("copy")), rows(&folder.path().join("out")));
    assert!(report("--out copy", 2).1.contains("would be overwritten"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_dry_run_keeps_no_list_of_terms_for_each_cell() {
    let lies = Vec::from_iter(0..200);
    let study = format!("[[exact]]\nlearners = 'adaptive'\nvars = 500000\nlies = {lies:?}\n");
    let dry_run = |sizes: &str, status| {
        let folder = folder_with(study.clone() + sizes);
        shell(&folder, "ulimit -v 500000; $B experiment study.toml --dry-run", status)
    };
    assert!(dry_run("terms = 500000\nterm_size = 1", 0).0.contains("in 200 cells"));
    assert!(dry_run(&format!("term_sizes = [{}]", "1,".repeat(200_000)), 2).1.contains("too long"));
}

#[cfg(target_os = "linux")]
#[test]
fn the_slurm_scripts_need_no_environment_and_know_the_largest_array() {
    // These stand in for a cluster with `SBATCH_EXPORT=NONE` and arrays of two.
    let cluster = r#"mkdir -p bin
        echo 'echo "MaxArraySize            = 2"' >bin/scontrol
        echo 'tasks=0
              while [ "${1#-}" != "$1" ]; do [ $1 != --array=0-1 ] || tasks="0 1"; shift; done
              for task in $tasks; do env -i SLURM_ARRAY_TASK_ID=$task /bin/sh "$@" >&2; done' >bin/sbatch
        chmod +x bin/*
        PATH=$PWD/bin:$PATH BOOLLEARN=$B sh "$ROOT/docs/examples/slurm/submit.sh" study.toml out"#;
    let folder = folder_with(TINY);
    assert!(shell(&folder, &format!("{cluster} 3"), 2).1.contains("at most 2 shards"));
    shell(&folder, &format!("{cluster} 2"), 0);
    assert_eq!(rows(&folder.path().join("out")).len(), 21);
}
