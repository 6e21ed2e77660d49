//! The `boollearn` command.

/// A fit makes and drops many large vectors, for each of which the system's allocator asks the kernel.
#[cfg(feature = "tables")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    boollearn::run(std::env::args_os())
}
