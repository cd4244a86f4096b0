//! Random streams: ChaCha8, keyed by seed, lane, episode and purpose.

mod chacha;
mod lane_streams;

pub use lane_streams::{KEY_ROWS, LaneStreams, ResetDraws};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::number::{Lanes, Words};
use crate::{F32, Mask, Real, Span};

/// Which episode of which lane a draw belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Key {
    /// The user's seed.
    pub seed: u64,
    /// The lane, under a seed that a batch shares; otherwise 0.
    pub lane: u32,
    /// How many episodes came before this one since seeding.
    pub episode: u32,
}

/// What a stream is for. Each has its own, so that using one never shifts another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The initial state.
    Reset,
    /// The plant's disturbances.
    Process,
    /// The noise of the sensors.
    Sensor,
    /// Their bias, their drift and the noise of their first reading.
    SensorStart = 5,
    /// Randomised parameters.
    Randomisation = 3,
    /// Anything outside the plant: planners, tuners, bootstraps.
    Other = 4,
}

impl Key {
    /// The first episode of a single environment seeded with `seed`.
    pub fn new(seed: u64) -> Self {
        Self { seed, lane: 0, episode: 0 }
    }

    /// The stream of this episode for `purpose`.
    pub fn stream(self, purpose: Purpose) -> Stream {
        let mut bytes = [0; 32];
        let words = self.words().into_iter().chain([purpose as u32]);
        for (bytes, word) in bytes.chunks_exact_mut(4).zip(words) {
            bytes.copy_from_slice(&word.to_le_bytes());
        }
        Stream(ChaCha8Rng::from_seed(bytes))
    }

    /// Its value in each of a block's key rows.
    pub fn words(self) -> [u32; KEY_ROWS] {
        [self.seed as u32, (self.seed >> 32) as u32, self.lane, self.episode]
    }

    pub(crate) fn from_words([low, high, lane, episode]: [u32; KEY_ROWS]) -> Self {
        Self { seed: u64::from(low) | u64::from(high) << 32, lane, episode }
    }
}

/// One stream, drawn from one number at a time. A batch's lanes get the same numbers.
#[derive(Clone, Debug)]
pub struct Stream(ChaCha8Rng);

impl Stream {
    /// A stream for [`Purpose::Other`].
    pub fn new(seed: u64) -> Self {
        Key::new(seed).stream(Purpose::Other)
    }

    /// A draw that is uniform on (0, 1), with 23 random bits.
    pub fn uniform(&mut self) -> f64 {
        uniform::<F32>(self.0.next_u32()).0.into()
    }

    /// A draw that is uniform between `low` and `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.uniform()
    }

    /// A standard normal draw.
    pub fn normal(&mut self) -> f64 {
        let uniform = F32::from(self.uniform());
        F32::compiled(
            #[inline(always)]
            || normal(uniform).0.into(),
        )
    }

    /// A whole number below `count`, each equally likely.
    pub fn index(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }
}

/// The draws that one reset may take, in any mix of kinds.
#[derive(Debug)]
pub struct Draws<'a, S> {
    uniforms: &'a [S],
    taken: usize,
}

impl<'a, S: Real> Draws<'a, S> {
    /// The most that a reset can take.
    pub const MAX: usize = 64;

    /// Draws made from these uniforms on (0, 1), of which a reset takes `Env::RESET_DRAWS`.
    #[inline(always)]
    pub fn new(uniforms: &'a [S]) -> Self {
        Self { uniforms, taken: 0 }
    }

    /// Uniform on (0, 1). Past the last draw it is NaN, which [`Task::new`](crate::Task) refuses.
    #[inline(always)]
    pub fn uniform(&mut self) -> S {
        self.taken += 1;
        if self.taken > self.uniforms.len() {
            f64::NAN.into()
        } else {
            self.uniforms[self.taken - 1]
        }
    }

    /// Uniform over `span`.
    #[inline(always)]
    pub fn within(&mut self, span: &Span<S>) -> S {
        span.at(self.uniform().mul_add(2.0, -1.0))
    }

    /// Standard normal.
    #[inline(always)]
    pub fn normal(&mut self) -> S {
        normal(self.uniform())
    }
}

/// The midpoint of one of 2²³ equal cells of (0, 1), chosen by the high bits of `words`.
#[inline(always)]
fn uniform<S: Lanes>(words: S::Words) -> S {
    S::from_words(words.right(9) | S::Words::splat(1f32.to_bits())) - (1.0 - 0.5f64.powi(24))
}

/// The standard normal quantile of `uniform`, to 1e-6, out to the ±5.3 that 23 bits reach.
///
/// The form is that of Giles, "Approximating the erfinv function" (2010); the fits are minimax.
#[inline(always)]
pub fn normal<S: Real>(uniform: S) -> S {
    let w = -(uniform * uniform.complement() * 4.0).ln();
    let mut stretch = (w - 2.5).polynomial([
        2.123313567,
        3.488026599e-1,
        -5.908170970e-3,
        -1.773010156e-3,
        3.091502028e-4,
        -6.217992738e-6,
        -4.990565211e-6,
        4.861039344e-7,
        4.035463508e-8,
    ]);
    let in_tail = w.above(5.0);
    if in_tail.any() {
        std::hint::cold_path();
        let tail = (w.sqrt() - 3.0).polynomial([
            4.006434363,
            1.416580994,
            1.334926533e-2,
            -1.077830676e-2,
            8.112599690e-3,
            -5.200068006e-3,
            1.917524109e-3,
            1.475198622e-4,
            -2.898812935e-4,
        ]);
        stretch = S::select(in_tail, tail, stretch);
    }
    stretch * uniform.mul_add(2.0, -1.0)
}

#[cfg(test)]
mod tests;
