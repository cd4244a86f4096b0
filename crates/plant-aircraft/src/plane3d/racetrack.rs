//! Fly a holding pattern clockwise at a held altitude: two straight legs and two half circles.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use tg_core::prelude::*;

use super::flight::{Flight, Level, Panel, Path, Placement, Steepness, flown_alone};
use super::params::{LevelParams, PathParams};
use crate::airframe::Angle;
use crate::spatial::Positions;

/// Half a straight leg, in turn radii.
const HALF_LEG: f64 = 2.0;
/// Added to the distance from a turn's centre before dividing by it, m.
const CENTRE_GUARD: f64 = 1e-6;

parameters! {
    pub struct Params {
        /// The airliner and its altitude.
        level: LevelParams = LevelParams::default(),
        /// The pattern.
        path: PathParams = PathParams::default(),
        /// Length of an episode.
        steps: u32 = 650 => ParamSpec::episode_length(),
    }
}

record! {
    pub struct Coefficients<S> {
        level: Level<S>,
        path: Path<S>,
    }

    pub struct State<S> {
        flight: Flight<S> => unit("").named(""),
        placement: Placement<S> => unit("").named(""),
        /// Direction of the leg that the episode starts on.
        orientation: S => unit("rad").named("target_heading").constant().range(0.0, TAU),
        /// Distance outside the pattern.
        outside: S => unit("m").derived().range(-100.0, 100.0),
        guidance: Guidance<S> => unit("").named("").derived(),
    }

    /// The pattern as it runs past the aircraft.
    pub struct Guidance<S> {
        /// Distance to the left of the pattern, which is its outside.
        cross_track: S => unit("m").range(-100.0, 100.0),
        /// Direction of the pattern at its nearest point.
        path_heading: S => unit("rad").range(-PI, PI),
        /// Curvature there: zero on a leg, and negative in the turns, which are to the right.
        path_curvature: S => unit("1/m").range(-1.25e-4, 0.0),
    }

    pub struct Observation<S> {
        panel: Panel<S> => unit("").named(""),
        /// Position from the centre, along x.
        offset_x: S => unit("m").range(-36e3, 36e3),
        /// Position from the centre, along y.
        offset_y: S => unit("m").range(-36e3, 36e3),
        /// Radius of the turns. A leg is four times as long.
        target_radius: S => unit("m").constant().range(8000.0, 12_000.0),
        /// Direction of the leg that the episode starts on.
        orientation: S => unit("rad").constant().range(0.0, TAU),
        positions: Positions<S> => unit("").named(""),
        guidance: Guidance<S> => unit("").named("").derived(),
    }

    pub struct Residuals<S> {
        /// Altitude less its command.
        altitude_error: S => unit("m").range(-100.0, 100.0),
        /// Distance outside the pattern.
        cross_track_error: S => unit("m").range(-100.0, 100.0),
        steepness: Steepness<S> => unit("").named(""),
    }
}

/// The distance outside the pattern and the guidance, at `offset` from its centre.
///
/// The pattern is every point one radius from its spine, the line between the turns' centres.
#[inline(always)]
fn locate<S: Real>(offset: [S; 2], radius: S, orientation: S) -> (S, Guidance<S>) {
    let [along, across] = Angle::new(orientation).unrotate(offset);
    let half_leg = radius * HALF_LEG;
    let beyond = along - along.clip(-half_leg, half_leg);
    let from_spine = beyond.mul_add(beyond, across.square()).sqrt();
    let turning = along.abs().above(half_leg);
    let guard = S::select(turning, from_spine / (from_spine + CENTRE_GUARD), 1.0);
    let guidance = Guidance {
        cross_track: from_spine - radius * guard,
        path_heading: (orientation + across.atan2(beyond) - FRAC_PI_2).wrapped(),
        path_curvature: S::select(turning, -radius.recip(), 0.0),
    };
    (from_spine - radius, guidance)
}

pub struct Racetrack;

impl Env for Racetrack {
    flown_alone!(level.flying);
    const RESET_DRAWS: usize = 5;

    fn coefficients(p: &Params) -> Result<Coefficients<f64>> {
        Ok(Coefficients { level: Level::new(&p.level)?, path: Path::new(&p.path) })
    }

    fn terms(p: &Params) -> Terms {
        let cross_track = p.path.tracked("cross_track_error").measured("cross_track");
        p.level.common.terms(p.steps, vec![p.level.tracked(), cross_track])
    }

    fn is_noisy(p: &Params) -> bool {
        p.level.common.is_noisy()
    }

    #[inline(always)]
    fn reset<S: Real>(c: &Coefficients<S>, draws: &mut Draws<S>) -> State<S> {
        let (mut flight, placement) = (c.level.start(draws), c.path.place(draws));
        let orientation = draws.uniform() * TAU;
        let along = draws.uniform().mul_add(2.0 * HALF_LEG, -HALF_LEG) * placement.radius;
        flight.join(Angle::new(orientation), [along, placement.radius], [1.0, 0.0]);
        State { flight, placement, orientation, ..State::zeros() }
    }

    #[inline(always)]
    fn derive<S: Real>(c: &Coefficients<S>, x: &mut State<S>, _: S) {
        c.level.flying.airliner.derive(&mut x.flight.aircraft);
        (x.outside, x.guidance) =
            locate(x.flight.offset(&x.placement), x.placement.radius, x.orientation);
    }

    #[inline(always)]
    fn set_target<S: Real>(x: &mut State<S>, _: usize, target: S) {
        x.flight.target_altitude = target;
    }

    #[inline(always)]
    fn observe<S: Real>(_: &Coefficients<S>, x: &State<S>, _: S) -> Observation<S> {
        let [offset_x, offset_y] = x.flight.offset(&x.placement);
        Observation {
            panel: x.flight.panel(),
            offset_x,
            offset_y,
            target_radius: x.placement.radius,
            orientation: x.orientation,
            positions: x.flight.aircraft.positions(),
            guidance: x.guidance,
        }
    }

    #[inline(always)]
    fn derive_observation<S: Real>(y: &mut Observation<S>) {
        y.panel.instruments.derive();
        y.guidance = locate([y.offset_x, y.offset_y], y.target_radius, y.orientation).1;
    }

    #[inline(always)]
    fn residuals<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Residuals<S> {
        Residuals {
            altitude_error: x.flight.altitude_error(),
            cross_track_error: x.outside,
            steepness: c.path.steepness(&x.placement),
        }
    }

    #[inline(always)]
    fn reward<S: Real>(c: &Coefficients<S>, r: &Residuals<S>) -> S {
        c.level.altitude.score(r.altitude_error) * c.path.score(r.cross_track_error, &r.steepness)
    }
}
