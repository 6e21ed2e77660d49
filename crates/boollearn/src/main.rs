//! The `boollearn` command.

fn main() -> std::process::ExitCode {
    boollearn::run(std::env::args_os())
}
