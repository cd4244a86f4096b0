//! `tg tune`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::RangedU64ValueParser;
use serde_json::json;
use target_gym::baselines::pid::{Search, gains_to_toml};
use target_gym::baselines::tune::{Trial, tune};
use target_gym::files::{draft, write_atomically};

use crate::args::Changes;
use crate::output::{line, progress, table};

#[derive(clap::Args)]
pub struct Args {
    /// The task, as `tg list` names it.
    task: String,
    #[command(flatten)]
    changes: Changes,
    /// The gains file to write [default: TASK-gains.toml, which must not exist yet].
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Start from these gains, not from the loops' first guess.
    #[arg(long, value_name = "FILE")]
    gains: Option<PathBuf>,
    /// The seed of the search. The episodes are always the tuning set's.
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// The episodes that each candidate runs [default: the task's own].
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=100_000))]
    episodes: Option<usize>,
    /// The most candidates to try [default: the task's own].
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    candidates: Option<usize>,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let task = args.changes.task(&args.task)?;
    let out = args.out.clone().unwrap_or(format!("{}-gains.toml", task.name()).into());
    ensure!(
        args.out.is_some() || !out.exists(),
        "{} exists: name it with --out to replace it",
        out.display()
    );
    // Find out now, not after the search, if the folder cannot be written to.
    drop(draft(&out)?);

    let design = target_gym::pid_design(&task)?;
    let start = match &args.gains {
        Some(path) => target_gym::pid_gains_from(&task, path)?,
        None => design.first_guess(),
    };
    let search = Search {
        episodes: args.episodes.unwrap_or(design.search.episodes),
        candidates: args.candidates.unwrap_or(design.search.candidates),
        ..design.search
    };
    let bar = progress(search.candidates, task.name())?;
    let tuned = tune(&task, &design, &start, search, args.seed, &mut |tried| {
        bar.set_position(tried as u64);
        ControlFlow::Continue(())
    })?;
    drop(bar);
    write_atomically(&out, gains_to_toml(task.name(), &tuned.gains))?;

    for name in &tuned.on_bound {
        let range = tuned.gains.spec(name)?.valid_text();
        eprintln!("warning: `{name}` ended on a bound of its search range ({range})");
    }
    if json {
        return line(json!({
            "task": task.name(), "file": out.to_string_lossy(), "episodes": search.episodes,
            "before": tuned.before, "after": tuned.after, "gains": tuned.gains, "on_bound": tuned.on_bound,
        }));
    }
    let row = |name: &str, trial: Trial| {
        let failures = format!("{} of {}", trial.failures, search.episodes);
        vec![
            name.to_owned(),
            format!("{:.2}", trial.mean_return),
            format!("{:.2}", trial.travel),
            failures,
        ]
    };
    let rows = [row("start", tuned.before), row("tuned", tuned.after)];
    table(&["gains", ">mean return", ">action travel", ">failed episodes"], rows)?;
    line(format_args!("wrote {}", out.display()))
}
