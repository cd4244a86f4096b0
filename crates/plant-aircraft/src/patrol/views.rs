//! What a follower sees of its lead.

use std::f64::consts::PI;

use tg_core::prelude::*;

use super::geometry::{Frame, Slot, SlotError, dot, length, minus, position, velocity};
use crate::spatial::{Aircraft, Instruments, Positions};

record! {
    pub struct FullObservation<S> {
        own: Instruments<S> => unit("").named(""),
        error: SlotError<S> => unit("").named(""),
        /// Velocity less the lead's, along the lead's track.
        relative_velocity_forward: S => unit("m/s").range(-10.0, 10.0),
        /// Velocity less the lead's, to the lead's right.
        relative_velocity_right: S => unit("m/s").range(-20.0, 20.0),
        /// Climb rate less the lead's.
        relative_velocity_up: S => unit("m/s").range(-20.0, 20.0),
        slot: Slot<S> => unit("").named(""),
        /// The lead's track less its own.
        relative_track: S => unit("rad").range(-0.1, 0.1),
        /// The lead's speed over the ground.
        lead_speed: S => unit("m/s").range(180.0, 250.0),
        positions: Positions<S> => unit("").named(""),
        /// Distance from the slot.
        slot_error: S => unit("m").derived().range(0.0, 150.0),
        /// The target of that distance, which is always zero.
        target_slot_error: S => unit("m").constant().range(0.0, 150.0),
    }

    pub struct BearingObservation<S> {
        own: Instruments<S> => unit("").named(""),
        /// Distance to the lead.
        range: S => unit("m").range(100.0, 400.0),
        /// Bearing of the lead, to the right of its own track.
        azimuth: S => unit("rad").range(-PI / 3.0, PI / 3.0),
        /// Angle of the lead above the horizontal.
        elevation: S => unit("rad").range(-0.6, 0.6),
        slot: Slot<S> => unit("").named(""),
        positions: Positions<S> => unit("").named(""),
        /// A copy of `range`.
        measured_range: S => unit("m").derived().range(100.0, 400.0),
        /// Distance of the slot from the lead. Matching it does not put a follower on the slot.
        slot_range: S => unit("m").constant().range(100.0, 400.0),
    }
}

/// A follower's sensors.
pub trait View: 'static {
    type Observation<S: Real>: Record<S>;

    fn observe<S: Real>(
        own: &Aircraft<S>,
        lead: &Aircraft<S>,
        slot: &Slot<S>,
    ) -> Self::Observation<S>;

    /// As [`Env::derive_observation`].
    fn derive<S: Real>(observation: &mut Self::Observation<S>);
}

/// The lead's position and velocity are known, as over a data link.
pub struct Full;

impl View for Full {
    type Observation<S: Real> = FullObservation<S>;

    #[inline(always)]
    fn observe<S: Real>(
        own: &Aircraft<S>,
        lead: &Aircraft<S>,
        slot: &Slot<S>,
    ) -> FullObservation<S> {
        let (error, lead_velocity) =
            (slot.error(&own.motion, &lead.motion), velocity(&lead.motion));
        let [forward, right, up] =
            Frame::of(&lead.motion).convert(minus(velocity(&own.motion), lead_velocity));
        FullObservation {
            own: own.instruments(),
            error,
            relative_velocity_forward: forward,
            relative_velocity_right: right,
            relative_velocity_up: up,
            slot: *slot,
            relative_track: (lead.track - own.track).wrapped(),
            lead_speed: dot(lead_velocity, lead_velocity).sqrt(),
            positions: own.positions(),
            slot_error: error.distance(),
            target_slot_error: S::from(0.0),
        }
    }

    #[inline(always)]
    fn derive<S: Real>(y: &mut FullObservation<S>) {
        y.own.derive();
        y.slot_error = y.error.distance();
    }
}

/// Only the line of sight to the lead is known, as from a radar.
pub struct Bearing;

impl View for Bearing {
    type Observation<S: Real> = BearingObservation<S>;

    #[inline(always)]
    fn observe<S: Real>(
        own: &Aircraft<S>,
        lead: &Aircraft<S>,
        slot: &Slot<S>,
    ) -> BearingObservation<S> {
        let sight = minus(position(&lead.motion), position(&own.motion));
        let ([ahead, right, up], range) = (Frame::of(&own.motion).convert(sight), length(sight));
        BearingObservation {
            own: own.instruments(),
            range,
            azimuth: right.atan2(ahead),
            elevation: up.atan2(length([ahead, right, S::from(0.0)])),
            slot: *slot,
            positions: own.positions(),
            measured_range: range,
            slot_range: length(slot.place()),
        }
    }

    #[inline(always)]
    fn derive<S: Real>(y: &mut BearingObservation<S>) {
        y.own.derive();
        y.measured_range = y.range;
    }
}
