//! Parameters that are drawn for each episode, and how a policy may be shown them.

use serde::{Deserialize, Serialize};

use super::{Refusal, Scenario, refuse_unless};
use crate::{Field, Kind, ParamSpec, unit};

/// How one parameter is drawn: by one of `candidates`, `uniform` and `log_uniform`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Randomize {
    /// The values to choose among.
    pub candidates: Option<Vec<f64>>,
    /// How likely each candidate is, relative to the others; by default, equally.
    pub weights: Option<Vec<f64>>,
    /// A range in which every value is equally likely.
    pub uniform: Option<[f64; 2]>,
    /// A positive range in which every ratio is equally likely.
    pub log_uniform: Option<[f64; 2]>,
    /// How the policy is shown the value.
    pub encoding: Encoding,
}

/// What a drawn value adds to the end of the observation.
// Braces make serde refuse a stray key beside `type`, which it ignores for a bare variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[serde(expecting = "a table such as { type = \"log\" }")]
pub enum Encoding {
    /// Nothing.
    Hidden {},
    /// The candidate's index.
    Categorical {},
    /// The value.
    Linear {},
    /// Whether the value is zero, then its base-10 logarithm, or 0 if it is zero.
    Log {},
}

impl Default for Encoding {
    fn default() -> Self {
        Self::Hidden {}
    }
}

/// A checked [`Randomize`] of one parameter.
#[derive(Clone, Debug)]
pub(crate) struct Drawn {
    pub name: &'static str,
    pub slot: usize,
    /// The least and the greatest value.
    pub ends: [f64; 2],
    distribution: Distribution,
    encoding: Encoding,
}

#[derive(Clone, Debug)]
enum Distribution {
    /// Each candidate, with the probability of it or an earlier one.
    Candidates(Vec<(f64, f64)>),
    Uniform,
    LogUniform,
}

impl Randomize {
    pub(super) fn check(&self, spec: &ParamSpec) -> Result<Drawn, Refusal> {
        refuse_unless(!spec.structural, "", "is structural: every lane must share it")?;
        let is_number =
            spec.kind == Kind::Number || (spec.kind == Kind::Count && self.candidates.is_some());
        refuse_unless(is_number, "", "is not a real number, so it cannot be drawn this way")?;
        refuse_unless(
            self.weights.is_none() || self.candidates.is_some(),
            "weights",
            "go with `candidates`",
        )?;
        let (key, values, distribution) = match (&self.candidates, &self.uniform, &self.log_uniform)
        {
            (Some(values), None, None) => ("candidates", &values[..], self.weighted(values)?),
            (None, Some(range), None) => ("uniform", &range[..], Distribution::Uniform),
            (None, None, Some(range)) => ("log_uniform", &range[..], Distribution::LogUniform),
            _ => {
                return Err((
                    "",
                    "needs exactly one of `candidates`, `uniform` and `log_uniform`".into(),
                ));
            }
        };
        for &value in values {
            spec.check(&[value]).map_err(|error| (key, error.to_string()))?;
        }
        let ends = [f64::min, f64::max].map(|end| values.iter().copied().fold(values[0], end));
        refuse_unless(key == "candidates" || values.is_sorted(), key, "is a reversed range")?;
        refuse_unless(key != "log_uniform" || ends[0] > 0.0, key, "must be positive")?;
        let logs_negative = self.encoding == (Encoding::Log {}) && ends[0] < 0.0;
        refuse_unless(!logs_negative, key, "cannot be negative under the `log` encoding")?;
        let lacks_index = self.encoding == (Encoding::Categorical {}) && key != "candidates";
        refuse_unless(!lacks_index, "encoding", "`categorical` goes with `candidates`")?;
        Ok(Drawn { name: spec.name, slot: spec.slot, ends, distribution, encoding: self.encoding })
    }

    fn weighted(&self, values: &[f64]) -> Result<Distribution, Refusal> {
        let (count, most) = (values.len(), Scenario::MAX_POINTS);
        refuse_unless(count > 0, "candidates", "is empty")?;
        refuse_unless(count <= most, "candidates", format!("is limited to {most} values"))?;
        let weights = self.weights.clone().unwrap_or(vec![1.0; count]);
        let mismatch = format!("has {} values for {count} candidates", weights.len());
        refuse_unless(weights.len() == count, "weights", mismatch)?;
        let total: f64 = weights.iter().sum();
        refuse_unless(total.is_finite(), "weights", "must be finite")?;
        refuse_unless(
            weights.iter().all(|&weight| weight >= 0.0),
            "weights",
            "cannot be negative",
        )?;
        refuse_unless(total > 0.0, "weights", "cannot all be zero")?;
        let sums = weights.iter().scan(0.0, |sum, weight| {
            *sum += weight;
            Some(*sum / total)
        });
        Ok(Distribution::Candidates(values.iter().copied().zip(sums).collect()))
    }
}

impl Drawn {
    /// The value that a `uniform` on (0, 1) stands for, and its index if it is a candidate.
    pub fn at(&self, uniform: f64) -> (f64, usize) {
        let [low, high] = self.ends;
        match &self.distribution {
            Distribution::Candidates(candidates) => {
                let index = candidates.partition_point(|&(_, sum)| sum < uniform);
                (candidates[index].0, index)
            }
            Distribution::Uniform => (low + (high - low) * uniform, 0),
            Distribution::LogUniform => ((low * (high / low).powf(uniform)).min(high), 0),
        }
    }

    /// What the policy is shown of a drawn value.
    pub fn encode(&self, (value, index): (f64, usize)) -> impl Iterator<Item = f32> + use<> {
        let (numbers, count) = match self.encoding {
            Encoding::Hidden {} => ([0.0; 2], 0),
            Encoding::Categorical {} => ([index as f64, 0.0], 1),
            Encoding::Linear {} => ([value, 0.0], 1),
            Encoding::Log {} if value == 0.0 => ([1.0, 0.0], 2),
            Encoding::Log {} => ([0.0, value.log10()], 2),
        };
        numbers.into_iter().take(count).map(|number| number as f32)
    }

    /// The observations that [`Drawn::encode`] fills.
    pub fn fields(&self, spec: &ParamSpec) -> Vec<Field> {
        let field = |declared: Field, suffix: &str, meaning: &str| {
            let meaning = format!("{meaning} `{}` in this episode.", self.name);
            Field { name: format!("param_{}{suffix}", self.name), meaning, ..declared }
        };
        let values: Vec<f64> = match &self.distribution {
            Distribution::Candidates(candidates) => {
                candidates.iter().map(|&(value, _)| value).collect()
            }
            _ => self.ends.into(),
        };
        let last_shown =
            values.iter().filter_map(|&value| self.encode((value, 0)).last().map(f64::from));
        let [low, high] =
            [f64::min, f64::max].map(|end| last_shown.clone().reduce(end).unwrap_or(0.0));
        match self.encoding {
            Encoding::Hidden {} => vec![],
            Encoding::Categorical {} => {
                vec![field(unit("").discrete(values.len() as u32), "", "The candidate drawn for")]
            }
            Encoding::Linear {} => {
                vec![field(unit(spec.unit).constant().range(low, high), "", "The value of")]
            }
            Encoding::Log {} => vec![
                field(unit("").constant().range(0.0, 1.0), "[0]", "Whether zero was drawn for"),
                field(unit("").constant().range(low, high), "[1]", "The base-10 logarithm of"),
            ],
        }
    }
}
