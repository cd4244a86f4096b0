//! `tg run`.

use anyhow::{Context, Result};
use serde_json::json;
use target_gym::Rollout;

use crate::args::{Changes, Control};
use crate::output::{line, table};

/// The episodes that run side by side.
const LANES: usize = 1024;

#[derive(clap::Args)]
pub struct Args {
    /// The tasks; all of them if none is given.
    #[arg(value_name = "TASK")]
    tasks: Vec<String>,
    #[command(flatten)]
    control: Control,
    #[command(flatten)]
    changes: Changes,
    /// The first episode's seed.
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// How many episodes to run, on consecutive seeds.
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    episodes: u64,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let last = args.seed.checked_add(args.episodes - 1).context("the seeds run past 2⁶⁴")?;
    let seeds: Vec<u64> = (args.seed..=last).collect();
    let mut rows = Vec::new();
    for task in args.changes.tasks(&args.tasks)? {
        for seeds in seeds.chunks(LANES) {
            let mut controller = args.control.build(&task, seeds.len())?;
            for episode in Rollout::new(&task, seeds)?.run(&mut *controller)? {
                if json {
                    let mut object =
                        json!({"task": task.name(), "controller": args.control.controller.name()});
                    for (key, value) in json!(episode).as_object().into_iter().flatten() {
                        object[key] = value.clone();
                    }
                    line(object)?;
                    continue;
                }
                rows.push(vec![
                    task.name().to_owned(),
                    episode.seed.to_string(),
                    episode.steps.to_string(),
                    format!("{:.2}", episode.total_reward),
                    episode.outcome.to_string(),
                ]);
            }
        }
    }
    if json { Ok(()) } else { table(&["task", ">seed", ">steps", ">return", "outcome"], rows) }
}
