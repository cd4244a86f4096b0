//! What can be refused, and why.

use std::path::PathBuf;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused. A refused call changes nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A name that is not declared.
    #[error("unknown {kind} `{name}`{}", match .nearest {
        Some(nearest) => format!("; the nearest is `{nearest}`"),
        None => String::new(),
    })]
    Unknown {
        /// What sort of thing was asked for.
        kind: &'static str,
        /// The name given.
        name: String,
        /// The most similar declared name.
        nearest: Option<String>,
    },
    /// A parameter that the plant cannot be run with.
    #[error("parameter `{name}` {problem}")]
    Parameter {
        /// The parameter's name.
        name: String,
        /// What is wrong with its value.
        problem: String,
    },
    /// A slice of the wrong length.
    #[error("expected {expected} values for {what}, got {actual}")]
    Length {
        /// What the slice holds.
        what: &'static str,
        /// The length needed.
        expected: usize,
        /// The length given.
        actual: usize,
    },
    /// A NaN or an infinity.
    #[error("{what} `{name}` of lane {lane} is not finite")]
    NotFinite {
        /// What sort of value it is.
        what: &'static str,
        /// The value's name.
        name: String,
        /// The lane it was meant for.
        lane: usize,
    },
    /// A step before the first reset.
    #[error("no episode has started: call reset first")]
    NotReset,
    /// A step of an episode that is over.
    #[error("the episode of lane {lane} has ended: reset it first")]
    Ended {
        /// The first such lane.
        lane: usize,
    },
    /// A policy that could not give an action.
    #[error("the policy failed: {0}")]
    Policy(String),
    /// Episodes that were lost through no fault of the policy, and so have no score.
    #[error("system fault: {0}")]
    SystemFault(String),
    /// Work that its caller broke off.
    #[error("cancelled")]
    Cancelled,
    /// A file that could not be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: String,
    },
    /// Any other input that cannot be used.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    /// An unknown name, with the nearest of the `known` ones.
    pub fn unknown<'a>(
        kind: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let name: String = name.chars().take(80).collect();
        let folded = name.to_lowercase();
        let likeness = |known: &str| {
            let known = known.to_lowercase();
            strsim::normalized_damerau_levenshtein(&folded, &known)
                + strsim::jaro_winkler(&folded, &known)
        };
        let nearest = known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        Self::Unknown { kind, nearest: nearest.map(str::to_owned), name }
    }

    /// A value that is not finite, at `index` of a slice that holds `fields` lane after lane.
    pub fn not_finite(what: &'static str, fields: &[crate::Field], index: usize) -> Self {
        let (lane, name) = (index / fields.len(), fields[index % fields.len()].name.clone());
        Self::NotFinite { what, name, lane }
    }

    /// A failure to read or write `path`.
    pub fn file(path: impl Into<PathBuf>, cause: impl ToString) -> Self {
        Self::File { path: path.into(), cause: cause.to_string() }
    }
}

/// Refuses the parameter `name` unless `holds`. `problem` continues "parameter `name` …".
pub fn require(holds: bool, name: &str, problem: impl std::fmt::Display) -> Result<()> {
    if holds {
        return Ok(());
    }
    Err(Error::Parameter { name: name.to_owned(), problem: problem.to_string() })
}

/// Refuses a slice of `actual` values where `expected` are needed.
#[inline]
pub fn check_length(what: &'static str, expected: usize, actual: usize) -> Result<()> {
    if expected == actual { Ok(()) } else { Err(Error::Length { what, expected, actual }) }
}
