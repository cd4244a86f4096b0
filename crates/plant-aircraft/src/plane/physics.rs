//! Rigid-body motion in the plane of x and z, and the air that it moves through.

use tg_core::prelude::*;

use super::params::Params;
use crate::airframe::{Airflow, Airframe, Held, LINEAR_LIMIT, Systems, Wind, integrate};

record! {
    pub struct Motion<S> {
        /// Distance flown. Nothing depends on it.
        x: S => unit("m").range(0.0, 280e3),
        /// Altitude.
        z: S => unit("m").range(2500.0, 8500.0),
        /// Horizontal ground speed.
        x_dot: S => unit("m/s").range(170.0, 260.0),
        /// Climb rate.
        z_dot: S => unit("m/s").range(-50.0, 50.0),
        /// Pitch, nose up. It is never wrapped.
        theta: S => unit("rad").range(-0.25, 0.25),
        /// Pitch rate.
        theta_dot: S => unit("rad/s").range(-0.25, 0.25),
    }

    pub struct Gust<S> {
        /// Horizontal gust.
        x: S => unit("m/s").named("gust_x").range(-15.0, 15.0),
        /// Upward gust.
        z: S => unit("m/s").named("gust_z").range(-15.0, 15.0),
    }

    pub struct Noise<S> {
        /// Drives the continuous gusts along x and z.
        turbulence: [S; 2],
        /// Below `impulse_prob`, that component is kicked.
        chance: [S; 2] => unit("").uniform(),
        /// The size of that kick.
        impulse: [S; 2],
    }

    pub struct Weather<S> {
        wind: Wind<S>,
        impulse_chance: S,
        /// 1/√Δt, since a kick does not grow with the step as continuous noise does.
        impulse_scale: S,
        /// 1 if a gust acts one step after it is drawn.
        lookahead: S,
    }
}

/// Flies for one step under `controls`, throttle then stick, through a `wind` in m/s.
///
/// It is out of line, so that it is compiled once whether or not the wind is observed.
#[inline(never)]
pub fn fly<S: Real>(
    airframe: &Airframe<S>,
    motion: &mut Motion<S>,
    systems: &mut Systems<S>,
    controls: [S; 2],
    wind: [S; 2],
) {
    S::compiled(
        #[inline(always)]
        || {
            let Motion { x, z, x_dot, z_dot, theta, theta_dot } = *motion;
            let (mut position, mut velocity) = ([x, z, theta], [x_dot, z_dot, theta_dot]);
            let held =
                airframe.actuate(systems, controls, z, airflow(velocity, wind).speed_squared);
            integrate(
                &mut position,
                &mut velocity,
                airframe.substep,
                #[inline(always)]
                |position, velocity| accelerations(airframe, &held, position, velocity, wind),
            );
            let ([x, z, theta], [x_dot, z_dot, theta_dot]) = (position, velocity);
            *motion = Motion { x, z, x_dot, z_dot, theta, theta_dot };
        },
    );
}

/// The accelerations along x, along z and in pitch.
#[inline(always)]
pub fn accelerations<S: Real>(
    airframe: &Airframe<S>,
    held: &Held<S>,
    [_, z, theta]: [S; 3],
    velocity: [S; 3],
    wind: [S; 2],
) -> [S; 3] {
    let a = airframe.accelerations(held, airflow(velocity, wind), z, [theta, velocity[2]], 1.0);
    [a.forward.clip(-LINEAR_LIMIT, LINEAR_LIMIT), a.up.clip(-LINEAR_LIMIT, LINEAR_LIMIT), a.pitch]
}

#[inline(always)]
fn airflow<S: Real>([x_dot, z_dot, _]: [S; 3], wind: [S; 2]) -> Airflow<S> {
    let (forward, up) = (x_dot - wind[0], z_dot - wind[1]);
    Airflow { forward, up, speed_squared: forward.mul_add(forward, up.square()) }
}

impl Weather<f64> {
    pub fn new(p: &Params) -> Result<Self> {
        Ok(Self {
            wind: Wind::new(&p.flight.wind, p.flight.delta_t)?,
            impulse_chance: p.impulse_prob,
            impulse_scale: p.flight.delta_t.sqrt().recip(),
            lookahead: p.wind_lookahead.into(),
        })
    }
}

impl<S: Real> Weather<S> {
    /// Moves `gust` on by one step, and returns the gust that acts during that step.
    #[inline(always)]
    pub fn stir(&self, gust: &mut Gust<S>, noise: &Noise<S>) -> Gust<S> {
        let before = *gust;
        gust.x = self.wind.next_gust(gust.x, self.forcing(noise, 0));
        gust.z = self.wind.next_gust(gust.z, self.forcing(noise, 1));
        let mut acting = *gust;
        acting.replace_where(self.lookahead.above(0.0), &before);
        acting
    }

    /// The whole wind at `altitude` metres, m/s.
    #[inline(always)]
    pub fn at(&self, altitude: S, gust: &Gust<S>) -> [S; 2] {
        [self.wind.along_x.at(altitude) + gust.x, self.wind.updraught + gust.z]
    }

    #[inline(always)]
    fn forcing(&self, noise: &Noise<S>, axis: usize) -> S {
        let kicked = noise.chance[axis].below(self.impulse_chance);
        let kick = S::select(kicked, noise.impulse[axis] * self.impulse_scale, 0.0);
        S::select(self.impulse_chance.above(0.0), kick, noise.turbulence[axis])
    }
}
