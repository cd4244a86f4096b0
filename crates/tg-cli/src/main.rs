//! The `tg` command.

fn main() -> std::process::ExitCode {
    tg_cli::main(std::env::args_os()).into()
}
