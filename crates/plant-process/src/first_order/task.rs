//! The lag, with what is observed, rewarded and tripped on.

use tg_core::integrate::rk4_gain;
use tg_core::prelude::*;

use super::params::Params;

record! {
    pub struct Coefficients<S> {
        gain: S,
        /// The share of the gap to K·u that one RK4 step closes.
        approach: S,
        input: Span<S>,
        safe_output: Span<S>,
        tracking: Tracking<S>,
        target: Span<S>,
        initial_output: Span<S>,
    }

    pub struct State<S> {
        /// Output of the lag.
        output: S => unit("").named("x").range(-0.5, 1.5),
        /// Setpoint.
        target: S => unit("").named("target_x").constant(),
        /// Input of the last step.
        input: S => unit("").named("u").derived().range(-2.0, 2.0),
    }

    pub struct Action<S> {
        /// Input, from `u_min` to `u_max`.
        input: S,
    }

    pub struct Observation<S> {
        /// Output of the lag.
        output: S => unit("").range(-0.5, 1.5),
        /// Setpoint.
        target_output: S => unit("").constant().range(-0.5, 1.5),
    }

    pub struct Residuals<S> {
        /// Output less its setpoint.
        output_error: S,
    }

    pub struct Margins<S> {
        /// The output falls to `x_min`.
        output_low: S,
        /// The output rises to `x_max`.
        output_high: S,
    }
}

pub struct FirstOrder;

impl Env for FirstOrder {
    type Params = Params;
    type Coefficients<S: Real> = Coefficients<S>;
    type State<S: Real> = State<S>;
    type Action<S: Real> = Action<S>;
    type Noise<S: Real> = Nothing<S>;
    type Observation<S: Real> = Observation<S>;
    type Residuals<S: Real> = Residuals<S>;
    type Margins<S: Real> = Margins<S>;
    const RESET_DRAWS: usize = 2;

    fn coefficients(p: &Params) -> Result<Coefficients<f64>> {
        require(p.gain != 0.0, "K", "must not be zero")?;
        require_stable(p.delta_t, 1, 1.0 / p.time_constant, "the lag `tau`")?;
        let safe_output = Span::between("x_min", p.output_min, "x_max", p.output_max)?;
        safe_output.require_inside("initial_x_range", p.initial_range, "the trips")?;
        Ok(Coefficients {
            gain: p.gain,
            approach: 1.0 - rk4_gain(-p.delta_t / p.time_constant),
            input: Span::between("u_min", p.input_min, "u_max", p.input_max)?,
            safe_output,
            tracking: Tracking::new(p.precision_floor, safe_output.width()),
            target: Span::new(p.target_range),
            initial_output: Span::new(p.initial_range),
        })
    }

    fn terms(p: &Params) -> Terms {
        let output = Tracked::new("output_error", p.precision_floor, p.output_max - p.output_min)
            .measured("output")
            .target("target_output")
            .adjustable();
        Terms { steps: p.steps, seconds_per_step: p.delta_t, tracked: vec![output] }
    }

    #[inline(always)]
    fn reset<S: Real>(c: &Coefficients<S>, draws: &mut Draws<S>) -> State<S> {
        let output = draws.within(&c.initial_output);
        State { output, target: draws.within(&c.target), input: S::from(0.0) }
    }

    #[inline(always)]
    fn advance<S: Real>(
        c: &Coefficients<S>,
        x: &mut State<S>,
        a: &Action<S>,
        _: &Nothing<S>,
        _: S,
    ) {
        x.input = c.input.at(a.input);
        x.output = c.approach.mul_add(c.gain.mul_add(x.input, -x.output), x.output);
    }

    #[inline(always)]
    fn set_target<S: Real>(x: &mut State<S>, _: usize, target: S) {
        x.target = target;
    }

    #[inline(always)]
    fn observe<S: Real>(_: &Coefficients<S>, x: &State<S>, _: S) -> Observation<S> {
        Observation { output: x.output, target_output: x.target }
    }

    #[inline(always)]
    fn residuals<S: Real>(_: &Coefficients<S>, x: &State<S>) -> Residuals<S> {
        Residuals { output_error: x.output - x.target }
    }

    #[inline(always)]
    fn reward<S: Real>(c: &Coefficients<S>, r: &Residuals<S>) -> S {
        c.tracking.score(r.output_error)
    }

    #[inline(always)]
    fn margins<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Margins<S> {
        Margins {
            output_low: x.output - c.safe_output.low,
            output_high: c.safe_output.high - x.output,
        }
    }
}
