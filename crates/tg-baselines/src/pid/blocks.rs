//! The blocks that loops are built from.

use tg_core::prelude::*;

record! {
    /// A first-order filter.
    pub struct Lag<S> {
        /// The share of the gap to the input that one step closes.
        approach: S,
    }

    /// A PID block with output limits. Its derivative is filtered and acts on the measurement, so
    /// that a setpoint step gives no kick, and its integrator does not wind up.
    pub struct Pid<S> {
        /// Output per unit of error.
        proportional: S,
        /// Output per unit of error, per step.
        integral: S,
        /// Output per unit change of the measurement in one step.
        derivative: S,
        /// The filter on the derivative.
        filter: Lag<S>,
        /// The least output.
        low: S,
        /// The greatest output.
        high: S,
    }

    /// What a [`Pid`] remembers.
    pub struct PidMemory<S> {
        /// The integral term, in units of the output.
        integral: S,
        /// The last measurement.
        measurement: S,
        /// The filtered change of the measurement per step.
        change: S,
    }

    /// An outer loop that gives an inner loop its setpoint.
    pub struct Cascade<S> {
        /// The loop on the controlled quantity.
        outer: Pid<S>,
        /// The loop that moves the actuator.
        inner: Pid<S>,
    }
}

/// The span between two of a task's parameters, such as an actuator's limits.
pub fn span_of(task: &Task, low: &str, high: &str) -> Result<Span<f64>> {
    Ok(Span::new([task.params().number(low)?, task.params().number(high)?]))
}

impl Lag<f64> {
    /// The filter with this time constant, which may be zero, sampled every `dt`.
    pub fn new(time_constant: f64, dt: f64) -> Self {
        Self { approach: -(-dt / time_constant).exp_m1() }
    }
}

impl<S: Real> Lag<S> {
    /// Moves `output` one step towards `input`, and returns it.
    #[inline(always)]
    pub fn follow(&self, output: &mut S, input: S) -> S {
        *output = self.approach.mul_add(input - *output, *output);
        *output
    }
}

impl Pid<f64> {
    /// A PI block limited to ±1 and sampled every `dt`. `ki` is per unit of the time `dt` is in.
    pub fn pi(kp: f64, ki: f64, dt: f64) -> Self {
        let filter = Lag { approach: 1.0 };
        Self { proportional: kp, integral: ki * dt, derivative: 0.0, filter, low: -1.0, high: 1.0 }
    }

    /// A PID block limited to ±1, whose derivative is filtered with the time constant `filter`.
    pub fn new(kp: f64, ki: f64, kd: f64, filter: f64, dt: f64) -> Self {
        Self { derivative: kd / dt, filter: Lag::new(filter, dt), ..Self::pi(kp, ki, dt) }
    }
}

impl<S: Real> Pid<S> {
    /// The same block with other output limits, which may change from step to step.
    #[inline(always)]
    pub fn limited(&self, low: impl Into<S>, high: impl Into<S>) -> Self {
        Self { low: low.into(), high: high.into(), ..*self }
    }

    /// The same block with every gain multiplied by `factor`, for gain scheduling.
    #[inline(always)]
    pub fn scaled(&self, factor: impl Into<S>) -> Self {
        let factor = factor.into();
        Self {
            proportional: self.proportional * factor,
            integral: self.integral * factor,
            derivative: self.derivative * factor,
            ..*self
        }
    }

    /// The output for this step: `feedforward` plus the three terms, within the limits.
    #[inline(always)]
    pub fn step(
        &self,
        memory: &mut PidMemory<S>,
        setpoint: impl Into<S>,
        measurement: S,
        feedforward: impl Into<S>,
    ) -> S {
        let error = setpoint.into() - measurement;
        let change = self.filter.follow(&mut memory.change, measurement - memory.measurement);
        memory.measurement = measurement;
        let direct =
            self.proportional.mul_add(error, feedforward.into() - self.derivative * change);
        // The integral moves only as far as the output has room to follow.
        let held = direct + memory.integral;
        let (room_down, room_up) = ((self.low - held).min(0.0), (self.high - held).max(0.0));
        memory.integral += (self.integral * error).clip(room_down, room_up);
        (direct + memory.integral).clip(self.low, self.high)
    }
}

impl<S: Real> PidMemory<S> {
    /// A bumpless start: no derivative kick, and at zero error the output is the feedforward plus
    /// `bias`.
    #[inline(always)]
    pub fn start(measurement: S, bias: impl Into<S>) -> Self {
        Self { integral: bias.into(), measurement, change: S::from(0.0) }
    }
}

impl<S: Real> Cascade<S> {
    /// The actuator's demand. Each array holds the outer loop's entry, then the inner's.
    ///
    /// While the inner loop is on a limit, the outer one does not integrate further into it.
    #[inline(always)]
    pub fn step(
        &self,
        [outer, inner]: &mut [PidMemory<S>; 2],
        setpoint: S,
        measurements: [S; 2],
        feedforward: [S; 2],
    ) -> S {
        let before = outer.integral;
        let demand = self.outer.step(outer, setpoint, measurements[0], feedforward[0]);
        let output = self.inner.step(inner, demand, measurements[1], feedforward[1]);
        let push = (outer.integral - before) * self.inner.proportional;
        let blocked = (output.at_least(self.inner.high) & push.above(0.0))
            | (output.at_most(self.inner.low) & push.below(0.0));
        outer.integral = S::select(blocked, before, outer.integral);
        output
    }
}

#[cfg(test)]
mod tests {
    use tg_core::assert_near;

    use super::*;

    #[test]
    fn integral_action_removes_an_offset() {
        let (pid, mut memory, mut x) = (Pid::pi(1.0, 2.0, 0.1), PidMemory::start(0.0, 0.0), 0.0);
        for _ in 0..300 {
            x += 0.1 * (pid.step(&mut memory, 0.5, x, 0.0) - 0.2 - x);
        }
        assert_near!(x, 0.5, 1e-6);
    }

    #[test]
    fn a_long_saturation_ends_as_soon_as_the_error_turns() {
        let (pid, mut memory) = (Pid::pi(0.5, 1.0, 1.0), PidMemory::start(0.0, 0.0));
        (0..1000).for_each(|_| assert_eq!(pid.step(&mut memory, 1.0, 0.0, 0.0), 1.0));
        assert!(pid.step(&mut memory, -0.01, 0.0, 0.0) < 0.5);
    }

    #[test]
    fn neither_the_start_nor_a_setpoint_step_kicks_the_derivative() {
        let (pid, mut memory) = (Pid::new(0.1, 0.0, 50.0, 0.0, 1.0), PidMemory::start(7.0, 0.3));
        assert_near!(pid.step(&mut memory, 7.0, 7.0, 0.1), 0.4, 1e-12);
        assert_near!(pid.step(&mut memory, 8.0, 7.0, 0.1), 0.5, 1e-12);
    }

    #[test]
    fn the_derivative_filter_damps_chatter_and_keeps_a_ramp() {
        let pid = Pid::new(0.0, 0.0, 1.0, 10.0, 1.0);
        let last_output = |signal: fn(f64) -> f64| {
            let mut memory = PidMemory::start(0.0, 0.0);
            (0..300).fold(0.0, |_, t| pid.step(&mut memory, 0.0, signal(t.into()), 0.0))
        };
        assert_near!(last_output(|t| 0.5 * t), -0.5, 1e-9);
        assert_near!(last_output(|t| 0.5 * (t % 2.0)), 0.0, 0.03);
    }

    #[test]
    fn the_outer_loop_waits_while_the_inner_is_saturated() {
        let outer = Pid::pi(1.0, 1.0, 1.0).limited(-1e6, 1e6);
        let cascade = Cascade { outer, inner: Pid::pi(-10.0, 0.0, 1.0) };
        let mut memory = [PidMemory::start(0.0, 0.0); 2];
        (0..100).for_each(|_| assert_eq!(cascade.step(&mut memory, 1.0, [0.0; 2], [0.0; 2]), -1.0));
        assert_eq!(cascade.step(&mut memory, 0.0, [0.0; 2], [0.0; 2]), 0.0);
    }
}
