//! Tables, JSON lines and progress bars.

use std::io::Write;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Prints a line. Unlike `println!`, it does not panic when the reader has gone.
pub fn line(text: impl std::fmt::Display) -> Result<()> {
    Ok(writeln!(std::io::stdout().lock(), "{text}")?)
}

/// Prints a table, as [`target_gym::eval::table`] lays it out.
pub fn table(
    headings: &[impl AsRef<str>],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> Result<()> {
    line(target_gym::eval::table(headings, rows))
}

/// A progress bar on standard error, shown only on a terminal and cleared when dropped.
pub fn progress(total: usize, message: impl Into<String>) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} {eta}")?;
    let bar = ProgressBar::new(total as u64).with_style(style).with_message(message.into());
    Ok(bar.with_finish(ProgressFinish::AndClear))
}
