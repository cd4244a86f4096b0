//! The trait that a plant and its task implement.

use serde::Serialize;

use crate::random::Draws;
use crate::{Parameters, Real, Record, Result};

/// A plant with its task, written once for every number type.
///
/// One step is [`advance`](Env::advance), then [`derive`](Env::derive); the observation, residuals
/// and margins are read from the new state. Every function is pure and, if generic, must be
/// `#[inline(always)]`. `time` counts the steps taken. Actions arrive clipped to ±1.
pub trait Env: Sized + 'static {
    /// What users may change.
    type Params: Parameters;
    /// What the step needs of the parameters, worked out once.
    type Coefficients<S: Real>: Record<S>;
    /// Everything that one step hands to the next, except the time.
    type State<S: Real>: Record<S>;
    /// The inputs, each in ±1.
    type Action<S: Real>: Record<S>;
    /// One step's standard draws: normal, unless declared uniform.
    type Noise<S: Real>: Record<S>;
    /// What a policy sees.
    type Observation<S: Real>: Record<S>;
    /// The signed quantities that the reward is a function of. Each is best at zero.
    type Residuals<S: Real>: Record<S>;
    /// The distance to each trip. The first at or below zero ends the episode and names why.
    type Margins<S: Real>: Record<S>;

    /// How many draws [`reset`](Env::reset) takes, at most [`Draws::MAX`].
    const RESET_DRAWS: usize;

    /// The coefficients, or why this combination of parameters cannot be run.
    /// Under randomisation it is called for every episode, so it should be quick.
    fn coefficients(params: &Self::Params) -> Result<Self::Coefficients<f64>>;

    /// The length of a step and of an episode, and what is tracked.
    fn terms(params: &Self::Params) -> Terms;

    /// Whether noise has any effect. If not, none is drawn and its mean is passed.
    fn is_noisy(_params: &Self::Params) -> bool {
        true
    }

    /// The state at the start of an episode. [`derive`](Env::derive) follows.
    fn reset<S: Real>(c: &Self::Coefficients<S>, draws: &mut Draws<S>) -> Self::State<S>;

    /// Moves the state on by one step from `time`.
    fn advance<S: Real>(
        c: &Self::Coefficients<S>,
        x: &mut Self::State<S>,
        action: &Self::Action<S>,
        noise: &Self::Noise<S>,
        time: S,
    );

    /// Fills in the fields that follow from the others. It also follows a state set by hand.
    #[inline(always)]
    fn derive<S: Real>(_c: &Self::Coefficients<S>, _x: &mut Self::State<S>, _time: S) {}

    /// Overwrites the target of [`Terms::tracked`]`[which]` with a user's own setpoint, after
    /// [`derive`](Env::derive). It is called only for those marked [`Tracked::adjustable`].
    #[inline(always)]
    fn set_target<S: Real>(_x: &mut Self::State<S>, _which: usize, _target: S) {}

    /// What a policy sees of the state.
    fn observe<S: Real>(
        c: &Self::Coefficients<S>,
        x: &Self::State<S>,
        time: S,
    ) -> Self::Observation<S>;

    /// Recomputes the observations declared derived from the others, once imperfect instruments
    /// have changed those, so that no clean value leaks.
    #[inline(always)]
    fn derive_observation<S: Real>(_observation: &mut Self::Observation<S>) {}

    /// What the reward is paid on.
    fn residuals<S: Real>(c: &Self::Coefficients<S>, x: &Self::State<S>) -> Self::Residuals<S>;

    /// The reward, in [0, 1].
    fn reward<S: Real>(c: &Self::Coefficients<S>, residuals: &Self::Residuals<S>) -> S;

    /// The distance to each trip.
    fn margins<S: Real>(c: &Self::Coefficients<S>, x: &Self::State<S>) -> Self::Margins<S>;
}

/// The terms on which a task is scored.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Terms {
    /// The steps after which an episode is truncated.
    pub steps: u32,
    /// The plant time that one step covers, s.
    pub seconds_per_step: f64,
    /// What must follow a target.
    pub tracked: Vec<Tracked>,
}

/// A quantity that must follow a target.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tracked {
    /// The residual that is its error, value minus target, at the end of a step.
    pub residual: String,
    /// The error below which little more is paid, in the residual's unit.
    pub floor: f64,
    /// The error at which nothing is paid, in the residual's unit.
    pub envelope: f64,
    /// The observation that measures it, if one does.
    pub measured: Option<&'static str>,
    /// The observation that shows its target, if one does.
    pub target: Option<&'static str>,
    /// Whether [`Env::set_target`] can replace the target, in the residual's unit.
    pub adjustable: bool,
}

impl Tracked {
    /// The quantity whose error is `residual`.
    pub fn new(residual: impl Into<String>, floor: f64, envelope: f64) -> Self {
        let residual = residual.into();
        Self { residual, floor, envelope, measured: None, target: None, adjustable: false }
    }

    /// What users call it: the observation that measures it, or else its residual.
    pub fn name(&self) -> &str {
        self.measured.unwrap_or(&self.residual)
    }

    /// Names the observation that measures it.
    pub fn measured(self, observation: &'static str) -> Self {
        Self { measured: Some(observation), ..self }
    }

    /// Names the observation that shows its target.
    pub fn target(self, observation: &'static str) -> Self {
        Self { target: Some(observation), ..self }
    }

    /// Marks its target as one that [`Env::set_target`] can replace.
    pub fn adjustable(self) -> Self {
        Self { adjustable: true, ..self }
    }
}
