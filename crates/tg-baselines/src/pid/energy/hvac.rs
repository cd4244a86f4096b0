//! A thermostat with optimum start. It aims at the next step's setpoint, feeds forward the gains
//! that the clock implies and the zone's heat balance, and leads the radiator's lag.

use std::f64::consts::TAU;

use tg_core::integrate::rk4_gain;

use crate::pid::prelude::*;

/// The sun is at its height at this hour.
const BRIGHTEST_HOUR: f64 = 13.0;
/// Added to the hour read off the clock, so that rounding cannot make a switch come a step late.
const CLOCK_SLACK: f64 = 2e-3;

parameters! {
    /// Gains. Each but the last is 1 where it does what the nominal building calls for.
    pub struct Gains {
        /// Proportional gain, as a share of the gain that closes the error in one step.
        proportional: f64 = 1.0 => param("").within(0.1, 2.0),
        /// Lead on the radiator, as a share of that which cancels its lag.
        radiator_lead: f64 = 1.0 => param("").within(0.3, 2.0),
        /// Feedforward of the change in internal gains.
        occupancy_feedforward: f64 = 1.0 => param("").within(0.0, 3.0),
        /// Feedforward of the change in sunshine.
        sun_feedforward: f64 = 1.0 => param("").within(0.0, 3.0),
        /// Feedforward of the heat that goes into the structure.
        storage_feedforward: f64 = 1.0 => param("").within(0.0, 3.0),
        /// How far below the setpoint it aims, since heat cannot be taken back.
        undershoot: f64 = 0.01 => param("K").within(-0.2, 0.5),
    }
}

record! {
    /// The gains and the nominal building. Heat is a share of `Q_heat_max`.
    pub struct Coefficients<S> {
        /// Heat per kelvin of error.
        proportional: S,
        /// Demand per unit of heat to be added in one step.
        lead: S,
        undershoot: S,
        /// The warming of the air when the occupants arrive, K.
        arrival: S,
        /// The warming of the air by full sunshine, K.
        sun: S,
        /// The warming of the structure in one step per unit of heat, K.
        storage: S,
        /// Heat lost per kelvin above outdoors.
        loss: S,
        solar_gain: S,
        occupied_gain: S,
        unoccupied_gain: S,
        occupied: Span<S>,
        hours_per_step: S,
        /// The setpoints expected before any has been seen: unoccupied, then occupied.
        usual_targets: [S; 2],
    }

    /// What it reads.
    pub struct Readings<S> {
        air_temperature: S,
        outdoor_temperature: S,
        heat: S,
        sunshine: S,
        clock_sine: S,
        clock_cosine: S,
        target_temperature: S,
    }
}

impl<S: Real> Coefficients<S> {
    #[inline(always)]
    fn is_occupied(&self, hour: S) -> S::Mask {
        let hour = hour + CLOCK_SLACK;
        let hour = (hour * (1.0 / 24.0)).floor().mul_add(-24.0, hour);
        hour.at_least(self.occupied.low) & hour.below(self.occupied.high)
    }
}

/// The loops of `hvac`.
#[derive(Debug)]
pub struct Loops;

impl Law for Loops {
    type Gains = Gains;
    type Coefficients<S: Real> = Coefficients<S>;
    type Readings<S: Real> = Readings<S>;
    /// The last setpoint seen while unoccupied, then while occupied.
    type Memory<S: Real> = [S; 2];
    type Action<S: Real> = S;
    const SEARCH: Search = Search { episodes: 256, candidates: 1000, ..Search::DEFAULT };

    fn coefficients(gains: &Gains, task: &Task) -> Result<Coefficients<f64>> {
        let (p, dt) = (task.params(), task.terms().seconds_per_step);
        let product = |a, b| Ok::<_, tg_core::Error>(p.number(a)? * p.number(b)?);
        let (floor, heater) = (p.number("A_floor")?, p.number("Q_heat_max")?);
        let ventilation = 0.34 * floor * product("air_changes_per_hour", "room_height")?;
        let windows = product("A_window", "U_window")?;
        let fabric = product("A_wall", "U_wall")? + product("A_roof", "U_roof")?;
        let solar = product("solar_peak", "g_window")? * p.number("A_window")?;
        let [occupied, unoccupied] = [p.number("gain_occupied")?, p.number("gain_unoccupied")?];

        // Within a step the structure holds still, and the air and the surfaces settle on it.
        let to_mass = floor * product("h_ms", "f_class")?;
        let to_surface = floor * product("h_is", "lambda_at")?;
        let by_convection = 1.0 / (ventilation + 1.0 / (1.0 / to_surface + 1.0 / to_mass));
        let by_radiation = (1.0 - p.number("f_class")? / p.number("lambda_at")?) / to_mass;
        let arrival = 0.5 * floor * (occupied - unoccupied) * (by_convection + by_radiation);
        let radiator_memory = rk4_gain(-0.5 * dt / p.number("emitter_tau")?).powi(2);
        let [low, high] = p.range("setpoint_occupied_range")?;
        Ok(Coefficients {
            proportional: gains.proportional / (by_convection * heater),
            lead: gains.radiator_lead / (1.0 - radiator_memory),
            undershoot: gains.undershoot,
            arrival: gains.occupancy_feedforward * arrival,
            sun: gains.sun_feedforward * solar * by_radiation,
            storage: gains.storage_feedforward * heater * dt / (floor * p.number("cm_per_area")?),
            loss: (ventilation + windows + fabric) / heater,
            solar_gain: solar / heater,
            occupied_gain: floor * occupied / heater,
            unoccupied_gain: floor * unoccupied / heater,
            occupied: span_of(task, "occupied_start_h", "occupied_end_h")?,
            hours_per_step: dt / 3600.0,
            usual_targets: [p.number("setpoint_setback")?, 0.5 * (low + high)],
        })
    }

    #[inline(always)]
    fn start<S: Real>(c: &Coefficients<S>, _: &Readings<S>) -> [S; 2] {
        c.usual_targets
    }

    #[inline(always)]
    fn act<S: Real>(c: &Coefficients<S>, [night, day]: &mut [S; 2], y: &Readings<S>) -> S {
        let hour = y.clock_sine.atan2(y.clock_cosine) * (24.0 / TAU);
        let next_hour = hour + c.hours_per_step;
        let (occupied, occupied_next) = (c.is_occupied(hour), c.is_occupied(next_hour));
        *day = S::select(occupied, y.target_temperature, *day);
        *night = S::select(occupied, *night, y.target_temperature);
        let target = S::select(occupied_next, *day, *night) - c.undershoot;

        let heat = y.heat * 0.01;
        let internal = S::select(occupied, c.occupied_gain, c.unoccupied_gain);
        let surplus = c.solar_gain.mul_add(y.sunshine, heat + internal)
            - c.loss * (y.air_temperature - y.outdoor_temperature);
        let next_sunshine = ((next_hour - BRIGHTEST_HOUR) * (TAU / 24.0)).sin_cos().1.max(0.0);
        let arrivals =
            S::select(occupied_next, c.arrival, 0.0) - S::select(occupied, c.arrival, 0.0);
        let warming = c.storage * surplus + c.sun * (next_sunshine - y.sunshine) + arrivals;

        // Adding to the measured heat makes this an integral action that cannot wind up.
        let shortfall = c.proportional * (target - y.air_temperature - warming);
        c.lead.mul_add(shortfall, heat).mul_add(2.0, -1.0)
    }
}
