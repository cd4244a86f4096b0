//! The airliner that every aircraft task flies: a wing, a tailplane, an elevator and two engines.
//!
//! A step calls [`Airframe::actuate`] once, then passes [`Airframe::accelerations`] to [`integrate`].

mod aerofoil;
mod altitudes;
mod angle;
pub mod atmosphere;
mod engine;
mod params;
mod stages;
#[cfg(test)]
mod tests;
mod wind;

use std::f64::consts::PI;

use aerofoil::prandtl_glauert;
pub use aerofoil::{Aerofoil, Compressibility};
pub use altitudes::{AltitudeMargins, Altitudes};
pub use angle::Angle;
use angle::Small;
use atmosphere::Layer;
pub use engine::{Actuator, Engine};
pub use params::{AerofoilParams, BodyParams, EngineParams, FlightParams, SoloParams, WindParams};
pub use stages::{SUBSTEPS, integrate};
use tg_core::prelude::*;
pub use wind::{Shear, Wind};

/// The elevator's deflection at action 1, rad.
pub const ELEVATOR_TRAVEL: f64 = 15.0 * PI / 180.0;
/// The limit on acceleration along each axis, m/s².
pub const LINEAR_LIMIT: f64 = 100.0;
/// The limit on acceleration about each axis, rad/s².
pub const ANGULAR_LIMIT: f64 = 1.5;
/// The tail's incidence less the wing's, rad.
const TAIL_RIGGING: f64 = -3.0 * PI / 180.0;
/// The airspeed, m/s, and air density, kg/m³, at which the step size is checked for stability:
/// cruise at 3000 m, where the modes are fastest in normal flight.
pub(crate) const DESIGN_POINT: (f64, f64) = (230.0, 0.909);

record! {
    /// What a step needs of the airliner's parameters.
    pub struct Airframe<S> {
        /// The section of all three surfaces.
        aerofoil: Aerofoil<S>,
        /// The engines.
        engine: Engine<S>,
        /// How the elevator follows the stick.
        elevator: Actuator<S>,
        /// Areas of the wing, the tailplane and the elevator, m².
        areas: [S; 3],
        /// Each area times its arm ahead of the centre of gravity, over the pitch inertia, m/kg.
        leverage: [S; 3],
        /// Distance of the tail behind the centre of gravity, m.
        tail_arm: S,
        /// Mass without fuel, kg.
        dry_mass: S,
        /// m/s².
        gravity: S,
        /// Length of an RK4 substep, s.
        substep: S,
    }

    /// The engines, the elevator and the tanks.
    pub struct Systems<S> {
        /// Engine setting, which lags the throttle.
        power: S => unit("").range(0.0, 1.0),
        /// Elevator deflection, which lags the stick. Positive pitches up.
        stick: S => unit("rad").range(-ELEVATOR_TRAVEL, ELEVATOR_TRAVEL),
        /// Fuel left.
        fuel: S => unit("kg").range(17_000.0, 19_100.0),
    }
}

/// The velocity through the air, in the vertical plane that holds it.
#[derive(Clone, Copy, Debug)]
pub struct Airflow<S> {
    /// Its horizontal part, m/s.
    pub forward: S,
    /// Its vertical part, m/s.
    pub up: S,
    /// The sum of their squares, m²/s².
    pub speed_squared: S,
}

/// What stays fixed through the stages of one step.
#[derive(Clone, Copy, Debug)]
pub struct Held<S> {
    /// Thrust over mass, m/s².
    pub thrust: S,
    /// One over the mass, 1/kg.
    pub per_mass: S,
    /// The elevator's deflection, rad.
    pub stick: S,
    /// The air at the step's start.
    pub air: Layer<S>,
}

/// What the surfaces, the engines and gravity do to the aircraft at one instant.
#[derive(Clone, Copy, Debug)]
pub struct Accelerations<S> {
    /// Horizontally along the airflow, before [`LINEAR_LIMIT`], m/s².
    pub forward: S,
    /// Upwards, before [`LINEAR_LIMIT`], m/s².
    pub up: S,
    /// Nose up, rad/s².
    pub pitch: S,
    /// The whole lift over the mass, m/s².
    pub lift: S,
    /// Dynamic pressure, Pa.
    pub pressure: S,
    /// One over the airspeed, s/m.
    pub per_speed: S,
}

impl Airframe<f64> {
    /// The airframe, unless its masses or its step size cannot be run.
    pub fn new(p: &FlightParams) -> Result<Self> {
        let (body, fuel) = (&p.body, p.engine.initial_fuel_quantity);
        let problem = format_args!("must be above `initial_fuel_quantity` = {fuel}");
        require(body.initial_mass > fuel, "initial_mass", problem)?;
        let areas = [body.wings_surface, body.stabilizer_surface, body.elevator_surface];
        let tail_arm = body.moment_arm_stabilizer;
        let arms = [body.moment_arm_wings, -tail_arm, -tail_arm];
        let airframe = Self {
            aerofoil: Aerofoil::new(&p.aerofoil),
            engine: Engine::new(&p.engine, p.delta_t)?,
            elevator: Actuator::new("stick_response_rate", body.stick_response_rate, p.delta_t)?,
            areas,
            leverage: [0, 1, 2].map(|surface| areas[surface] * arms[surface] / body.pitch_inertia),
            tail_arm,
            dry_mass: body.initial_mass - fuel,
            gravity: body.gravity,
            substep: p.delta_t / SUBSTEPS as f64,
        };
        let mode = "the pitch mode, which `I` and the tail set,";
        require_stable(p.delta_t, SUBSTEPS, airframe.pitch_mode_rate(), mode)?;
        Ok(airframe)
    }

    /// An upper estimate of the pitch mode's rate at the design point, 1/s.
    fn pitch_mode_rate(&self) -> f64 {
        let (speed, density) = DESIGN_POINT;
        let mach_gain = 1.4;
        let force_slope = 0.5 * density * speed * speed * self.aerofoil.lift_slope * mach_gain;
        let [wing, tailplane, elevator] = self.leverage;
        let stiffness = force_slope * (wing + tailplane + elevator).abs();
        let damping = -force_slope * (tailplane + elevator) * self.tail_arm / speed;
        1.1 * stiffness.sqrt().max(damping)
    }
}

impl Systems<f64> {
    /// The systems at the start of an episode.
    pub fn initial(p: &FlightParams) -> Self {
        let (stick, fuel) = (p.initial_stick.to_radians(), p.engine.initial_fuel_quantity);
        Self { power: p.initial_power, stick, fuel }
    }
}

impl<S: Real> Airframe<S> {
    /// Steps the engines, the elevator and the tanks under a `throttle` and a `stick` in ±1.
    /// The thrust is that of the new setting in the air of the step's start.
    #[inline(always)]
    pub fn actuate(
        &self,
        systems: &mut Systems<S>,
        [throttle, stick]: [S; 2],
        altitude: S,
        airspeed_squared: S,
    ) -> Held<S> {
        systems.power = self.engine.follow(systems.power, throttle);
        systems.stick = self.elevator.follow(systems.stick, stick * ELEVATOR_TRAVEL);
        let mach_squared = airspeed_squared / atmosphere::sound_speed_squared(altitude);
        let air = Layer::new(altitude);
        let running = self.engine.thrust(systems.power, air.density, mach_squared);
        let thrust = S::select(systems.fuel.above(0.0), running, 0.0);
        let per_mass = self.mass(systems).recip();
        systems.fuel = self.engine.burn(systems.fuel, thrust);
        Held { thrust: thrust * per_mass, per_mass, stick: systems.stick, air }
    }

    /// The all-up mass, kg.
    #[inline(always)]
    pub fn mass(&self, systems: &Systems<S>) -> S {
        self.dry_mass + systems.fuel
    }

    /// The accelerations at a pitch of `theta` rad and a pitch rate of `theta_dot` rad/s.
    /// `upright` is the share of the lift that stays in the vertical plane: the cosine of the bank.
    #[inline(always)]
    pub fn accelerations(
        &self,
        held: &Held<S>,
        flow: Airflow<S>,
        altitude: S,
        [theta, theta_dot]: [S; 2],
        upright: impl Into<S>,
    ) -> Accelerations<S> {
        let per_speed = flow.speed_squared.max(1e-6).sqrt().recip();
        let mach_squared = flow.speed_squared / atmosphere::sound_speed_squared(altitude);
        let nose = Angle::new(theta);
        let [along_chord, above_chord] = nose.unrotate([flow.forward, flow.up]);
        let [lift, drag, pitch] = self.surfaces(Onset {
            chordwise: [along_chord, -above_chord],
            swing: theta_dot * self.tail_arm,
            per_speed,
            mach_squared,
            stick: held.stick,
        });
        let pressure = held.air.density_at(altitude) * (flow.speed_squared * 0.5);
        let (loading, upright) = (pressure * held.per_mass, lift * upright.into());
        let per_flow = loading * per_speed;
        let backwards = drag.mul_add(flow.forward, upright * flow.up);
        let upwards = (-drag).mul_add(flow.up, upright * flow.forward);
        Accelerations {
            forward: (-backwards).mul_add(per_flow, held.thrust * nose.cos),
            up: upwards.mul_add(per_flow, held.thrust.mul_add(nose.sin, -self.gravity)),
            pitch: (pitch * pressure).clip(-ANGULAR_LIMIT, ANGULAR_LIMIT),
            lift: lift * loading,
            pressure,
            per_speed,
        }
    }

    /// The surfaces' lift, drag and pitch acceleration, each per unit of dynamic pressure.
    ///
    /// In normal flight every angle is small, and mostly no shock has formed. Each of the two allows
    /// a shorter way to the same bits.
    #[inline(always)]
    fn surfaces(&self, onset: Onset<S>) -> [S; 3] {
        if S::DOUBLE {
            return self.surfaces_anywhere(onset);
        }
        let (aerofoil, [wing, swing]) = (&self.aerofoil, onset.angles());
        let incidences = onset.incidences(wing.series, swing.series);
        let widest = incidences[0].abs().max(incidences[1].abs()).max(incidences[2].abs());
        let small = wing.holds & swing.holds & widest.below(aerofoil.linear_range);
        let (mut sums, gain) = ([S::from(-0.0); 3], prandtl_glauert(onset.mach_squared));
        if (small & gain.below(aerofoil.subcritical_gain)).all() {
            for surface in 0..3 {
                self.add(
                    &mut sums,
                    surface,
                    aerofoil.subcritical_forces(incidences[surface], gain),
                );
            }
        } else if small.all() {
            let mach = aerofoil.at_mach(onset.mach_squared);
            for surface in 0..3 {
                self.add(&mut sums, surface, aerofoil.linear_forces(incidences[surface], &mach));
            }
        } else {
            std::hint::cold_path();
            sums = self.surfaces_anywhere(onset);
        }
        sums
    }

    /// The same at any angles.
    #[inline(never)]
    fn surfaces_anywhere(&self, onset: Onset<S>) -> [S; 3] {
        S::compiled(
            #[inline(always)]
            || {
                let (mach, [wing, swing]) =
                    (self.aerofoil.at_mach(onset.mach_squared), onset.angles());
                let incidences = onset.incidences(wing.anywhere(), swing.anywhere());
                let mut sums = [S::from(-0.0); 3];
                for surface in 0..3 {
                    self.add(&mut sums, surface, self.aerofoil.forces(incidences[surface], &mach));
                }
                sums
            },
        )
    }

    /// Adds the coefficients of one surface to the sums of [`Airframe::surfaces`].
    #[inline(always)]
    fn add(&self, sums: &mut [S; 3], surface: usize, [lift, drag, normal]: [S; 3]) {
        sums[0] = lift.mul_add(self.areas[surface], sums[0]);
        sums[1] = drag.mul_add(self.areas[surface], sums[1]);
        sums[2] = normal.mul_add(self.leverage[surface], sums[2]);
    }
}

/// How the air meets the surfaces.
#[derive(Clone, Copy)]
struct Onset<S> {
    /// The velocity through the air, along the chord and below it, m/s.
    chordwise: [S; 2],
    /// The tail's speed downwards as the aircraft pitches, m/s. It is what damps pitch.
    swing: S,
    /// One over the airspeed, s/m.
    per_speed: S,
    mach_squared: S,
    /// The elevator's deflection, rad.
    stick: S,
}

impl<S: Real> Onset<S> {
    /// The wing's incidence, and what the swing adds to the tail's.
    #[inline(always)]
    fn angles(&self) -> [Small<S>; 2] {
        [Small::of(self.chordwise, self.per_speed), Small::of_slope(self.swing * self.per_speed)]
    }

    /// The incidences of the wing, the tailplane and the elevator, rad.
    #[inline(always)]
    fn incidences(&self, wing: S, swing: S) -> [S; 3] {
        let tail = swing + TAIL_RIGGING;
        [wing, wing + tail, wing + (tail - self.stick)]
    }
}
