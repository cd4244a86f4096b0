//! The scored tasks: one follower behind a scripted lead.

use std::array::{from_mut, from_ref};
use std::marker::PhantomData;

use tg_core::prelude::*;

use super::formation::{Follower, FollowerMargins, FollowerResiduals, Formation, start_draws};
use super::geometry::Slot;
use super::lead::{Autopilot, Clock, LEGS, Lead};
use super::params::Params;
use super::views::View;
use crate::airframe::AltitudeMargins;
use crate::spatial::{Controls, Gust, GustNoise};

record! {
    pub struct Coefficients<S> {
        formation: Formation<S>,
        clock: Clock<S>,
        turn_rates: Span<S>,
        /// Back, right and up.
        slots: [Span<S>; 3],
    }

    pub struct State<S> {
        /// Follower.
        follower: Follower<S>,
        /// Lead.
        lead: Lead<S>,
        /// The lead's autopilot.
        lead_pid: Autopilot<S>,
        gust: Gust<S> => unit("").named(""),
        slot: Slot<S> => unit("").named(""),
        /// The lead's turn rate on each leg of its route.
        lead_turn_schedule: [S; LEGS] => unit("rad/s").constant(),
        /// The lead's turn rate in the coming step.
        lead_turn_rate: S => unit("rad/s").constant(),
    }

    pub struct Margins<S> {
        follower: FollowerMargins<S> => unit("").named(""),
        /// Lead.
        lead: AltitudeMargins<S>,
    }
}

/// The task in which the follower has the sensors `V`.
pub struct Patrol<V>(PhantomData<V>);

impl<V: View> Env for Patrol<V> {
    type Params = Params;
    type Coefficients<S: Real> = Coefficients<S>;
    type State<S: Real> = State<S>;
    type Action<S: Real> = Controls<S>;
    type Noise<S: Real> = GustNoise<S>;
    type Observation<S: Real> = V::Observation<S>;
    type Residuals<S: Real> = FollowerResiduals<S>;
    type Margins<S: Real> = Margins<S>;
    const RESET_DRAWS: usize = 3 + LEGS + start_draws(1);

    fn coefficients(p: &Params) -> Result<Coefficients<f64>> {
        let formation = Formation::new(&p.formation)?;
        let slots = [p.slot_back_range, p.slot_right_range, p.slot_up_range].map(Span::new);
        let nearest = slots.iter().map(|span| span.clip(0.0).powi(2)).sum::<f64>().sqrt();
        formation.require_clear(nearest)?;
        let (lead, safe) = (formation.altitudes, formation.safe);
        let room = Span::new([safe.low - lead.low, safe.high - lead.high]);
        room.require_inside("slot_up_range", p.slot_up_range, "the lead's room to the trips")?;
        Ok(Coefficients {
            formation,
            clock: Clock::new(p.formation.spatial.flight.delta_t, p.lead_leg_seconds),
            turn_rates: Span::new(p.lead_turn_rate_range),
            slots,
        })
    }

    fn terms(p: &Params) -> Terms {
        Terms {
            steps: p.steps,
            seconds_per_step: p.formation.spatial.flight.delta_t,
            tracked: p.formation.tracked("", ["slot_back", "slot_right", "slot_up"]).into(),
        }
    }

    fn is_noisy(p: &Params) -> bool {
        p.formation.spatial.flight.wind.turbulence_sigma > 0.0
    }

    #[inline(always)]
    fn reset<S: Real>(c: &Coefficients<S>, draws: &mut Draws<S>) -> State<S> {
        let mut x = State::zeros();
        for leg in 0..LEGS {
            x.lead_turn_schedule[leg] = draws.within(&c.turn_rates);
        }
        let [back, right, up] = &c.slots;
        x.slot =
            Slot { back: draws.within(back), right: draws.within(right), up: draws.within(up) };
        let start = c.formation.start(&[x.slot], draws);
        let target_altitude = start.lead.motion.z;
        x.lead = Lead { aircraft: start.lead, target_altitude, target_heading: start.heading };
        [x.follower] = start.followers;
        x
    }

    #[inline(always)]
    fn advance<S: Real>(
        c: &Coefficients<S>,
        x: &mut State<S>,
        action: &Controls<S>,
        noise: &GustNoise<S>,
        _: S,
    ) {
        c.formation.weather.stir(&mut x.gust, noise);
        let scripted = x.lead_pid.steer(&c.clock, &mut x.lead, x.lead_turn_rate);
        let follower = (from_mut(&mut x.follower), from_ref(action));
        c.formation.fly((&mut x.lead.aircraft, &scripted), follower, &x.gust);
    }

    #[inline(always)]
    fn derive<S: Real>(c: &Coefficients<S>, x: &mut State<S>, time: S) {
        c.formation.derive(&mut x.follower.aircraft);
        c.formation.derive(&mut x.lead.aircraft);
        x.lead_turn_rate = c.clock.turn_rate(&x.lead_turn_schedule, time);
    }

    #[inline(always)]
    fn set_target<S: Real>(x: &mut State<S>, which: usize, target: S) {
        match which {
            0 => x.slot.back = target,
            1 => x.slot.right = target,
            _ => x.slot.up = target,
        }
    }

    #[inline(always)]
    fn observe<S: Real>(_: &Coefficients<S>, x: &State<S>, _: S) -> V::Observation<S> {
        V::observe(&x.follower.aircraft, &x.lead.aircraft, &x.slot)
    }

    #[inline(always)]
    fn derive_observation<S: Real>(observation: &mut V::Observation<S>) {
        V::derive::<S>(observation);
    }

    #[inline(always)]
    fn residuals<S: Real>(_: &Coefficients<S>, x: &State<S>) -> FollowerResiduals<S> {
        x.follower.residuals(&x.lead.aircraft, &x.slot)
    }

    #[inline(always)]
    fn reward<S: Real>(c: &Coefficients<S>, residuals: &FollowerResiduals<S>) -> S {
        c.formation.reward(residuals)
    }

    #[inline(always)]
    fn margins<S: Real>(c: &Coefficients<S>, x: &State<S>) -> Margins<S> {
        Margins {
            follower: c.formation.margins(&x.follower, &x.lead.aircraft, &x.slot),
            lead: AltitudeMargins::at(x.lead.aircraft.motion.z, &c.formation.safe),
        }
    }
}
