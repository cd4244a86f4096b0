//! What the scored and the multi-agent tasks share: how a formation starts, flies, pays and trips.

use tg_core::prelude::*;
use tg_core::random::normal;

use super::geometry::{Frame, Slot, SlotError, closest_approach, length, minus, position};
use super::params::FormationParams;
use crate::airframe::AltitudeMargins;
use crate::spatial::{Aircraft, Airliner, Controls, Gust, Weather};

/// How often the followers' start is drawn before they are put on their slots instead.
const SPAWN_ATTEMPTS: usize = 2;

record! {
    pub struct Formation<S> {
        airliner: Airliner<S>,
        weather: Weather<S>,
        /// From the ground to the ceiling, m.
        safe: Span<S>,
        tracking: Tracking<S>,
        /// −1 / (2 · tolerance²), 1/rad².
        alignment: S,
        max_slot_error: S,
        min_separation: S,
        spawn_noise: S,
        altitudes: Span<S>,
        headings: Span<S>,
        initial: Aircraft<S>,
    }

    pub struct Follower<S> {
        aircraft: Aircraft<S> => unit("").named(""),
        /// Least distance, during the last step, to any aircraft before it in the formation.
        closest_approach: S => unit("m").derived().range(0.0, 400.0),
    }

    pub struct FollowerResiduals<S> {
        slot: SlotError<S> => unit("").named(""),
        /// Its track less the lead's.
        track_error: S => unit("rad").range(-0.1, 0.1),
    }

    pub struct FollowerMargins<S> {
        altitude: AltitudeMargins<S> => unit("").named(""),
        /// It passes within `min_separation` of another aircraft.
        collision: S => unit("m"),
        /// Its distance from the slot reaches `max_slot_error`.
        formation_lost: S => unit("m"),
    }
}

/// The first state of a formation.
pub struct Start<S, const FOLLOWERS: usize> {
    pub lead: Aircraft<S>,
    pub heading: S,
    pub followers: [Follower<S>; FOLLOWERS],
}

/// The draws that [`Formation::start`] takes.
pub const fn start_draws(followers: usize) -> usize {
    2 + SPAWN_ATTEMPTS * 3 * followers
}

impl FormationParams {
    /// The three errors of the follower whose residuals start with `prefix`, given the
    /// observations of its slot.
    pub fn tracked(&self, prefix: &str, targets: [&'static str; 3]) -> [Tracked; 3] {
        std::array::from_fn(|axis| {
            let residual = format!("{prefix}{}_error", ["back", "right", "up"][axis]);
            let tracked = Tracked::new(residual, self.slot_precision_floor, self.max_slot_error);
            tracked.target(targets[axis]).adjustable()
        })
    }
}

impl Formation<f64> {
    pub fn new(p: &FormationParams) -> Result<Self> {
        let flight = &p.spatial.flight;
        Ok(Self {
            airliner: Airliner::new(&p.spatial)?,
            weather: Weather::new(&p.spatial)?,
            safe: flight.safe_altitudes()?,
            tracking: Tracking::new(p.slot_precision_floor, p.max_slot_error),
            alignment: -0.5 / p.heading_tolerance.powi(2),
            max_slot_error: p.max_slot_error,
            min_separation: p.min_separation,
            spawn_noise: p.follower_spawn_noise,
            altitudes: Span::new(flight.target_altitude_range),
            headings: Span::new(p.target_heading_range),
            initial: Aircraft::initial(&p.spatial),
        })
    }

    /// Refuses slots whose `nearest` distance to another aircraft, m, is a collision.
    pub fn require_clear(&self, nearest: f64) -> Result<()> {
        let problem = format_args!("must be below {nearest:.1} m, the closest that slots can lie");
        require(self.min_separation < nearest, "min_separation", problem)
    }
}

impl<S: Real> Formation<S> {
    /// The lead on its commands, and a follower near each of `slots`, clear of every trip.
    #[inline(always)]
    pub fn start<const K: usize>(&self, slots: &[Slot<S>; K], draws: &mut Draws<S>) -> Start<S, K> {
        let (altitude, heading) = (draws.within(&self.altitudes), draws.within(&self.headings));
        let (sin, cos) = heading.sin_cos();
        let mut lead = self.initial;
        let speed = lead.motion.x_dot;
        (lead.motion.x_dot, lead.motion.y_dot, lead.motion.z) =
            (speed * cos, speed * sin, altitude);

        let mut places = [[S::from(0.0); 3]; K];
        for index in 0..K {
            places[index] = Frame { cos, sin }.convert(slots[index].place());
        }
        self.scatter(&mut places, altitude, draws);
        let mut followers = [Follower { aircraft: lead, closest_approach: S::from(0.0) }; K];
        for index in 0..K {
            let ([x, y, up], motion) = (places[index], &mut followers[index].aircraft.motion);
            (motion.x, motion.y, motion.z) = (x, y, altitude + up);
            followers[index].closest_approach = nearest(&places, index);
        }
        Start { lead, heading, followers }
    }

    /// Moves `places`, which are relative to a lead at `altitude`, by the spawn noise. A draw that
    /// meets a trip is made again.
    #[inline(always)]
    fn scatter<const K: usize>(&self, places: &mut [[S; 3]; K], altitude: S, draws: &mut Draws<S>) {
        let mut pending = altitude.equals(altitude);
        for _ in 0..SPAWN_ATTEMPTS {
            let mut drawn = *places;
            drawn.for_each_mut(
                #[inline(always)]
                |_, draw: &mut S| *draw = draws.uniform(),
            );
            if !pending.any() {
                continue;
            }
            let mut clear = pending;
            for index in 0..K {
                for axis in 0..3 {
                    let offset = normal(drawn[index][axis]);
                    drawn[index][axis] = offset.mul_add(self.spawn_noise, places[index][axis]);
                }
                let z = altitude + drawn[index][2];
                clear = clear
                    & nearest(&drawn, index).above(self.min_separation)
                    & length(minus(drawn[index], places[index])).below(self.max_slot_error)
                    & z.above(self.safe.low)
                    & z.below(self.safe.high);
            }
            places.replace_where(clear, &drawn);
            pending = pending & !clear;
        }
    }

    /// Flies the lead and the followers for one step, all through the same `gust`.
    #[inline(always)]
    pub fn fly<const K: usize>(
        &self,
        (lead, lead_controls): (&mut Aircraft<S>, &Controls<S>),
        (followers, controls): (&mut [Follower<S>; K], &[Controls<S>; K]),
        gust: &Gust<S>,
    ) {
        let before = places(lead, followers);
        self.airliner.step(lead, lead_controls, &self.weather.at(lead.motion.z, gust));
        for index in 0..K {
            let aircraft = &mut followers[index].aircraft;
            let wind = self.weather.at(aircraft.motion.z, gust);
            self.airliner.step(aircraft, &controls[index], &wind);
        }
        let after = places(lead, followers);
        for index in 0..K {
            let mut least = closest_approach(before[index], after[index]);
            for other in 0..index {
                let gaps = [minus(before[index], before[other]), minus(after[index], after[other])];
                least = least.min(closest_approach(gaps[0], gaps[1]));
            }
            followers[index].closest_approach = least;
        }
    }

    /// Fills in the derived fields of `aircraft`. It is out of line, since it serves up to five.
    #[inline(never)]
    pub fn derive(&self, aircraft: &mut Aircraft<S>) {
        S::compiled(
            #[inline(always)]
            || self.airliner.derive(aircraft),
        );
    }

    /// A follower's reward: for nearness to its slot, times a factor for flying parallel.
    #[inline(always)]
    pub fn reward(&self, r: &FollowerResiduals<S>) -> S {
        self.tracking.score(r.slot.distance()) * (r.track_error.square() * self.alignment).exp()
    }

    #[inline(always)]
    pub fn margins(
        &self,
        follower: &Follower<S>,
        lead: &Aircraft<S>,
        slot: &Slot<S>,
    ) -> FollowerMargins<S> {
        let motion = &follower.aircraft.motion;
        FollowerMargins {
            altitude: AltitudeMargins::at(motion.z, &self.safe),
            collision: follower.closest_approach - self.min_separation,
            formation_lost: self.max_slot_error - slot.error(motion, &lead.motion).distance(),
        }
    }
}

impl<S: Real> Follower<S> {
    #[inline(always)]
    pub fn residuals(&self, lead: &Aircraft<S>, slot: &Slot<S>) -> FollowerResiduals<S> {
        FollowerResiduals {
            slot: slot.error(&self.aircraft.motion, &lead.motion),
            track_error: (self.aircraft.track - lead.track).wrapped(),
        }
    }
}

/// Each follower's position less the lead's.
#[inline(always)]
pub fn places<S: Real, const K: usize>(
    lead: &Aircraft<S>,
    followers: &[Follower<S>; K],
) -> [[S; 3]; K] {
    let mut places = [[S::from(0.0); 3]; K];
    for index in 0..K {
        places[index] = minus(position(&followers[index].aircraft.motion), position(&lead.motion));
    }
    places
}

/// The distance from one of `places` to the lead or to an earlier place, whichever is least.
#[inline(always)]
fn nearest<S: Real>(places: &[[S; 3]], index: usize) -> S {
    let mut least = length(places[index]);
    for other in 0..index {
        least = least.min(length(minus(places[index], places[other])));
    }
    least
}
