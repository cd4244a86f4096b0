//! Writing a run.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use serde::Serialize;
use tempfile::NamedTempFile;
use tg_core::files::{draft, write_atomically};
use tg_core::{Controller, Error, Outcome, Result, Rollout, Task};

use super::{EPISODES, Frame, MANIFEST, Manifest, NOT_PLAIN, TRAJECTORY, drawn_headings, headings};
use crate::measure::measure;
use crate::stored::invalid;
use crate::{OnStatus, Status, Trial};

/// Runs episodes and writes them to a folder. Files that are there already stay as they are until
/// [`Writer::finish`], and for good if it is dropped before.
#[derive(Debug)]
pub struct Writer {
    task: Task,
    manifest: Manifest,
    drawn_names: Vec<&'static str>,
    folder: PathBuf,
    episodes: Sheet,
    trajectory: Sheet,
    written: u64,
}

impl Writer {
    /// Starts a run of `task` in `folder`, which is made if need be.
    pub fn create(folder: &Path, task: &Task, controller: &str) -> Result<Self> {
        let layout = task.layout();
        let (drawn_names, drawn) = drawn_headings(task)?.into_iter().unzip();
        let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
        let episodes = [
            owned(&["episode", "seed", "outcome", "reason", "steps", "return"]),
            drawn,
            headings("start.observation", task.observations()),
            headings("start.state", &layout.state),
        ];
        let trajectory = [
            owned(&["episode", "step", "time (s)", "reward"]),
            headings("action", &layout.actions),
            headings("residual", &layout.residuals),
            headings("observation", task.observations()),
            headings("state", &layout.state),
        ];
        std::fs::create_dir_all(folder).map_err(|error| Error::file(folder, error))?;
        Ok(Self {
            task: task.clone(),
            manifest: Manifest::new(task, controller)?,
            drawn_names,
            folder: folder.to_owned(),
            episodes: Sheet::create(folder.join(EPISODES), &episodes.concat())?,
            trajectory: Sheet::create(folder.join(TRAJECTORY), &trajectory.concat())?,
            written: 0,
        })
    }

    /// Runs and writes the episode `seed`, under a controller of one lane. A fault is an outcome
    /// like any other; after an error, the writer is of no more use.
    pub fn run(
        &mut self,
        seed: u64,
        controller: &mut dyn Controller,
        on_status: OnStatus,
    ) -> Result<Trial> {
        let rollout = Rollout::new(&self.task, &[seed])?;
        let (observation, state) = (rollout.observations().to_vec(), rollout.plant().state(0)?);
        let start = Frame { observation, state: state.collect(), ..Frame::default() };
        let (mut frame, mut unwritten) = (start.clone(), Ok(()));
        let trials = measure(rollout, controller, &mut |step| {
            if step.live[0] {
                frame.step += 1;
                frame.reward = Some(step.step.rewards[0]);
                refill(&mut frame.action, step.actions.iter().map(|a| a.clamp(-1.0, 1.0)));
                refill(&mut frame.residuals, step.plant.residuals(0)?);
                refill(&mut frame.observation, step.step.observations.iter().copied());
                refill(&mut frame.state, step.plant.state(0)?);
                unwritten = self.write_step(&frame, &frame.action, &frame.residuals);
            }
            let done = f64::from(frame.step) / f64::from(self.task.terms().steps);
            Ok(match unwritten {
                Ok(()) => on_status(Status { done, total: 1, straggler: None }),
                Err(_) => ControlFlow::Break(()),
            })
        });
        unwritten?;
        let trial = trials?.remove(0);
        if let Outcome::PolicyFault(_) | Outcome::SystemFault(_) = trial.outcome {
            // The step that failed: the plant stands where it was, and nothing is paid.
            let (layout, step) = (self.task.layout(), frame.step + 1);
            let blanks = |fields: &[_]| vec![(); fields.len()];
            let (action, residuals) = (blanks(&layout.actions), blanks(&layout.residuals));
            self.write_step(&Frame { step, reward: None, ..frame }, &action, &residuals)?;
        }
        self.write_episode(&trial, &start)?;
        self.written += 1;
        Ok(trial)
    }

    fn write_step<T: Serialize>(
        &mut self,
        frame: &Frame,
        action: &[T],
        residuals: &[T],
    ) -> Result<()> {
        let Frame { step, reward, observation, state, .. } = frame;
        // Rounded to the nanosecond, three steps of 0.1 s read 0.3.
        let time = (f64::from(*step) * self.task.terms().seconds_per_step * 1e9).round() / 1e9;
        self.trajectory.row((
            self.written,
            step,
            time,
            reward,
            action,
            residuals,
            observation,
            state,
        ))
    }

    fn write_episode(&mut self, trial: &Trial, start: &Frame) -> Result<()> {
        let Trial { seed, outcome, steps, total_reward, .. } = trial;
        let reason = outcome.reason().unwrap_or_default();
        let mark = if reason.starts_with(NOT_PLAIN) { "'" } else { "" };
        let head =
            (self.written, seed, outcome.name(), format!("{mark}{reason}"), steps, total_reward);
        let value = |name: &&str| trial.drawn.get(*name);
        let drawn: Vec<_> = self.drawn_names.iter().map(value).collect();
        self.episodes.row((head, drawn, &start.observation, &start.state))
    }

    /// Puts the files in place, replacing those of an earlier run.
    pub fn finish(self) -> Result<()> {
        let manifest = serde_json::to_string_pretty(&self.manifest).map_err(invalid)? + "\n";
        for (path, file) in [self.trajectory.close()?, self.episodes.close()?] {
            file.persist(&path).map_err(|error| Error::file(path, error.error))?;
        }
        write_atomically(&self.folder.join(MANIFEST), manifest)
    }
}

fn refill(values: &mut Vec<f32>, new: impl Iterator<Item = f32>) {
    values.clear();
    values.extend(new);
}

/// A CSV file that is not yet in its place.
#[derive(Debug)]
struct Sheet {
    path: PathBuf,
    csv: csv::Writer<NamedTempFile>,
}

impl Sheet {
    fn create(path: PathBuf, headings: &[String]) -> Result<Self> {
        let mut builder = csv::WriterBuilder::new();
        let csv = builder.has_headers(false).buffer_capacity(1 << 16).from_writer(draft(&path)?);
        let mut sheet = Self { path, csv };
        sheet.row(headings)?;
        Ok(sheet)
    }

    fn row(&mut self, cells: impl Serialize) -> Result<()> {
        self.csv.serialize(cells).map_err(|error| Error::file(&self.path, error))
    }

    fn close(self) -> Result<(PathBuf, NamedTempFile)> {
        let file = self.csv.into_inner().map_err(|error| Error::file(&self.path, error.error()))?;
        file.as_file().sync_all().map_err(|error| Error::file(&self.path, error))?;
        Ok((self.path, file))
    }
}
