//! What the tests share.

use std::path::Path;

use assert_cmd::Command;

/// The path of the command under test.
pub(crate) const BOOLLEARN: &str = env!("CARGO_BIN_EXE_workspace-tests");

/// The root of the checkout.
pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The command with these arguments.
pub(crate) fn boollearn(arguments: &[&str]) -> Command {
    let mut command = Command::new(BOOLLEARN);
    command.args(arguments);
    command
}

/// Runs a command that must end with `status`, and returns its standard output and error.
pub(crate) fn finish(command: &mut Command, status: i32) -> (String, String) {
    let output = command.assert().code(status).get_output().clone();
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

/// Runs a command that must succeed, and returns the JSON object that it prints.
pub(crate) fn json(command: &mut Command) -> serde_json::Value {
    serde_json::from_str(&finish(command, 0).0).unwrap()
}

/// Whether a test can use `program`. Without it the test is skipped, except in CI, where it fails.
pub(crate) fn installed(program: &str) -> bool {
    let found = std::process::Command::new(program).arg("--version").output().is_ok();
    assert!(found || std::env::var_os("CI").is_none(), "CI needs {program}");
    if !found {
        eprintln!("skipped: {program} is not installed");
    }
    found
}
