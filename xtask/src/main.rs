//! Project automation behind `cargo xtask`.

fn main() -> std::process::ExitCode {
    boollearn::run(std::env::args_os())
}
