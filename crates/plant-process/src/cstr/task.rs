//! What is observed, rewarded and tripped on, and how an episode starts.

use tg_core::prelude::*;

use super::params::Params;
use super::physics::{Contents, Tank};

record! {
    pub struct Coefficients<S> {
        tank: Tank<S>,
        delta_t: S,
        jacket: Span<S>,
        safe_temperature: Span<S>,
        safe_concentration: Span<S>,
        tracking: Tracking<S>,
        target: Span<S>,
        initial_concentration: Span<S>,
        initial_temperature: S,
    }

    pub struct State<S> {
        contents: Contents<S> => unit("").named(""),
        /// Concentration setpoint.
        target: S => unit("mol/L").named("target_CA").constant(),
        /// Jacket temperature of the last step.
        jacket: S => unit("K").named("T_c").derived().range(295.0, 302.0),
    }

    pub struct Action<S> {
        /// Jacket temperature, from `T_c_min` to `T_c_max`. Warmer lowers the concentration.
        jacket: S,
    }

    pub struct Observation<S> {
        /// Concentration of the reactant at the outlet.
        concentration: S => unit("mol/L").range(0.8, 0.93),
        /// Temperature of the liquid.
        temperature: S => unit("K").range(317.0, 331.0),
        /// Concentration setpoint.
        target_concentration: S => unit("mol/L").constant().range(0.8, 0.93),
    }

    pub struct Residuals<S> {
        /// Concentration less its setpoint.
        concentration_error: S => unit("mol/L"),
    }

    pub struct Margins<S> {
        /// The temperature falls to `T_min`.
        reactor_too_cold: S => unit("K"),
        /// The temperature rises to `T_max`.
        thermal_runaway: S => unit("K"),
        /// The concentration falls to `C_a_min`.
        reactant_depleted: S => unit("mol/L"),
        /// The concentration rises to `C_a_max`.
        reaction_lost: S => unit("mol/L"),
    }
}

pub struct Cstr;

impl Env for Cstr {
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
        let temperature = Span::between("T_min", p.temperature_min, "T_max", p.temperature_max)?;
        let concentration =
            Span::between("C_a_min", p.concentration_min, "C_a_max", p.concentration_max)?;
        temperature.require_inside("initial_T", [p.initial_temperature; 2], "the trips")?;
        concentration.require_inside("initial_CA_range", p.initial_range, "the trips")?;
        Ok(Coefficients {
            tank: Tank::new(p)?,
            delta_t: p.delta_t,
            jacket: Span::between("T_c_min", p.jacket_min, "T_c_max", p.jacket_max)?,
            safe_temperature: temperature,
            safe_concentration: concentration,
            tracking: Tracking::new(p.precision_floor, concentration.width()),
            target: Span::new(p.target_range),
            initial_concentration: Span::new(p.initial_range),
            initial_temperature: p.initial_temperature,
        })
    }

    fn terms(p: &Params) -> Terms {
        let envelope = p.concentration_max - p.concentration_min;
        let concentration = Tracked::new("concentration_error", p.precision_floor, envelope)
            .measured("concentration")
            .target("target_concentration")
            .adjustable();
        Terms { steps: p.steps, seconds_per_step: 60.0 * p.delta_t, tracked: vec![concentration] }
    }

    #[inline(always)]
    fn reset<S: Real>(c: &Coefficients<S>, draws: &mut Draws<S>) -> State<S> {
        let concentration = draws.within(&c.initial_concentration);
        State {
            contents: Contents { concentration, temperature: c.initial_temperature },
            target: draws.within(&c.target),
            jacket: c.jacket.middle,
        }
    }

    #[inline(always)]
    fn advance<S: Real>(
        c: &Coefficients<S>,
        x: &mut State<S>,
        a: &Action<S>,
        _: &Nothing<S>,
        _: S,
    ) {
        let jacket = c.jacket.at(a.jacket);
        rk4(
            &mut x.contents,
            c.delta_t,
            1,
            #[inline(always)]
            |contents| c.tank.rates(contents, jacket),
        );
        x.jacket = jacket;
    }

    #[inline(always)]
    fn set_target<S: Real>(x: &mut State<S>, _: usize, target: S) {
        x.target = target;
    }

    #[inline(always)]
    fn observe<S: Real>(_: &Coefficients<S>, x: &State<S>, _: S) -> Observation<S> {
        let Contents { concentration, temperature } = x.contents;
        Observation { concentration, temperature, target_concentration: x.target }
    }

    #[inline(always)]
    fn residuals<S: Real>(_: &Coefficients<S>, x: &State<S>) -> Residuals<S> {
        Residuals { concentration_error: x.contents.concentration - x.target }
    }

    #[inline(always)]
    fn reward<S: Real>(c: &Coefficients<S>, r: &Residuals<S>) -> S {
        c.tracking.score(r.concentration_error)
    }

    #[inline(always)]
    fn margins<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Margins<S> {
        let Contents { concentration, temperature } = x.contents;
        Margins {
            reactor_too_cold: temperature - c.safe_temperature.low,
            thermal_runaway: c.safe_temperature.high - temperature,
            reactant_depleted: concentration - c.safe_concentration.low,
            reaction_lost: c.safe_concentration.high - concentration,
        }
    }
}
