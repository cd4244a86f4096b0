//! Reading a scenario, and saying where in it a refusal lies.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use super::Scenario;
use super::setpoint_csv::{self, Column};
use crate::files::{MAX_SETTINGS_BYTES, read_text};
use crate::{Error, Result};

/// The file and text that a scenario was read from, if it was. It takes no part in comparisons.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    path: Option<PathBuf>,
    text: Arc<str>,
}

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Origin {
    fn error(&self, message: String) -> Error {
        match &self.path {
            Some(path) => Error::file(path, message),
            None => Error::Invalid(message),
        }
    }

    /// The line of the deepest of the nested `keys` that the text has.
    fn line_of(&self, keys: &[&str]) -> Option<usize> {
        let root = DeTable::parse(&self.text).ok()?;
        let (mut table, mut offset) = (root.get_ref(), None);
        for &wanted in keys {
            let is_wanted = |key: &str| key == wanted || key.replace("is", "iz") == wanted;
            let Some((key, value)) = table.iter().find(|(key, _)| is_wanted(key.get_ref())) else {
                break;
            };
            offset = Some(key.span().start);
            let DeValue::Table(inner) = value.get_ref() else { break };
            table = inner;
        }
        Some(self.text[..offset?].matches('\n').count() + 1)
    }
}

impl Scenario {
    /// Reads a scenario file, and the setpoint CSV files that it names beside it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let text = read_text(path, MAX_SETTINGS_BYTES)?.into();
        Self::parse(Origin { path: Some(path.to_owned()), text })
    }

    /// Reads the text of a scenario file. CSV files are found from the working directory.
    pub fn from_toml(text: &str) -> Result<Self> {
        if text.len() as u64 > MAX_SETTINGS_BYTES {
            let limit = MAX_SETTINGS_BYTES;
            return Err(Error::Invalid(format!("a scenario is limited to {limit} bytes")));
        }
        Self::parse(Origin { path: None, text: text.into() })
    }

    fn parse(origin: Origin) -> Result<Self> {
        let parsed = toml::from_str(&origin.text);
        let parsed: Self =
            parsed.map_err(|error| origin.error(error.to_string().trim_end().into()))?;
        Self { origin, ..parsed }.with_csv_read()
    }

    /// The same scenario with each CSV file replaced by its points, so that it stands alone.
    pub(crate) fn with_csv_read(&self) -> Result<Self> {
        let folder = self.origin.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let mut read = self.clone();
        for (name, setpoint) in &mut read.setpoints {
            setpoint
                .check_shape()
                .map_err(|(key, why)| self.refusal(&["setpoints", name, key], why))?;
            if let Some(file) = setpoint.csv.take() {
                let heading = setpoint.column.take();
                let column = heading.as_deref().map_or(Column::For(name), Column::Headed);
                let points = setpoint_csv::read(&folder.join(file), column);
                setpoint
                    .adopt(points.map_err(|why| self.refusal(&["setpoints", name, "csv"], why))?);
            }
        }
        Ok(read)
    }

    /// The refusal of the value under the nested `keys`, with its file and line if it has them.
    pub(crate) fn refusal(&self, keys: &[&str], problem: impl std::fmt::Display) -> Error {
        let keys: Vec<&str> = keys.iter().copied().filter(|key| !key.is_empty()).collect();
        let line = self.origin.line_of(&keys).map(|line| format!("line {line}: "));
        self.origin.error(format!("{}`{}`: {problem}", line.unwrap_or_default(), keys.join(".")))
    }
}
