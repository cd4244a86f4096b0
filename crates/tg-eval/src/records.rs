//! The file that holds one task's recorded baselines.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tg_core::Result;

use crate::stored::{from_json, invalid};
use crate::{Absence, Fingerprint, Trials};

/// The recorded baselines of one task. It holds nothing that varies from run to run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaskRecords {
    format: u32,
    baselines: BTreeMap<String, Recorded>,
}

/// One baseline's scored episodes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recorded {
    /// [`Fingerprint::of_controller`] when they were run.
    pub fingerprint: Fingerprint,
    /// The controller's settings, and those of any controller that it uses.
    pub settings: serde_json::Value,
    /// The episodes.
    pub trials: Trials,
}

impl Default for TaskRecords {
    fn default() -> Self {
        Self { format: Self::FORMAT, baselines: BTreeMap::new() }
    }
}

impl TaskRecords {
    /// The version of its layout.
    pub const FORMAT: u32 = 1;

    /// Reads what [`TaskRecords::to_json`] wrote.
    pub fn from_json(text: &str) -> Result<Self> {
        from_json("record", Self::FORMAT, text)
    }

    /// The file's text, with a line for each episode.
    pub fn to_json(&self) -> Result<String> {
        let text = serde_json::to_string(self).map_err(invalid)?;
        Ok(text.replace("{\"seed\":", "\n{\"seed\":") + "\n")
    }

    /// The record of `baseline`, if it is current. `now` is asked for only if there is a record.
    pub fn current(
        &self,
        baseline: &str,
        now: impl FnOnce() -> Result<Fingerprint>,
    ) -> Result<Result<&Recorded, Absence>> {
        let Some(record) = self.baselines.get(baseline) else {
            return Ok(Err(Absence::NotRecorded));
        };
        let current = record.trials.check().is_ok() && record.fingerprint == now()?;
        Ok(if current { Ok(record) } else { Err(Absence::Stale) })
    }

    /// Sets the record of `baseline`. One with a system fault is refused.
    pub fn insert(&mut self, baseline: &str, record: Recorded) -> Result<()> {
        record.trials.returns()?;
        self.baselines.insert(baseline.to_owned(), record);
        Ok(())
    }

    /// Drops the records of all but these baselines.
    pub fn keep_only(&mut self, baselines: &[&str]) {
        self.baselines.retain(|name, _| baselines.contains(&name.as_str()));
    }
}
