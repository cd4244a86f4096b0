//! Follows the figure-8 by keeping count of its phase τ, from which its heading, curvature and
//! slope are fed forward. The observed heading is a staircase, and serves only for the first fix.
//! The observed offset ripples with the path's chords, so it is blended with the integrated drift.

use super::{Course, Instruments, PathGains, PathMemory, PathPilot, Profile};
use crate::pid::prelude::*;

parameters! {
    /// Gains.
    pub struct Gains {
        /// The loops that follow a path.
        path: PathGains = PathGains::default(),
        /// How far ahead the curvature is read.
        turn_lead: f64 = 1.8 => param("s").within(0.0, 5.0),
        /// Rate at which the phase is drawn to the one that the path's altitude implies.
        phase_gain: f64 = 0.1 => param("1/s").within(0.005, 0.9),
        /// Time constant with which the offset follows the observed one.
        offset_filter: f64 = 3.0 => param("s").within(2.0, 20.0),
    }
}

record! {
    /// The loops.
    pub struct Coefficients<S> {
        path: PathPilot<S>,
        turn_lead: S,
        /// Phase per metre of altitude that the phase fails to explain, at the steepest point.
        phase_gain: S,
        /// m.
        amplitude: S,
        offset_filter: Lag<S>,
    }

    /// What it reads.
    pub struct Readings<S> {
        instruments: Instruments<S> => unit("").named(""),
        target_altitude: S,
        target_radius: S,
        to_path_x: S,
        to_path_y: S,
        to_path_z: S,
        path_heading: S,
    }

    /// What it remembers.
    pub struct Memory<S> {
        path: PathMemory<S>,
        /// The phase of the nearest point, rad. The episode starts at zero, on a lobe's tip.
        phase: S,
        /// The path's heading there, rad.
        first_heading: S,
        /// The offset to the left of the path, carried half a step ahead, m.
        offset: S,
    }
}

/// The loops of `plane3d_figure8`.
#[derive(Debug)]
pub struct Loops;

impl Law for Loops {
    type Gains = Gains;
    type Coefficients<S: Real> = Coefficients<S>;
    type Readings<S: Real> = Readings<S>;
    type Memory<S: Real> = Memory<S>;
    type Action<S: Real> = [S; 3];
    const SEARCH: Search = Search { episodes: 32, candidates: 4000, travel_cost: 0.06 };

    fn coefficients(gains: &Gains, task: &Task) -> Result<Coefficients<f64>> {
        let path = PathPilot::new(&gains.path, task)?;
        let amplitude = task.params().number("figure8_altitude_amplitude")?;
        // A nearly level path says little of the phase, which is then left to dead reckoning.
        let per_metre = amplitude / (amplitude * amplitude + 100.0);
        let phase_gain = gains.phase_gain * path.pilot.autopilot.delta_t * per_metre;
        let offset_filter = Lag::new(gains.offset_filter, path.pilot.autopilot.delta_t);
        Ok(Coefficients { path, turn_lead: gains.turn_lead, phase_gain, amplitude, offset_filter })
    }

    #[inline(always)]
    fn start<S: Real>(c: &Coefficients<S>, y: &Readings<S>) -> Memory<S> {
        let path = c.path.start(&y.instruments);
        Memory { path, first_heading: y.path_heading, ..Memory::zeros() }
    }

    #[inline(always)]
    fn act<S: Real>(c: &Coefficients<S>, memory: &mut Memory<S>, y: &Readings<S>) -> [S; 3] {
        let (instruments, autopilot) = (&y.instruments, &c.path.pilot.autopilot);
        let air = autopilot.condition(instruments);
        let here = Point::at(memory.phase, y.target_radius);
        let heading = here.sin.atan2(S::from(1.0)).mul_add(3.0, memory.first_heading);
        let (sin_heading, cos_heading) = heading.sin_cos();
        let observed = y.to_path_x * sin_heading - y.to_path_y * cos_heading;
        let drift = instruments.velocity_y * cos_heading - instruments.velocity_x * sin_heading;
        let half_drift = drift * autopilot.delta_t * 0.5;
        memory.offset += half_drift;
        let offset = c.offset_filter.follow(&mut memory.offset, observed);
        memory.offset += half_drift;

        let along =
            instruments.velocity_x.mul_add(cos_heading, instruments.velocity_y * sin_heading);
        let progress = along / (here.curvature * offset).complement().max(0.5);
        let phase_rate = progress * here.phase_per_metre;
        let coming = Point::at(phase_rate.mul_add(c.turn_lead, memory.phase), y.target_radius);
        let course = Course {
            offset,
            heading,
            curvature: here.curvature,
            coming_curvature: coming.curvature,
        };
        let bend = coming.sin * (coming.sin * progress / y.target_radius).square();
        let profile = Profile {
            error: y.to_path_z,
            rate: c.amplitude * here.cos * phase_rate,
            acceleration: c.amplitude * bend * -2.0,
        };

        let rise = instruments.altitude + y.to_path_z - y.target_altitude;
        let correction = (rise - c.amplitude * here.sin) * here.cos * c.phase_gain;
        let midway =
            Point::at(phase_rate.mul_add(autopilot.delta_t * 0.5, memory.phase), y.target_radius);
        let advance = progress * midway.phase_per_metre * autopilot.delta_t;
        memory.phase = (memory.phase + advance + correction).wrapped();
        c.path.fly(&mut memory.path, instruments, &air, profile, course)
    }
}

/// The lemniscate at one phase.
struct Point<S> {
    sin: S,
    cos: S,
    /// Phase per metre along it.
    phase_per_metre: S,
    /// To the left, 1/m.
    curvature: S,
}

impl<S: Real> Point<S> {
    #[inline(always)]
    fn at(phase: S, radius: S) -> Self {
        let (sin, cos) = phase.sin_cos();
        let stretch = sin.mul_add(sin, 1.0).sqrt();
        let curvature = cos * 3.0 / (radius * stretch);
        Self { sin, cos, phase_per_metre: stretch / radius, curvature }
    }
}
