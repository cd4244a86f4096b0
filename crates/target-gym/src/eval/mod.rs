//! Scoring against the baselines, their records, and learned results.
//!
//! ```
//! # #[cfg(feature = "process")] {
//! let task = target_gym::task("first_order")?;
//! let mut idle = |_observations: &[f32], actions: &mut [f32]| actions.fill(0.0);
//! let score = target_gym::score(&task, &mut idle)?;
//! println!("{score}");
//! assert_eq!(score.summary.episodes, 32);
//! # }
//! # Ok::<(), target_gym::Error>(())
//! ```

mod learned;
mod records;
mod scoring;
mod suite;

pub use learned::{check_learned, learned_results, learned_studies, record_learned};
pub use records::{RECORDED_EPISODES, recorded};
pub use scoring::{Scoring, score};
pub use suite::Suite;
pub use tg_eval::*;

#[cfg(all(doctest, feature = "process"))]
#[doc = include_str!("../../../../docs/scoring.md")]
struct Guide;
