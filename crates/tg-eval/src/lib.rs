//! Scores, statistics, trajectory files and recorded results.
//!
//! [`evaluate`] runs a policy and gives its [`Trials`]; a [`Score`] summarises them and pairs them
//! with a baseline's. This crate knows no particular plant or controller: the `target-gym` crate
//! joins it to those.

mod evaluate;
mod fingerprint;
mod group;
mod learned;
mod measure;
mod parallel;
mod records;
mod report;
mod response;
mod score;
pub mod stats;
mod stored;
mod study;
pub mod trajectory;
mod trials;

pub use evaluate::{OnStatus, Status, evaluate, unwatched};
pub use fingerprint::{Fingerprint, Probe};
pub use group::{Group, Grouping, Member, Normalise};
pub use learned::{Learned, Residual, Store, Training};
pub use parallel::{Build, Straggler, evaluate_parallel};
pub use records::{Recorded, TaskRecords};
pub use report::{Scores, percent, table};
pub use response::Response;
pub use score::{Absence, Comparison, Score, Source, Summary, Tracking};
pub use study::{Lead, Method, Studies, Study};
pub use trials::{Quantity, Trial, Trials};
