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

/// Within `SERIES_REACH` metres of this altitude, a series gives density to single precision.
const SERIES_CENTRE: f64 = 6000.0;
const SERIES_REACH: f64 = 7500.0;
const CENTRE_TEMPERATURE: f64 = SEA_LEVEL_TEMPERATURE - LAPSE_RATE * SERIES_CENTRE;
/// The binomial series of (1 + x)^`EXPONENT`.
const SERIES: [f64; 8] = {
    let (mut terms, mut power) = ([1.0; 8], 1);
    while power < terms.len() {
        terms[power] = terms[power - 1] * (EXPONENT + 1.0 - power as f64) / power as f64;
        power += 1;
    }
    terms
};

/// The density of air at `altitude` metres, kg/m³.
#[inline(always)]
pub fn density<S: Real>(altitude: S) -> S {
    if S::DOUBLE {
        return power_law(altitude);
    }
    let height = altitude - SERIES_CENTRE;
    let at_centre = SEA_LEVEL_DENSITY * (CENTRE_TEMPERATURE / SEA_LEVEL_TEMPERATURE).powf(EXPONENT);
    let series = (height * (-LAPSE_RATE / CENTRE_TEMPERATURE)).polynomial(SERIES) * at_centre;
    let near = height.abs().below(SERIES_REACH);
    if near.all() { series } else { S::select(near, series, power_law(altitude)) }
}

#[inline(always)]
fn power_law<S: Real>(altitude: S) -> S {
    let cooling = altitude.clip(-50_000.0, 40_000.0) * (LAPSE_RATE / SEA_LEVEL_TEMPERATURE);
    (cooling.complement().ln() * EXPONENT).exp() * SEA_LEVEL_DENSITY
}

/// The square of the speed of sound at `altitude` metres, m²/s².
#[inline(always)]
pub fn sound_speed_squared<S: Real>(altitude: S) -> S {
    let at_sea_level = SOUND_PER_KELVIN * SEA_LEVEL_TEMPERATURE;
    altitude.min(TROPOPAUSE).mul_add(-SOUND_PER_KELVIN * LAPSE_RATE, at_sea_level)
}
