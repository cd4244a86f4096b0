//! Where one aircraft is relative to another.

use tg_core::prelude::*;

use crate::spatial::Motion;

/// Added under the root of a distance, m², so that it has a slope at zero.
const ROUNDING: f64 = 1e-8;

record! {
    /// A place that moves with the lead and turns with its track.
    pub struct Slot<S> {
        /// Distance of the slot behind the lead.
        back: S => unit("m").named("slot_back").constant().range(150.0, 360.0),
        /// Distance of the slot to the lead's right.
        right: S => unit("m").named("slot_right").constant().range(-260.0, 260.0),
        /// Height of the slot above the lead.
        up: S => unit("m").named("slot_up").constant().range(-60.0, 60.0),
    }

    /// A follower's position less its slot's.
    pub struct SlotError<S> {
        /// Distance behind the slot.
        back_error: S => unit("m").range(-120.0, 120.0),
        /// Distance to the right of the slot.
        right_error: S => unit("m").range(-120.0, 120.0),
        /// Height above the slot.
        up_error: S => unit("m").range(-120.0, 120.0),
    }
}

/// Level axes along an aircraft's ground track.
#[derive(Clone, Copy)]
pub struct Frame<S> {
    /// The cosine of the track.
    pub cos: S,
    /// Its sine.
    pub sin: S,
}

impl<S: Real> Frame<S> {
    #[inline(always)]
    pub fn of(m: &Motion<S>) -> Self {
        let per_speed = m.x_dot.mul_add(m.x_dot, m.y_dot.square()).max(1e-12).sqrt().recip();
        Self { cos: m.x_dot * per_speed, sin: m.y_dot * per_speed }
    }

    /// Turns components along x, y and z into forward, right and up, and also back again.
    #[inline(always)]
    pub fn convert(&self, [x, y, z]: [S; 3]) -> [S; 3] {
        [x.mul_add(self.cos, y * self.sin), x.mul_add(self.sin, -(y * self.cos)), z]
    }
}

impl<S: Real> Slot<S> {
    /// Its place relative to the lead: forward, right and up, m.
    #[inline(always)]
    pub fn place(&self) -> [S; 3] {
        [-self.back, self.right, self.up]
    }

    /// How far `follower` is from this slot of `lead`.
    #[inline(always)]
    pub fn error(&self, follower: &Motion<S>, lead: &Motion<S>) -> SlotError<S> {
        let relative = Frame::of(lead).convert(minus(position(follower), position(lead)));
        let [ahead, right_error, up_error] = minus(relative, self.place());
        SlotError { back_error: -ahead, right_error, up_error }
    }
}

impl<S: Real> SlotError<S> {
    /// The straight distance, m.
    #[inline(always)]
    pub fn distance(&self) -> S {
        length([self.back_error, self.right_error, self.up_error])
    }
}

#[inline(always)]
pub fn position<S: Real>(m: &Motion<S>) -> [S; 3] {
    [m.x, m.y, m.z]
}

#[inline(always)]
pub fn velocity<S: Real>(m: &Motion<S>) -> [S; 3] {
    [m.x_dot, m.y_dot, m.z_dot]
}

#[inline(always)]
pub fn minus<S: Real>(a: [S; 3], b: [S; 3]) -> [S; 3] {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
pub fn dot<S: Real>(a: [S; 3], b: [S; 3]) -> S {
    a[0].mul_add(b[0], a[1].mul_add(b[1], a[2] * b[2]))
}

#[inline(always)]
pub fn length<S: Real>(vector: [S; 3]) -> S {
    (dot(vector, vector) + ROUNDING).sqrt()
}

/// The least distance between two aircraft while the gap between them moves straight from
/// `before` to `after`, m.
#[inline(always)]
pub fn closest_approach<S: Real>(before: [S; 3], mut after: [S; 3]) -> S {
    let back = minus(before, after);
    // The distance is least at this share of the way back, so the share's own slope adds nothing.
    let share = (-dot(after, back) / dot(back, back).max(ROUNDING)).clip(0.0, 1.0).frozen();
    tg_core::integrate::add_scaled(&mut after, &back, share);
    length(after)
}
