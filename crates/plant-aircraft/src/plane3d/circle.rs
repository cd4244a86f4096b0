//! Fly a circle at a held altitude. It starts anticlockwise, but either way round is paid.

use std::f64::consts::TAU;

use tg_core::prelude::*;

use super::flight::{Flight, Level, Panel, Path, Placement, Steepness, flown_alone};
use super::params::{LevelParams, PathParams};
use crate::airframe::Angle;
use crate::spatial::Positions;

parameters! {
    pub struct Params {
        /// The airliner and its altitude.
        level: LevelParams = LevelParams::default(),
        /// The circle.
        path: PathParams = PathParams::default(),
        /// Length of an episode.
        steps: u32 = 300 => ParamSpec::episode_length(),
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
    }

    pub struct Observation<S> {
        panel: Panel<S> => unit("").named(""),
        /// Position from the centre, along x.
        offset_x: S => unit("m").range(-12e3, 12e3),
        /// Position from the centre, along y.
        offset_y: S => unit("m").range(-12e3, 12e3),
        /// Radius of the circle.
        target_radius: S => unit("m").constant().range(8000.0, 12_000.0),
        positions: Positions<S> => unit("").named(""),
    }

    pub struct Residuals<S> {
        /// Altitude less its command.
        altitude_error: S => unit("m").range(-100.0, 100.0),
        /// Distance from the centre less the circle's radius.
        radius_error: S => unit("m").range(-100.0, 100.0),
        steepness: Steepness<S> => unit("").named(""),
    }
}

pub struct Circle;

impl Env for Circle {
    flown_alone!(level.flying);
    const RESET_DRAWS: usize = 4;

    fn coefficients(p: &Params) -> Result<Coefficients<f64>> {
        Ok(Coefficients { level: Level::new(&p.level)?, path: Path::new(&p.path) })
    }

    fn terms(p: &Params) -> Terms {
        let radius = p.path.tracked("radius_error").target("target_radius").adjustable();
        p.level.common.terms(p.steps, vec![p.level.tracked(), radius])
    }

    fn is_noisy(p: &Params) -> bool {
        p.level.common.is_noisy()
    }

    #[inline(always)]
    fn reset<S: Real>(c: &Coefficients<S>, draws: &mut Draws<S>) -> State<S> {
        let (mut flight, placement) = (c.level.start(draws), c.path.place(draws));
        let bearing = Angle::new(draws.uniform() * TAU);
        flight.join(bearing, [placement.radius, S::from(0.0)], [0.0, 1.0]);
        State { flight, placement }
    }

    #[inline(always)]
    fn derive<S: Real>(c: &Coefficients<S>, x: &mut State<S>, _: S) {
        c.level.flying.airliner.derive(&mut x.flight.aircraft);
    }

    #[inline(always)]
    fn set_target<S: Real>(x: &mut State<S>, which: usize, target: S) {
        match which {
            0 => x.flight.target_altitude = target,
            _ => x.placement.radius = target,
        }
    }

    #[inline(always)]
    fn observe<S: Real>(_: &Coefficients<S>, x: &State<S>, _: S) -> Observation<S> {
        let [offset_x, offset_y] = x.flight.offset(&x.placement);
        Observation {
            panel: x.flight.panel(),
            offset_x,
            offset_y,
            target_radius: x.placement.radius,
            positions: x.flight.aircraft.positions(),
        }
    }

    #[inline(always)]
    fn derive_observation<S: Real>(observation: &mut Observation<S>) {
        observation.panel.instruments.derive();
    }

    #[inline(always)]
    fn residuals<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Residuals<S> {
        let [east, north] = x.flight.offset(&x.placement);
        Residuals {
            altitude_error: x.flight.altitude_error(),
            radius_error: east.mul_add(east, north.square()).sqrt() - x.placement.radius,
            steepness: c.path.steepness(&x.placement),
        }
    }

    #[inline(always)]
    fn reward<S: Real>(c: &Coefficients<S>, r: &Residuals<S>) -> S {
        c.level.altitude.score(r.altitude_error) * c.path.score(r.radius_error, &r.steepness)
    }
}
