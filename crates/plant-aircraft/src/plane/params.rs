use tg_core::prelude::*;

use crate::airframe::{FlightParams, SoloParams};

parameters! {
    pub struct Params {
        /// The airliner, its weather and its start.
        flight: FlightParams = FlightParams::default(),
        /// The rest of its start.
        solo: SoloParams = SoloParams::default(),
        /// The commanded altitude.
        schedule: ScheduleParams = ScheduleParams::default(),
        /// Chance per step of a kick to each gust component. Above zero, kicks of standard
        /// deviation `turbulence_sigma` m/s replace the continuous turbulence.
        impulse_prob: f64 = 0.0 => param("").within(0.0, 1.0),
        /// Whether a gust acts one step after it is drawn, so that it can be seen coming.
        wind_lookahead: bool = false => param("").structural(),
        /// Whether the wind joins the observation.
        observe_wind: bool = false => param("").structural(),
        /// The reward's floor in altitude. Its envelope is the gap between the trips.
        precision_floor: f64 = 1.0 => param("m").positive().source("altimeter resolution"),
        /// Share of the reward that depends on the ground speed.
        speed_weight: f64 = 0.0 => param("").within(0.0, 1.0),
        /// Commanded ground speed.
        target_speed: f64 = 230.0 => param("m/s").positive(),
        /// The reward's floor in speed.
        speed_precision_floor: f64 = 0.5 => param("m/s").positive(),
        /// The reward's envelope in speed.
        speed_envelope: f64 = 60.0 => param("m/s").positive(),
        /// Length of an episode, which is also the time scale of the steps, ramp and chirp.
        steps: u32 = 280 => ParamSpec::episode_length(),
    }

    pub struct ScheduleParams {
        /// Shape of the commanded altitude: 0 hold, 1 steps, 2 ramp, 3 sine, 4 chirp.
        target_pattern: u32 = 0 => param("").within(0.0, 4.0).structural(),
        /// Scale of the command's excursion about its base.
        target_amplitude: f64 = 800.0 => param("m").at_least(0.0),
        /// Period of the sine, and first period of the chirp.
        target_period: f64 = 240.0 => param("s").positive(),
        /// Treads of the staircase in one episode.
        target_steps: u32 = 4 => param("").at_least(1.0).structural(),
        /// The chirp's mean frequency over its first. It ends at twice this, less one.
        target_chirp_octaves: f64 = 2.0 => param("").positive(),
    }
}
