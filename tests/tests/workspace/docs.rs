//! The commands that the docs show.
//!
//! In a `console` block, each line after `$ ` runs in `sh`, in a scratch copy of `docs/examples`,
//! and the lines up to the next one are its standard output. A line `...` stands for any lines.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::support::{BOOLLEARN, boollearn, finish, installed, root};

fn pages() -> Vec<PathBuf> {
    let folders = ["docs", "docs/guide", "docs/reference", "docs/internals"];
    let entries =
        folders.into_iter().flat_map(|folder| fs::read_dir(root().join(folder))).flatten();
    let files = entries.map(|entry| entry.unwrap().path());
    let pages = files.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages.chain([root().join("README.md")]).collect()
}

/// Each command of a page, with its expected output.
fn commands(page: &str) -> Vec<(String, Vec<&str>)> {
    let mut commands: Vec<(String, Vec<&str>)> = Vec::new();
    let blocks = page.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    for line in blocks.flat_map(str::lines) {
        match (line.strip_prefix("$ "), commands.last_mut()) {
            (Some(command), _) => commands.push((command.into(), Vec::new())),
            (None, Some((command, _))) if command.ends_with('\\') => {
                *command += &format!("\n{line}")
            }
            (None, last) => last.expect("a block starts with a command").1.push(line.trim_end()),
        }
    }
    commands
}

fn matches(expected: &[&str], actual: &[&str]) -> bool {
    match expected.split_first() {
        None => actual.iter().all(|line| line.is_empty()),
        Some((line, rest)) if line.trim() == "..." => {
            (0..=actual.len()).any(|skipped| matches(rest, &actual[skipped..]))
        }
        Some((line, rest)) => {
            actual.first().unwrap_or(&"") == line && matches(rest, actual.get(1..).unwrap_or(&[]))
        }
    }
}

#[cfg(unix)]
#[test]
fn the_commands_in_the_docs_print_what_the_docs_show() {
    let tools = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(BOOLLEARN, tools.path().join("boollearn")).unwrap();
    let path = format!("{}:{}", tools.path().display(), env::var("PATH").unwrap());
    let mut faults = Vec::new();
    for page in pages() {
        let scratch = tempfile::tempdir().unwrap();
        let examples = root().join("docs/examples/.");
        assert!(
            Command::new("cp")
                .arg("-R")
                .arg(examples)
                .arg(scratch.path())
                .status()
                .unwrap()
                .success()
        );
        for (command, expected) in commands(&fs::read_to_string(&page).unwrap()) {
            if ["python3", "sqlite3"].iter().any(|tool| command.contains(tool) && !installed(tool))
            {
                continue;
            }
            let mut shell = Command::new("sh");
            shell.args(["-c", &command]).current_dir(scratch.path()).env("PATH", &path);
            let output = shell.env_remove("CARGO_TARGET_DIR").output().unwrap();
            let [printed, errors] =
                [&output.stdout, &output.stderr].map(|o| String::from_utf8_lossy(o));
            let lines = Vec::from_iter(printed.lines().map(str::trim_end));
            if !output.status.success() || !matches(&expected, &lines) {
                faults.push(format!("{}: $ {command}\n{printed}{errors}", page.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn links_between_pages_lead_somewhere() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            let file = page.parent().map(|folder| folder.join(target));
            assert!(file.as_deref().is_some_and(Path::exists), "{}: {target}", page.display());
        }
    }
}

#[test]
fn the_teacher_on_its_page_is_the_one_that_is_run() {
    let read = |path: &str| fs::read_to_string(root().join(path)).unwrap();
    assert!(read("docs/reference/exact.md").contains(&read("docs/examples/teacher.py")));
    assert!(read("docs/guide/infer.md").contains(&read("docs/examples/door.py")));
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let help = finish(&mut boollearn(&["--help"]), 0).0;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"fit"));
    let completions = finish(&mut boollearn(&["completions", "bash"]), 0).0;
    for name in names.into_iter().filter(|&name| name != "help") {
        assert!(finish(&mut boollearn(&[name, "--help"]), 0).0.contains("Example"), "{name}");
        assert!(completions.contains(name));
    }
}
