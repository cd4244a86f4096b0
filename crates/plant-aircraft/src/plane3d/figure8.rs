//! Follow a figure-8 that rises and falls, so that its two passes over the crossing are apart.

use std::f64::consts::PI;

use tg_core::prelude::*;

use super::flight::{Flight, Flying, Panel, Path, Placement, Steepness, flown_alone};
use super::lemniscate::{Lemniscate, dot};
use super::params::{CommonParams, PathParams};
use crate::airframe::{Angle, SoloParams};
use crate::spatial::{Motion, Positions};

/// Added to the squared distance from the path, m², so that the reward has a slope on the path.
const ROUNDING: f64 = 1e-8;

parameters! {
    pub struct Params {
        /// The airliner.
        common: CommonParams = CommonParams::default(),
        /// Climb rate at the start, which is on the path.
        initial_z_dot: f64 = 0.0 => param("m/s"),
        /// Pitch rate at the start.
        initial_theta_dot: f64 = 0.0 => param("°/s"),
        /// The figure's size.
        path: PathParams = PathParams::default(),
        /// How far the path rises and falls about its mean altitude.
        figure8_altitude_amplitude: f64 = 200.0 => param("m").at_least(0.0),
        /// Range of the direction of the figure's long axis.
        figure8_angle_range: [f64; 2] = [-0.26, 0.26] => param("rad").within(-7.0, 7.0),
        /// Length of an episode.
        steps: u32 = 400 => ParamSpec::episode_length(),
    }
}

record! {
    pub struct Coefficients<S> {
        flying: Flying<S>,
        path: Path<S>,
        amplitude: S,
        orientation: Span<S>,
    }

    pub struct State<S> {
        flight: Flight<S> => unit("").named(""),
        placement: Placement<S> => unit("").named(""),
        /// Direction of the figure's long axis.
        orientation: S => unit("rad").named("target_heading").constant().range(-0.26, 0.26),
        guidance: Guidance<S> => unit("").named("").derived(),
    }

    /// The path where it passes closest to the aircraft.
    pub struct Guidance<S> {
        /// Vector to the path, along x.
        to_path_x: S => unit("m").range(-100.0, 100.0),
        /// Vector to the path, along y.
        to_path_y: S => unit("m").range(-100.0, 100.0),
        /// Vector to the path, upwards.
        to_path_z: S => unit("m").range(-100.0, 100.0),
        /// Direction of the path there, in the sense that the aircraft is flying.
        path_heading: S => unit("rad").range(-PI, PI),
    }

    pub struct Observation<S> {
        panel: Panel<S> => unit("").named(""),
        /// Half the figure's length.
        target_radius: S => unit("m").constant().range(8000.0, 12_000.0),
        guidance: Guidance<S> => unit("").named(""),
        positions: Positions<S> => unit("").named(""),
    }

    pub struct Residuals<S> {
        /// Position less the path's nearest point, along x.
        path_error_x: S => unit("m").range(-100.0, 100.0),
        /// Position less the path's nearest point, along y.
        path_error_y: S => unit("m").range(-100.0, 100.0),
        /// Altitude less that of the path's nearest point.
        path_error_z: S => unit("m").range(-100.0, 100.0),
        steepness: Steepness<S> => unit("").named(""),
    }
}

pub struct Figure8;

impl Env for Figure8 {
    flown_alone!(flying);
    const RESET_DRAWS: usize = 3;

    fn coefficients(p: &Params) -> Result<Coefficients<f64>> {
        let on_the_path = SoloParams {
            initial_altitude_offset_range: [0.0; 2],
            initial_z_dot: p.initial_z_dot,
            initial_theta_dot: p.initial_theta_dot,
            ..SoloParams::default()
        };
        let (flying, amplitude) =
            (Flying::new(&p.common, &on_the_path)?, p.figure8_altitude_amplitude);
        let (safe, mean) = (&flying.altitudes.safe, &flying.altitudes.target);
        let clear = safe.low < mean.low - amplitude && mean.high + amplitude < safe.high;
        let problem = format_args!("= {amplitude} takes the path past `min_alt` or `max_alt`");
        require(clear, "figure8_altitude_amplitude", problem)?;
        let orientation = Span::new(p.figure8_angle_range);
        Ok(Coefficients { flying, path: Path::new(&p.path), amplitude, orientation })
    }

    fn terms(p: &Params) -> Terms {
        let components = ["path_error_x", "path_error_y", "path_error_z"];
        p.common.terms(p.steps, components.map(|residual| p.path.tracked(residual)).into())
    }

    fn is_noisy(p: &Params) -> bool {
        p.common.is_noisy()
    }

    #[inline(always)]
    fn reset<S: Real>(c: &Coefficients<S>, draws: &mut Draws<S>) -> State<S> {
        let altitude = draws.within(&c.flying.altitudes.target);
        let (mut flight, placement) = (c.flying.start((altitude, altitude)), c.path.place(draws));
        let orientation = draws.within(&c.orientation);
        flight.join(Angle::new(orientation), [placement.radius, S::from(0.0)], [0.0, 1.0]);
        State { flight, placement, orientation, guidance: Guidance::zeros() }
    }

    #[inline(always)]
    fn derive<S: Real>(c: &Coefficients<S>, x: &mut State<S>, _: S) {
        c.flying.airliner.derive(&mut x.flight.aircraft);
        let frame = Angle::new(x.orientation);
        let [along, across] = frame.unrotate(x.flight.offset(&x.placement));
        let curve = Lemniscate { radius: x.placement.radius, amplitude: c.amplitude };
        let nearest = curve.nearest([along, across, x.flight.altitude_error()]);

        let [to_path_x, to_path_y] = frame.rotate([nearest.gap[0], nearest.gap[1]]);
        let [tangent_x, tangent_y] = frame.rotate(nearest.tangent);
        let Motion { x_dot, y_dot, .. } = x.flight.aircraft.motion;
        let sense = S::select(tangent_x.mul_add(x_dot, tangent_y * y_dot).below(0.0), -1.0, 1.0);
        let path_heading = (tangent_y * sense).atan2(tangent_x * sense);
        x.guidance = Guidance { to_path_x, to_path_y, to_path_z: nearest.gap[2], path_heading };
    }

    #[inline(always)]
    fn observe<S: Real>(_: &Coefficients<S>, x: &State<S>, _: S) -> Observation<S> {
        Observation {
            panel: x.flight.panel(),
            target_radius: x.placement.radius,
            guidance: x.guidance,
            positions: x.flight.aircraft.positions(),
        }
    }

    #[inline(always)]
    fn derive_observation<S: Real>(observation: &mut Observation<S>) {
        observation.panel.instruments.derive();
    }

    #[inline(always)]
    fn residuals<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Residuals<S> {
        Residuals {
            path_error_x: -x.guidance.to_path_x,
            path_error_y: -x.guidance.to_path_y,
            path_error_z: -x.guidance.to_path_z,
            steepness: c.path.steepness(&x.placement),
        }
    }

    #[inline(always)]
    fn reward<S: Real>(c: &Coefficients<S>, r: &Residuals<S>) -> S {
        let error = [r.path_error_x, r.path_error_y, r.path_error_z];
        c.path.score((dot(error, error) + ROUNDING).sqrt(), &r.steepness)
    }
}
