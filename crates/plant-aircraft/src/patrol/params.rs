// The scored angles are rounded figures, not fractions of π.
#![allow(clippy::approx_constant)]

use tg_core::prelude::*;

use crate::spatial::SpatialParams;

parameters! {
    /// What every formation has.
    pub struct FormationParams {
        /// The aircraft, which are all alike, and their weather.
        spatial: SpatialParams = SpatialParams::default(),
        /// Range of the lead's first heading.
        target_heading_range: [f64; 2] = [-3.14159, 3.14159] => param("rad"),
        /// The reward's floor in the distance from the slot.
        slot_precision_floor: f64 = 3.0 => param("m").positive().source("differential GPS"),
        /// Distance from the slot at which the formation is lost, and the reward's envelope.
        max_slot_error: f64 = 1500.0 => param("m").positive(),
        /// Width of the reward's Gaussian factor in the difference of tracks.
        heading_tolerance: f64 = 0.5236 => param("rad").positive(),
        /// Distance between two aircraft that counts as a collision.
        min_separation: f64 = 25.0 => param("m").at_least(0.0),
        /// Standard deviation, along each axis, of a follower's start about its slot.
        follower_spawn_noise: f64 = 40.0 => param("m").at_least(0.0),
    }

    pub struct Params {
        /// The aircraft, the reward and the trips.
        formation: FormationParams = FormationParams::default(),
        /// Range of the slot's distance behind the lead.
        slot_back_range: [f64; 2] = [150.0, 300.0] => param("m"),
        /// Range of the slot's distance to the lead's right.
        slot_right_range: [f64; 2] = [-150.0, 150.0] => param("m"),
        /// Range of the slot's height above the lead.
        slot_up_range: [f64; 2] = [-60.0, 60.0] => param("m"),
        /// Range of the lead's turn rate on each leg. Its bank limit allows about 0.019.
        lead_turn_rate_range: [f64; 2] = [-0.003, 0.003] => param("rad/s"),
        /// Duration of a leg of the lead's route.
        lead_leg_seconds: f64 = 60.0 => param("s").positive(),
        /// Length of an episode.
        steps: u32 = 200 => ParamSpec::episode_length(),
    }

    pub struct TeamParams {
        /// The aircraft, the wingmen's reward and the trips.
        formation: FormationParams = FormationParams::default(),
        /// Aircraft behind the lead. They take the right and the left of a V in turn.
        num_wingmen: u32 = 1 => param("").within(1.0, 4.0).structural(),
        /// Distance to the side per rank of the V.
        lateral_spacing: f64 = 130.0 => param("m").at_least(0.0),
        /// Distance back per rank of the V.
        back_spacing: f64 = 180.0 => param("m").at_least(0.0),
        /// Weight of the wingmen's mean reward. The two weights add up to 1 by default.
        w_track: f64 = 0.6 => param("").within(0.0, 1.0),
        /// Weight of the lead's reward.
        w_lead: f64 = 0.4 => param("").within(0.0, 1.0),
        /// The floor of the lead's reward in altitude.
        precision_floor: f64 = 1.0 => param("m").positive().source("altimeter resolution"),
        /// The floor of the lead's reward in heading.
        heading_precision_floor: f64 = 0.0087 => param("rad").positive().source("attitude unit"),
        /// Length of an episode.
        steps: u32 = 10_000 => ParamSpec::episode_length(),
    }
}
