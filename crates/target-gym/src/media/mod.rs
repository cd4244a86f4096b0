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

#[cfg(feature = "eval")]
mod scores;

#[cfg(feature = "eval")]
pub use scores::{score_plot, suite_plot};
use tg_core::Task;
pub use tg_media::*;

/// The dashboard of `task`. One that is not shipped gets the [`generic`] design.
pub fn dashboard(_task: &Task) -> Dashboard {
    Dashboard::new(generic)
}
