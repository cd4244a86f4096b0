//! What the neutralisation tank and the column share: a drifting feed and a utility that costs.

use tg_core::prelude::*;

record! {
    /// An unmeasured property of a feed, which wanders between limits.
    pub struct Drift<S> {
        wander: Wander<S>,
        mean: S,
        /// The stationary standard deviation, before the limits.
        deviation: S,
        limits: Span<S>,
    }
}

impl<S: Real> Drift<S> {
    /// A value from the stationary spread. It takes one draw.
    #[inline(always)]
    pub fn start(&self, draws: &mut Draws<S>) -> S {
        self.limits.clip(draws.normal().mul_add(self.deviation, self.mean))
    }

    /// The value one step on, given a standard normal `draw`.
    #[inline(always)]
    pub fn next(&self, value: S, draw: S) -> S {
        self.limits.clip(self.wander.next(value, self.mean, draw))
    }
}

/// What is left of a reward after `weight` is charged on the `share` of a utility in use.
#[inline(always)]
pub fn discount<S: Real>(weight: S, share: S) -> S {
    (-weight).mul_add(share.abs(), 1.0).max(0.0)
}

/// Refuses the parameter `name` unless its `range` lies within `limits`, which `ends` names.
pub fn require_within(name: &str, range: [f64; 2], limits: &Span<f64>, ends: &str) -> Result<()> {
    let Span { low, high, .. } = *limits;
    let problem = format_args!("must lie between {ends}, {low} and {high}");
    require(low <= range[0] && range[1] <= high, name, problem)
}
