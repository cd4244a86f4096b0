//! `cargo xtask record-baselines`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use target_gym::eval::{Status, Straggler, Suite, Summary, TaskRecords};
use target_gym::files::write_atomically;
use target_gym::{Baseline, Task};

/// A build that leaves out a family cannot tell its tasks from ones that no longer exist.
const EVERY_FAMILY: bool =
    cfg!(all(feature = "aircraft", feature = "process", feature = "energy", feature = "reactor"));

#[derive(clap::Args)]
pub struct Args {
    /// The tasks; all of them if none is given.
    #[arg(value_name = "TASK")]
    tasks: Vec<String>,
    /// The suite.
    #[arg(long, default_value = "nominal", value_name = "NAME")]
    suite: Suite,
    /// Record only this controller. May be repeated.
    #[arg(long = "controller", value_name = "NAME")]
    controllers: Vec<Baseline>,
    /// Record again what is current, too.
    #[arg(long)]
    force: bool,
    /// The folder that holds `records/` [default: data/embedded].
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let root = args.out.clone().unwrap_or(crate::in_checkout("data/embedded"));
    let path_of = |name: &str| root.join(args.suite.record_path(name));
    let tasks: Vec<Task> = match &args.tasks[..] {
        [] => target_gym::task_names().map(|name| args.suite.task(name)).collect(),
        names => names.iter().map(|name| args.suite.task(name)).collect::<Result<_, _>>(),
    }?;
    let folder = path_of("").with_file_name("");
    std::fs::create_dir_all(&folder).with_context(|| folder.display().to_string())?;
    if EVERY_FAMILY {
        drop_retired(&folder)?;
    }
    for task in &tasks {
        let path = path_of(task.name());
        record(args, task, &path).with_context(|| path.display().to_string())?;
    }
    Ok(())
}

/// Removes the records of tasks that no longer exist.
fn drop_retired(folder: &Path) -> Result<()> {
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        let known = target_gym::task_names().any(|name| path.ends_with(format!("{name}.json")));
        if !known && read(&path).is_ok() {
            std::fs::remove_file(&path)?;
            println!("dropped {}", path.display());
        }
    }
    Ok(())
}

fn read(path: &Path) -> Result<TaskRecords> {
    Ok(TaskRecords::from_json(&std::fs::read_to_string(path)?)?)
}

/// Brings the file at `path` up to date, saving it after each baseline.
fn record(args: &Args, task: &Task, path: &Path) -> Result<()> {
    let mut records = match path.exists() {
        true => read(path).context("remove this file to record it anew")?,
        false => TaskRecords::default(),
    };
    records.keep_only(&Baseline::ALL.iter().map(|baseline| baseline.name()).collect::<Vec<_>>());
    for &baseline in if args.controllers.is_empty() { Baseline::LINES } else { &args.controllers } {
        let label = format!("{:<20} {:<11}", task.name(), baseline.name());
        if !args.force && records.current(baseline.name(), || baseline.fingerprint(task))?.is_ok() {
            println!("{label} current");
            continue;
        }
        let started = Instant::now();
        let record = baseline.record(task, &mut |status: Status| {
            if let Some(Straggler { seed, seconds, usual_seconds }) = status.straggler {
                eprintln!(
                    "{label} seed {seed} has run {seconds:.1} s, its peers {usual_seconds:.1} s"
                );
            }
            ControlFlow::Continue(())
        })?;
        let Summary { mean_return, trips, policy_faults, health, .. } =
            Summary::of(&record.trials)?;
        records.insert(baseline.name(), record)?;
        write_atomically(path, records.to_json()?)?;

        let failures = trips.iter().chain(&policy_faults).map(|(why, n)| format!(", {n} × {why}"));
        let health = health.map(|h| {
            format!(", {} capped and {} failed of {} decisions", h.capped, h.failed, h.calls)
        });
        let notes: String = failures.chain(health).collect();
        let seconds = started.elapsed().as_secs_f64();
        println!("{label} {mean_return:>8.2} in {seconds:.1} s{notes}");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rerun_keeps_what_is_current_and_renews_the_rest_to_the_same_bytes() {
        let (root, name) = (tempfile::tempdir().unwrap(), target_gym::task_names().next().unwrap());
        let args = Args {
            tasks: vec![name.to_owned()],
            suite: Suite::Nominal,
            controllers: vec![Baseline::Pid],
            force: false,
            out: Some(root.path().to_owned()),
        };
        let path = root.path().join(args.suite.record_path(name));
        let after_run = |text: Option<&str>| {
            text.inspect(|text| std::fs::write(&path, text).unwrap());
            run(&args).unwrap();
            std::fs::read_to_string(&path).unwrap()
        };
        let first = after_run(None);
        let marked = first.clone() + " ";
        assert_eq!(after_run(Some(&marked)), marked);
        let fingerprint = Baseline::Pid.fingerprint(&target_gym::task(name).unwrap()).unwrap();
        assert_eq!(after_run(Some(&first.replace(fingerprint.as_str(), "0"))), first);

        let [retired, foreign] = ["retired.json", "notes.json"].map(|n| path.with_file_name(n));
        std::fs::write(&retired, first).unwrap();
        std::fs::write(&foreign, "{}").unwrap();
        drop_retired(path.parent().unwrap()).unwrap();
        assert_eq!([&path, &retired, &foreign].map(|file| file.exists()), [true, false, true]);
    }
}
