//! What the four tasks share: the aircraft in its weather, its start, and the shapes of the reward.

use tg_core::prelude::*;

use super::params::{CommonParams, LevelParams, PathParams};
use crate::airframe::{Altitudes, Angle, SoloParams};
use crate::spatial::{Aircraft, Airliner, Controls, Gust, GustNoise, Instruments, Weather};

record! {
    /// The coefficients that all four have.
    pub struct Flying<S> {
        airliner: Airliner<S>,
        weather: Weather<S>,
        altitudes: Altitudes<S>,
        /// The aircraft at the origin, before it is placed.
        start: Aircraft<S>,
    }

    /// The coefficients of a task that holds an altitude.
    pub struct Level<S> {
        flying: Flying<S>,
        altitude: Tracking<S>,
    }

    /// The coefficients of a path.
    pub struct Path<S> {
        radius: Span<S>,
        /// One over the distance below which little more is paid, 1/m.
        per_floor: S,
    }

    /// The state that all four have.
    pub struct Flight<S> {
        aircraft: Aircraft<S> => unit("").named(""),
        gust: Gust<S> => unit("").named(""),
        /// Commanded altitude; for the figure-8, its mean.
        target_altitude: S => unit("m").constant().range(2500.0, 8500.0),
    }

    /// Where a path lies.
    pub struct Placement<S> {
        /// The path's centre along x.
        x: S => unit("m").named("target_x").constant(),
        /// The path's centre along y.
        y: S => unit("m").named("target_y").constant(),
        /// Radius of the turns, or half the figure-8's length.
        radius: S => unit("m").named("target_radius").constant().range(8000.0, 12_000.0),
    }

    /// The first eleven observations.
    pub struct Panel<S> {
        instruments: Instruments<S> => unit("").named(""),
        /// Commanded altitude; for the figure-8, its mean.
        target_altitude: S => unit("m").constant().range(2500.0, 8500.0),
    }

    /// How steeply the reward falls with the distance from the path.
    pub struct Steepness<S> {
        /// One over ln(1 + radius / floor), which scales the loss off the path. No action moves it.
        path_steepness: S => unit("").constant(),
    }
}

impl Flying<f64> {
    pub fn new(p: &CommonParams, solo: &SoloParams) -> Result<Self> {
        let mut start = Aircraft::initial(&p.spatial);
        start.motion.y_dot = p.initial_y_dot;
        start.motion.z_dot = solo.initial_z_dot;
        start.motion.theta_dot = solo.initial_theta_dot.to_radians();
        start.motion.phi = p.initial_phi.to_radians();
        start.motion.phi_dot = p.initial_phi_dot.to_radians();
        Ok(Self {
            airliner: Airliner::new(&p.spatial)?,
            weather: Weather::new(&p.spatial)?,
            altitudes: Altitudes::new(&p.spatial.flight, solo)?,
            start,
        })
    }
}

impl<S: Real> Flying<S> {
    /// The start in calm air, commanded to `target_altitude`.
    #[inline(always)]
    pub fn start(&self, (target_altitude, altitude): (S, S)) -> Flight<S> {
        let mut aircraft = self.start;
        aircraft.motion.z = altitude;
        Flight { aircraft, gust: Gust::zeros(), target_altitude }
    }

    /// Moves the gust on, then flies through it.
    #[inline(always)]
    pub fn advance(&self, x: &mut Flight<S>, controls: &Controls<S>, noise: &GustNoise<S>) {
        self.weather.stir(&mut x.gust, noise);
        let wind = self.weather.at(x.aircraft.motion.z, &x.gust);
        self.airliner.step(&mut x.aircraft, controls, &wind);
    }
}

impl Level<f64> {
    pub fn new(p: &LevelParams) -> Result<Self> {
        let flying = Flying::new(&p.common, &p.solo)?;
        let altitude = Tracking::new(p.precision_floor, flying.altitudes.safe.width());
        Ok(Self { flying, altitude })
    }
}

impl<S: Real> Level<S> {
    /// The start off the commanded altitude, from two draws.
    #[inline(always)]
    pub fn start(&self, draws: &mut Draws<S>) -> Flight<S> {
        self.flying.start(self.flying.altitudes.draw(draws))
    }
}

impl Path<f64> {
    pub fn new(p: &PathParams) -> Self {
        let per_floor = 1.0 / p.position_precision_floor;
        Self { radius: Span::new(p.target_radius_range), per_floor }
    }
}

impl<S: Real> Path<S> {
    /// A path about the origin, from one draw.
    #[inline(always)]
    pub fn place(&self, draws: &mut Draws<S>) -> Placement<S> {
        Placement { radius: draws.within(&self.radius), ..Placement::zeros() }
    }

    /// The steepness that makes the reward zero one radius from the path.
    #[inline(always)]
    pub fn steepness(&self, placement: &Placement<S>) -> Steepness<S> {
        let envelope = (placement.radius * self.per_floor).max(1e-3);
        Steepness { path_steepness: (envelope + 1.0).ln().recip() }
    }

    /// The reward for a signed `distance` from the path, m.
    #[inline(always)]
    pub fn score(&self, distance: S, steepness: &Steepness<S>) -> S {
        let per_log = -steepness.path_steepness.abs();
        Tracking { per_floor: self.per_floor, per_log }.score(distance)
    }
}

impl<S: Real> Flight<S> {
    /// Puts the aircraft at `position`, flying in the unit `direction` at its present speed. Both
    /// are given in a frame turned by `frame`.
    #[inline(always)]
    pub fn join(&mut self, frame: Angle<S>, position: [S; 2], direction: [f64; 2]) {
        let m = &mut self.aircraft.motion;
        let speed = m.x_dot.mul_add(m.x_dot, m.y_dot.square()).sqrt();
        [m.x, m.y] = frame.rotate(position);
        [m.x_dot, m.y_dot] = frame.rotate([speed * direction[0], speed * direction[1]]);
    }

    /// The aircraft's position from the centre of a path, m.
    #[inline(always)]
    pub fn offset(&self, placement: &Placement<S>) -> [S; 2] {
        [self.aircraft.motion.x - placement.x, self.aircraft.motion.y - placement.y]
    }

    #[inline(always)]
    pub fn altitude_error(&self) -> S {
        self.aircraft.motion.z - self.target_altitude
    }

    #[inline(always)]
    pub fn panel(&self) -> Panel<S> {
        Panel { instruments: self.aircraft.instruments(), target_altitude: self.target_altitude }
    }
}

/// The items of `Env` that the four tasks have alike, given the path to their [`Flying`]. It takes
/// the task's records from the module that it is used in.
macro_rules! flown_alone {
    ($($flying:ident).+) => {
        type Params = Params;
        type Coefficients<S: Real> = Coefficients<S>;
        type State<S: Real> = State<S>;
        type Action<S: Real> = crate::spatial::Controls<S>;
        type Noise<S: Real> = crate::spatial::GustNoise<S>;
        type Observation<S: Real> = Observation<S>;
        type Residuals<S: Real> = Residuals<S>;
        type Margins<S: Real> = crate::airframe::AltitudeMargins<S>;

        #[inline(always)]
        fn advance<S: Real>(
            c: &Coefficients<S>,
            x: &mut State<S>,
            controls: &Self::Action<S>,
            noise: &Self::Noise<S>,
            _: S,
        ) {
            c.$($flying).+.advance(&mut x.flight, controls, noise);
        }

        #[inline(always)]
        fn margins<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Self::Margins<S> {
            Self::Margins::at(x.flight.aircraft.motion.z, &c.$($flying).+.altitudes.safe)
        }
    };
}
pub(super) use flown_alone;
