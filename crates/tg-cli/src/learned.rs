//! `tg learned`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use target_gym::eval::learned_studies;
use target_gym::media::{Format, learned_plot, learned_profile};

use crate::output::line;

#[derive(clap::Args)]
pub struct Args {
    /// The store: a folder of learned results.
    #[arg(value_name = "DIR")]
    store: PathBuf,
    /// Show only these tasks.
    #[arg(value_name = "TASK")]
    tasks: Vec<String>,
    /// Show only the results with this tag.
    #[arg(long, value_name = "TEXT")]
    tag: Option<String>,
    /// Also plot each task's scores: .png or .svg.
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Also plot the performance profile across the tasks: .png or .svg.
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    for path in args.plot.iter().chain(&args.profile) {
        Format::of_picture(path)?;
    }
    let tasks = args.tasks.iter().map(|name| Ok(target_gym::task(name)?.name()));
    let tasks = tasks.collect::<Result<Vec<_>>>()?;
    let mut studies = learned_studies(&args.store)?;
    studies.0.retain(|study| {
        (tasks.is_empty() || tasks.contains(&study.task.as_str()))
            && args.tag.as_ref().is_none_or(|tag| *tag == study.method.tag)
    });
    ensure!(!studies.0.is_empty(), "{} holds no such learned result", args.store.display());
    if let Some(path) = &args.plot {
        learned_plot(&studies)?.save(path)?;
    }
    if let Some(path) = &args.profile {
        learned_profile(&studies)?.save(path)?;
    }
    match json {
        true => studies.0.iter().try_for_each(|study| line(serde_json::to_string(study)?)),
        false => line(studies),
    }
}
