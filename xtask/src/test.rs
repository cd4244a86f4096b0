//! `cargo xtask test`: every check that a change must pass.

use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

/// The facade's features, each of which must build alone.
const FEATURES: [&str; 9] =
    ["aircraft", "process", "energy", "reactor", "pid", "tune", "mpc", "eval", "media"];

#[derive(clap::Args)]
pub struct Args {
    /// Also run the Python tests that need torch, JAX or Ray.
    #[arg(long)]
    full: bool,
}

pub fn run(args: &Args) -> Result<()> {
    cargo("fmt --all --check")?;
    cargo("clippy --locked --workspace --all-targets -- -D warnings")?;
    for feature in FEATURES {
        let alone = format!("--package target-gym --no-default-features --features {feature}");
        cargo(&format!("clippy --locked {alone} -- -D warnings"))?;
    }
    // The release profile shares its build with this program, and unoptimised tests would crawl.
    cargo("test --locked --release --workspace")?;
    crate::docs::run(&crate::docs::Args { check: true })?;
    crate::python::test(args.full)
}

/// Runs a command in the checkout, says how long it took, and fails if it does.
pub fn succeed(command: &mut Command) -> Result<()> {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let shown = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    let start = Instant::now();
    let status =
        command.current_dir(crate::in_checkout("")).status().with_context(|| shown.clone())?;
    ensure!(status.success(), "`{shown}` failed");
    eprintln!("{:>6.1} s  {shown}", start.elapsed().as_secs_f64());
    Ok(())
}

fn cargo(arguments: &str) -> Result<()> {
    succeed(Command::new(env!("CARGO")).args(arguments.split(' ')))
}
