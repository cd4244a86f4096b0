//! Dashboards of live or saved episodes, and plots of scores.
//!
//! ```
//! # #[cfg(feature = "process")] {
//! use target_gym::{Single, media};
//!
//! let task = target_gym::task("cstr")?;
//! let (mut env, mut dashboard) = (Single::new(&task)?, media::dashboard(&task));
//! env.reset(7)?;
//! dashboard.reset(&env)?;
//! let reward = env.step(&[0.5])?.reward;
//! dashboard.step(&env, &[0.5], reward)?;
//! assert_eq!(dashboard.frame()?.rgb.len(), 1400 * 750 * 3);
//! # }
//! # Ok::<(), target_gym::Error>(())
//! ```

mod episodes;
#[cfg(feature = "eval")]
mod learned;
#[cfg(feature = "eval")]
mod scores;

#[cfg(feature = "eval")]
pub use episodes::replay;
pub use episodes::{Viewer, play, to_the_end};
#[cfg(feature = "eval")]
pub use learned::{learned_plot, learned_profile};
#[cfg(feature = "eval")]
pub use scores::{score_plot, suite_plot};
use tg_core::Task;
pub use tg_media::*;

/// The dashboard of `task`. One that is not shipped gets the [`generic`] design.
pub fn dashboard(task: &Task) -> Dashboard {
    #[cfg(feature = "aircraft")]
    if task.name() == crate::multi_agent::NAME {
        return Dashboard::new(designs::multi_agent_patrol);
    }
    Dashboard::new(crate::registry::entry(task.name()).map_or(generic, |entry| entry.dashboard))
}
