//! What is observed, rewarded and tripped on, and how an episode starts.

use tg_core::prelude::*;

use super::params::Params;
use super::physics::{Gust, Motion, Noise, Weather, fly};
use super::schedule::Schedule;
use crate::airframe::{Airframe, AltitudeMargins, Altitudes, ELEVATOR_TRAVEL, Systems};

record! {
    pub struct Coefficients<S> {
        airframe: Airframe<S>,
        weather: Weather<S>,
        altitudes: Altitudes<S>,
        schedule: Schedule<S>,
        altitude_tracking: Tracking<S>,
        speed_tracking: Tracking<S>,
        speed_weight: S,
        target_speed: S,
        initial_motion: Motion<S>,
        initial_systems: Systems<S>,
    }

    pub struct State<S> {
        motion: Motion<S> => unit("").named(""),
        systems: Systems<S> => unit("").named(""),
        gust: Gust<S> => unit("").named(""),
        /// The altitude that the command moves about.
        base_target_altitude: S => unit("m").constant(),
        /// Commanded altitude.
        target_altitude: S => unit("m").constant(),
        /// Commanded ground speed.
        target_speed: S => unit("m/s").derived(),
        /// Flight-path angle over the ground.
        path_angle: S => unit("rad").named("gamma").derived().range(-0.25, 0.25),
        /// Pitch above the path over the ground. It is the wing's incidence only in still air.
        ground_incidence: S => unit("rad").named("alpha").derived().range(-0.1, 0.2),
        /// All-up mass.
        mass: S => unit("kg").named("m").derived().range(71e3, 73.5e3),
    }

    pub struct Action<S> {
        /// Throttle, from idle to full.
        throttle: S,
        /// Elevator, up to 15°. Positive pitches up.
        elevator: S,
    }

    pub struct Observation<S, const WINDS: usize> {
        /// Horizontal ground speed.
        horizontal_speed: S => unit("m/s").range(170.0, 260.0),
        /// Altitude.
        altitude: S => unit("m").range(2500.0, 8500.0),
        /// Climb rate.
        climb_rate: S => unit("m/s").range(-50.0, 50.0),
        /// Pitch, nose up.
        pitch: S => unit("rad").range(-0.25, 0.25),
        /// Pitch rate.
        pitch_rate: S => unit("rad/s").range(-0.25, 0.25),
        /// Flight-path angle over the ground.
        path_angle: S => unit("rad").derived().range(-0.25, 0.25),
        /// Commanded altitude.
        target_altitude: S => unit("m").constant().range(2500.0, 8500.0),
        /// Engine setting.
        power: S => unit("").range(0.0, 1.0),
        /// Elevator deflection.
        elevator: S => unit("rad").range(-ELEVATOR_TRAVEL, ELEVATOR_TRAVEL),
        /// Commanded ground speed.
        target_speed: S => unit("m/s").constant().range(170.0, 260.0),
        /// The whole wind: its horizontal part, then its upward part.
        wind: [S; WINDS] => unit("m/s").range(-30.0, 30.0),
    }

    pub struct Residuals<S> {
        /// Altitude less its command.
        altitude_error: S => unit("m").range(-100.0, 100.0),
        /// Speed over the ground less its command. It counts by `speed_weight`.
        ground_speed_error: S => unit("m/s").range(-30.0, 30.0),
    }
}

/// The task that observes `WINDS` components of the wind: none or both.
pub struct Plane<const WINDS: usize>;

impl<const WINDS: usize> Env for Plane<WINDS> {
    type Params = Params;
    type Coefficients<S: Real> = Coefficients<S>;
    type State<S: Real> = State<S>;
    type Action<S: Real> = Action<S>;
    type Noise<S: Real> = Noise<S>;
    type Observation<S: Real> = Observation<S, WINDS>;
    type Residuals<S: Real> = Residuals<S>;
    type Margins<S: Real> = AltitudeMargins<S>;
    const RESET_DRAWS: usize = 2;

    fn coefficients(p: &Params) -> Result<Coefficients<f64>> {
        let altitudes = Altitudes::new(&p.flight, &p.solo)?;
        Ok(Coefficients {
            airframe: Airframe::new(&p.flight)?,
            weather: Weather::new(p)?,
            altitudes,
            schedule: Schedule::new(p, &altitudes.safe)?,
            altitude_tracking: Tracking::new(p.precision_floor, altitudes.safe.width()),
            speed_tracking: Tracking::new(p.speed_precision_floor, p.speed_envelope),
            speed_weight: p.speed_weight,
            target_speed: p.target_speed,
            initial_motion: Motion {
                x_dot: p.flight.initial_x_dot,
                z_dot: p.solo.initial_z_dot,
                theta: p.flight.initial_theta.to_radians(),
                theta_dot: p.solo.initial_theta_dot.to_radians(),
                ..Motion::zeros()
            },
            initial_systems: Systems::initial(&p.flight),
        })
    }

    fn terms(p: &Params) -> Terms {
        let envelope = p.flight.max_alt - p.flight.min_alt;
        let altitude = Tracked::new("altitude_error", p.precision_floor, envelope);
        let mut tracked =
            vec![altitude.measured("altitude").target("target_altitude").adjustable()];
        if p.speed_weight > 0.0 {
            let speed =
                Tracked::new("ground_speed_error", p.speed_precision_floor, p.speed_envelope);
            tracked.push(speed.target("target_speed").adjustable());
        }
        Terms { steps: p.steps, seconds_per_step: p.flight.delta_t, tracked }
    }

    fn is_noisy(p: &Params) -> bool {
        p.flight.wind.turbulence_sigma > 0.0
    }

    #[inline(always)]
    fn reset<S: Real>(c: &Coefficients<S>, draws: &mut Draws<S>) -> State<S> {
        let (base_target_altitude, z) = c.altitudes.draw(draws);
        let motion = Motion { z, ..c.initial_motion };
        State { motion, systems: c.initial_systems, base_target_altitude, ..State::zeros() }
    }

    #[inline(always)]
    fn advance<S: Real>(
        c: &Coefficients<S>,
        x: &mut State<S>,
        action: &Action<S>,
        noise: &Noise<S>,
        _: S,
    ) {
        let wind = c.weather.at(x.motion.z, &c.weather.stir(&mut x.gust, noise));
        fly(&c.airframe, &mut x.motion, &mut x.systems, [action.throttle, action.elevator], wind);
    }

    #[inline(always)]
    fn derive<S: Real>(c: &Coefficients<S>, x: &mut State<S>, time: S) {
        x.target_altitude = c.schedule.command(x.base_target_altitude, time);
        x.target_speed = c.target_speed;
        x.path_angle = x.motion.z_dot.atan2(x.motion.x_dot);
        x.ground_incidence = (x.motion.theta - x.path_angle).wrapped();
        x.mass = c.airframe.mass(&x.systems);
    }

    #[inline(always)]
    fn set_target<S: Real>(x: &mut State<S>, which: usize, target: S) {
        match which {
            0 => x.target_altitude = target,
            _ => x.target_speed = target,
        }
    }

    #[inline(always)]
    fn observe<S: Real>(c: &Coefficients<S>, x: &State<S>, _: S) -> Observation<S, WINDS> {
        let mut wind = [S::from(0.0); WINDS];
        wind.copy_from_slice(&c.weather.at(x.motion.z, &x.gust)[..WINDS]);
        Observation {
            horizontal_speed: x.motion.x_dot,
            altitude: x.motion.z,
            climb_rate: x.motion.z_dot,
            pitch: x.motion.theta,
            pitch_rate: x.motion.theta_dot,
            path_angle: x.path_angle,
            target_altitude: x.target_altitude,
            power: x.systems.power,
            elevator: x.systems.stick,
            target_speed: x.target_speed,
            wind,
        }
    }

    #[inline(always)]
    fn derive_observation<S: Real>(y: &mut Observation<S, WINDS>) {
        y.path_angle = y.climb_rate.atan2(y.horizontal_speed);
    }

    #[inline(always)]
    fn residuals<S: Real>(_: &Coefficients<S>, x: &State<S>) -> Residuals<S> {
        let Motion { z, x_dot, z_dot, .. } = x.motion;
        Residuals {
            altitude_error: z - x.target_altitude,
            ground_speed_error: x_dot.mul_add(x_dot, z_dot.square()).sqrt() - x.target_speed,
        }
    }

    #[inline(always)]
    fn reward<S: Real>(c: &Coefficients<S>, r: &Residuals<S>) -> S {
        let altitude = c.altitude_tracking.score(r.altitude_error);
        if c.speed_weight.equals(0.0).all() {
            return altitude;
        }
        let speed_loss = c.speed_tracking.score(r.ground_speed_error).complement();
        altitude * (c.speed_weight * speed_loss).complement()
    }

    #[inline(always)]
    fn margins<S: Real>(c: &Coefficients<S>, x: &State<S>) -> AltitudeMargins<S> {
        AltitudeMargins::at(x.motion.z, &c.altitudes.safe)
    }
}
