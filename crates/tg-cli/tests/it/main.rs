//! The `tg` command, run as a user runs it.

#![cfg(feature = "process")]

mod commands;
mod learned;
mod media;
mod score;

use std::path::Path;
use std::process::{Command, Output};

/// Runs `tg` in `folder` on this many threads, with the arguments that spaces separate.
fn tg(folder: &Path, threads: usize, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tg"));
    command.current_dir(folder).env("RAYON_NUM_THREADS", threads.to_string());
    command.args(arguments.split(' ')).output().unwrap()
}

/// What a run that must succeed printed.
#[track_caller]
fn printed(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_fails(output: Output, cause: &str) {
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && said.contains(cause), "no `{cause}` in: {said}");
}
