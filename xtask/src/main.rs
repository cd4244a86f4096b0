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
    /// Record the baselines on the scored episodes, where their records are missing or stale.
    RecordBaselines(record::Args),
    /// Write the task pages and the generated tables, and check the links and names in the docs.
    GenDocs(docs::Args),
    /// Build the manual into target/site.
    Book,
    /// Draw the stills, clips and mosaic under videos/.
    Videos(videos::Args),
}

/// A path inside the checkout.
fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Test(args) => test::run(&args),
        Command::Align(args) => align::run(&args),
        Command::Compare(args) => compare::run(&args),
        Command::RecordBaselines(args) => record::run(&args),
        Command::GenDocs(args) => docs::run(&args),
        Command::Book => docs::book(),
        Command::Videos(args) => videos::run(&args),
    }
}
