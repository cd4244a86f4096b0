//! Scores as tables.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use comfy_table::{CellAlignment, Table, presets};
use serde::{Deserialize, Serialize};
use tg_core::{Health, Result};

use crate::stats::{Aggregate, aggregate, mean};
use crate::{Score, Source, Summary};

/// A plain text table. A column whose heading starts with `>` is aligned to the right.
pub fn table<H: AsRef<str>>(headings: &[H], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).add_rows(rows);
    table.set_header(headings.iter().map(|heading| heading.as_ref().trim_start_matches('>')));
    for (column, heading) in table.column_iter_mut().zip(headings) {
        column.set_padding((0, 2));
        if heading.as_ref().starts_with('>') {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

/// Three significant digits, or a dash.
fn figure(value: Option<f64>) -> String {
    match value {
        None => "-".to_owned(),
        Some(0.0) => "0".to_owned(),
        Some(x) if !(1e-3..1e6).contains(&x.abs()) => format!("{x:.2e}"),
        Some(x) => format!("{x:.*}", (2.0 - x.abs().log10().floor()).max(0.0) as usize),
    }
}

/// A share as a whole percentage.
pub fn percent(share: f64) -> String {
    // A rare trip must not read as none.
    let digits = if share > 0.0 && share < 0.01 { 2 } else { 0 };
    format!("{:.digits$}%", 100.0 * share)
}

impl Score {
    /// The controller's figures, then each baseline's.
    fn lines(&self) -> impl Iterator<Item = (&str, &Summary)> {
        let baselines = self.baselines.iter().map(|c| (c.baseline.as_str(), &c.summary));
        std::iter::once((self.controller.as_str(), &self.summary)).chain(baselines)
    }

    fn score_table(&self) -> String {
        let cells = |name: String, summary: &Summary| {
            vec![
                name,
                format!("{:.2}", summary.mean_return),
                format!("{:.3}", summary.reward_per_step.value),
                summary.iqm.to_string(),
                percent(summary.trip_rate),
                figure(summary.travel),
            ]
        };
        let baselines = self.baselines.iter().map(|other| {
            let source = if other.source == Source::Recorded { "recorded" } else { "fresh" };
            let mut cells = cells(format!("{} ({source})", other.baseline), &other.summary);
            cells.extend([format!("{:+}", other.difference), percent(other.win_rate)]);
            cells
        });
        let absent = self.absent.iter().map(|(name, why)| vec![format!("{name} ({why})")]);
        let own = cells(self.controller.clone(), &self.summary);
        let (lead, wins) = (format!(">lead of {} [95%]", self.controller), ">wins");
        let headings =
            ["controller", ">return", ">per step", ">IQM [95%]", ">trips", ">travel", &lead, wins];
        let shown = if self.baselines.is_empty() { headings.len() - 2 } else { headings.len() };
        table(&headings[..shown], std::iter::once(own).chain(baselines).chain(absent))
    }

    fn tracking_table(&self) -> String {
        let rows = (0..self.summary.tracking.len()).flat_map(|index| {
            self.lines().filter_map(move |(name, summary)| {
                let tracking = summary.tracking.get(index)?;
                Some(vec![
                    tracking.quantity.name.clone(),
                    tracking.quantity.unit.clone(),
                    name.to_owned(),
                    figure(tracking.iae),
                    figure(tracking.overshoot),
                    figure(tracking.settling_time),
                    tracking.settled.map_or("-".to_owned(), percent),
                ])
            })
        });
        let figures = [">IAE, unit·s", ">overshoot", ">settling, s", ">settled"];
        table(&[&["error", "unit", "controller"][..], &figures].concat(), rows)
    }

    /// A line for each reason for which one of the controller's episodes failed.
    fn write_failures(&self, out: &mut Formatter) -> fmt::Result {
        let Summary { trips, policy_faults, episodes, .. } = &self.summary;
        for (kind, counts) in [("tripped", trips), ("policy fault", policy_faults)] {
            for (reason, count) in counts {
                write!(out, "\n{}: {count} of {episodes} episodes: {kind}: {reason}", self.task)?;
            }
        }
        Ok(())
    }

    /// A note if a baseline ran only some of the controller's episodes.
    fn shortfall(&self) -> Option<String> {
        let shared = self.baselines.iter().map(|other| other.summary.episodes).min()?;
        (shared < self.summary.episodes).then(|| {
            format!("\nThe baselines and the leads cover the {shared} episodes that are recorded.")
        })
    }
}

impl Display for Score {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let (episodes, steps) = (self.summary.episodes, self.trials.episode_steps);
        write!(out, "{}: {episodes} episodes of {steps} steps\n\n", self.task)?;
        out.write_str(&self.score_table())?;
        out.write_str(&self.shortfall().unwrap_or_default())?;
        self.write_failures(out)?;
        for (name, summary) in self.lines() {
            if let Some(Health { calls, capped, failed, .. }) = summary.health {
                write!(out, "\n{name}: {calls} decisions, {capped} capped, {failed} failed")?;
            }
        }
        match self.summary.tracking.is_empty() {
            true => Ok(()),
            false => write!(out, "\n\n{}", self.tracking_table()),
        }
    }
}

/// One controller's scores on several tasks. It prints as a table with a line for each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scores(pub Vec<Score>);

impl Scores {
    /// The episodes' rewards per step, summarised across the tasks.
    pub fn aggregate(&self) -> Result<Aggregate> {
        let scores = self.0.iter().map(|score| score.trials.rewards_per_step());
        aggregate(&scores.collect::<Result<Vec<_>>>()?)
    }

    /// The baselines that get columns: all but the controller itself where it equals its record.
    fn baselines(&self) -> Vec<&str> {
        let mut seen = BTreeSet::new();
        let names = self.0.iter().flat_map(|score| {
            let differs = |other: &&crate::Comparison| {
                other.baseline != score.controller
                    || [other.difference.low, other.difference.high] != [0.0; 2]
            };
            let present = score.baselines.iter().filter(differs).map(|other| &other.baseline);
            present.chain(score.absent.keys().filter(|name| **name != score.controller))
        });
        names.map(String::as_str).filter(|name| seen.insert(*name)).collect()
    }

    fn rows(&self, baselines: &[&str]) -> Vec<Vec<String>> {
        let row = |score: &Score| {
            let Summary { reward_per_step, iqm, trip_rate, .. } = &score.summary;
            let own = format!("{:.3}", reward_per_step.value);
            let mut cells = vec![score.task.clone(), own, iqm.to_string(), percent(*trip_rate)];
            for &name in baselines {
                let why = score.absent.get(name).map(ToString::to_string).unwrap_or_default();
                cells.extend(score.against(name).map_or([why, "-".into(), "-".into()], |other| {
                    let theirs = format!("{:.3}", other.summary.reward_per_step.value);
                    [theirs, format!("{:+.3}", other.difference.value), percent(other.win_rate)]
                }));
            }
            cells
        };
        let mut rows: Vec<_> = self.0.iter().map(row).collect();
        if let Ok(all) = self.aggregate() {
            let trips: Vec<f64> = self.0.iter().map(|score| score.summary.trip_rate).collect();
            let own = format!("{:.3}", all.mean.value);
            let mut cells = vec!["all".to_owned(), own, all.iqm.to_string(), percent(mean(&trips))];
            cells.extend(baselines.iter().flat_map(|name| self.overall(name)));
            rows.push(cells);
        }
        rows
    }

    /// A baseline's cells in the last row, which are filled only if every task has it.
    fn overall(&self, name: &str) -> [String; 3] {
        let all: Option<Vec<_>> = self.0.iter().map(|score| score.against(name)).collect();
        let Some(all) = all else { return ["-"; 3].map(str::to_owned) };
        let over =
            |read: fn(&&crate::Comparison) -> f64| mean(&all.iter().map(read).collect::<Vec<_>>());
        [
            format!("{:.3}", over(|other| other.summary.reward_per_step.value)),
            format!("{:+.3}", over(|other| other.difference.value)),
            percent(over(|other| other.win_rate)),
        ]
    }
}

impl Display for Scores {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Some(first) = self.0.first() else { return out.write_str("no scores") };
        let (name, episodes) = (&first.controller, first.summary.episodes);
        let baselines = self.baselines();
        write!(out, "Mean reward per step, from 0 to 1, over {episodes} episodes of each task.")?;
        if !baselines.is_empty() {
            write!(
                out,
                "\nAfter each baseline: the lead of {name} over it, and its share of wins."
            )?;
        }
        let mut headings = vec!["task".to_owned(), format!(">{name}")];
        headings.extend([">IQM [95%]", ">trips"].map(str::to_owned));
        for baseline in &baselines {
            headings.extend([format!(">{baseline}"), ">lead".to_owned(), ">wins".to_owned()]);
        }
        write!(out, "\n\n{}", table(&headings, self.rows(&baselines)))?;
        out.write_str(&self.0.iter().find_map(Score::shortfall).unwrap_or_default())?;
        self.0.iter().try_for_each(|score| score.write_failures(out))
    }
}
