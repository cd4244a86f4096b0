//! The multi-agent patrol. Each wingman keeps station from its own observations alone, and the
//! lead holds its commands and its first speed with the same loops.

use super::{Gains, Instruments, Memory, Profile, Wingman, full_view, velocity};
use crate::pid::prelude::*;

/// The lead turns no harder than this, m/s², which leaves its wingmen room to follow.
const LEAD_TURN: f64 = 2.0;

record! {
    /// What the lead reads.
    pub struct LeadReadings<S> {
        own: Instruments<S> => unit("").named(""),
        target_altitude: S,
        target_heading: S,
    }

    /// What the team reads.
    pub struct Readings<S, const K: usize> {
        lead: LeadReadings<S>,
        wingman: [full_view::Readings<S>; K],
    }

    /// What each aircraft remembers.
    pub struct Memories<S, const K: usize> {
        lead: Memory<S>,
        wingman: [Memory<S>; K],
    }

    /// Each aircraft's three actions.
    pub struct Actions<S, const K: usize> {
        lead: [S; 3],
        wingman: [[S; 3]; K],
    }
}

/// The loops of `multi_agent_patrol` with `K` wingmen.
#[derive(Debug)]
pub struct Loops<const K: usize>;

impl<const K: usize> Law for Loops<K> {
    type Gains = Gains;
    type Coefficients<S: Real> = Wingman<S>;
    type Readings<S: Real> = Readings<S, K>;
    type Memory<S: Real> = Memories<S, K>;
    type Action<S: Real> = Actions<S, K>;
    const SEARCH: Search = Search { episodes: 16, candidates: 500, ..Search::DEFAULT };

    fn coefficients(gains: &Gains, task: &Task) -> Result<Wingman<f64>> {
        Wingman::new(gains, task)
    }

    #[inline(always)]
    fn start<S: Real>(c: &Wingman<S>, y: &Readings<S, K>) -> Memories<S, K> {
        let lead = c.start(&y.lead.own, velocity(&y.lead.own));
        let mut wingman = [lead; K];
        for index in 0..K {
            wingman[index] = full_view::Loops::start(c, &y.wingman[index]);
        }
        Memories { lead, wingman }
    }

    #[inline(always)]
    fn act<S: Real>(
        c: &Wingman<S>,
        memory: &mut Memories<S, K>,
        y: &Readings<S, K>,
    ) -> Actions<S, K> {
        let mut actions = Actions { lead: lead(c, &mut memory.lead, &y.lead), ..Actions::zeros() };
        for index in 0..K {
            actions.wingman[index] = follow(c, &mut memory.wingman[index], &y.wingman[index]);
        }
        actions
    }
}

/// Out of line, like [`lead`], so that the four sizes of team share it.
#[inline(never)]
fn follow<S: Real>(c: &Wingman<S>, memory: &mut Memory<S>, y: &full_view::Readings<S>) -> [S; 3] {
    S::compiled(
        #[inline(always)]
        || full_view::Loops::act(c, memory, y),
    )
}

#[inline(never)]
fn lead<S: Real>(c: &Wingman<S>, memory: &mut Memory<S>, y: &LeadReadings<S>) -> [S; 3] {
    S::compiled(
        #[inline(always)]
        || {
            let (own, air) = (&y.own, c.autopilot.condition(&y.own));
            let profile = Profile::level(y.target_altitude, own);
            let (errors, share) =
                ([c.cruise_speed - air.speed, profile.error], air.speed / c.cruise_speed);
            let throttle =
                c.throttle.act(&mut memory.throttle, (&c.autopilot, &air), own.power, errors);
            let up = c.climb.acceleration(&memory.autopilot, own.climb_rate, share, profile);
            let drift = air.level_speed * (y.target_heading - own.track).wrapped();
            let left = (c.side.position_gain * drift).clip(-LEAD_TURN, LEAD_TURN);
            let [elevator, aileron] = c.autopilot.steer(&mut memory.autopilot, own, &air, up, left);
            [throttle, elevator, aileron]
        },
    )
}
