//! What the tests share.

use std::io::Write;
use std::process::{Command, Stdio};

use oracles::Rng;
use rules::{Dataset, Error, Fit, Model, Roles, Settings};
use tables::ReadOptions;

/// CSV with this header, and rows from a stream that `seed` names.
pub(crate) fn table(
    header: &str,
    rows: usize,
    seed: u64,
    mut row: impl FnMut(usize, &mut Rng) -> String,
) -> String {
    let mut rng = oracles::stream(seed, &[header]);
    (0..rows).fold(format!("{header}\n"), |text, index| text + &row(index, &mut rng) + "\n")
}

pub(crate) fn read_as(text: &str, set: impl FnOnce(&mut Roles)) -> Result<Dataset, Error> {
    let mut roles = Roles::default();
    set(&mut roles);
    Dataset::from_reader(text.as_bytes(), &ReadOptions::default(), &roles)
}

pub(crate) fn try_fit(data: &Dataset, set: impl FnOnce(&mut Settings)) -> Result<Fit, Error> {
    let mut settings = Settings::default();
    set(&mut settings);
    rules::fit(data, &settings)
}

#[track_caller]
pub(crate) fn fit(text: &str, set: impl FnOnce(&mut Settings)) -> Fit {
    try_fit(&Dataset::from_text(text).unwrap(), set).unwrap()
}

/// The terms of a model in words, in alphabetical order.
pub(crate) fn words(model: &Model) -> Vec<String> {
    let mut words = Vec::from_iter(model.terms().iter().map(|term| model.term_words(term)));
    words.sort();
    words
}

/// The class of each row of a file.
pub(crate) fn predict(model: &Model, file: &str) -> Result<Vec<String>, Error> {
    let predictions =
        model.predict(&model.read_from(file.as_bytes(), &ReadOptions::default(), None)?.0)?;
    Ok(predictions
        .iter()
        .map(|prediction| model.label().classes[prediction.class].clone())
        .collect())
}

#[track_caller]
pub(crate) fn assert_refused<T>(result: Result<T, Error>, parts: &[&str]) {
    let Err(message) = result.map_err(|error| error.to_string()) else {
        panic!("accepted, but expected {parts:?}")
    };
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks some of {parts:?}");
}

/// Whether a test has what it needs. Without that it is skipped, except in CI, where it fails.
pub(crate) fn is_at_hand(what: &str, is_found: bool) -> bool {
    assert!(is_found || std::env::var_os("CI").is_none(), "CI needs {what}");
    if !is_found {
        eprintln!("skipped: it needs {what}");
    }
    is_found
}

pub(crate) fn is_installed(program: &str) -> bool {
    is_at_hand(
        program,
        Command::new(program).arg("--version").stdin(Stdio::null()).output().is_ok(),
    )
}

/// What a command prints for this input, or else its error output.
pub(crate) fn run(command: &mut Command, input: &str) -> Result<String, String> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(input.as_bytes()).unwrap();
    let output = command.stdin(file.reopen().unwrap()).output().unwrap();
    let [printed, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    if output.status.success() { Ok(printed) } else { Err(errors) }
}
