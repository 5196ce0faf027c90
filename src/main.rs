//! The `cargo reqwalk` command.

fn main() -> std::process::ExitCode {
    reqwalk::internal::main()
}
