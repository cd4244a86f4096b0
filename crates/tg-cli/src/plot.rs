//! `tg plot`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::builder::RangedU64ValueParser;
use serde_json::json;
use target_gym::eval::trajectory::Run;
use target_gym::eval::{Fingerprint, RECORDED_EPISODES, Score, Source, Status, Trials, recorded};
use target_gym::media::{self, Dashboard, Format, Picture, to_the_end};
use target_gym::{Baseline, SeedSet, Task};

use crate::args::Changes;
use crate::output::{line, progress};

#[derive(clap::Subcommand)]
pub enum Args {
    /// Several controllers on the same episode.
    Episode {
        /// The task.
        task: String,
        /// The episode's seed.
        #[arg(long, default_value_t = 0, value_name = "N")]
        seed: u64,
        /// Add the episode with that seed from a run that `tg run --out` saved. May be repeated.
        #[arg(long, value_name = "DIR")]
        replay: Vec<PathBuf>,
        #[command(flatten)]
        common: Common,
    },
    /// The distribution of each controller's returns on the scored episodes.
    Returns {
        /// The task.
        task: String,
        #[command(flatten)]
        episodes: Episodes,
        #[command(flatten)]
        common: Common,
    },
    /// Each controller's score on each task, with intervals.
    Scores {
        /// The tasks; all of them if none is given.
        #[arg(value_name = "TASK")]
        tasks: Vec<String>,
        #[command(flatten)]
        episodes: Episodes,
        #[command(flatten)]
        common: Common,
    },
}

#[derive(clap::Args)]
pub struct Common {
    /// Where to write: .png or .svg.
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// The controllers, separated by commas [default: pid,causal-mpc,mpc].
    #[arg(long = "controller", short, value_name = "NAMES", value_delimiter = ',')]
    controllers: Vec<Baseline>,
    #[command(flatten)]
    changes: Changes,
}

#[derive(clap::Args)]
pub struct Episodes {
    /// How many episodes of each task. Those without a current record are run.
    #[arg(long, default_value_t = RECORDED_EPISODES, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=Trials::MAX_EPISODES as u64))]
    episodes: usize,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let (Args::Episode { common, .. } | Args::Returns { common, .. } | Args::Scores { common, .. }) =
        args;
    Format::of_picture(&common.out)?;
    let tasks = match args {
        Args::Episode { task, .. } | Args::Returns { task, .. } => vec![common.changes.task(task)?],
        Args::Scores { tasks, .. } => common.changes.tasks(tasks)?,
    };
    let picture = match args {
        Args::Episode { seed, replay, .. } => common.episode(&tasks[0], *seed, replay)?,
        Args::Returns { episodes, .. } => media::score_plot(&common.score(&tasks[0], episodes)?)?,
        Args::Scores { episodes, .. } => {
            let scores = tasks.iter().map(|task| common.score(task, episodes));
            media::suite_plot(&scores.collect::<Result<Vec<_>>>()?)?
        }
    };
    picture.save(&common.out)?;
    let file = common.out.display().to_string();
    match json {
        true => tasks.iter().try_for_each(|task| line(json!({"task": task.name(), "file": file}))),
        false => line(format_args!("wrote {file}")),
    }
}

impl Common {
    fn controllers(&self) -> Vec<Baseline> {
        let wanted = if self.controllers.is_empty() { Baseline::LINES } else { &self.controllers };
        Baseline::ALL.iter().copied().filter(|baseline| wanted.contains(baseline)).collect()
    }

    fn episode(&self, task: &Task, seed: u64, replays: &[PathBuf]) -> Result<Picture> {
        media::plot::check_count(self.controllers().len() + replays.len())?;
        let saved = replays.iter().map(|path| {
            saved_episode(task, seed, Run::open(path, target_gym::task)?)
                .with_context(|| path.display().to_string())
        });
        let (saved, mut dashboards) = (saved.collect::<Result<Vec<_>>>()?, Vec::new());
        for baseline in self.controllers() {
            let bar = progress(task.terms().steps as usize, baseline.name())?;
            let mut controller = baseline.controller(task, 1)?;
            let mut viewer = |dashboard: &mut Dashboard, _| {
                bar.set_position(dashboard.steps().into());
                Ok(ControlFlow::Continue(()))
            };
            dashboards.push(media::play(
                task,
                seed,
                baseline.name(),
                &mut *controller,
                &mut viewer,
            )?);
        }
        dashboards.extend(saved);
        let subtitle = format!("The episode of seed {seed}, and each controller's return");
        Ok(media::plot::episode(&subtitle, &dashboards)?)
    }

    /// The last controller's score, beside the others'.
    fn score(&self, task: &Task, &Episodes { episodes }: &Episodes) -> Result<Score> {
        let trials = |baseline: Baseline| -> Result<_> {
            let record = (episodes == RECORDED_EPISODES).then(|| recorded(task, baseline));
            if let Some(Ok(trials)) = record {
                return Ok((Source::Recorded, trials));
            }
            let bar = progress(episodes, format!("{} on {}", baseline.name(), task.name()))?;
            let seeds = SeedSet::Scored.first(episodes);
            let trials = baseline.evaluate(task, &seeds, &mut |status: Status| {
                bar.set_position(status.done as u64);
                ControlFlow::Continue(())
            });
            Ok((Source::Fresh, trials.with_context(|| task.name())?))
        };
        let mut others = self.controllers();
        let last = others.pop().context("no controller is compiled in")?;
        let mut score = Score::new(last.name(), trials(last)?.1)?;
        for baseline in others {
            let (source, trials) = trials(baseline)?;
            score.compare(baseline.name(), source, &trials)?;
        }
        Ok(score)
    }
}

fn saved_episode(task: &Task, seed: u64, run: Run) -> Result<Dashboard> {
    let same = Fingerprint::of_task(&run.task)? == Fingerprint::of_task(task)?;
    ensure!(same, "this run is not of `{}` as it is set here", task.name());
    let found = run.episodes()?.find(|row| row.as_ref().map_or(true, |row| row.seed == seed));
    let saved = found.with_context(|| format!("this run has no episode of seed {seed}"))??;
    Ok(media::replay(&run, saved.episode, &mut to_the_end)?)
}
