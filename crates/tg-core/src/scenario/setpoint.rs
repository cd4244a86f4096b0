//! The user's own setpoint schedules.

use std::f64::consts::TAU;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Refusal, Scenario, is_finite, refuse_unless};
use crate::Terms;

/// A setpoint over time: one of `steps`, `ramps`, `sine` and `csv`.
///
/// Points are `[seconds, value]`. The first value holds before them and the last after them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Setpoint {
    /// Each value holds until the next point.
    pub steps: Option<Vec<[f64; 2]>>,
    /// Straight lines join the points.
    pub ramps: Option<Vec<[f64; 2]>>,
    /// A sine wave.
    pub sine: Option<Sine>,
    /// A file of points.
    pub csv: Option<PathBuf>,
    /// The heading of the file's column of values, if it has several.
    pub column: Option<String>,
    /// What lies between the file's points; by default, straight lines.
    pub interpolation: Option<Interpolation>,
}

/// `mean + amplitude · sin(2π · t / period + phase)`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sine {
    /// The middle value.
    pub mean: f64,
    /// The largest distance from it.
    pub amplitude: f64,
    /// The length of a cycle, s.
    pub period: f64,
    /// The angle at the start, rad.
    #[serde(default)]
    pub phase: f64,
}

/// What lies between two points of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Interpolation {
    /// A straight line.
    Linear,
    /// The earlier value.
    Hold,
}

impl Setpoint {
    pub(super) fn check_shape(&self) -> Result<(), Refusal> {
        let given =
            [self.steps.is_some(), self.ramps.is_some(), self.sine.is_some(), self.csv.is_some()];
        let shapes = given.iter().filter(|&&given| given).count();
        refuse_unless(shapes == 1, "", "needs exactly one of `steps`, `ramps`, `sine` and `csv`")?;
        refuse_unless(self.csv.is_some() || self.column.is_none(), "column", "goes with `csv`")?;
        refuse_unless(
            self.csv.is_some() || self.interpolation.is_none(),
            "interpolation",
            "goes with `csv`",
        )
    }

    /// Takes the points of its file.
    pub(super) fn adopt(&mut self, points: Vec<[f64; 2]>) {
        match self.interpolation.take() {
            Some(Interpolation::Hold) => self.steps = Some(points),
            Some(Interpolation::Linear) | None => self.ramps = Some(points),
        }
    }

    /// The setpoint after each number of steps, from none to a whole episode.
    pub(super) fn table(&self, terms: &Terms) -> Result<Vec<f32>, Refusal> {
        let times = (0..=terms.steps).map(|step| f64::from(step) * terms.seconds_per_step);
        if let Some(Sine { mean, amplitude, period, phase }) = self.sine {
            let finite = [mean.abs() + amplitude.abs(), period, phase].into_iter().all(is_finite);
            refuse_unless(finite, "sine", "must hold finite numbers")?;
            let least = 2.0 * terms.seconds_per_step;
            refuse_unless(
                period >= least,
                "sine",
                format!("needs a `period` of two steps, {least} s, or more"),
            )?;
            return Ok(times
                .map(|t| (mean + amplitude * (TAU * t / period + phase).sin()) as f32)
                .collect());
        }
        let key = if self.ramps.is_some() { "ramps" } else { "steps" };
        let points = self.ramps.as_deref().or(self.steps.as_deref()).unwrap_or_default();
        let most = Scenario::MAX_POINTS;
        refuse_unless(
            (1..=most).contains(&points.len()),
            key,
            format!("needs 1 to {most} points"),
        )?;
        refuse_unless(
            points.as_flattened().iter().copied().all(is_finite),
            key,
            "must hold finite numbers",
        )?;
        if let Some(pair) = points.windows(2).find(|pair| pair[0][0] >= pair[1][0]) {
            return Err((
                key,
                format!("times must rise, but {} s follows {} s", pair[1][0], pair[0][0]),
            ));
        }
        let at = |t: f64| {
            // A point that falls on a step must count from it, whichever way the product rounded.
            let passed =
                points.partition_point(|point| point[0] <= t + 1e-9 * terms.seconds_per_step);
            let [t0, value] = points[passed.saturating_sub(1)];
            match points.get(passed) {
                Some([t1, next]) if passed > 0 && key == "ramps" => {
                    value + (next - value) * (t - t0) / (t1 - t0)
                }
                _ => value,
            }
        };
        Ok(times.map(|t| at(t) as f32).collect())
    }
}
