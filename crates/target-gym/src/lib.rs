//! Industrial setpoint-tracking tasks, with the classical controllers that a learned policy has
//! to beat.
//!
//! ```
//! # #[cfg(all(feature = "process", feature = "pid"))] {
//! use target_gym::{Policy, Single};
//!
//! let task = target_gym::task("cstr")?.with("q", 102.0)?;
//! let (mut env, mut pid) = (Single::new(&task)?, target_gym::pid(&task, 1)?);
//! let (mut action, mut total) = ([0.0], 0.0);
//! env.reset(7)?;
//! while env.ending().is_none() {
//!     pid.act(env.observation(), &mut action)?;
//!     total += env.step(&action)?.reward;
//! }
//! assert!(total > 85.0);
//! # }
//! # Ok::<(), target_gym::Error>(())
//! ```
//!
//! The features `aircraft`, `process`, `energy` and `reactor` choose the plants, `pid`, `tune`
//! and `mpc` the controllers, `eval` scoring, and `media` dashboards. All are on by default.

#[cfg(feature = "pid")]
mod controllers;
#[cfg(feature = "eval")]
pub mod eval;
#[cfg(feature = "media")]
pub mod media;
#[cfg(feature = "aircraft")]
mod multi_agent;
mod registry;
mod scenarios;

#[cfg(feature = "pid")]
pub use controllers::{Baseline, pid, pid_design, pid_gains, pid_gains_from};
#[cfg(feature = "mpc")]
pub use controllers::{mpc_settings, mpc_settings_from};
#[cfg(feature = "eval")]
pub use eval::score;
#[cfg(feature = "aircraft")]
pub use multi_agent::{Agent, agents, multi_agent_patrol};
pub use registry::{task, task_names};
pub use scenarios::{FIELD, field_scenario, under_scenario};
#[cfg(feature = "pid")]
pub use tg_baselines as baselines;
pub use tg_core::*;

#[cfg(all(doctest, feature = "process", feature = "eval"))]
#[doc = include_str!("../../../docs/getting-started.md")]
struct GettingStarted;

#[cfg(all(doctest, feature = "process", feature = "media"))]
#[doc = include_str!("../../../docs/rendering.md")]
struct Rendering;
