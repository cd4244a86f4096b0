//! Pieces that most plants share: the tracking reward, actuator spans and wandering disturbances.

use crate::{Real, Result, record, require};

record! {
    /// The shared reward shape: 1 at zero error, 0 from the envelope on, and logarithmic between,
    /// so that each halving of the error pays about the same down to the floor.
    pub struct Tracking<S> {
        /// One over the error below which little more is paid.
        per_floor: S,
        /// −1 / ln(1 + envelope / floor).
        per_log: S,
    }

    /// A range of values, reached from an action in ±1.
    pub struct Span<S> {
        /// The lower end.
        low: S,
        /// The upper end.
        high: S,
        /// The value at action 0.
        middle: S,
        /// Half the width.
        half: S,
        /// One over the width; zero if there is no width.
        per_width: S,
    }

    /// A disturbance that wanders about a mean: an Ornstein-Uhlenbeck process, by Euler steps.
    pub struct Wander<S> {
        /// The share of the distance to the mean that one step closes.
        pull: S,
        /// The standard deviation of one step's innovation.
        kick: S,
    }
}

impl Tracking<f64> {
    /// The shape with this resolution and this error of zero reward.
    pub fn new(floor: f64, envelope: f64) -> Self {
        Self { per_floor: 1.0 / floor, per_log: -1.0 / (envelope / floor).ln_1p() }
    }
}

impl<S: Real> Tracking<S> {
    /// The reward for a signed `error`: 1 − ln(1 + |error| / floor) / ln(1 + envelope / floor).
    #[inline(always)]
    pub fn score(&self, error: S) -> S {
        error.abs().mul_add(self.per_floor, 1.0).ln().mul_add(self.per_log, 1.0).max(0.0)
    }
}

impl Span<f64> {
    /// The span of a range parameter.
    pub fn new([low, high]: [f64; 2]) -> Self {
        let per_width = if high > low { 1.0 / (high - low) } else { 0.0 };
        Self { low, high, middle: 0.5 * (low + high), half: 0.5 * (high - low), per_width }
    }

    /// The span between two named parameters, which must be in order.
    pub fn between(low_name: &str, low: f64, high_name: &str, high: f64) -> Result<Self> {
        require(
            low < high,
            low_name,
            format_args!("= {low} must be below `{high_name}` = {high}"),
        )?;
        Ok(Self::new([low, high]))
    }

    /// The distance between the ends.
    pub fn width(&self) -> f64 {
        self.high - self.low
    }

    /// Refuses the parameter `name` unless its `range` lies strictly inside this span of `what`.
    pub fn require_inside(&self, name: &str, range: [f64; 2], what: &str) -> Result<()> {
        let (low, high) = (self.low, self.high);
        let problem = format_args!("must lie inside {what}, {low} to {high}");
        require(low < range[0] && range[1] < high, name, problem)
    }
}

impl<S: Real> Span<S> {
    /// The value that an `action` in ±1 stands for.
    #[inline(always)]
    pub fn at(&self, action: S) -> S {
        action.mul_add(self.half, self.middle)
    }

    /// The action that stands for `value`, unclipped.
    #[inline(always)]
    pub fn action_for(&self, value: S) -> S {
        (value - self.middle) * (self.per_width * 2.0)
    }

    /// How far along the span `value` is: 0 at the lower end, 1 at the upper.
    #[inline(always)]
    pub fn share(&self, value: S) -> S {
        (value - self.low) * self.per_width
    }

    /// `value` held within the span.
    #[inline(always)]
    pub fn clip(&self, value: S) -> S {
        value.clip(self.low, self.high)
    }
}

impl Wander<f64> {
    /// The process that reverts at `rate` and has a stationary standard deviation near `deviation`.
    pub fn new(rate: f64, deviation: f64, delta_t: f64) -> Result<Self> {
        let limit = 1.0 / rate;
        let problem = format_args!("= {delta_t} must be below {limit}, the disturbance's memory");
        require(delta_t < limit, "delta_t", problem)?;
        Ok(Self { pull: rate * delta_t, kick: deviation * (2.0 * rate * delta_t).sqrt() })
    }
}

impl<S: Real> Wander<S> {
    /// The next value, given a standard normal `draw`.
    #[inline(always)]
    pub fn next(&self, value: S, mean: impl Into<S>, draw: S) -> S {
        draw.mul_add(self.kick, (mean.into() - value).mul_add(self.pull, value))
    }
}
