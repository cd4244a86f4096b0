//! The engine of TargetGym.
//!
//! A plant implements [`Env`] once, generic over [`Real`]. [`Task::new`] compiles it for every
//! number type and erases its types; a [`Single`] environment, a [`Batch`], a [`Rollout`] and an
//! [`Exact`] double-precision copy are all made from the [`Task`].
//!
//! This crate knows no particular plant or controller.

mod batch;
mod env;
mod error;
mod exact;
mod field;
pub mod files;
pub mod integrate;
pub mod kernel;
pub mod number;
mod params;
mod plant;
mod policy;
pub mod random;
pub mod record;
mod rollout;
pub mod rows;
pub mod scenario;
mod seeds;
mod shapes;
mod single;
pub mod slopes;
mod task;
pub mod testing;
pub mod threads;
mod wrappers;

pub use batch::{Autoreset, Batch, Buffers, Options, Output, Seed, Snapshot};
pub use env::{Env, Terms, Tracked};
pub use error::{Error, Result, check_length, require};
pub use exact::{Exact, Jacobian, Verdict};
pub use field::{Field, Leaf, Role, position, unit};
pub use kernel::Ending;
pub use number::{F32, Isa, Mask, Real, Stored};
pub use params::{Kind, ParamSet, ParamSpec, Parameters, Value, param};
pub use plant::{Layout, Plant};
pub use policy::{Controller, Health, Policy};
pub use record::{Nothing, Record};
pub use rollout::{Episode, Outcome, Progress, Rollout, mean_return};
pub use scenario::Scenario;
pub use seeds::SeedSet;
pub use shapes::{Span, Tracking, Wander};
pub use single::{Single, Transition};
pub use task::Task;
pub use wrappers::{WrappedBatch, WrappedPolicy, Wrappers};

/// What writing a plant takes.
pub mod prelude {
    pub use crate::integrate::{require_stable, rk4};
    pub use crate::random::Draws;
    pub use crate::{
        Env, Mask, Nothing, ParamSpec, Real, Record, Result, Span, Task, Terms, Tracked, Tracking,
        Wander, param, parameters, record, require, unit,
    };
}
