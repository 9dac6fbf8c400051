//! The `tce` command.

fn main() -> std::process::ExitCode {
    tce::run_command_line()
}
