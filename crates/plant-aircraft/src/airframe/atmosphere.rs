//! The standard atmosphere (ISO 2533). Density keeps the troposphere's lapse rate at every height.

use tg_core::prelude::*;

/// K.
const SEA_LEVEL_TEMPERATURE: f64 = 288.15;
/// K/m.
const LAPSE_RATE: f64 = 0.0065;
/// m.
const TROPOPAUSE: f64 = 11_000.0;
/// J/(kg·K).
const GAS_CONSTANT: f64 = 287.05;
/// kg/m³.
const SEA_LEVEL_DENSITY: f64 = 101_325.0 / (GAS_CONSTANT * SEA_LEVEL_TEMPERATURE);
/// Density goes as temperature to this power.
const EXPONENT: f64 = 9.80665 / (GAS_CONSTANT * LAPSE_RATE) - 1.0;
/// The squared speed of sound per kelvin, m²/(s²·K).
const SOUND_PER_KELVIN: f64 = 1.4 * 287.0;

/// The air about one altitude, for the stages of a step that starts there.
#[derive(Clone, Copy, Debug)]
pub struct Layer<S> {
    altitude: S,
    /// kg/m³.
    pub density: S,
    /// The share of its temperature that the air gains per metre of height.
    warming: S,
}

impl<S: Real> Layer<S> {
    /// The air about `altitude` metres.
    #[inline(always)]
    pub fn new(altitude: S) -> Self {
        let warming = S::from(-LAPSE_RATE) / temperature(altitude);
        Self { altitude, density: density(altitude), warming }
    }

    /// The density at `altitude` metres, kg/m³. Over the height that one step covers, four terms
    /// of the binomial series give it to single precision.
    #[inline(always)]
    pub fn density_at(&self, altitude: S) -> S {
        const SECOND: f64 = EXPONENT * (EXPONENT - 1.0) / 2.0;
        const SERIES: [f64; 4] = [1.0, EXPONENT, SECOND, SECOND * (EXPONENT - 2.0) / 3.0];
        if S::DOUBLE {
            return density(altitude);
        }
        ((altitude - self.altitude) * self.warming).polynomial(SERIES) * self.density
    }
}

/// The density of air at `altitude` metres, kg/m³.
#[inline(always)]
pub fn density<S: Real>(altitude: S) -> S {
    let ratio = temperature(altitude) * (1.0 / SEA_LEVEL_TEMPERATURE);
    (ratio.ln() * EXPONENT).exp() * SEA_LEVEL_DENSITY
}

/// The temperature behind the density, K.
#[inline(always)]
fn temperature<S: Real>(altitude: S) -> S {
    altitude.clip(-50_000.0, 40_000.0).mul_add(-LAPSE_RATE, SEA_LEVEL_TEMPERATURE)
}

/// The square of the speed of sound at `altitude` metres, m²/s².
#[inline(always)]
pub fn sound_speed_squared<S: Real>(altitude: S) -> S {
    let at_sea_level = SOUND_PER_KELVIN * SEA_LEVEL_TEMPERATURE;
    altitude.min(TROPOPAUSE).mul_add(-SOUND_PER_KELVIN * LAPSE_RATE, at_sea_level)
}
