//! The task of holding the outlet pH with the base valve.

use tg_core::prelude::*;

use super::chemistry::Chemistry;
use super::params::Params;
use super::physics::{Invariants, Tank};
use crate::supply::{Drift, discount, require_within};

/// How fast the buffer flow reverts to its mean, 1/s.
const BUFFER_REVERSION: f64 = 2e-3;

record! {
    pub struct Coefficients<S> {
        tank: Tank<S>,
        chemistry: Chemistry<S>,
        buffer: Drift<S>,
        base: Span<S>,
        safe_ph: Span<S>,
        tracking: Tracking<S>,
        reagent_cost: S,
        target: Span<S>,
        initial_base: Span<S>,
    }

    pub struct State<S> {
        contents: Invariants<S> => unit("").named(""),
        /// Buffer flow, which is not measured.
        buffer: S => unit("mL/s").named("q2").range(0.0, 1.6),
        /// pH of the tank.
        ph: S => unit("pH").named("pH").derived().range(4.0, 10.0),
        /// Base flow of the last step.
        base: S => unit("mL/s").named("q3").derived().range(10.0, 22.0),
        /// pH setpoint.
        target: S => unit("pH").named("target_pH").constant(),
    }

    pub struct Action<S> {
        /// Base flow, from `q3_min` to `q3_max`.
        base_valve: S,
    }

    pub struct Noise<S> {
        /// Moves the buffer flow.
        buffer: S,
    }

    pub struct Observation<S> {
        /// pH at the outlet.
        ph: S => unit("pH").range(4.0, 10.0),
        /// Opening of the base valve.
        base_valve: S => unit("%").range(0.0, 100.0),
        /// pH setpoint.
        target_ph: S => unit("pH").constant().range(4.0, 10.0),
    }

    pub struct Residuals<S> {
        /// pH less its setpoint.
        ph_error: S => unit("pH"),
        /// Opening of the base valve, from 0 to 1, which `reagent_cost_weight` charges for.
        reagent_use: S,
    }

    pub struct Margins<S> {
        /// The pH falls to `pH_min`.
        effluent_too_acidic: S => unit("pH"),
        /// The pH rises to `pH_max`.
        effluent_too_alkaline: S => unit("pH"),
    }
}

pub struct Neutralization;

impl Env for Neutralization {
    type Params = Params;
    type Coefficients<S: Real> = Coefficients<S>;
    type State<S: Real> = State<S>;
    type Action<S: Real> = Action<S>;
    type Noise<S: Real> = Noise<S>;
    type Observation<S: Real> = Observation<S>;
    type Residuals<S: Real> = Residuals<S>;
    type Margins<S: Real> = Margins<S>;
    const RESET_DRAWS: usize = 3;

    fn coefficients(p: &Params) -> Result<Coefficients<f64>> {
        let base = Span::between("q3_min", p.base_min, "q3_max", p.base_max)?;
        require_within("initial_q3_range", p.initial_range, &base, "`q3_min` and `q3_max`")?;
        let limits = Span::new([p.buffer_min, p.buffer_max]);
        require_within("q2_nominal", [p.buffer_mean; 2], &limits, "`q2_min` and `q2_max`")?;
        let safe_ph = Span::between("pH_min", p.ph_min, "pH_max", p.ph_max)?;
        Ok(Coefficients {
            tank: Tank::new(p)?,
            chemistry: Chemistry::new(p)?,
            buffer: Drift {
                wander: Wander::new(BUFFER_REVERSION, p.buffer_deviation, p.delta_t)?,
                mean: p.buffer_mean,
                deviation: p.buffer_deviation,
                limits,
            },
            base,
            safe_ph,
            tracking: Tracking::new(p.precision_floor, safe_ph.width()),
            reagent_cost: p.reagent_cost_weight,
            target: Span::new(p.target_range),
            initial_base: Span::new(p.initial_range),
        })
    }

    fn terms(p: &Params) -> Terms {
        let ph = Tracked::new("ph_error", p.precision_floor, p.ph_max - p.ph_min);
        let tracked = vec![ph.measured("ph").target("target_ph").adjustable()];
        Terms { steps: p.steps, seconds_per_step: p.delta_t, tracked }
    }

    fn is_noisy(p: &Params) -> bool {
        p.buffer_deviation > 0.0
    }

    #[inline(always)]
    fn reset<S: Real>(c: &Coefficients<S>, draws: &mut Draws<S>) -> State<S> {
        let (base, buffer) = (draws.within(&c.initial_base), c.buffer.start(draws));
        let target = draws.within(&c.target);
        State { contents: c.tank.settled(buffer, base), buffer, ph: S::from(0.0), base, target }
    }

    #[inline(always)]
    fn advance<S: Real>(c: &Coefficients<S>, x: &mut State<S>, a: &Action<S>, n: &Noise<S>, _: S) {
        x.base = c.base.at(a.base_valve);
        x.buffer = c.buffer.next(x.buffer, n.buffer);
        c.tank.mix(&mut x.contents, x.buffer, x.base);
    }

    #[inline(always)]
    fn derive<S: Real>(c: &Coefficients<S>, x: &mut State<S>, _: S) {
        x.ph = c.chemistry.ph(&x.contents);
    }

    #[inline(always)]
    fn set_target<S: Real>(x: &mut State<S>, _: usize, ph: S) {
        x.target = ph;
    }

    #[inline(always)]
    fn observe<S: Real>(c: &Coefficients<S>, x: &State<S>, _: S) -> Observation<S> {
        Observation { ph: x.ph, base_valve: c.base.share(x.base) * 100.0, target_ph: x.target }
    }

    #[inline(always)]
    fn residuals<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Residuals<S> {
        Residuals { ph_error: x.ph - x.target, reagent_use: c.base.share(x.base) }
    }

    #[inline(always)]
    fn reward<S: Real>(c: &Coefficients<S>, r: &Residuals<S>) -> S {
        c.tracking.score(r.ph_error) * discount(c.reagent_cost, r.reagent_use)
    }

    #[inline(always)]
    fn margins<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Margins<S> {
        Margins {
            effluent_too_acidic: x.ph - c.safe_ph.low,
            effluent_too_alkaline: c.safe_ph.high - x.ph,
        }
    }
}
