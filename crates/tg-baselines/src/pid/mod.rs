//! PID control from observations alone: reusable blocks, and each task's loops built from them.

pub mod aircraft;
pub mod blocks;
mod controller;
pub mod energy;
mod gains_file;
pub mod process;
pub mod reactor;

pub use controller::{Design, PidController};
pub use gains_file::{gains_from_toml, gains_to_toml};
use tg_core::{Parameters, Real, Record, Result, Task};

/// A loop structure, written once for every lane width, as a plant is.
///
/// Generic functions must be `#[inline(always)]`.
pub trait Law: Sized + 'static {
    /// What is tuned. Each gain is a number declared `within` its search range, which is searched
    /// on a log scale if it is positive. The defaults are where the search starts.
    type Gains: Parameters + Default;
    /// What a step needs of the gains and of the task's nominal parameters.
    type Coefficients<S: Real>: Record<S>;
    /// The observations it reads. Each field is bound to the observation of the same name.
    type Readings<S: Real>: Record<S>;
    /// What it carries from step to step.
    type Memory<S: Real>: Record<S>;
    /// Its outputs, in the order of the task's actions. They are clipped to ±1 afterwards.
    type Action<S: Real>: Record<S>;

    /// How the tuner searches its gains.
    const SEARCH: Search = Search::DEFAULT;

    /// The coefficients, following the task's parameters and step size.
    fn coefficients(gains: &Self::Gains, task: &Task) -> Result<Self::Coefficients<f64>>;

    /// The memory that starts it without a bump, given an episode's first readings.
    fn start<S: Real>(c: &Self::Coefficients<S>, y: &Self::Readings<S>) -> Self::Memory<S>;

    /// One decision. The first follows [`Law::start`], on the same readings.
    fn act<S: Real>(
        c: &Self::Coefficients<S>,
        memory: &mut Self::Memory<S>,
        y: &Self::Readings<S>,
    ) -> Self::Action<S>;
}

/// The size and the objective of a search for gains.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Search {
    /// The tuning episodes that every candidate is run on.
    pub episodes: usize,
    /// The most candidates that are tried.
    pub candidates: usize,
    /// The return given up per unit of action moved, which keeps loops from limit-cycling.
    pub travel_cost: f64,
}

impl Search {
    /// What suits most tasks.
    pub const DEFAULT: Self = Self { episodes: 128, candidates: 3000, travel_cost: 0.02 };
}

/// What writing a loop structure takes.
pub mod prelude {
    pub use tg_core::prelude::*;

    pub use super::blocks::{Cascade, Lag, Pid, PidMemory, span_of};
    pub use super::{Law, Search};
}
