//! The multi-agent task: a lead and its wingmen in a V, all flown by one joint action.

use std::f64::consts::PI;
use std::ops::Range;

use tg_core::integrate::add_scaled;
use tg_core::prelude::*;

use super::formation::{
    Follower, FollowerMargins, FollowerResiduals, Formation, places, start_draws,
};
use super::geometry::{Frame, Slot};
use super::params::TeamParams;
use super::views::{Full, FullObservation, View};
use crate::airframe::AltitudeMargins;
use crate::spatial::{Aircraft, Controls, Gust, GustNoise, Instruments, Positions};

/// The observations of each wingman's slot.
const SLOT_NAMES: [[&str; 3]; 4] = [
    ["wingman[0].slot_back", "wingman[0].slot_right", "wingman[0].slot_up"],
    ["wingman[1].slot_back", "wingman[1].slot_right", "wingman[1].slot_up"],
    ["wingman[2].slot_back", "wingman[2].slot_right", "wingman[2].slot_up"],
    ["wingman[3].slot_back", "wingman[3].slot_right", "wingman[3].slot_up"],
];

record! {
    pub struct Coefficients<S> {
        formation: Formation<S>,
        altitude_tracking: Tracking<S>,
        heading_tracking: Tracking<S>,
        lead_weight: S,
        /// The weight of each wingman's reward.
        wingman_weight: S,
        lateral_spacing: S,
        back_spacing: S,
    }

    pub struct Lead<S> {
        aircraft: Aircraft<S> => unit("").named(""),
        /// Commanded altitude.
        target_altitude: S => unit("m").constant(),
        /// Commanded track.
        target_heading: S => unit("rad").constant(),
    }

    pub struct State<S, const K: usize> {
        /// Lead.
        lead: Lead<S>,
        /// Wingman.
        wingmen: [Follower<S>; K],
        gust: Gust<S> => unit("").named(""),
        /// Distance of each slot behind the lead.
        slot_back: [S; K] => unit("m").constant(),
        /// Distance of each slot to the lead's right.
        slot_right: [S; K] => unit("m").constant(),
        /// Height of each slot above the lead.
        slot_up: [S; K] => unit("m").constant(),
    }

    pub struct Action<S, const K: usize> {
        /// Lead.
        lead: Controls<S>,
        /// Wingman.
        wingman: [Controls<S>; K],
    }

    pub struct LeadObservation<S> {
        own: Instruments<S> => unit("").named(""),
        /// Commanded altitude.
        target_altitude: S => unit("m").constant().range(2500.0, 8500.0),
        /// Commanded track.
        target_heading: S => unit("rad").constant().range(-PI, PI),
        positions: Positions<S> => unit("").named(""),
        /// Distance of the wingmen's centroid ahead; negative while they trail.
        centroid_forward: S => unit("m").range(-400.0, -50.0),
        /// Distance of their centroid to the right.
        centroid_right: S => unit("m").range(-120.0, 250.0),
        /// Height of their centroid.
        centroid_up: S => unit("m").range(-120.0, 120.0),
    }

    pub struct Observation<S, const K: usize> {
        /// Lead.
        lead: LeadObservation<S>,
        /// Wingman.
        wingman: [FullObservation<S>; K],
    }

    pub struct Residuals<S, const K: usize> {
        /// The lead's altitude less its command.
        altitude_error: S => unit("m").named("lead.altitude_error").range(-100.0, 100.0),
        /// The lead's track less its command.
        heading_error: S => unit("rad").named("lead.heading_error").range(-PI, PI),
        /// Wingman.
        wingman: [FollowerResiduals<S>; K],
    }

    pub struct Margins<S, const K: usize> {
        /// Lead.
        lead: AltitudeMargins<S>,
        /// Wingman.
        wingman: [FollowerMargins<S>; K],
    }
}

/// One aircraft's share of the multi-agent task.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Agent {
    /// `lead`, `wingman_0`, `wingman_1` and so on.
    pub name: String,
    /// Its part of the joint action.
    pub actions: Range<usize>,
    /// Its part of the joint observation.
    pub observations: Range<usize>,
}

/// The agents of the multi-agent `task`, the lead first. Any other task is refused.
pub fn agents(task: &Task) -> Result<Vec<Agent>> {
    const ACTIONS: usize = Controls::<f64>::LEN;
    const LEAD: usize = LeadObservation::<f64>::LEN;
    const WINGMAN: usize = FullObservation::<f64>::LEN;
    let wingmen = (0..task.params().number("num_wingmen")? as usize).map(|index| Agent {
        name: format!("wingman_{index}"),
        actions: (index + 1) * ACTIONS..(index + 2) * ACTIONS,
        observations: LEAD + index * WINGMAN..LEAD + (index + 1) * WINGMAN,
    });
    let lead = Agent { name: "lead".to_owned(), actions: 0..ACTIONS, observations: 0..LEAD };
    Ok([lead].into_iter().chain(wingmen).collect())
}

impl<S: Real, const K: usize> State<S, K> {
    #[inline(always)]
    fn slot(&self, index: usize) -> Slot<S> {
        Slot { back: self.slot_back[index], right: self.slot_right[index], up: self.slot_up[index] }
    }
}

/// The task with `K` wingmen.
pub struct Team<const K: usize>;

impl<const K: usize> Env for Team<K> {
    type Params = TeamParams;
    type Coefficients<S: Real> = Coefficients<S>;
    type State<S: Real> = State<S, K>;
    type Action<S: Real> = Action<S, K>;
    type Noise<S: Real> = GustNoise<S>;
    type Observation<S: Real> = Observation<S, K>;
    type Residuals<S: Real> = Residuals<S, K>;
    type Margins<S: Real> = Margins<S, K>;
    const RESET_DRAWS: usize = start_draws(K);

    fn coefficients(p: &TeamParams) -> Result<Coefficients<f64>> {
        let formation = Formation::new(&p.formation)?;
        let abreast = if K > 1 { 2.0 * p.lateral_spacing } else { f64::INFINITY };
        formation.require_clear(p.lateral_spacing.hypot(p.back_spacing).min(abreast))?;
        Ok(Coefficients {
            formation,
            altitude_tracking: Tracking::new(p.precision_floor, formation.safe.width()),
            heading_tracking: Tracking::new(p.heading_precision_floor, PI),
            lead_weight: p.w_lead,
            wingman_weight: p.w_track / K as f64,
            lateral_spacing: p.lateral_spacing,
            back_spacing: p.back_spacing,
        })
    }

    fn terms(p: &TeamParams) -> Terms {
        let flight = &p.formation.spatial.flight;
        let envelope = flight.max_alt - flight.min_alt;
        let altitude = Tracked::new("lead.altitude_error", p.precision_floor, envelope);
        let heading = Tracked::new("lead.heading_error", p.heading_precision_floor, PI);
        let mut tracked = vec![
            altitude.measured("lead.altitude").target("lead.target_altitude").adjustable(),
            heading.measured("lead.track").target("lead.target_heading").adjustable(),
        ];
        for index in 0..K {
            tracked.extend(p.formation.tracked(&format!("wingman[{index}]."), SLOT_NAMES[index]));
        }
        Terms { steps: p.steps, seconds_per_step: flight.delta_t, tracked }
    }

    fn is_noisy(p: &TeamParams) -> bool {
        p.formation.spatial.flight.wind.turbulence_sigma > 0.0
    }

    #[inline(always)]
    fn reset<S: Real>(c: &Coefficients<S>, draws: &mut Draws<S>) -> State<S, K> {
        let (mut x, mut slots) = (State::zeros(), [Slot::zeros(); K]);
        for index in 0..K {
            let (rank, side) = ((index / 2 + 1) as f64, [1.0, -1.0][index % 2]);
            x.slot_back[index] = c.back_spacing * rank;
            x.slot_right[index] = c.lateral_spacing * (rank * side);
            slots[index] = x.slot(index);
        }
        let start = c.formation.start(&slots, draws);
        let target_altitude = start.lead.motion.z;
        x.lead = Lead { aircraft: start.lead, target_altitude, target_heading: start.heading };
        x.wingmen = start.followers;
        x
    }

    #[inline(always)]
    fn advance<S: Real>(
        c: &Coefficients<S>,
        x: &mut State<S, K>,
        action: &Action<S, K>,
        noise: &GustNoise<S>,
        _: S,
    ) {
        c.formation.weather.stir(&mut x.gust, noise);
        let wingmen = (&mut x.wingmen, &action.wingman);
        c.formation.fly((&mut x.lead.aircraft, &action.lead), wingmen, &x.gust);
    }

    #[inline(always)]
    fn derive<S: Real>(c: &Coefficients<S>, x: &mut State<S, K>, _: S) {
        c.formation.derive(&mut x.lead.aircraft);
        for index in 0..K {
            c.formation.derive(&mut x.wingmen[index].aircraft);
        }
    }

    #[inline(always)]
    fn set_target<S: Real>(x: &mut State<S, K>, which: usize, target: S) {
        match which {
            0 => x.lead.target_altitude = target,
            1 => x.lead.target_heading = target,
            _ => {
                let (wingman, axis) = ((which - 2) / 3, (which - 2) % 3);
                [&mut x.slot_back, &mut x.slot_right, &mut x.slot_up][axis][wingman] = target;
            }
        }
    }

    #[inline(always)]
    fn observe<S: Real>(_: &Coefficients<S>, x: &State<S, K>, _: S) -> Observation<S, K> {
        let lead = &x.lead.aircraft;
        let (mut wingman, mut centroid) = ([FullObservation::zeros(); K], [S::from(0.0); 3]);
        let places = places(lead, &x.wingmen);
        for index in 0..K {
            wingman[index] = Full::observe(&x.wingmen[index].aircraft, lead, &x.slot(index));
            add_scaled(&mut centroid, &places[index], S::from(1.0 / K as f64));
        }
        let [centroid_forward, centroid_right, centroid_up] =
            Frame::of(&lead.motion).convert(centroid);
        let lead = LeadObservation {
            own: lead.instruments(),
            target_altitude: x.lead.target_altitude,
            target_heading: x.lead.target_heading,
            positions: lead.positions(),
            centroid_forward,
            centroid_right,
            centroid_up,
        };
        Observation { lead, wingman }
    }

    #[inline(always)]
    fn derive_observation<S: Real>(y: &mut Observation<S, K>) {
        y.lead.own.derive();
        for index in 0..K {
            Full::derive(&mut y.wingman[index]);
        }
    }

    #[inline(always)]
    fn residuals<S: Real>(_: &Coefficients<S>, x: &State<S, K>) -> Residuals<S, K> {
        let (lead, mut wingman) = (&x.lead.aircraft, [FollowerResiduals::zeros(); K]);
        for index in 0..K {
            wingman[index] = x.wingmen[index].residuals(lead, &x.slot(index));
        }
        Residuals {
            altitude_error: lead.motion.z - x.lead.target_altitude,
            heading_error: (lead.track - x.lead.target_heading).wrapped(),
            wingman,
        }
    }

    #[inline(always)]
    fn reward<S: Real>(c: &Coefficients<S>, r: &Residuals<S, K>) -> S {
        let altitude = c.altitude_tracking.score(r.altitude_error);
        let mut team = altitude * c.heading_tracking.score(r.heading_error) * c.lead_weight;
        for index in 0..K {
            team = c.formation.reward(&r.wingman[index]).mul_add(c.wingman_weight, team);
        }
        team
    }

    #[inline(always)]
    fn margins<S: Real>(c: &Coefficients<S>, x: &State<S, K>) -> Margins<S, K> {
        let (lead, mut wingman) = (&x.lead.aircraft, [FollowerMargins::zeros(); K]);
        for index in 0..K {
            wingman[index] = c.formation.margins(&x.wingmen[index], lead, &x.slot(index));
        }
        Margins { lead: AltitudeMargins::at(lead.motion.z, &c.formation.safe), wingman }
    }
}
