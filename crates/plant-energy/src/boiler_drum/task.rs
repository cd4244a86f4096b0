//! What is observed, rewarded and tripped on, and how an episode starts.

use tg_core::prelude::*;

use super::params::Params;
use super::physics::{Boiler, Contents, Flows};
use super::steam::STEAM_ENTHALPY;

/// The rate at which the steam draw returns to its mean, 1/s.
const DRAW_RATE: f64 = 5e-3;

record! {
    pub struct Coefficients<S> {
        boiler: Boiler<S>,
        firing: Span<S>,
        feed: Span<S>,
        /// From nothing to twice the mean.
        draw: Span<S>,
        wander: Wander<S>,
        draw_std: S,
        per_area: S,
        level_trip: S,
        safe_pressure: Span<S>,
        level_tracking: Tracking<S>,
        pressure_tracking: Tracking<S>,
        fuel_weight: S,
        balance: Contents<S>,
        normal_volume: S,
        /// The heat that turns feedwater into steam, J/kg.
        raising_heat: S,
        target_pressure: Span<S>,
        initial_water: Span<S>,
    }

    pub struct State<S> {
        contents: Contents<S> => unit("").named(""),
        flows: Flows<S> => unit("").named(""),
        /// Height of the surface above normal.
        level: S => unit("m").derived().range(-0.1, 0.1),
        /// Pressure setpoint.
        target_pressure: S => unit("bar").constant().range(82.0, 88.0),
        /// Level setpoint: normal, unless a schedule replaces it.
        target_level: S => unit("m").derived().range(-0.1, 0.1),
        /// Volume under the surface in the drum at normal level.
        normal_volume: S => unit("m³").named("level_ref").constant(),
    }

    pub struct Action<S> {
        /// Firing, from zero to `Q_max`.
        firing: S,
        /// Feedwater flow, from zero to `q_feed_max`.
        feedwater: S,
    }

    pub struct Noise<S> {
        /// The change in the steam draw.
        draw: S,
    }

    pub struct Observation<S> {
        /// Height of the surface above normal.
        level: S => unit("m").range(-0.1, 0.1),
        /// Drum pressure.
        pressure: S => unit("bar").range(80.0, 90.0),
        /// Steam draw.
        steam_flow: S => unit("kg/s").range(70.0, 117.0),
        /// Firing in the last step, of `Q_max`.
        firing: S => unit("%").range(0.0, 100.0),
        /// Feedwater flow in the last step, of `q_feed_max`.
        feedwater: S => unit("%").range(0.0, 100.0),
        /// Level setpoint.
        target_level: S => unit("m").constant().range(-0.1, 0.1),
        /// Pressure setpoint.
        target_pressure: S => unit("bar").constant().range(80.0, 90.0),
    }

    pub struct Residuals<S> {
        /// Level less its setpoint.
        level_error: S => unit("m"),
        /// Pressure less its setpoint.
        pressure_error: S => unit("bar"),
        /// Firing, as a share of `Q_max`.
        fuel_use: S,
    }

    pub struct Margins<S> {
        /// The level rises to `level_trip`, and water is carried over with the steam.
        high_level: S => unit("m"),
        /// The level falls as far below normal, and the tubes dry out.
        low_level: S => unit("m"),
        /// The pressure falls to `pressure_min`.
        low_pressure: S => unit("bar"),
        /// The pressure rises to `pressure_max`.
        high_pressure: S => unit("bar"),
    }
}

pub struct BoilerDrum;

impl Env for BoilerDrum {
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
        let boiler = Boiler::new(p)?;
        let balance = boiler.balance(p)?;
        let safe_pressure =
            Span::between("pressure_min", p.pressure_min, "pressure_max", p.pressure_max)?;
        safe_pressure.require_inside("p_nominal", [p.pressure; 2], "the trips")?;
        let safe_level = Span::new([-p.level_trip, p.level_trip]);
        safe_level.require_inside("initial_level_range", p.initial_level_range, "the trips")?;
        let raising_heat = STEAM_ENTHALPY.at(p.pressure) - p.feed_enthalpy;
        let most = p.feed_max.min(p.firing_max / raising_heat);
        let problem = format_args!("must be below {most:.1}, which `Q_max` and `q_feed_max` cover");
        require(p.mean_draw < most, "q_steam_nominal", problem)?;
        Ok(Coefficients {
            boiler,
            firing: Span::new([0.0, p.firing_max]),
            feed: Span::new([0.0, p.feed_max]),
            draw: Span::new([0.0, 2.0 * p.mean_draw]),
            wander: Wander::new(DRAW_RATE, p.draw_std, p.delta_t)?,
            draw_std: p.draw_std,
            per_area: 1.0 / p.drum_area,
            level_trip: p.level_trip,
            safe_pressure,
            level_tracking: Tracking::new(p.level_precision_floor, p.level_trip),
            pressure_tracking: Tracking::new(p.pressure_precision_floor, safe_pressure.width()),
            fuel_weight: p.fuel_weight,
            balance,
            normal_volume: boiler.drum_volume(&balance),
            raising_heat,
            target_pressure: Span::new(p.target_pressure_range),
            initial_water: Span::new(
                p.initial_level_range.map(|level| p.water + level * p.drum_area),
            ),
        })
    }

    fn terms(p: &Params) -> Terms {
        let level = Tracked::new("level_error", p.level_precision_floor, p.level_trip)
            .measured("level")
            .target("target_level")
            .adjustable();
        let envelope = p.pressure_max - p.pressure_min;
        let pressure = Tracked::new("pressure_error", p.pressure_precision_floor, envelope)
            .measured("pressure")
            .target("target_pressure")
            .adjustable();
        Terms { steps: p.steps, seconds_per_step: p.delta_t, tracked: vec![level, pressure] }
    }

    fn is_noisy(p: &Params) -> bool {
        p.draw_std > 0.0
    }

    #[inline(always)]
    fn reset<S: Real>(c: &Coefficients<S>, draws: &mut Draws<S>) -> State<S> {
        let target_pressure = draws.within(&c.target_pressure);
        let contents = Contents { water: draws.within(&c.initial_water), ..c.balance };
        let steam = c.draw.clip(draws.normal().mul_add(c.draw_std, c.draw.middle));
        let flows = Flows {
            steam,
            firing: c.firing.clip(steam * c.raising_heat),
            feed: c.feed.clip(steam),
        };
        State { contents, flows, target_pressure, normal_volume: c.normal_volume, ..State::zeros() }
    }

    #[inline(always)]
    fn advance<S: Real>(
        c: &Coefficients<S>,
        x: &mut State<S>,
        a: &Action<S>,
        noise: &Noise<S>,
        _: S,
    ) {
        x.flows = Flows {
            steam: c.draw.clip(c.wander.next(x.flows.steam, c.draw.middle, noise.draw)),
            firing: c.firing.at(a.firing),
            feed: c.feed.at(a.feedwater),
        };
        c.boiler.advance(&mut x.contents, &x.flows);
    }

    #[inline(always)]
    fn derive<S: Real>(c: &Coefficients<S>, x: &mut State<S>, _: S) {
        x.level = (c.boiler.drum_volume(&x.contents) - x.normal_volume) * c.per_area;
        x.target_level = S::from(0.0);
    }

    #[inline(always)]
    fn set_target<S: Real>(x: &mut State<S>, which: usize, target: S) {
        match which {
            0 => x.target_level = target,
            _ => x.target_pressure = target,
        }
    }

    #[inline(always)]
    fn observe<S: Real>(c: &Coefficients<S>, x: &State<S>, _: S) -> Observation<S> {
        Observation {
            level: x.level,
            pressure: x.contents.pressure,
            steam_flow: x.flows.steam,
            firing: c.firing.share(x.flows.firing) * 100.0,
            feedwater: c.feed.share(x.flows.feed) * 100.0,
            target_level: x.target_level,
            target_pressure: x.target_pressure,
        }
    }

    #[inline(always)]
    fn residuals<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Residuals<S> {
        Residuals {
            level_error: x.level - x.target_level,
            pressure_error: x.contents.pressure - x.target_pressure,
            fuel_use: c.firing.share(x.flows.firing),
        }
    }

    #[inline(always)]
    fn reward<S: Real>(c: &Coefficients<S>, r: &Residuals<S>) -> S {
        let kept = r.fuel_use.abs().mul_add(-c.fuel_weight, 1.0).max(0.0);
        let level = c.level_tracking.score(r.level_error);
        (level + c.pressure_tracking.score(r.pressure_error)) * (kept * 0.5)
    }

    #[inline(always)]
    fn margins<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Margins<S> {
        Margins {
            high_level: c.level_trip - x.level,
            low_level: x.level + c.level_trip,
            low_pressure: x.contents.pressure - c.safe_pressure.low,
            high_pressure: c.safe_pressure.high - x.contents.pressure,
        }
    }
}
