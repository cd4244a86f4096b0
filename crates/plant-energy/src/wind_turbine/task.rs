//! What is observed, rewarded and tripped on, and how an episode starts.

use std::f64::consts::TAU;

use tg_core::prelude::*;

use super::params::Params;
use super::physics::{Machine, Turbine};

const RPM: f64 = TAU / 60.0;
/// The rate at which the wind returns to its mean, 1/s.
const GUST_RATE: f64 = 0.05;
/// The initial pitch is this many degrees per m/s of wind above rated, up to a cap.
const INITIAL_PITCH_SLOPE: f64 = 2.0;
const INITIAL_PITCH_CAP: f64 = 20.0;

record! {
    pub struct Coefficients<S> {
        turbine: Turbine<S>,
        gusts: Wander<S>,
        turbulence_std: S,
        wind: Span<S>,
        safe_speed: Span<S>,
        tracking: Tracking<S>,
        /// The share of the reward lost per degree of unmet pitch demand.
        activity_cost: S,
        mean_wind: Span<S>,
        target: Span<S>,
        rated_wind: S,
        rated_speed: S,
        /// The torque per watt at rated speed.
        rated_torque_per_watt: S,
    }

    pub struct State<S> {
        machine: Machine<S> => unit("").named(""),
        /// Wind speed.
        wind: S => unit("m/s").named("v_wind").range(10.0, 24.0),
        /// Pitch demand of the last step.
        pitch_demand: S => unit("deg").named("pitch_cmd").derived().range(0.0, 35.0),
        /// Torque demand of the last step.
        torque_demand: S => unit("N·m").named("torque_cmd").derived().range(25e3, 47.4e3),
        /// Mean wind speed.
        mean_wind: S => unit("m/s").named("v_mean").constant().range(13.5, 20.0),
        /// Power setpoint.
        target_power: S => unit("W").constant().range(3.5e6, 5e6),
    }

    pub struct Action<S> {
        /// Pitch demand, from `pitch_min` to `pitch_max`.
        pitch: S,
        /// Torque demand, from zero to `torque_max`.
        torque: S,
    }

    pub struct Noise<S> {
        /// The change in the wind.
        gust: S,
    }

    pub struct Observation<S> {
        /// Rotor speed.
        rotor_speed: S => unit("rpm").range(10.5, 15.0),
        /// Blade pitch.
        pitch: S => unit("deg").range(0.0, 35.0),
        /// Generator torque, of `torque_max`.
        torque: S => unit("%").range(50.0, 100.0),
        /// Electrical power.
        power: S => unit("MW").range(3.5, 5.0),
        /// Power setpoint.
        target_power: S => unit("MW").constant().range(3.5, 5.0),
    }

    pub struct Residuals<S> {
        /// Electrical power less its setpoint.
        power_error: S => unit("W"),
        /// Pitch demand less the pitch reached.
        unmet_pitch: S => unit("deg"),
    }

    pub struct Margins<S> {
        /// The rotor speed rises to `overspeed_factor` times rated.
        overspeed: S => unit("rad/s"),
        /// The rotor speed falls to `underspeed_factor` times rated.
        rotor_stall: S => unit("rad/s"),
    }
}

pub struct WindTurbine;

impl Env for WindTurbine {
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
        let (turbine, rated_speed) = (Turbine::new(p)?, p.rated_rpm * RPM);
        Ok(Coefficients {
            turbine,
            gusts: Wander::new(GUST_RATE, p.turbulence_std, p.delta_t)?,
            turbulence_std: p.turbulence_std,
            wind: Span::between("v_min", p.wind_min, "v_max", p.wind_max)?,
            safe_speed: Span::new(
                [p.underspeed_factor, p.overspeed_factor].map(|factor| factor * rated_speed),
            ),
            tracking: Tracking::new(p.precision_floor, p.power_envelope),
            activity_cost: p.pitch_activity_weight / p.pitch_max,
            mean_wind: Span::new(p.mean_wind_range),
            target: Span::new(p.target_power_range),
            rated_wind: p.rated_wind,
            rated_speed,
            rated_torque_per_watt: 1.0 / (turbine.conversion * rated_speed),
        })
    }

    fn terms(p: &Params) -> Terms {
        let power = Tracked::new("power_error", p.precision_floor, p.power_envelope)
            .measured("power")
            .target("target_power")
            .adjustable();
        Terms { steps: p.steps, seconds_per_step: p.delta_t, tracked: vec![power] }
    }

    fn is_noisy(p: &Params) -> bool {
        p.turbulence_std > 0.0
    }

    #[inline(always)]
    fn reset<S: Real>(c: &Coefficients<S>, draws: &mut Draws<S>) -> State<S> {
        let mean_wind = draws.within(&c.mean_wind);
        let wind = c.wind.clip(draws.normal().mul_add(c.turbulence_std, mean_wind));
        let target_power = draws.within(&c.target);
        let pitch = ((wind - c.rated_wind) * INITIAL_PITCH_SLOPE).min(INITIAL_PITCH_CAP);
        let pitch = c.turbine.pitch.clip(pitch);
        let torque = c.turbine.torque.clip(target_power * c.rated_torque_per_watt);
        let machine = Machine { speed: c.rated_speed, pitch, torque };
        State { machine, wind, pitch_demand: pitch, torque_demand: torque, mean_wind, target_power }
    }

    #[inline(always)]
    fn advance<S: Real>(
        c: &Coefficients<S>,
        x: &mut State<S>,
        a: &Action<S>,
        noise: &Noise<S>,
        _: S,
    ) {
        x.wind = c.wind.clip(c.gusts.next(x.wind, x.mean_wind, noise.gust));
        x.pitch_demand = c.turbine.pitch.at(a.pitch);
        x.torque_demand = c.turbine.torque.at(a.torque);
        c.turbine.advance(&mut x.machine, x.wind, x.pitch_demand, x.torque_demand);
    }

    #[inline(always)]
    fn set_target<S: Real>(x: &mut State<S>, _: usize, target: S) {
        x.target_power = target;
    }

    #[inline(always)]
    fn observe<S: Real>(c: &Coefficients<S>, x: &State<S>, _: S) -> Observation<S> {
        Observation {
            rotor_speed: x.machine.speed * (1.0 / RPM),
            pitch: x.machine.pitch,
            torque: x.machine.torque * c.turbine.torque.per_width * 100.0,
            power: c.turbine.power(&x.machine) * 1e-6,
            target_power: x.target_power * 1e-6,
        }
    }

    #[inline(always)]
    fn residuals<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Residuals<S> {
        Residuals {
            power_error: c.turbine.power(&x.machine) - x.target_power,
            unmet_pitch: x.pitch_demand - x.machine.pitch,
        }
    }

    #[inline(always)]
    fn reward<S: Real>(c: &Coefficients<S>, r: &Residuals<S>) -> S {
        let kept = r.unmet_pitch.abs().mul_add(-c.activity_cost, 1.0).max(0.0);
        c.tracking.score(r.power_error) * kept
    }

    #[inline(always)]
    fn margins<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Margins<S> {
        let speed = x.machine.speed;
        Margins { overspeed: c.safe_speed.high - speed, rotor_stall: speed - c.safe_speed.low }
    }
}
