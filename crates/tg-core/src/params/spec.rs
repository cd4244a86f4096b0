//! What is declared about a parameter.

use std::ops::{Bound, RangeBounds};

use crate::{Result, require};

/// The sort of value a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A real number.
    Number,
    /// Two real numbers, the lower first.
    Range,
    /// A whole number.
    Count,
    /// True or false.
    Flag,
}

/// The declaration of one parameter.
#[derive(Clone, Debug, PartialEq)]
pub struct ParamSpec {
    /// Its name in TOML, in Python and on the command line.
    pub name: &'static str,
    /// Its unit; empty for a pure number.
    pub unit: &'static str,
    /// What it means.
    pub meaning: &'static str,
    /// Where its default comes from.
    pub source: &'static str,
    /// The sort of value it takes.
    pub kind: Kind,
    /// The values it may take. A plant may refuse combinations as well.
    pub valid: (Bound<f64>, Bound<f64>),
    /// Whether every lane of a batch must share it, so that it cannot be randomised.
    pub structural: bool,
    /// The position of its first value in [`ParamSet::slots`](super::ParamSet::slots).
    pub slot: usize,
}

/// Starts the declaration of a parameter that has this unit.
pub fn param(unit: &'static str) -> ParamSpec {
    ParamSpec {
        name: "",
        unit,
        meaning: "",
        source: "design choice",
        kind: Kind::Number,
        valid: (Bound::Unbounded, Bound::Unbounded),
        structural: false,
        slot: 0,
    }
}

impl ParamSpec {
    /// The longest episode, in steps: single precision counts exactly this far.
    pub const MAX_STEPS: u32 = 10_000_000;

    /// The declaration of `max_steps_in_episode`, which every task has.
    pub fn episode_length() -> Self {
        param("steps")
            .named("max_steps_in_episode")
            .within(1.0, Self::MAX_STEPS.into())
            .structural()
    }

    /// The declaration of `delta_t`, which every task has.
    pub fn step_size(unit: &'static str) -> Self {
        param(unit).named("delta_t").positive().structural()
    }

    /// Gives users this name in place of the Rust one.
    pub fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// Says where the default comes from.
    pub fn source(self, source: &'static str) -> Self {
        Self { source, ..self }
    }

    /// Marks it as shared by every lane.
    pub fn structural(self) -> Self {
        Self { structural: true, ..self }
    }

    /// Allows only values above zero.
    pub fn positive(self) -> Self {
        self.above(0.0)
    }

    /// Allows only values above `low`.
    pub fn above(self, low: f64) -> Self {
        Self { valid: (Bound::Excluded(low), self.valid.1), ..self }
    }

    /// Allows only values from `low` up.
    pub fn at_least(self, low: f64) -> Self {
        Self { valid: (Bound::Included(low), self.valid.1), ..self }
    }

    /// Allows only values below `high`.
    pub fn below(self, high: f64) -> Self {
        Self { valid: (self.valid.0, Bound::Excluded(high)), ..self }
    }

    /// Allows only values up to `high`.
    pub fn at_most(self, high: f64) -> Self {
        Self { valid: (self.valid.0, Bound::Included(high)), ..self }
    }

    /// Allows only values from `low` to `high`.
    pub fn within(self, low: f64, high: f64) -> Self {
        self.at_least(low).at_most(high)
    }

    /// Completes a declaration with its Rust name and doc comment.
    #[doc(hidden)]
    pub fn documented(self, rust_name: &'static str, doc: &'static str) -> Self {
        let name = if self.name.is_empty() { rust_name } else { self.name };
        Self { name, meaning: doc.trim(), ..self }
    }

    /// The positions of its values in [`ParamSet::slots`](super::ParamSet::slots).
    pub fn slots(&self) -> std::ops::Range<usize> {
        self.slot..self.slot + if self.kind == Kind::Range { 2 } else { 1 }
    }

    /// The valid values in words, such as "> 0 and ≤ 1"; empty if any finite value will do.
    pub fn valid_text(&self) -> String {
        let side = |bound, included, excluded| match bound {
            Bound::Included(value) => Some(format!("{included} {}", super::Value::Number(value))),
            Bound::Excluded(value) => Some(format!("{excluded} {}", super::Value::Number(value))),
            Bound::Unbounded => None,
        };
        let sides = [side(self.valid.0, "≥", ">"), side(self.valid.1, "≤", "<")];
        sides.into_iter().flatten().collect::<Vec<_>>().join(" and ")
    }

    /// Refuses values that this parameter may not take.
    pub fn check(&self, values: &[f64]) -> Result<()> {
        for &value in values {
            let shown = super::Value::Number(value);
            // The batch runs in single precision, where a larger number is infinite.
            let finite = (value as f32).is_finite();
            require(finite, self.name, format_args!("must be finite, not {shown}"))?;
            if !self.valid.contains(&value) {
                let valid = self.valid_text();
                return require(false, self.name, format_args!("must be {valid}, not {shown}"));
            }
            let whole = self.kind != Kind::Count || f64::from(value as u32) == value;
            require(whole, self.name, format_args!("must be a whole number, not {shown}"))?;
        }
        require(values.is_sorted(), self.name, format_args!("is a reversed range: {values:?}"))
    }
}
