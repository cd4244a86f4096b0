//! The commanded altitude, as a function of the clock and of the episode's base altitude.

use std::f64::consts::TAU;

use tg_core::prelude::*;

use super::params::Params;

pub const HOLD: u32 = 0;
pub const STEPS: u32 = 1;
pub const RAMP: u32 = 2;
pub const SINE: u32 = 3;
pub const CHIRP: u32 = 4;

/// The treads of the staircase, in amplitudes. They repeat.
const LEVELS: [f64; 8] = [0.0, 0.5, 0.1, -0.3, 0.3, -0.5, -0.1, 0.4];
/// How far the command stays from the trips, in amplitudes.
const CLEARANCE: f64 = 0.2;

record! {
    pub struct Schedule<S> {
        /// Which shape. Every lane has the same.
        pattern: S,
        /// m.
        amplitude: S,
        /// What the command is held within, m.
        allowed: Span<S>,
        /// Steps in an episode.
        steps: S,
        /// Treads in an episode.
        treads: S,
        /// Cycles per step at the start.
        frequency: S,
        /// Half the gain in that frequency per step.
        sweep: S,
    }
}

impl Schedule<f64> {
    /// The schedule, unless it leaves no room between the `safe` altitudes.
    pub fn new(params: &Params, safe: &Span<f64>) -> Result<Self> {
        let (p, steps) = (&params.schedule, f64::from(params.steps));
        let amplitude = if p.target_pattern == HOLD { 0.0 } else { p.target_amplitude };
        let most = 0.5 * safe.width() / CLEARANCE;
        let problem = format_args!("must be below {most:.0} m to leave room between the trips");
        require(amplitude < most, "target_amplitude", problem)?;
        let frequency = params.flight.delta_t / p.target_period;
        let growth = if p.target_pattern == CHIRP { p.target_chirp_octaves - 1.0 } else { 0.0 };
        Ok(Self {
            pattern: p.target_pattern.into(),
            amplitude,
            allowed: Span::new([
                safe.low + CLEARANCE * amplitude,
                safe.high - CLEARANCE * amplitude,
            ]),
            steps,
            treads: p.target_steps.into(),
            frequency,
            sweep: frequency * growth / steps,
        })
    }
}

impl<S: Real> Schedule<S> {
    /// The command after `time` steps, m.
    #[inline(always)]
    pub fn command(&self, base: S, time: S) -> S {
        self.allowed.clip(self.excursion(time).mul_add(self.amplitude, base))
    }

    /// The command less the base, in amplitudes.
    #[inline(always)]
    fn excursion(&self, time: S) -> S {
        if self.pattern.at_least(f64::from(SINE)).any() {
            let cycles = time * time.mul_add(self.sweep, self.frequency);
            ((cycles - cycles.nearest()) * TAU).sin_cos().0
        } else if self.pattern.equals(f64::from(RAMP)).any() {
            (time / self.steps).mul_add(2.0, -1.0)
        } else if self.pattern.equals(f64::from(STEPS)).any() {
            let tread = (time * self.treads / self.steps).floor().min(self.treads - 1.0);
            let cycle = LEVELS.len() as f64;
            (tread * (1.0 / cycle)).floor().mul_add(-cycle, tread).lookup(&LEVELS)
        } else {
            S::from(0.0)
        }
    }
}
