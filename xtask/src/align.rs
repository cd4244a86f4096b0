//! `cargo xtask align`: each of the reference's recorded steps, taken again in `f64`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use target_gym::{Ending, Exact, Task};

use crate::reference::{self, Differences, Named};

const RELATIVE: f64 = 1e-9;
const ABSOLUTE: f64 = 1e-11;

#[derive(clap::Args)]
pub struct Args {
    /// A folder of transitions [default: data/reference/transitions].
    dir: Option<PathBuf>,
    /// Check only this task. May be repeated.
    #[arg(long = "task", value_name = "TASK")]
    tasks: Vec<String>,
    /// Print one JSON object per task.
    #[arg(long)]
    json: bool,
}

#[derive(Deserialize)]
struct File {
    task: String,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    name: String,
    params: Map<String, Value>,
    steps: Vec<Recorded>,
}

/// One step of the reference.
#[derive(Deserialize)]
pub struct Recorded {
    pub state: Named,
    pub action: Vec<f64>,
    pub draws: Vec<f64>,
    pub next: Named,
    pub obs: Vec<f64>,
    pub reward: f64,
    pub terminated: bool,
}

/// A step of the reference, with our task under the same parameters.
pub struct Row<'a> {
    pub task: &'a Task,
    pub step: &'a Recorded,
}

impl Row<'_> {
    /// The parameter `name`, or NaN.
    pub fn param(&self, name: &str) -> f64 {
        self.task.params().number(name).unwrap_or(f64::NAN)
    }
}

#[derive(Default)]
struct Report {
    task: String,
    rows: usize,
    /// The largest error, as a share of its tolerance, with its quantity and size.
    worst: (f64, String, f64),
    /// For each correction, the rows of which it leaves something out.
    skipped: BTreeMap<&'static str, usize>,
    mismatches: Vec<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let folder = args.dir.clone().unwrap_or(crate::in_checkout("data/reference/transitions"));
    let mut failures = 0;
    for path in reference::files(&folder, &args.tasks)? {
        let report = check(&path).with_context(|| path.display().to_string())?;
        let Report { task, rows, worst: (share, quantity, error), skipped, mismatches } = report;
        if args.json {
            let object = json!({
                "task": task, "rows": rows, "worst_error": error, "worst_quantity": quantity,
                "share_of_tolerance": share, "skipped": skipped, "mismatches": mismatches.len(),
            });
            println!("{object}");
        } else {
            let verdict = if mismatches.is_empty() { "ok" } else { "FAILED" };
            let total: usize = skipped.values().sum();
            println!(
                "{task:<20} {verdict:<6} {rows} rows, {total} skipped in part or whole; \
                 worst error {error:.1e} in {quantity} ({share:.1e} of its tolerance)"
            );
            skipped.iter().for_each(|(why, rows)| println!("    {rows} skipped: {why}"));
        }
        mismatches.iter().take(12).for_each(|mismatch| eprintln!("    {mismatch}"));
        failures += usize::from(!mismatches.is_empty());
    }
    ensure!(failures == 0, "{failures} of the tasks do not match the reference");
    Ok(())
}

fn check(path: &Path) -> Result<Report> {
    check_file(reference::read(path)?)
}

fn check_file(file: File) -> Result<Report> {
    let mut report = Report { task: file.task.clone(), ..Report::default() };
    for case in &file.cases {
        let task = reference::task_under(&file.task, &case.params)?;
        for (index, step) in case.steps.iter().enumerate() {
            report.add(&Row { task: &task, step }, &format!("{} row {index}", case.name))?;
        }
    }
    ensure!(report.rows > 0, "it holds no step");
    Ok(report)
}

/// Each quantity's name, our value and the reference's.
fn quantities(&Row { task, step }: &Row) -> Result<Vec<(String, f64, f64)>> {
    let mut plant = Exact::new(task, 0);
    plant.set_state(&reference::state_of(task, &step.state, plant.state())?)?;
    let verdict = plant.step_with_noise(&step.action, &reference::noise_of(task, &step.draws)?)?;
    ensure!(step.obs.len() == plant.observation().len(), "the observations differ in length");

    let next = reference::state_of(task, &step.next, plant.state())?;
    let names = task.layout().state.iter().map(|field| field.name.clone());
    let names = names.chain((0..step.obs.len()).map(|index| format!("obs[{index}]")));
    let names = names.chain(["reward", "terminated"].map(str::to_owned));
    let terminated = verdict.ending.is_some_and(Ending::is_termination);
    let ours = [plant.state(), plant.observation(), &[verdict.reward, terminated.into()]].concat();
    let theirs = [&next[..], &step.obs, &[step.reward, step.terminated.into()]].concat();
    Ok(names.zip(ours).zip(theirs).map(|((name, ours), theirs)| (name, ours, theirs)).collect())
}

impl Report {
    fn add(&mut self, row: &Row, place: &str) -> Result<()> {
        self.rows += 1;
        let (differences, mut wider) = (Differences::of(&self.task), Vec::new());
        for rule in differences.rules.iter().filter(|rule| (rule.applies)(row)) {
            wider.extend(rule.tolerances);
            if rule.tolerances.iter().any(|(_, tolerance)| tolerance.is_infinite()) {
                *self.skipped.entry(rule.why).or_default() += 1;
            }
        }
        for (name, ours, theirs) in quantities(row).with_context(|| place.to_owned())? {
            let group = name.split('[').next().unwrap_or(&name);
            let scoped = wider.iter().filter(|(scope, _)| ["*", &name, group].contains(scope));
            let relative = differences.relative.iter().find(|(scope, _)| *scope == name);
            let strict =
                (relative.map_or(RELATIVE, |(_, share)| *share) * theirs.abs()).max(ABSOLUTE);
            let tolerance = scoped.fold(strict, |widest, (_, wider)| widest.max(*wider));
            if tolerance.is_infinite() {
                continue;
            }
            let error = (ours - theirs).abs();
            if error.is_nan() || error > tolerance {
                self.mismatches
                    .push(format!("{place}: {name} is {ours}, the reference has {theirs}"));
            }
            if error / tolerance >= self.worst.0 {
                self.worst = (error / tolerance, name, error);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(task: &str) -> PathBuf {
        crate::in_checkout(&format!("data/reference/transitions/{task}.json"))
    }

    #[test]
    fn every_task_matches_the_reference() {
        let multi_agent = target_gym::task("multi_agent_patrol").ok().map(|task| task.name());
        for task in target_gym::task_names().chain(multi_agent) {
            assert_eq!(check(&path(task)).unwrap().mismatches, [""; 0], "{task}");
        }
    }

    #[test]
    fn an_error_of_one_part_in_a_hundred_million_is_caught() {
        let task = target_gym::task_names().next().unwrap();
        let mut file: File = reference::read(&path(task)).unwrap();
        file.cases[0].steps[1].obs[0] *= 1.0 + 1e-8;
        assert_eq!(check_file(file).unwrap().mismatches.len(), 1);
    }
}
