//! Hold a heading and an altitude.

use std::f64::consts::PI;

use tg_core::prelude::*;

use super::flight::{Flight, Level, Panel, flown_alone};
use super::params::LevelParams;
use crate::spatial::Positions;

/// Just inside a half turn, rad.
#[allow(clippy::approx_constant)]
const WIDEST_HEADING: f64 = 3.14159;

parameters! {
    pub struct Params {
        /// The airliner and its altitude.
        level: LevelParams = LevelParams::default(),
        /// Range of the commanded heading.
        target_heading_range: [f64; 2] = [-WIDEST_HEADING, WIDEST_HEADING] => param("rad").within(-7.0, 7.0),
        /// The reward's floor on heading.
        heading_precision_floor: f64 = 0.0087 => param("rad").positive().source("attitude unit's resolution"),
        /// Length of an episode.
        steps: u32 = 200 => ParamSpec::episode_length(),
    }
}

record! {
    pub struct Coefficients<S> {
        level: Level<S>,
        target_heading: Span<S>,
        heading: Tracking<S>,
    }

    pub struct State<S> {
        flight: Flight<S> => unit("").named(""),
        /// Commanded ground track.
        target_heading: S => unit("rad").constant().range(-PI, PI),
    }

    pub struct Observation<S> {
        panel: Panel<S> => unit("").named(""),
        /// Commanded ground track.
        target_heading: S => unit("rad").constant().range(-PI, PI),
        positions: Positions<S> => unit("").named(""),
    }

    pub struct Residuals<S> {
        /// Altitude less its command.
        altitude_error: S => unit("m").range(-100.0, 100.0),
        /// Ground track less its command, within ±π.
        heading_error: S => unit("rad").range(-PI, PI),
    }
}

pub struct Heading;

impl Env for Heading {
    flown_alone!(level.flying);
    const RESET_DRAWS: usize = 3;

    fn coefficients(p: &Params) -> Result<Coefficients<f64>> {
        Ok(Coefficients {
            level: Level::new(&p.level)?,
            target_heading: Span::new(p.target_heading_range),
            heading: Tracking::new(p.heading_precision_floor, PI),
        })
    }

    fn terms(p: &Params) -> Terms {
        let heading = Tracked::new("heading_error", p.heading_precision_floor, PI)
            .measured("track")
            .target("target_heading")
            .adjustable();
        p.level.common.terms(p.steps, vec![p.level.tracked(), heading])
    }

    fn is_noisy(p: &Params) -> bool {
        p.level.common.is_noisy()
    }

    #[inline(always)]
    fn reset<S: Real>(c: &Coefficients<S>, draws: &mut Draws<S>) -> State<S> {
        State { flight: c.level.start(draws), target_heading: draws.within(&c.target_heading) }
    }

    #[inline(always)]
    fn derive<S: Real>(c: &Coefficients<S>, x: &mut State<S>, _: S) {
        c.level.flying.airliner.derive(&mut x.flight.aircraft);
    }

    #[inline(always)]
    fn set_target<S: Real>(x: &mut State<S>, which: usize, target: S) {
        match which {
            0 => x.flight.target_altitude = target,
            _ => x.target_heading = target,
        }
    }

    #[inline(always)]
    fn observe<S: Real>(_: &Coefficients<S>, x: &State<S>, _: S) -> Observation<S> {
        let positions = x.flight.aircraft.positions();
        Observation { panel: x.flight.panel(), target_heading: x.target_heading, positions }
    }

    #[inline(always)]
    fn derive_observation<S: Real>(observation: &mut Observation<S>) {
        observation.panel.instruments.derive();
    }

    #[inline(always)]
    fn residuals<S: Real>(_: &Coefficients<S>, x: &State<S>) -> Residuals<S> {
        let heading_error = (x.flight.aircraft.track - x.target_heading).wrapped();
        Residuals { altitude_error: x.flight.altitude_error(), heading_error }
    }

    #[inline(always)]
    fn reward<S: Real>(c: &Coefficients<S>, r: &Residuals<S>) -> S {
        c.level.altitude.score(r.altitude_error) * c.heading.score(r.heading_error)
    }
}
