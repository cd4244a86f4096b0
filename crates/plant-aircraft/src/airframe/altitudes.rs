//! The altitudes that an episode is commanded to, starts at and trips at.

use tg_core::prelude::*;

use super::{FlightParams, SoloParams};

record! {
    /// The altitudes of an aircraft that flies alone, m.
    pub struct Altitudes<S> {
        /// From the ground to the ceiling.
        safe: Span<S>,
        /// Where the commanded altitude is drawn from.
        target: Span<S>,
        /// Where the start less the command is drawn from.
        offset: Span<S>,
        /// What the start is held within.
        start: Span<S>,
    }

    /// The distance to each altitude trip.
    pub struct AltitudeMargins<S> {
        /// The altitude falls to `min_alt`.
        ground_contact: S => unit("m"),
        /// The altitude rises to `max_alt`.
        ceiling: S => unit("m"),
    }
}

impl FlightParams {
    /// The altitudes between the trips, which must hold every commanded one.
    pub fn safe_altitudes(&self) -> Result<Span<f64>> {
        let safe = Span::between("min_alt", self.min_alt, "max_alt", self.max_alt)?;
        safe.require_inside("target_altitude_range", self.target_altitude_range, "the trips")?;
        Ok(safe)
    }
}

impl Altitudes<f64> {
    /// The altitudes, unless an episode could start on a trip.
    pub fn new(flight: &FlightParams, solo: &SoloParams) -> Result<Self> {
        let safe = flight.safe_altitudes()?;
        let (target, [low, high]) =
            (Span::new(flight.target_altitude_range), solo.initial_altitude_range);
        let offset = Span::new(solo.initial_altitude_offset_range);
        let start = Span::new([low.min(target.low), high.max(target.high)]);
        let reached = [start.clip(target.low + offset.low), start.clip(target.high + offset.high)];
        safe.require_inside("initial_altitude_range", reached, "the trips")?;
        Ok(Self { safe, target, offset, start })
    }
}

impl<S: Real> Altitudes<S> {
    /// The commanded altitude and the initial one, from two draws.
    #[inline(always)]
    pub fn draw(&self, draws: &mut Draws<S>) -> (S, S) {
        let target = draws.within(&self.target);
        (target, self.start.clip(target + draws.within(&self.offset)))
    }
}

impl<S: Real> AltitudeMargins<S> {
    /// The margins at `altitude`, within the `safe` span.
    #[inline(always)]
    pub fn at(altitude: S, safe: &Span<S>) -> Self {
        Self { ground_contact: altitude - safe.low, ceiling: safe.high - altitude }
    }
}
