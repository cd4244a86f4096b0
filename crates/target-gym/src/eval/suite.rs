//! The sets of conditions under which results are recorded.

use std::str::FromStr;

use tg_core::{Error, Result, Task};
use tg_eval::Fingerprint;

/// A shipped setting of every task, with records of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Suite {
    /// The scored parameters, with perfect instruments.
    #[default]
    Nominal,
    /// The shipped `field` scenarios: imperfect instruments and uncertain parameters.
    Field,
}

impl Suite {
    /// Every one.
    pub const ALL: &[Self] = &[Self::Nominal, Self::Field];

    /// Its name, which is also that of its records' folder.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nominal => "nominal",
            Self::Field => crate::FIELD,
        }
    }

    /// The task `name` as this suite sets it.
    pub fn task(self, name: &str) -> Result<Task> {
        match self {
            Self::Nominal => crate::task(name),
            Self::Field => crate::under_scenario(&crate::task(name)?, crate::FIELD),
        }
    }

    /// The suite that sets `task` exactly as it is, if one does.
    pub fn of(task: &Task) -> Result<Option<Self>> {
        if !crate::task_names().any(|name| name == task.name()) {
            return Ok(None);
        }
        let own = Fingerprint::of_task(task)?;
        for &suite in Self::ALL {
            if Fingerprint::of_task(&suite.task(task.name())?)? == own {
                return Ok(Some(suite));
            }
        }
        Ok(None)
    }

    /// Where the records of the task `name` lie, within the embedded data.
    pub fn record_path(self, name: &str) -> String {
        format!("records/{}/{name}.json", self.name())
    }
}

impl FromStr for Suite {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.iter().find(|suite| suite.name() == name).copied();
        found.ok_or_else(|| Error::unknown("suite", name, Self::ALL.iter().map(|s| s.name())))
    }
}
