//! The `tuner` command.

fn main() -> std::process::ExitCode {
    tuner::main()
}
