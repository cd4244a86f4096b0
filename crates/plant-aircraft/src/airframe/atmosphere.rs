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

/// Within `SERIES_REACH` of this altitude, m, a series gives the density to single precision.
const SERIES_ALTITUDE: f64 = 7000.0;
const SERIES_REACH: f64 = 8000.0;
/// The density there, kg/m³.
const SERIES_DENSITY: f64 = 0.5895012910290676;

/// The first terms of (1 + x) to the power `EXPONENT`.
const fn binomial<const N: usize>() -> [f64; N] {
    let (mut terms, mut power) = ([1.0; N], 1);
    while power < N {
        terms[power] = terms[power - 1] * (EXPONENT + 1.0 - power as f64) / power as f64;
        power += 1;
    }
    terms
}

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
        if S::DOUBLE {
            return density(altitude);
        }
        ((altitude - self.altitude) * self.warming).polynomial(const { binomial::<4>() })
            * self.density
    }
}

/// The density of air at `altitude` metres, kg/m³.
#[inline(always)]
pub fn density<S: Real>(altitude: S) -> S {
    let above = altitude - SERIES_ALTITUDE;
    let warming = above * (-LAPSE_RATE / temperature(SERIES_ALTITUDE));
    let series = warming.polynomial(const { binomial::<7>() }) * SERIES_DENSITY;
    let near = above.abs().below(if S::DOUBLE { 0.0 } else { SERIES_REACH });
    if near.all() {
        return series;
    }
    std::hint::cold_path();
    let ratio = temperature(altitude) * (1.0 / SEA_LEVEL_TEMPERATURE);
    S::select(near, series, (ratio.ln() * EXPONENT).exp() * SEA_LEVEL_DENSITY)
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
