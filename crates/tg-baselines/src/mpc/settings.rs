//! All that the planners and the estimator are told about a task, and its TOML form.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use tg_core::{Error, Result};

const FORMAT: i64 = 1;

/// A way of searching for a plan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Planner {
    /// Successive quadratic programmes over a few knots. It suits plants with many states.
    Qp,
    /// Box-constrained iterative LQR, with an action of its own for every step.
    #[default]
    Gradient,
    /// Cross-entropy search around the PID. It needs no derivatives.
    Sampling,
}

/// The settings of a task. The defaults suit a plant that settles within 30 steps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The planner in use.
    pub planner: Planner,
    /// What every planner minimises.
    pub cost: Cost,
    /// The effort of [`Planner::Qp`].
    pub qp: Effort,
    /// The effort of [`Planner::Gradient`].
    pub gradient: Effort,
    /// The effort of [`Planner::Sampling`].
    pub sampling: Effort,
    /// What the estimator assumes.
    pub estimator: Trust,
}

/// What is charged besides the reward forgone. Weights are in reward per step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cost {
    /// The width, in floors, over which the reward's cusp at zero error is rounded off.
    pub smoothing: f64,
    /// The floors added to that width for each step ahead, as predictions grow less sure.
    pub smoothing_growth: f64,
    /// The floors of residuals by name. A tracked residual has its own, one in the same unit
    /// shares it, and any other has 0.001.
    pub floors: BTreeMap<String, f64>,
    /// The weight of the squared change of action from one step to the next.
    pub movement: f64,
    /// The share of a margin's size at reset below which it is charged for.
    pub trip_buffer: f64,
    /// Ranges narrower than ±1 for actions by name.
    pub action_limits: BTreeMap<String, [f64; 2]>,
    /// Soft limits on what the reward leaves free.
    pub bands: Vec<Band>,
    /// State fields whose response to the actions is too weak to be worth differentiating.
    pub ignored: Vec<String>,
}

impl Default for Cost {
    fn default() -> Self {
        Self {
            smoothing: 1.0,
            smoothing_growth: 0.0,
            floors: BTreeMap::new(),
            movement: 1e-3,
            trip_buffer: 0.2,
            action_limits: BTreeMap::new(),
            bands: Vec::new(),
            ignored: Vec::new(),
        }
    }
}

/// A charge of `weight` times the squared distance of a quantity from the range `within`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Band {
    /// A state field, or several whose Euclidean norm is meant.
    pub of: Vec<String>,
    /// The range that is free of charge.
    pub within: [f64; 2],
    /// The reward per step and per squared unit.
    pub weight: f64,
}

/// How far a planner looks and how long it searches.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Effort {
    /// The steps that a plan covers.
    pub horizon: usize,
    /// The most iterations of a decision that starts from the last plan.
    pub iterations: usize,
    /// The most iterations of each of the three stages of an episode's first decision.
    pub first_iterations: usize,
    /// The search stops once an iteration gains less reward than this.
    pub tolerance: f64,
    /// The knots per action of the QP and sampling planners.
    pub knots: usize,
}

impl Default for Effort {
    fn default() -> Self {
        Self { horizon: 30, iterations: 2, first_iterations: 20, tolerance: 1e-3, knots: 8 }
    }
}

/// How far the estimator trusts its instruments and its model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Trust {
    /// The least standard deviations of observations by name. Each also has that of its rounding,
    /// and of its sensor in the scenario.
    pub measurement_noise: BTreeMap<String, f64>,
    /// The least error assumed of one step of the model, as a share of each field's range. The
    /// estimator raises it for as long as the observations contradict the model.
    pub model_error: f64,
    /// The share of each step's model error that is expected to recur, which removes offsets.
    pub drift_gain: f64,
    /// State fields in which the model cannot err, such as positions that only sum velocities.
    pub exact: Vec<String>,
}

impl Default for Trust {
    fn default() -> Self {
        Self {
            measurement_noise: BTreeMap::new(),
            model_error: 1e-7,
            drift_gain: 0.3,
            exact: Vec::new(),
        }
    }
}

impl Settings {
    /// The same settings with another planner in use.
    pub fn with_planner(self, planner: Planner) -> Self {
        Self { planner, ..self }
    }

    /// The effort of the planner in use.
    pub fn effort(&self) -> Effort {
        match self.planner {
            Planner::Qp => self.qp,
            Planner::Gradient => self.gradient,
            Planner::Sampling => self.sampling,
        }
    }

    /// These settings, with those that the settings file `text` of `task` names replaced.
    pub fn with_toml(&self, task: &str, text: &str) -> Result<Self> {
        let invalid = |problem: &dyn ToString| Error::Invalid(problem.to_string());
        let mut file: toml::Table = toml::from_str(text).map_err(|error| invalid(&error))?;
        if file.remove("format") != Some(FORMAT.into()) {
            return Err(invalid(&format!("planner settings must state `format = {FORMAT}`")));
        }
        let named = file.remove("task");
        if !named.is_some_and(|name| name.as_str().is_some_and(|n| n.eq_ignore_ascii_case(task))) {
            return Err(invalid(&format!("these settings must state `task = \"{task}\"`")));
        }
        let mut table = toml::Table::try_from(self).map_err(|error| invalid(&error))?;
        overlay(&mut table, file);
        let settings: Self = table.try_into().map_err(|error| invalid(&error))?;
        settings.validate()?;
        Ok(settings)
    }

    /// Refuses values that make no sense, or that would take without bound to plan with.
    pub(crate) fn validate(&self) -> Result<()> {
        const LARGE: f64 = 1e12;
        let Self { cost, estimator, .. } = self;
        within("cost.smoothing", cost.smoothing, 1e-3..=1e4)?;
        within("cost.smoothing_growth", cost.smoothing_growth, 0.0..=1e4)?;
        within("cost.movement", cost.movement, 0.0..=LARGE)?;
        within("cost.trip_buffer", cost.trip_buffer, 1e-3..=1.0)?;
        for (name, &floor) in &cost.floors {
            within(&format!("cost.floors.{name}"), floor, 1.0 / LARGE..=LARGE)?;
        }
        for (name, &[low, high]) in &cost.action_limits {
            within(&format!("cost.action_limits.{name}"), low, -1.0..=1.0)?;
            within(&format!("cost.action_limits.{name}"), high, low..=1.0)?;
        }
        for Band { of, within: [low, high], weight } in &cost.bands {
            within("the number of fields in cost.bands.of", of.len() as f64, 1.0..=16.0)?;
            within("cost.bands.within", *high, *low..=f64::INFINITY)?;
            within("cost.bands.weight", *weight, 0.0..=LARGE)?;
        }
        for (name, e) in [("qp", self.qp), ("gradient", self.gradient), ("sampling", self.sampling)]
        {
            within(&format!("{name}.horizon"), e.horizon as f64, 1.0..=2000.0)?;
            within(&format!("{name}.iterations"), e.iterations as f64, 1.0..=1000.0)?;
            within(&format!("{name}.first_iterations"), e.first_iterations as f64, 1.0..=1000.0)?;
            within(&format!("{name}.tolerance"), e.tolerance, 0.0..=LARGE)?;
            within(&format!("{name}.knots"), e.knots as f64, 1.0..=64.0)?;
        }
        for (name, &deviation) in &estimator.measurement_noise {
            within(&format!("estimator.measurement_noise.{name}"), deviation, 0.0..=LARGE)?;
        }
        within("estimator.model_error", estimator.model_error, 1e-9..=1.0)?;
        within("estimator.drift_gain", estimator.drift_gain, 0.0..=1.0)
    }
}

fn within(name: &str, value: f64, range: RangeInclusive<f64>) -> Result<()> {
    let (low, high) = (range.start(), range.end());
    let refusal = || Error::Invalid(format!("{name} must be {low:?} to {high:?}, not {value:?}"));
    range.contains(&value).then_some(()).ok_or_else(refusal)
}

fn overlay(table: &mut toml::Table, changes: toml::Table) {
    for (key, change) in changes {
        match (table.get_mut(&key), change) {
            (Some(toml::Value::Table(inner)), toml::Value::Table(more)) => overlay(inner, more),
            (_, change) => drop(table.insert(key, change)),
        }
    }
}
