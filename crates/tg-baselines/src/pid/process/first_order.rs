//! PI on the output, with the input that holds the setpoint fed forward.

use crate::pid::prelude::*;

parameters! {
    /// Gains, relative to the lag so that they follow `K`, `tau` and the step.
    pub struct Gains {
        /// Proportional gain, as a share of the gain that closes the error in one step.
        proportional: f64 = 0.5 => param("").within(0.02, 1.8),
        /// Integral gain times `K`, per time constant.
        integral: f64 = 0.1 => param("").within(1e-4, 20.0),
    }
}

record! {
    /// The loop and the plant's nominal gain.
    pub struct Coefficients<S> {
        pid: Pid<S>,
        input: Span<S>,
        per_gain: S,
    }

    /// What it reads.
    pub struct Readings<S> {
        output: S,
        target_output: S,
    }
}

/// The loop of `first_order`.
#[derive(Debug)]
pub struct Loops;

impl Law for Loops {
    type Gains = Gains;
    type Coefficients<S: Real> = Coefficients<S>;
    type Readings<S: Real> = Readings<S>;
    type Memory<S: Real> = PidMemory<S>;
    type Action<S: Real> = S;

    fn coefficients(gains: &Gains, task: &Task) -> Result<Coefficients<f64>> {
        let (p, input) = (task.params(), span_of(task, "u_min", "u_max")?);
        let (per_gain, step) = (1.0 / p.number("K")?, p.number("delta_t")? / p.number("tau")?);
        let deadbeat = 1.0 / step.exp_m1();
        let pid = Pid::pi(gains.proportional * deadbeat, gains.integral, step);
        Ok(Coefficients { pid: pid.scaled(per_gain / input.half), input, per_gain })
    }

    #[inline(always)]
    fn start<S: Real>(_: &Coefficients<S>, y: &Readings<S>) -> PidMemory<S> {
        PidMemory::start(y.output, 0.0)
    }

    #[inline(always)]
    fn act<S: Real>(c: &Coefficients<S>, memory: &mut PidMemory<S>, y: &Readings<S>) -> S {
        let holding = c.input.action_for(y.target_output * c.per_gain);
        c.pid.step(memory, y.target_output, y.output, holding)
    }
}
