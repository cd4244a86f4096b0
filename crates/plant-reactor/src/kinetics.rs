//! Point kinetics with six groups of delayed neutrons:
//!
//! ```text
//! dn/dt = (ρ − β)/Λ·n + Σ λᵢ·Cᵢ        dCᵢ/dt = βᵢ/Λ·n − λᵢ·Cᵢ
//! ```
//!
//! They are stiff, so they advance by TR-BDF2 with the reactivity ρ held. With γ = 2 − √2 both of
//! its stages are a backward Euler solve over τ = γ·h/2. Eliminating the precursors from each
//! leaves one division and constant weights.

use std::f64::consts::SQRT_2;

use tg_core::prelude::*;

pub const GROUPS: usize = 6;
/// βᵢ of thermal fission in U-235 (Keepin, 1965).
pub const FRACTIONS: [f64; GROUPS] = [2.15e-4, 1.424e-3, 1.274e-3, 2.568e-3, 7.48e-4, 2.73e-4];
/// λᵢ of the same groups, 1/s.
pub const DECAY_RATES: [f64; GROUPS] = [0.0124, 0.0305, 0.111, 0.301, 1.14, 3.01];

const GAMMA: f64 = 2.0 - SQRT_2;
/// The first stage ends at twice its solve less the start. So the right-hand side of the second
/// is this much of the first solve, and the rest of the start.
const FROM_SOLVE: f64 = 2.0 / (GAMMA * (2.0 - GAMMA));
const FROM_START: f64 = 1.0 - FROM_SOLVE;

record! {
    pub struct Neutrons<S> {
        /// Power, as a share of rated.
        power: S => unit("").named("n").range(0.2, 1.1),
        /// Precursors of each delayed group, on the scale of the power.
        precursors: [S; GROUPS] => unit("").named("C").range(0.0, 500.0),
    }

    /// The weights of one group.
    pub struct Group<S> {
        /// What its precursors add to the right-hand side of each solve.
        emission: [S; 2],
        /// The share of its precursors that outlasts the step.
        survival: S,
        /// The precursors left by a unit of power in each solve.
        birth: [S; 2],
    }

    pub struct Kinetics<S> {
        groups: [Group<S>; GROUPS],
        /// What divides each right-hand side at zero reactivity.
        divisor: S,
        /// −τ/Λ: what a unit of reactivity adds to the divisor.
        per_reactivity: S,
        /// What the first solve's power adds to the second's right-hand side.
        carry: S,
    }
}

/// β, the share of neutrons that are delayed.
pub fn delayed_fraction() -> f64 {
    FRACTIONS.iter().sum()
}

/// The precursors that are steady at unit power.
pub fn steady_precursors(generation_time: f64) -> [f64; GROUPS] {
    std::array::from_fn(|group| FRACTIONS[group] / (DECAY_RATES[group] * generation_time))
}

impl Kinetics<f64> {
    /// The weights for steps of `h` seconds.
    pub fn new(generation_time: f64, h: f64) -> Self {
        let tau = 0.5 * GAMMA * h;
        let per_reactivity = -tau / generation_time;
        let mut kinetics =
            Self { divisor: 1.0, per_reactivity, carry: FROM_SOLVE, ..Self::zeros() };
        for index in 0..GROUPS {
            let kept = 1.0 / (1.0 + tau * DECAY_RATES[index]);
            let (emitted, born) = (1.0 - kept, kept * tau * FRACTIONS[index] / generation_time);
            let handed_on = FROM_SOLVE * kept + FROM_START;
            kinetics.groups[index] = Group {
                emission: [emitted, emitted * handed_on],
                survival: kept * handed_on,
                birth: [kept * FROM_SOLVE * born, born],
            };
            kinetics.divisor += born;
            kinetics.carry += FROM_SOLVE * emitted * born;
        }
        kinetics
    }
}

impl<S: Real> Kinetics<S> {
    /// Takes one step. Returns the power at its start, at its inner stage and at its end.
    #[inline(always)]
    pub fn advance(&self, x: &mut Neutrons<S>, reactivity: S) -> [S; 3] {
        let start = x.power;
        let gain = reactivity.mul_add(self.per_reactivity, self.divisor).recip();
        let mut sources = [start, start * FROM_START];
        for index in 0..GROUPS {
            let emission = self.groups[index].emission;
            sources[0] = x.precursors[index].mul_add(emission[0], sources[0]);
            sources[1] = x.precursors[index].mul_add(emission[1], sources[1]);
        }
        let solved = sources[0] * gain;
        x.power = solved.mul_add(self.carry, sources[1]) * gain;
        for index in 0..GROUPS {
            let Group { survival, birth, .. } = self.groups[index];
            let earlier = solved.mul_add(birth[0], x.precursors[index] * survival);
            x.precursors[index] = x.power.mul_add(birth[1], earlier);
        }
        [start, solved.mul_add(2.0, -start), x.power]
    }
}
