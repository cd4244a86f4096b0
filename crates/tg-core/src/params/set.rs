//! Parameter values by name.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::{Kind, ParamSpec, Parameters, param};
use crate::{Error, Result, require};

/// The value of one parameter.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number, a pair [low, high], true or false")]
pub enum Value {
    /// A real or whole number.
    Number(f64),
    /// A range, the lower end first.
    Range([f64; 2]),
    /// True or false.
    Flag(bool),
}

macro_rules! value_from {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}
value_from!(f64 => Number, i32 => Number, u32 => Number, [f64; 2] => Range, bool => Flag);

/// Reads `2.5`, `true`, or a range as `[1, 2]`, `(1, 2)` or `1,2`.
impl FromStr for Value {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let bare = text.trim().trim_start_matches(['[', '(']).trim_end_matches([']', ')']);
        let number = |text: &str| text.trim().replace('_', "").parse::<f64>().ok();
        let value = match bare.split_once(',') {
            Some((low, high)) => number(low).zip(number(high)).map(|ends| Self::Range(ends.into())),
            None => number(bare).map(Self::Number),
        };
        value.or(bare.to_lowercase().parse().ok().map(Self::Flag)).ok_or_else(|| {
            Error::Invalid(format!("`{text}` is not a number, a pair [low, high], true or false"))
        })
    }
}

/// Writes the value as TOML reads it, with every digit that matters.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Number(x) if x == 0.0 || (1e-4..1e7).contains(&x.abs()) => write!(out, "{x}"),
            Self::Number(x) => write!(out, "{x:e}"),
            Self::Range([low, high]) => write!(out, "[{}, {}]", Self::from(low), Self::from(high)),
            Self::Flag(flag) => write!(out, "{flag}"),
        }
    }
}

/// The declarations and values of a struct of parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct ParamSet {
    specs: Arc<[ParamSpec]>,
    slots: Vec<f64>,
}

impl ParamSet {
    /// The parameters of `typed`.
    pub fn new<P: Parameters>(typed: &P) -> Self {
        let (mut specs, mut slots) = (Vec::new(), Vec::new());
        P::describe(param(""), &mut specs);
        typed.write(&mut slots);
        Self { specs: specs.into(), slots }
    }

    /// The declarations, in order.
    pub fn specs(&self) -> &[ParamSpec] {
        &self.specs
    }

    /// Every value, in order, a range taking two slots.
    pub fn slots(&self) -> &[f64] {
        &self.slots
    }

    /// The declaration of `name`.
    pub fn spec(&self, name: &str) -> Result<&ParamSpec> {
        let found = self.specs.iter().find(|spec| spec.name == name);
        found.ok_or_else(|| Error::unknown("parameter", name, self.specs.iter().map(|s| s.name)))
    }

    /// Each declaration with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&ParamSpec, Value)> {
        self.specs.iter().map(|spec| (spec, self.value_of(spec)))
    }

    /// The value of `name`.
    pub fn get(&self, name: &str) -> Result<Value> {
        Ok(self.value_of(self.spec(name)?))
    }

    /// The value of the number, count or flag `name`.
    pub fn number(&self, name: &str) -> Result<f64> {
        let spec = self.spec(name)?;
        require(spec.kind != Kind::Range, name, "is a range, not a number")?;
        Ok(self.slots[spec.slot])
    }

    /// The value of the range `name`.
    pub fn range(&self, name: &str) -> Result<[f64; 2]> {
        let spec = self.spec(name)?;
        require(spec.kind == Kind::Range, name, "is not a range")?;
        Ok([self.slots[spec.slot], self.slots[spec.slot + 1]])
    }

    /// Changes `name`, if the value is of its sort and within its range.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
        let (spec, value) = (self.spec(name)?, value.into());
        let values = match (spec.kind, value) {
            (Kind::Number | Kind::Count, Value::Number(number)) => [number; 2],
            (Kind::Range, Value::Range(range)) => range,
            (Kind::Flag, Value::Flag(flag)) => [f64::from(flag); 2],
            (kind, _) => {
                let needed = match kind {
                    Kind::Number => "a number (with a decimal point, not a comma)",
                    Kind::Count => "a whole number",
                    Kind::Range => "a pair [low, high]",
                    Kind::Flag => "true or false",
                };
                return require(false, name, format_args!("must be {needed}, not {value}"));
            }
        };
        let slots = spec.slots();
        let values = &values[..slots.len()];
        spec.check(values)?;
        self.slots[slots].copy_from_slice(values);
        Ok(())
    }

    /// Applies every `name = value` of a TOML text, or none if one is refused.
    pub fn apply_toml(&mut self, text: &str) -> Result<()> {
        self.apply_lines(text, toml::from_str(text).map_err(|e| Error::Invalid(e.to_string()))?)
    }

    /// Applies every entry of a table parsed from `text`, or none if one is refused.
    pub fn apply_lines(
        &mut self,
        text: &str,
        lines: BTreeMap<Spanned<String>, Value>,
    ) -> Result<()> {
        let mut changed = self.clone();
        for (name, value) in lines {
            changed.set(name.get_ref(), value).map_err(|error| {
                let line = text[..name.span().start].matches('\n').count() + 1;
                Error::Invalid(format!("line {line}: {error}"))
            })?;
        }
        *self = changed;
        Ok(())
    }

    /// Refuses any value outside its declared range.
    pub fn validate(&self) -> Result<()> {
        self.specs.iter().try_for_each(|spec| spec.check(&self.slots[spec.slots()]))
    }

    fn value_of(&self, spec: &ParamSpec) -> Value {
        match spec.kind {
            Kind::Number | Kind::Count => Value::Number(self.slots[spec.slot]),
            Kind::Range => Value::Range([self.slots[spec.slot], self.slots[spec.slot + 1]]),
            Kind::Flag => Value::Flag(self.slots[spec.slot] != 0.0),
        }
    }
}

/// A map from name to value.
impl Serialize for ParamSet {
    fn serialize<W: serde::Serializer>(&self, out: W) -> Result<W::Ok, W::Error> {
        out.collect_map(self.iter().map(|(spec, value)| (spec.name, value)))
    }
}
