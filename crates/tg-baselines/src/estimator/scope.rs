//! What the estimator of a task estimates, and from which readings.

use std::f64::consts::TAU;
use std::ops::Range;

use tg_core::scenario::SensorModel;
use tg_core::{Exact, Field, Result, Role, Task, position};

use super::drawn::Drawn;
use super::update::Precision;
use crate::mpc::Trust;

/// Somewhat more than the relative rounding of single precision.
pub(super) const ROUNDING: f64 = 2e-7;

/// A state field that is estimated.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unknown {
    pub field: usize,
    /// The width of its range.
    pub scale: f64,
    /// Whether the step may move it wrongly.
    pub is_doubtful: bool,
}

/// An observation that is not computed from the others.
#[derive(Clone, Copy, Debug)]
struct Reading {
    observation: usize,
    is_angle: bool,
    /// The steps that it takes to arrive.
    delay: usize,
    /// The middle of its sensor's range of offsets.
    bias: f32,
    precision: Precision,
}

/// A reading whose sensor lags.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lag {
    pub reading: usize,
    pub observation: usize,
    /// The share of the gap to the true value that it closes in a step.
    pub approach: f64,
}

/// A reading whose sensor has an offset that is not known exactly.
#[derive(Clone, Copy, Debug)]
pub(super) struct Offset {
    pub reading: usize,
    pub observation: usize,
    /// At the start of an episode.
    pub variance: f64,
    /// What each step adds to that.
    pub wander: f64,
}

/// The readings, and what is estimated from them: the unknowns, then the extras. Those are what
/// each lagging sensor shows, each sensor's offset, and each drawn parameter.
#[derive(Clone, Debug)]
pub(super) struct Scope {
    pub unknowns: Vec<Unknown>,
    pub lags: Vec<Lag>,
    pub offsets: Vec<Offset>,
    pub drawn: Drawn,
    /// The longest delay of a reading.
    pub delay: usize,
    readings: Vec<Reading>,
}

impl Scope {
    pub fn new(task: &Task, trust: &Trust) -> Result<Self> {
        const STARTS: u64 = 16;
        let layout = task.layout();
        let starts: Vec<Exact> = (0..STARTS).map(|seed| Exact::new(task, seed)).collect();
        let sensors = task.effects().sensors();
        let sensor = |observation| sensors.iter().find(|sensor| sensor.observation == observation);
        let mut noise = vec![0.0; layout.observations.len()];
        for sensor in sensors {
            noise[sensor.observation] =
                (sensor.noise.powi(2) + sensor.quantum.powi(2) / 12.0).sqrt();
        }
        for (name, &deviation) in &trust.measurement_noise {
            let own = &mut noise[position("observation", &layout.observations, name)?];
            *own = own.max(deviation);
        }
        let exact = trust.exact.iter().map(|name| position("state field", &layout.state, name));
        let exact: Vec<usize> = exact.collect::<Result<_>>()?;
        let unknown = |(field, declared): (usize, &Field)| Unknown {
            field,
            scale: scale(declared, starts.iter().map(|start| start.state()[field])),
            is_doubtful: declared.role == Role::Dynamic && !exact.contains(&field),
        };
        let reading = |(observation, declared): (usize, &Field)| Reading {
            observation,
            is_angle: declared.unit == "rad",
            delay: sensor(observation).map_or(0, |sensor| sensor.delay),
            bias: sensor(observation)
                .map_or(0.0, |sensor| (sensor.bias[0] + sensor.bias[1]) as f32 / 2.0),
            precision: Precision {
                deviation: noise[observation],
                scale: scale(declared, starts.iter().map(|start| start.observation()[observation])),
                is_setpoint: declared.role != Role::Dynamic,
            },
        };
        let independent = |(_, field): &(usize, &Field)| field.role != Role::Derived;
        let state = &layout.state[..layout.state.len() - 1];
        let readings: Vec<Reading> =
            layout.observations.iter().enumerate().filter(independent).map(reading).collect();
        let lag = |(reading, &Reading { observation, .. }): (usize, &Reading)| {
            let approach = sensor(observation)?.approach;
            (approach < 1.0).then_some(Lag { reading, observation, approach })
        };
        let offset = |(reading, &Reading { observation, .. }): (usize, &Reading)| {
            let SensorModel { bias: [low, high], drift, .. } = sensor(observation)?;
            // A random walk that goes as far in an episode as the fastest drift does.
            let wander = drift[0].abs().max(drift[1].abs()).powi(2) * f64::from(task.terms().steps);
            let variance = (high - low).powi(2) / 12.0;
            (variance + wander > 0.0).then_some(Offset { reading, observation, variance, wander })
        };
        Ok(Self {
            unknowns: state.iter().enumerate().filter(independent).map(unknown).collect(),
            lags: readings.iter().enumerate().filter_map(lag).collect(),
            offsets: readings.iter().enumerate().filter_map(offset).collect(),
            drawn: Drawn::new(task)?,
            delay: readings.iter().map(|reading| reading.delay).max().unwrap_or(0),
            readings,
        })
    }

    /// The positions of the offsets among the extras.
    pub fn offset_extras(&self) -> Range<usize> {
        self.lags.len()..self.lags.len() + self.offsets.len()
    }

    /// The positions of the drawn parameters among the extras.
    pub fn parameter_extras(&self) -> Range<usize> {
        let first = self.offset_extras().end;
        first..first + self.drawn.count()
    }

    /// The number of unknowns and extras.
    pub fn estimated(&self) -> usize {
        self.unknowns.len() + self.parameter_extras().end
    }

    /// What each sensor reported of the same moment, from the latest observations, oldest first.
    pub fn aligned(&self, history: &[f32]) -> Vec<f32> {
        let each = history.len() / (self.delay + 1);
        let mut seen = history[..each].to_vec();
        for &Reading { observation, delay, bias, .. } in &self.readings {
            seen[observation] = history[delay * each + observation] - bias;
        }
        seen
    }

    /// The position of each reading among the observations.
    pub fn observed(&self) -> impl ExactSizeIterator<Item = usize> {
        self.readings.iter().map(|reading| reading.observation)
    }

    /// The precision of each reading, with the rounding of the values `seen`.
    pub fn precisions(&self, seen: &[f32]) -> Vec<Precision> {
        let rounded = |reading: &Reading| {
            let Precision { deviation, scale, .. } = reading.precision;
            let rounding = ROUNDING * (f64::from(seen[reading.observation].abs()) + scale);
            Precision { deviation: deviation + rounding, ..reading.precision }
        };
        self.readings.iter().map(rounded).collect()
    }

    /// For each reading, its value among the observations `left` less that among `right`.
    pub fn differences<A, B>(&self, left: &[A], right: &[B]) -> Vec<f64>
    where
        A: Copy + Into<f64>,
        B: Copy + Into<f64>,
    {
        let difference = |(reading, own): (usize, usize)| {
            self.wrapped(reading, left[own].into() - right[own].into())
        };
        self.observed().enumerate().map(difference).collect()
    }

    /// A `difference` in a reading, the short way round if that is an angle.
    pub fn wrapped(&self, reading: usize, difference: f64) -> f64 {
        let turns = if self.readings[reading].is_angle { (difference / TAU).round() } else { 0.0 };
        difference - TAU * turns
    }
}

/// The width of a field's range: as declared, or else as its values at reset suggest.
fn scale(field: &Field, at_reset: impl Iterator<Item = f64>) -> f64 {
    let ends = |[low, high]: [f64; 2], value: f64| [low.min(value), high.max(value)];
    let [low, high] = field.range.unwrap_or_else(|| at_reset.fold([f64::MAX, f64::MIN], ends));
    [high - low, 0.1 * high.abs()].into_iter().find(|&width| width > 0.0).unwrap_or(1.0)
}
