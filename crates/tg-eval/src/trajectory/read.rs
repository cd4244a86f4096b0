//! Reading a run back.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use csv::StringRecord;
use serde::Serialize;
use tg_core::files::read_text;
use tg_core::{Error, Outcome, Result, Task};

use super::{EPISODES, Frame, MANIFEST, Manifest, TRAJECTORY, drawn_headings, headings};
use crate::stored::from_json;

/// A run that [`Writer`](super::Writer) wrote.
#[derive(Clone, Debug)]
pub struct Run {
    /// What was run.
    pub manifest: Manifest,
    /// The task, with the parameters that it was run under.
    pub task: Task,
    folder: PathBuf,
}

/// A row of `episodes.csv`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SavedEpisode {
    /// Its number in the run, from 0.
    pub episode: u64,
    /// Its seed.
    pub seed: u64,
    /// How it turned out.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The steps taken.
    pub steps: u32,
    /// Its return; none after a system fault.
    #[serde(rename = "return")]
    pub total_reward: Option<f64>,
    /// The parameters that were drawn for it.
    pub drawn: BTreeMap<String, f64>,
    /// The plant before the first step.
    pub start: Frame,
}

impl Run {
    /// Opens the run in the folder `path`, or beside the file `path`. `shipped` gives the task
    /// that has an id, as `target_gym::task` does.
    pub fn open(path: &Path, shipped: impl FnOnce(&str) -> Result<Task>) -> Result<Self> {
        let folder = path.parent().filter(|_| path.is_file()).unwrap_or(path).to_owned();
        let path = folder.join(MANIFEST);
        let text = read_text(&path, Manifest::MAX_BYTES)?;
        let run = from_json("run", Manifest::FORMAT, &text).and_then(|manifest: Manifest| {
            Ok(Self { task: manifest.restore(&shipped(&manifest.task)?)?, manifest, folder })
        });
        run.map_err(|error| Error::file(path, error))
    }

    /// The episodes, in the order of the file.
    pub fn episodes(&self) -> Result<impl Iterator<Item = Result<SavedEpisode>> + use<>> {
        let (mut sheet, task) = (Sheet::open(self.folder.join(EPISODES))?, &self.task);
        let [episode, seed, outcome, reason, steps, total] =
            ["episode", "seed", "outcome", "reason", "steps", "return"].map(|n| sheet.column(n));
        let [episode, seed, outcome, reason, steps, total] =
            [episode?, seed?, outcome?, reason?, steps?, total?];
        let observed = headings("start.observation", task.observations());
        let observation = sheet.columns(&observed)?;
        let state = sheet.columns(&headings("start.state", &task.layout().state))?;
        let mut drawn = Vec::new();
        for (name, heading) in drawn_headings(task)? {
            drawn.push((name, sheet.column(&heading)?));
        }
        let parse = move |row: &Sheet| {
            let reason = row.text(reason);
            let reason = reason.strip_prefix('\'').unwrap_or(reason).to_owned();
            let kinds = [Outcome::Tripped, Outcome::PolicyFault, Outcome::SystemFault];
            let mut kinds =
                kinds.map(|kind| kind(reason.clone())).into_iter().chain([Outcome::Completed]);
            let named =
                kinds.find(|kind| kind.name().eq_ignore_ascii_case(row.text(outcome).trim()));
            let value = |&(name, column): &(&str, usize)| Ok((name.to_owned(), row.get(column)?));
            let (observation, state) = (row.numbers(&observation)?, row.numbers(&state)?);
            Ok(SavedEpisode {
                episode: row.get(episode)?,
                seed: row.get(seed)?,
                outcome: named.ok_or_else(|| row.refuse(outcome, "an outcome"))?,
                steps: row.get(steps)?,
                total_reward: row.is_filled(total).then(|| row.get(total)).transpose()?,
                drawn: drawn.iter().map(value).collect::<Result<_>>()?,
                start: Frame { observation, state, ..Frame::default() },
            })
        };
        Ok(std::iter::from_fn(move || {
            sheet.advance().and_then(|more| more.then(|| parse(&sheet)).transpose()).transpose()
        }))
    }

    /// The episode with this number.
    pub fn episode(&self, episode: u64) -> Result<SavedEpisode> {
        let wanted = |row: &Result<SavedEpisode>| row.as_ref().is_ok_and(|r| r.episode == episode);
        let found = self.episodes()?.find(|row| row.is_err() || wanted(row));
        let path = self.folder.join(EPISODES);
        found.unwrap_or_else(|| Err(Error::file(path, format!("there is no episode {episode}"))))
    }

    /// The frames of the episode with this number: its start, then one for each step.
    pub fn frames(&self, episode: u64) -> Result<Frames> {
        let (saved, layout) = (self.episode(episode)?, self.task.layout());
        let sheet = Sheet::open(self.folder.join(TRAJECTORY))?;
        let observed = headings("observation", self.task.observations());
        let faulted = matches!(saved.outcome, Outcome::PolicyFault(_) | Outcome::SystemFault(_));
        Ok(Frames {
            episode,
            steps: 1..=saved.steps.saturating_add(faulted.into()),
            start: Some(saved.start),
            keys: [sheet.column("episode")?, sheet.column("step")?, sheet.column("reward")?],
            action: sheet.columns(&headings("action", &layout.actions))?,
            residuals: sheet.columns(&headings("residual", &layout.residuals))?,
            observation: sheet.columns(&observed)?,
            state: sheet.columns(&headings("state", &layout.state))?,
            sheet,
        })
    }
}

/// The frames of one saved episode, read as they are asked for. It ends at the first error.
#[derive(Debug)]
pub struct Frames {
    episode: u64,
    start: Option<Frame>,
    /// Those still to come.
    steps: std::ops::RangeInclusive<u32>,
    sheet: Sheet,
    keys: [usize; 3],
    action: Vec<usize>,
    residuals: Vec<usize>,
    observation: Vec<usize>,
    state: Vec<usize>,
}

impl Frames {
    fn read(&mut self, step: u32) -> Result<Frame> {
        let ([episode_column, step_column, reward], row) = (self.keys, &mut self.sheet);
        while row.advance()? {
            if row.get::<u64>(episode_column)? != self.episode {
                continue;
            }
            if row.get::<u32>(step_column)? != step {
                return Err(row.refuse(step_column, &format!("the next step, {step}")));
            }
            let (observation, state) = (row.numbers(&self.observation)?, row.numbers(&self.state)?);
            let mut frame = Frame { step, observation, state, ..Frame::default() };
            if row.is_filled(reward) || !self.steps.is_empty() {
                frame.reward = row.numbers(&[reward])?.pop();
                frame.action = row.numbers(&self.action)?;
                frame.residuals = row.numbers(&self.residuals)?;
            }
            return Ok(frame);
        }
        Err(Error::file(&row.path, format!("step {step} of episode {} is missing", self.episode)))
    }
}

impl Iterator for Frames {
    type Item = Result<Frame>;

    fn next(&mut self) -> Option<Self::Item> {
        self.start.take().map(Ok).or_else(|| {
            let step = self.steps.next()?;
            Some(self.read(step).inspect_err(|_| _ = self.steps.nth(usize::MAX)))
        })
    }
}

/// A CSV file, and the row that it has come to.
#[derive(Debug)]
struct Sheet {
    path: PathBuf,
    csv: csv::Reader<File>,
    headings: StringRecord,
    row: StringRecord,
}

impl Sheet {
    fn open(path: PathBuf) -> Result<Self> {
        let opened =
            csv::Reader::from_path(&path).and_then(|mut csv| Ok((csv.headers()?.clone(), csv)));
        let (headings, csv) = opened.map_err(|error| Error::file(&path, error))?;
        Ok(Self { path, csv, headings, row: StringRecord::new() })
    }

    fn column(&self, name: &str) -> Result<usize> {
        let find = |same: &dyn Fn(&str) -> bool| self.headings.iter().position(|h| same(h.trim()));
        find(&|heading| heading == name)
            .or_else(|| find(&|heading| heading.to_lowercase() == name.to_lowercase()))
            .ok_or_else(|| {
                let needed = "the first line must hold the headings, separated by commas";
                Error::file(&self.path, format!("there is no column `{name}`: {needed}"))
            })
    }

    fn columns(&self, names: &[String]) -> Result<Vec<usize>> {
        names.iter().map(|name| self.column(name)).collect()
    }

    /// Moves to the next row that is not empty, if there is one.
    fn advance(&mut self) -> Result<bool> {
        while self.csv.read_record(&mut self.row).map_err(|e| Error::file(&self.path, e))? {
            if (0..self.row.len()).any(|column| self.is_filled(column)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn text(&self, column: usize) -> &str {
        self.row.get(column).unwrap_or_default()
    }

    fn is_filled(&self, column: usize) -> bool {
        !self.text(column).trim().is_empty()
    }

    fn get<T: FromStr>(&self, column: usize) -> Result<T> {
        self.text(column).trim().parse().map_err(|_| self.refuse(column, "a plain number"))
    }

    fn numbers(&self, columns: &[usize]) -> Result<Vec<f32>> {
        let finite = |&column: &usize| match self.get::<f32>(column)? {
            number if number.is_finite() => Ok(number),
            _ => Err(self.refuse(column, "a finite number")),
        };
        columns.iter().map(finite).collect()
    }

    fn refuse(&self, column: usize, needed: &str) -> Error {
        let line = self.row.position().map_or(0, csv::Position::line);
        let (name, text) = (&self.headings[column], self.text(column));
        Error::file(&self.path, format!("line {line}: `{name}` is `{text:.40}`, not {needed}"))
    }
}
