//! Development commands: `cargo xtask --help`.

mod align;
mod compare;
mod docs;
mod python;
mod record;
mod reference;
mod test;
mod videos;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Parser;

/// Development commands.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Run every check that a change must pass.
    Test(test::Args),
    /// Check single steps against those of the reference package.
    Align(align::Args),
    /// Run our controllers on the reference package's own episodes.
    Compare(compare::Args),
    /// Time every interface, from Rust and from Python, and the reference package beside them.
    #[command(disable_help_flag = true)]
    Bench {
        /// Passed to crates/tg-python/benches/speed.py; see `--help`.
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Record the baselines on the scored episodes, where their records are missing or stale.
    RecordBaselines(record::Args),
    /// Write the task pages and the generated tables, and check the links and names in the docs.
    GenDocs(docs::Args),
    /// Build the manual into target/site.
    Book,
    /// Draw the stills, clips, mosaic and plots under videos/.
    Videos(videos::Args),
}

/// The store of the published learned results.
const LEARNED: &str = "data/learned";
/// Their own algorithm; the others only check it.
const MAIN_ALGORITHM: &str = "PPO";

/// A path inside the checkout.
fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Test(args) => test::run(&args),
        Command::Align(args) => align::run(&args),
        Command::Compare(args) => compare::run(&args),
        Command::Bench { arguments } => python::bench(&arguments),
        Command::RecordBaselines(args) => record::run(&args),
        Command::GenDocs(args) => docs::run(&args),
        Command::Book => docs::book(),
        Command::Videos(args) => videos::run(&args),
    }
}
