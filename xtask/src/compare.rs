//! `cargo xtask compare`: our controllers on the reference's episodes, start and draws transferred.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use cpu_time::ThreadTime;
use serde::Deserialize;
use serde_json::json;
use target_gym::{Baseline, Episode, Exact, Outcome, Rollout, Task, mean_return, threads};

use crate::reference::{self, Named};

#[derive(clap::Args)]
pub struct Args {
    /// A folder of episodes [default: data/reference/episodes].
    dir: Option<PathBuf>,
    /// Run only this task. May be repeated.
    #[arg(long = "task", value_name = "TASK")]
    tasks: Vec<String>,
    /// Run only this controller. May be repeated [default: pid, causal-mpc and mpc].
    #[arg(long = "controller", value_name = "NAME")]
    controllers: Vec<Baseline>,
    /// Print one JSON object per task.
    #[arg(long)]
    json: bool,
}

#[derive(Deserialize)]
struct File {
    task: String,
    episodes: Vec<Recorded>,
}

#[derive(Deserialize)]
struct Recorded {
    seed: u64,
    state: Named,
    /// For each step; none if they have no effect. They stop where the reference's PID tripped.
    draws: Vec<Vec<f64>>,
    pid_return: f64,
}

pub fn run(args: &Args) -> Result<()> {
    let folder = args.dir.clone().unwrap_or(crate::in_checkout("data/reference/episodes"));
    let baselines = if args.controllers.is_empty() { Baseline::LINES } else { &args.controllers };
    for path in reference::files(&folder, &args.tasks)? {
        let object = compare(&path, baselines).with_context(|| path.display().to_string())?;
        if args.json {
            println!("{object}");
            continue;
        }
        let entries = object.as_object().into_iter().flatten().skip(1);
        let entries: Vec<_> = entries.map(|(key, value)| format!("{key} {value:<9}")).collect();
        println!("{:<20} {}", object["task"].as_str().unwrap_or_default(), entries.join("  "));
    }
    Ok(())
}

fn compare(path: &Path, baselines: &[Baseline]) -> Result<serde_json::Value> {
    let file: File = reference::read(path)?;
    ensure!(!file.episodes.is_empty(), "it holds no episode");
    let task = target_gym::task(&file.task)?;
    let rounded = |value: f64| (value * 1e3).round() / 1e3;
    let theirs = file.episodes.iter().map(|episode| episode.pid_return).sum::<f64>();
    let mut object = json!({
        "task": task.name(),
        "steps": task.terms().steps,
        "reference_pid": rounded(theirs / file.episodes.len() as f64),
    });
    for &baseline in baselines {
        let episodes = threads::map(&file.episodes, |recorded| replay(&task, recorded, baseline));
        let (episodes, spent): (Vec<_>, Vec<_>) = episodes.into_iter().collect::<Result<_>>()?;
        let trips = episodes.iter().filter(|episode| episode.outcome != Outcome::Completed).count();
        let key = baseline.name().replace('-', "_");
        object[&key] = json!(rounded(mean_return(&episodes)));
        object[format!("{key}_trips")] = json!(trips);
        if baseline != Baseline::Pid {
            let steps: u32 = episodes.iter().map(|episode| episode.steps).sum();
            let each = spent.iter().sum::<Duration>().as_secs_f64() * 1e3 / f64::from(steps.max(1));
            let prefix = if baseline == Baseline::Mpc { String::new() } else { format!("{key}_") };
            object[format!("{prefix}decision_ms")] = json!((each * 1e4).round() / 1e4);
        }
    }
    Ok(object)
}

/// An episode, and the processor time of its decisions. That includes the plant's own steps, of
/// which a decision takes dozens.
fn replay(task: &Task, recorded: &Recorded, baseline: Baseline) -> Result<(Episode, Duration)> {
    let single =
        |values: Vec<f64>| values.into_iter().map(|value| value as f32).collect::<Vec<_>>();
    let mut rollout = Rollout::new(task, &[recorded.seed])?;
    let own = Exact::new(task, recorded.seed);
    rollout.set_state(0, &single(reference::state_of(task, &recorded.state, own.state())?))?;
    let noise = recorded.draws.iter().map(|draws| reference::noise_of(task, draws).map(single));
    rollout.set_noise(noise.collect::<Result<_>>()?);
    let (mut controller, started) = (baseline.controller(task, 1)?, ThreadTime::try_now()?);
    let episode = rollout.run(&mut *controller)?.pop().context("no episode was run")?;
    Ok((episode, started.try_elapsed()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_pid_is_at_least_the_references_on_its_own_episodes() {
        for task in target_gym::task_names() {
            let path = crate::in_checkout(&format!("data/reference/episodes/{task}.json"));
            let result = compare(&path, &[Baseline::Pid]).unwrap();
            assert!(result["pid"].as_f64() >= result["reference_pid"].as_f64(), "{result}");
            assert_eq!(result["pid_trips"], 0, "{result}");
        }
    }
}
