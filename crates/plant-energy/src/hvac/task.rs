//! What is observed, rewarded and tripped on, and how an episode starts.

use tg_core::prelude::*;

use super::params::Params;
use super::physics::{Stores, Zone};
use super::schedule::{Day, Hand};

/// The rate at which the weather returns to its daily cycle, 1/s: about 12 hours.
const WEATHER_RATE: f64 = 2.3e-5;

record! {
    pub struct Coefficients<S> {
        zone: Zone<S>,
        day: Day<S>,
        weather: Wander<S>,
        weather_std: S,
        heater: Span<S>,
        /// One, or zero if no sun gets in.
        sunlit: S,
        setback: S,
        comfort: Span<S>,
        safe: Span<S>,
        tracking: Tracking<S>,
        energy_weight: S,
        initial_mass: Span<S>,
    }

    pub struct State<S> {
        stores: Stores<S> => unit("").named(""),
        /// Outdoor temperature less its daily cycle.
        drift: S => unit("K").named("weather_dev").range(-9.0, 9.0),
        /// Air temperature.
        air: S => unit("°C").named("T_air").derived().range(16.0, 27.0),
        /// Temperature of the inner surfaces.
        surface: S => unit("°C").named("T_surface").derived().range(16.0, 27.0),
        /// Outdoor temperature.
        outdoor: S => unit("°C").named("T_out").derived().range(-8.0, 18.0),
        /// Heat demand of the last step.
        demand: S => unit("W").named("Q_command").derived().range(0.0, 7200.0),
        clock: Hand<S> => unit("").named("").derived(),
        /// The setpoint now.
        target: S => unit("°C").named("target_T").constant().range(17.0, 22.5),
        /// The setpoint while occupied.
        comfort: S => unit("°C").named("setpoint_occupied").constant().range(20.0, 22.5),
    }

    pub struct Action<S> {
        /// Heat demand, from off to `Q_heat_max`.
        heat: S,
    }

    pub struct Noise<S> {
        /// The change in the weather.
        weather: S,
    }

    pub struct Observation<S> {
        /// Air temperature.
        air_temperature: S => unit("°C").range(16.0, 27.0),
        /// Outdoor temperature.
        outdoor_temperature: S => unit("°C").range(-8.0, 18.0),
        /// Heat that the radiator delivers, of `Q_heat_max`.
        heat: S => unit("%").range(0.0, 100.0),
        /// Sunshine, as a share of its peak.
        sunshine: S => unit("").range(0.0, 1.0),
        clock: Hand<S> => unit("").named("").constant(),
        /// The setpoint now.
        target_temperature: S => unit("°C").constant().range(16.0, 27.0),
    }

    pub struct Residuals<S> {
        /// Air temperature less its setpoint.
        temperature_error: S => unit("K"),
        /// Heat delivered, as a share of `Q_heat_max`.
        heat_use: S,
    }

    pub struct Margins<S> {
        /// The air falls to `T_air_min`.
        zone_frozen: S => unit("K"),
        /// The air rises to `T_air_max`.
        zone_overheated: S => unit("K"),
    }
}

pub struct Hvac;

impl Env for Hvac {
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
        let (day, safe) =
            (Day::new(p)?, Span::between("T_air_min", p.air_min, "T_air_max", p.air_max)?);
        safe.require_inside("initial_T_range", p.initial_range, "the trips")?;
        Ok(Coefficients {
            zone: Zone::new(p)?,
            day,
            weather: Wander::new(WEATHER_RATE, p.weather_std, p.delta_t)?,
            weather_std: p.weather_std,
            heater: Span::new([0.0, p.heat_max]),
            sunlit: f64::from(day.solar_peak > 0.0),
            setback: p.setpoint_setback,
            comfort: Span::new(p.setpoint_occupied_range),
            safe,
            tracking: Tracking::new(p.precision_floor, safe.width()),
            energy_weight: p.energy_weight,
            initial_mass: Span::new(p.initial_range),
        })
    }

    fn terms(p: &Params) -> Terms {
        let air = Tracked::new("temperature_error", p.precision_floor, p.air_max - p.air_min)
            .measured("air_temperature")
            .target("target_temperature")
            .adjustable();
        Terms { steps: p.steps, seconds_per_step: p.delta_t, tracked: vec![air] }
    }

    fn is_noisy(p: &Params) -> bool {
        p.weather_std > 0.0
    }

    #[inline(always)]
    fn reset<S: Real>(c: &Coefficients<S>, draws: &mut Draws<S>) -> State<S> {
        let mut x = State::<S>::zeros();
        x.stores.mass = draws.within(&c.initial_mass);
        x.comfort = draws.within(&c.comfort);
        x.drift = c.weather_std * draws.normal();
        x
    }

    #[inline(always)]
    fn advance<S: Real>(
        c: &Coefficients<S>,
        x: &mut State<S>,
        a: &Action<S>,
        noise: &Noise<S>,
        time: S,
    ) {
        x.drift = c.weather.next(x.drift, 0.0, noise.weather);
        x.demand = c.heater.at(a.heat);
        // `derive` takes the hand at `time + 1` as well, and the compiler shares it.
        let hand = c.day.turned_back(&c.day.hand(time + 1.0));
        let forcing = c.day.forcing(&hand, c.day.is_occupied(time), x.drift);
        c.zone.advance(&mut x.stores, &forcing, x.demand);
    }

    #[inline(always)]
    fn derive<S: Real>(c: &Coefficients<S>, x: &mut State<S>, time: S) {
        let occupied = c.day.is_occupied(time);
        x.clock = c.day.hand(time);
        let forcing = c.day.forcing(&x.clock, occupied, x.drift);
        x.outdoor = forcing.outdoor;
        x.air = c.zone.air.at(&x.stores, &forcing);
        x.surface = c.zone.surface.at(&x.stores, &forcing);
        x.target = S::select(occupied, x.comfort, c.setback);
    }

    #[inline(always)]
    fn set_target<S: Real>(x: &mut State<S>, _: usize, target: S) {
        x.target = target;
    }

    #[inline(always)]
    fn observe<S: Real>(c: &Coefficients<S>, x: &State<S>, _: S) -> Observation<S> {
        Observation {
            air_temperature: x.air,
            outdoor_temperature: x.outdoor,
            heat: c.heater.share(x.stores.heat) * 100.0,
            sunshine: c.day.sunshine(&x.clock) * c.sunlit,
            clock: x.clock,
            target_temperature: x.target,
        }
    }

    #[inline(always)]
    fn residuals<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Residuals<S> {
        Residuals { temperature_error: x.air - x.target, heat_use: c.heater.share(x.stores.heat) }
    }

    #[inline(always)]
    fn reward<S: Real>(c: &Coefficients<S>, r: &Residuals<S>) -> S {
        let kept = r.heat_use.abs().mul_add(-c.energy_weight, 1.0).max(0.0);
        c.tracking.score(r.temperature_error) * kept
    }

    #[inline(always)]
    fn margins<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Margins<S> {
        Margins { zone_frozen: x.air - c.safe.low, zone_overheated: c.safe.high - x.air }
    }
}
