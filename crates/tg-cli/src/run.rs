//! `tg run`.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use serde_json::json;
use target_gym::Task;
use target_gym::eval::trajectory::Writer;
use target_gym::eval::{Status, Trial, unwatched};

use crate::args::{Changes, Control};
use crate::output::{line, progress, table};

/// The episodes that are run before any is reported.
const CHUNK: usize = 1024;

/// The last four are a solver's health, which a PID's rows lack.
const HEADINGS: [&str; 9] = [
    "task",
    ">seed",
    ">steps",
    ">return",
    "outcome",
    ">calls",
    ">iterations",
    ">capped",
    ">failed",
];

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
    /// Write trajectory.csv, episodes.csv and run.json to this folder, or for several tasks to a
    /// folder each within it, replacing those of an earlier run.
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// Is given each episode as it ends.
type Report<'a> = &'a mut dyn FnMut(Trial) -> Result<()>;

pub fn run(args: &Args, json: bool) -> Result<()> {
    let last = args.seed.checked_add(args.episodes - 1).context("the seeds run past 2⁶⁴")?;
    let tasks = args.changes.tasks(&args.tasks)?;
    let bar = progress(tasks.len() * args.episodes as usize, "running")?;
    let (mut rows, mut lost) = (Vec::new(), None);
    for task in &tasks {
        let mut tally = Tally::default();
        let mut report = |trial: Trial| {
            tally.add(&trial);
            if trial.score().is_none() {
                lost.get_or_insert(format!(
                    "{}, seed {}: {}",
                    task.name(),
                    trial.seed,
                    trial.outcome
                ));
            }
            if json {
                return bar.suspend(|| line(object(args, task, &trial)));
            }
            rows.extend(args.out.is_none().then(|| row(task, &trial)));
            Ok(())
        };
        let Some(out) = &args.out else {
            run_unsaved(args, task, args.seed..=last, &bar, &mut report)?;
            continue;
        };
        let folder = if tasks.len() == 1 { out.clone() } else { out.join(task.name()) };
        run_saved(args, task, args.seed..=last, &folder, &bar, &mut report)?;
        rows.push(tally.row(task, &folder));
    }
    drop(bar);
    match args.out {
        _ if json => {}
        None => table(&HEADINGS[..rows.iter().map(Vec::len).max().unwrap_or(0)], rows)?,
        Some(_) => table(&["task", ">mean return", "episodes", "written to"], rows)?,
    }
    ensure!(lost.is_none(), "not every episode could be run: {}", lost.unwrap_or_default());
    Ok(())
}

fn run_unsaved(
    args: &Args,
    task: &Task,
    mut seeds: RangeInclusive<u64>,
    bar: &ProgressBar,
    report: Report,
) -> Result<()> {
    while !seeds.is_empty() {
        let (chunk, before): (Vec<u64>, _) = (seeds.by_ref().take(CHUNK).collect(), bar.position());
        let trials = args.control.evaluate(task, &chunk, &mut |status: Status| {
            bar.set_position(before + status.done as u64);
            ControlFlow::Continue(())
        })?;
        trials.episodes.into_iter().try_for_each(&mut *report)?;
    }
    Ok(())
}

fn run_saved(
    args: &Args,
    task: &Task,
    seeds: RangeInclusive<u64>,
    folder: &Path,
    bar: &ProgressBar,
    report: Report,
) -> Result<()> {
    let mut controller = args.control.build(task, 1)?;
    let mut writer = Writer::create(folder, task, args.control.name())?;
    // A reader of the report that goes away must not cost the files.
    let mut reported = Ok(());
    for seed in seeds {
        let trial = writer.run(seed, &mut *controller, &mut unwatched)?;
        reported = reported.and_then(|()| report(trial));
        bar.inc(1);
    }
    writer.finish()?;
    reported
}

fn object(args: &Args, task: &Task, trial: &Trial) -> serde_json::Value {
    let mut object = json!({"task": task.name(), "controller": args.control.name()});
    for (key, value) in json!(trial).as_object().into_iter().flatten() {
        object[key] = value.clone();
    }
    object
}

fn row(task: &Task, trial: &Trial) -> Vec<String> {
    let Trial { seed, steps, outcome, .. } = trial;
    let total = trial.score().map_or("-".to_owned(), |total| format!("{total:.2}"));
    let mut row = vec![
        task.name().to_owned(),
        seed.to_string(),
        steps.to_string(),
        total,
        outcome.to_string(),
    ];
    let counts = trial.health.iter().flat_map(|h| [h.calls, h.iterations, h.capped, h.failed]);
    row.extend(counts.map(|count| count.to_string()));
    row
}

/// What is kept of a run that goes to files.
#[derive(Default)]
struct Tally {
    total_reward: f64,
    lost: bool,
    outcomes: BTreeMap<&'static str, u64>,
}

impl Tally {
    fn add(&mut self, trial: &Trial) {
        *self.outcomes.entry(trial.outcome.name()).or_default() += 1;
        match trial.score() {
            Some(total) => self.total_reward += total,
            None => self.lost = true,
        }
    }

    fn row(&self, task: &Task, folder: &Path) -> Vec<String> {
        let mean = self.total_reward / self.outcomes.values().sum::<u64>() as f64;
        let mean = if self.lost { "-".to_owned() } else { format!("{mean:.2}") };
        let counts: Vec<_> = self.outcomes.iter().map(|(name, n)| format!("{n} {name}")).collect();
        vec![task.name().to_owned(), mean, counts.join(", "), folder.display().to_string()]
    }
}
