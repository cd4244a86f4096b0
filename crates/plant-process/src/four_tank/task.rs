//! The task of holding the two lower levels, with all four kept between their trips.

use tg_core::prelude::*;

use super::params::Params;
use super::physics::{Levels, Rig};

record! {
    pub struct Coefficients<S> {
        rig: Rig<S>,
        delta_t: S,
        voltage: Span<S>,
        safe_level: Span<S>,
        tracking: Tracking<S>,
        targets: [Span<S>; 2],
        initial_levels: [Span<S>; 4],
    }

    pub struct State<S> {
        levels: Levels<S> => unit("").named(""),
        /// Setpoint of tank 1.
        target_h1: S => unit("m").constant(),
        /// Setpoint of tank 2.
        target_h2: S => unit("m").constant(),
        /// Voltage of pump 1 in the last step.
        v1: S => unit("V").derived().range(0.0, 10.0),
        /// Voltage of pump 2 in the last step.
        v2: S => unit("V").derived().range(0.0, 10.0),
    }

    pub struct Action<S> {
        /// Voltage of pump 1, from `v_min` to `v_max`. It fills tanks 1 and 4.
        pump_1: S,
        /// Voltage of pump 2, from `v_min` to `v_max`. It fills tanks 2 and 3.
        pump_2: S,
    }

    pub struct Observation<S> {
        /// Level of lower tank 1.
        level_1: S => unit("m").range(0.08, 0.22),
        /// Level of lower tank 2.
        level_2: S => unit("m").range(0.1, 0.3),
        /// Level of tank 3, above tank 1.
        level_3: S => unit("m").range(0.06, 0.6),
        /// Level of tank 4, above tank 2.
        level_4: S => unit("m").range(0.06, 0.36),
        /// Setpoint of tank 1.
        target_level_1: S => unit("m").constant().range(0.08, 0.22),
        /// Setpoint of tank 2.
        target_level_2: S => unit("m").constant().range(0.1, 0.3),
    }

    pub struct Residuals<S> {
        /// Level of tank 1 less its setpoint.
        level_1_error: S => unit("m"),
        /// Level of tank 2 less its setpoint.
        level_2_error: S => unit("m"),
    }

    pub struct Margins<S> {
        /// Tank 1 falls to `h_min`.
        tank_1_low: S => unit("m"),
        /// Tank 2 falls to `h_min`.
        tank_2_low: S => unit("m"),
        /// Tank 3 falls to `h_min`.
        tank_3_low: S => unit("m"),
        /// Tank 4 falls to `h_min`.
        tank_4_low: S => unit("m"),
        /// The fullest tank rises to `h_max`.
        tank_overflow: S => unit("m"),
    }
}

pub struct FourTank;

impl Env for FourTank {
    type Params = Params;
    type Coefficients<S: Real> = Coefficients<S>;
    type State<S: Real> = State<S>;
    type Action<S: Real> = Action<S>;
    type Noise<S: Real> = Nothing<S>;
    type Observation<S: Real> = Observation<S>;
    type Residuals<S: Real> = Residuals<S>;
    type Margins<S: Real> = Margins<S>;
    const RESET_DRAWS: usize = 6;

    fn coefficients(p: &Params) -> Result<Coefficients<f64>> {
        let safe_level = Span::between("h_min", p.level_min, "h_max", p.level_max)?;
        let start = |name, range| {
            safe_level.require_inside(name, range, "the trips").map(|()| Span::new(range))
        };
        Ok(Coefficients {
            rig: Rig::new(p)?,
            delta_t: p.delta_t,
            voltage: Span::between("v_min", p.voltage_min, "v_max", p.voltage_max)?,
            safe_level,
            tracking: Tracking::new(p.precision_floor, safe_level.width()),
            targets: [Span::new(p.target_1), Span::new(p.target_2)],
            initial_levels: [
                start("initial_h1_range", p.initial_1)?,
                start("initial_h2_range", p.initial_2)?,
                start("initial_h3_range", p.initial_3)?,
                start("initial_h4_range", p.initial_4)?,
            ],
        })
    }

    fn terms(p: &Params) -> Terms {
        let level = |residual| Tracked::new(residual, p.precision_floor, p.level_max - p.level_min);
        let tracked = vec![
            level("level_1_error").measured("level_1").target("target_level_1").adjustable(),
            level("level_2_error").measured("level_2").target("target_level_2").adjustable(),
        ];
        Terms { steps: p.steps, seconds_per_step: p.delta_t, tracked }
    }

    #[inline(always)]
    fn reset<S: Real>(c: &Coefficients<S>, draws: &mut Draws<S>) -> State<S> {
        State {
            levels: Levels {
                h1: draws.within(&c.initial_levels[0]),
                h2: draws.within(&c.initial_levels[1]),
                h3: draws.within(&c.initial_levels[2]),
                h4: draws.within(&c.initial_levels[3]),
            },
            target_h1: draws.within(&c.targets[0]),
            target_h2: draws.within(&c.targets[1]),
            v1: c.voltage.low,
            v2: c.voltage.low,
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
        let voltages = [c.voltage.at(a.pump_1), c.voltage.at(a.pump_2)];
        rk4(
            &mut x.levels,
            c.delta_t,
            1,
            #[inline(always)]
            |levels| c.rig.rates(levels, voltages),
        );
        [x.v1, x.v2] = voltages;
    }

    #[inline(always)]
    fn set_target<S: Real>(x: &mut State<S>, which: usize, target: S) {
        if which == 0 { x.target_h1 = target } else { x.target_h2 = target }
    }

    #[inline(always)]
    fn observe<S: Real>(_: &Coefficients<S>, x: &State<S>, _: S) -> Observation<S> {
        Observation {
            level_1: x.levels.h1,
            level_2: x.levels.h2,
            level_3: x.levels.h3,
            level_4: x.levels.h4,
            target_level_1: x.target_h1,
            target_level_2: x.target_h2,
        }
    }

    #[inline(always)]
    fn residuals<S: Real>(_: &Coefficients<S>, x: &State<S>) -> Residuals<S> {
        Residuals {
            level_1_error: x.levels.h1 - x.target_h1,
            level_2_error: x.levels.h2 - x.target_h2,
        }
    }

    #[inline(always)]
    fn reward<S: Real>(c: &Coefficients<S>, r: &Residuals<S>) -> S {
        (c.tracking.score(r.level_1_error) + c.tracking.score(r.level_2_error)) * 0.5
    }

    #[inline(always)]
    fn margins<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Margins<S> {
        let Levels { h1, h2, h3, h4 } = x.levels;
        Margins {
            tank_1_low: h1 - c.safe_level.low,
            tank_2_low: h2 - c.safe_level.low,
            tank_3_low: h3 - c.safe_level.low,
            tank_4_low: h4 - c.safe_level.low,
            tank_overflow: c.safe_level.high - h1.max(h2).max(h3.max(h4)),
        }
    }
}
