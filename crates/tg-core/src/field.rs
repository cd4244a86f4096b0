//! What is declared about each state field, action, noise draw, observation, residual and margin.

use serde::Serialize;

use crate::{Error, Result};

/// One named number of a task.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Field {
    /// Its name. Members of records and arrays read `lead.z` and `T_wall[3]`.
    pub name: String,
    /// Its unit; empty for a pure number.
    pub unit: &'static str,
    /// What it means.
    pub meaning: String,
    /// How it comes by its value.
    pub role: Role,
    /// The range it keeps to in normal running, for scaling and for gauges. It is not a bound.
    pub range: Option<[f64; 2]>,
}

/// How a field comes by its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// A state that the step feeds back, an independent measurement, or a standard normal draw.
    #[default]
    Dynamic,
    /// Fixed for the episode, or a function of the clock and of such constants. As an
    /// observation it is known exactly, as a setpoint is, and has no instrument.
    Constant,
    /// A state that no later step reads, or an observation computed from other observations.
    Derived,
    /// A noise draw that is uniform on (0, 1).
    Uniform,
    /// An observation that is a whole number below this size.
    Discrete(u32),
}

/// Starts the declaration of a field that has this unit.
pub fn unit(unit: &'static str) -> Field {
    Field { unit, ..Field::default() }
}

impl Field {
    /// Gives users this name in place of the Rust one. An empty name flattens a nested record.
    pub fn named(self, name: &str) -> Self {
        Self { name: format!("={name}"), ..self }
    }

    /// Sets the range of normal running.
    pub fn range(self, low: f64, high: f64) -> Self {
        Self { range: Some([low, high]), ..self }
    }

    /// Marks it [`Role::Constant`].
    pub fn constant(self) -> Self {
        Self { role: Role::Constant, ..self }
    }

    /// Marks it [`Role::Derived`].
    pub fn derived(self) -> Self {
        Self { role: Role::Derived, ..self }
    }

    /// Marks it [`Role::Uniform`].
    pub fn uniform(self) -> Self {
        Self { role: Role::Uniform, ..self }
    }

    /// Marks it [`Role::Discrete`].
    pub fn discrete(self, size: u32) -> Self {
        Self { role: Role::Discrete(size), ..self }.range(0.0, f64::from(size - 1))
    }

    /// The mean of a noise draw.
    pub fn mean(&self) -> f64 {
        if self.role == Role::Uniform { 0.5 } else { 0.0 }
    }

    /// Completes a declaration with its Rust name, its doc comment and the record it is in.
    #[doc(hidden)]
    pub fn inside(self, record: &Field, rust_name: &str, doc: &str) -> Self {
        let own = self.name.strip_prefix('=').unwrap_or(rust_name);
        let dot = if record.name.is_empty() || own.is_empty() { "" } else { "." };
        let meaning = match record.name.is_empty() || record.meaning.is_empty() {
            true => doc.trim().to_owned(),
            false => format!("{}:{doc}", record.meaning.trim_end_matches('.')),
        };
        let role = if record.role == Role::Dynamic { self.role } else { record.role };
        Self { name: format!("{}{dot}{own}", record.name), meaning, role, ..self }
    }

    /// The name without a final array index: `T_wall` for `T_wall[3]`.
    pub fn group(&self) -> &str {
        match self.name.rfind('[') {
            Some(bracket) if self.name.ends_with(']') => &self.name[..bracket],
            _ => &self.name,
        }
    }
}

/// The position of `name` among `fields`; the error calls it a `kind` and names the nearest.
pub fn position(kind: &'static str, fields: &[Field], name: &str) -> Result<usize> {
    let names = || fields.iter().map(|field| field.name.as_str());
    names().position(|known| known == name).ok_or_else(|| Error::unknown(kind, name, names()))
}

/// A named part of an observation: a box of some width, or one discrete value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Leaf {
    /// Its name.
    pub name: String,
    /// The position of its first number in the flat observation.
    pub start: usize,
    /// How many numbers it has.
    pub width: usize,
    /// If it is a whole number, how many values that can take.
    pub discrete: Option<u32>,
}

impl Leaf {
    /// The leaves of `fields`: an array is one box.
    pub fn of(fields: &[Field]) -> Vec<Self> {
        let size =
            |field: &Field| if let Role::Discrete(size) = field.role { Some(size) } else { None };
        let mut leaves: Vec<Self> = Vec::new();
        for group in fields.chunk_by(|a, b| a.group() == b.group() && size(a).is_none()) {
            let (start, discrete) =
                (leaves.last().map_or(0, |last| last.start + last.width), size(&group[0]));
            let name = if discrete.is_some() { &group[0].name } else { group[0].group() };
            leaves.push(Self { name: name.to_owned(), start, width: group.len(), discrete });
        }
        leaves
    }
}
