//! What follows from the time of day: occupancy, the sun and the outdoor cycle.

use std::f64::consts::TAU;

use tg_core::prelude::*;

use super::params::Params;
use super::physics::Forcing;

const SECONDS_PER_DAY: f64 = 86_400.0;
/// The sun is a half sine wave from this hour to twelve hours later.
const SUNRISE_HOUR: f64 = 7.0;
const WARMEST_HOUR: f64 = 15.0;

record! {
    /// The hand of a 24-hour clock.
    pub struct Hand<S> {
        /// Sine of the time of day.
        sine: S => unit("").named("clock_sine").range(-1.0, 1.0),
        /// Cosine of the time of day.
        cosine: S => unit("").named("clock_cosine").range(-1.0, 1.0),
    }

    pub struct Day<S> {
        steps: S,
        radians_per_step: S,
        /// The hand one step after midnight.
        tick: Hand<S>,
        /// The hand at the sun's height.
        brightest: Hand<S>,
        /// The hand at the warmest hour, times the amplitude of the outdoor cycle.
        warmest: Hand<S>,
        /// The occupied period, in steps from midnight.
        occupied: Span<S>,
        outdoor_mean: S,
        /// W.
        solar_peak: S,
        occupied_gain: S,
        unoccupied_gain: S,
    }
}

impl Hand<f64> {
    fn at(hour: f64, length: f64) -> Self {
        let (sine, cosine) = (TAU * hour / 24.0).sin_cos();
        Self { sine: length * sine, cosine: length * cosine }
    }
}

impl<S: Real> Hand<S> {
    /// The cosine of the angle between two hands, times their lengths.
    #[inline(always)]
    fn along(&self, other: &Self) -> S {
        self.cosine.mul_add(other.cosine, self.sine * other.sine)
    }
}

impl Day<f64> {
    pub fn new(p: &Params) -> Result<Self> {
        let (start, end) = (p.occupied_start_h, p.occupied_end_h);
        Span::between("occupied_start_h", start, "occupied_end_h", end)?;
        Ok(Self {
            steps: SECONDS_PER_DAY / p.delta_t,
            radians_per_step: TAU * p.delta_t / SECONDS_PER_DAY,
            tick: Hand::at(p.delta_t / 3600.0, 1.0),
            brightest: Hand::at(SUNRISE_HOUR + 6.0, 1.0),
            warmest: Hand::at(WARMEST_HOUR, p.outdoor_amplitude),
            occupied: Span::new([start, end].map(|hour| hour * 3600.0 / p.delta_t)),
            outdoor_mean: p.outdoor_mean,
            solar_peak: p.solar_peak * p.window_area * p.g_window,
            occupied_gain: p.floor_area * p.gain_occupied,
            unoccupied_gain: p.floor_area * p.gain_unoccupied,
        })
    }
}

impl<S: Real> Day<S> {
    /// The steps since midnight. A reciprocal could round midnight onto the wrong step.
    #[inline(always)]
    fn since_midnight(&self, time: S) -> S {
        (time / self.steps).floor().mul_add(-self.steps, time)
    }

    #[inline(always)]
    pub fn is_occupied(&self, time: S) -> S::Mask {
        let step = self.since_midnight(time);
        step.at_least(self.occupied.low) & step.below(self.occupied.high)
    }

    #[inline(always)]
    pub fn hand(&self, time: S) -> Hand<S> {
        let (sine, cosine) = (self.since_midnight(time) * self.radians_per_step).sin_cos();
        Hand { sine, cosine }
    }

    /// The `hand` a step earlier, which is cheaper than a second sine and cosine.
    #[inline(always)]
    pub fn turned_back(&self, hand: &Hand<S>) -> Hand<S> {
        let sine = hand.sine.mul_add(self.tick.cosine, -hand.cosine * self.tick.sine);
        Hand { sine, cosine: hand.along(&self.tick) }
    }

    /// The sunshine as a share of its peak.
    #[inline(always)]
    pub fn sunshine(&self, hand: &Hand<S>) -> S {
        hand.along(&self.brightest).max(0.0)
    }

    /// The forcing while the weather is `drift` kelvin above its daily cycle.
    #[inline(always)]
    pub fn forcing(&self, hand: &Hand<S>, occupied: S::Mask, drift: S) -> Forcing<S> {
        Forcing {
            outdoor: self.outdoor_mean + drift + hand.along(&self.warmest),
            internal: S::select(occupied, self.occupied_gain, self.unoccupied_gain),
            solar: self.solar_peak * self.sunshine(hand),
        }
    }
}
