//! A crown loop with lead and dead-time compensation. It undoes the thermocouple's lag, allows for
//! the fuel that is on its way, and takes its reset action from the heat that the crown is seen to
//! need. The air preheat and the reversal clock are fed forward.

use crate::pid::prelude::*;

parameters! {
    /// Gains.
    pub struct Gains {
        /// Share of the expected error that one step's fuel is to close.
        proportional: f64 = 0.7 => param("").within(0.02, 1.5),
        /// Integral gain, on the same scale. It removes the lag behind a drifting load.
        integral: f64 = 2e-4 => param("1/s").within(1e-6, 0.02),
        /// Time constant of the reset action.
        reset_time: f64 = 100.0 => param("s").within(10.0, 5000.0),
        /// Time constant of the filter on the compensated thermocouple.
        filter: f64 = 10.0 => param("s").within(2.0, 1000.0),
        /// Share of the flame's net heat that first goes into the crown.
        crown_share: f64 = 0.55 => param("").within(0.2, 1.2),
        /// Weight of the feedforward from the air preheat.
        preheat_feedforward: f64 = 1.0 => param("").within(0.0, 2.0),
        /// How far the setpoint is raised before a reversal, as a share of the dip to come.
        boost: f64 = 0.4 => param("").within(0.0, 1.5),
        /// Slope of the ramp to that setpoint, against what full fuel can follow.
        boost_slope: f64 = 0.8 => param("").within(0.1, 4.0),
    }
}

record! {
    /// The loop and the plant's nominal figures. Heat is counted as the kg/s of fuel that give it
    /// under the first preheat of an episode.
    pub struct Coefficients<S> {
        pid: Pid<S>,
        reset: Lag<S>,
        filter: Lag<S>,
        fuel: Span<S>,
        /// The crown's rise in a step per unit of spare heat, K·s/kg.
        response: S,
        /// What the thermocouple trails by, per kelvin that it moves in a step.
        lead: S,
        /// Relative gain of heat per kelvin of preheat.
        preheat_worth: S,
        /// The time between reversals and the length of the cut before each, in steps.
        period: S,
        cut: S,
        /// The share of the firing that the cut takes.
        cut_depth: S,
        /// K.
        boost: S,
        boost_slope: S,
    }

    /// What it reads.
    pub struct Readings<S> {
        crown_temperature: S,
        air_preheat: S,
        target_crown_temperature: S,
    }

    /// What it remembers.
    pub struct Memory<S> {
        pid: PidMemory<S>,
        /// The last reading, and the first of the preheat.
        reading: S,
        first_preheat: S,
        /// The crown temperature expected at this step.
        crown: S,
        /// The heat that holds the crown still.
        load: S,
        /// The fuel that will burn in this step and the next.
        pipeline: [S; 2],
        /// The steps from the burning of this step's order to the next reversal.
        countdown: S,
    }
}

/// The loop of `glass_furnace`.
#[derive(Debug)]
pub struct Loops;

impl Law for Loops {
    type Gains = Gains;
    type Coefficients<S: Real> = Coefficients<S>;
    type Readings<S: Real> = Readings<S>;
    type Memory<S: Real> = Memory<S>;
    type Action<S: Real> = S;
    // The travel cost keeps the fuel from chasing each dose of the batch charger.
    const SEARCH: Search = Search { episodes: 128, candidates: 2000, travel_cost: 0.15 };

    fn coefficients(gains: &Gains, task: &Task) -> Result<Coefficients<f64>> {
        let (p, dt) = (task.params(), task.terms().seconds_per_step);
        let fuel = span_of(task, "fuel_min", "fuel_max")?;
        let air = p.number("AFR")? * (1.0 + p.number("excess_air")?);
        let (air_heat, gas_heat) = (air * p.number("c_p_air")?, (1.0 + air) * p.number("c_p_gas")?);
        let (hot_end, ambient) = (p.number("initial_T_regen_hot")?, p.number("T_ambient")?);
        let crown = span_of(task, "T_crown_min", "T_crown_max")?.middle;
        let net_heat =
            p.number("LHV")? + air_heat * (hot_end - ambient) - gas_heat * (crown - ambient);
        require(net_heat > 0.0, "LHV", "is too low for the fuel to heat the crown")?;
        let response = gains.crown_share * net_heat * dt / p.number("C_crown")?;
        let cut = p.number("reversal_dead_time")? / dt;
        let cut_depth = 1.0 - p.number("reversal_firing_floor")?;
        Ok(Coefficients {
            pid: Pid::pi(gains.proportional / response, gains.integral / response, dt),
            reset: Lag::new(gains.reset_time, dt),
            filter: Lag::new(gains.filter, dt),
            fuel,
            response,
            lead: 1.0 / Lag::new(p.number("tau_thermocouple")?, dt).approach - 1.0,
            preheat_worth: gains.preheat_feedforward * air_heat / net_heat,
            period: p.number("reversal_period")? / dt,
            cut,
            cut_depth,
            boost: gains.boost * response * fuel.middle * cut * cut_depth,
            boost_slope: gains.boost_slope,
        })
    }

    #[inline(always)]
    fn start<S: Real>(c: &Coefficients<S>, y: &Readings<S>) -> Memory<S> {
        Memory {
            pid: PidMemory::start(y.crown_temperature, 0.0),
            reading: y.crown_temperature,
            first_preheat: y.air_preheat,
            crown: y.crown_temperature,
            load: c.fuel.middle,
            pipeline: [c.fuel.middle; 2],
            countdown: c.period - 2.0,
        }
    }

    #[inline(always)]
    fn act<S: Real>(c: &Coefficients<S>, m: &mut Memory<S>, y: &Readings<S>) -> S {
        let seen = c.lead.mul_add(y.crown_temperature - m.reading, y.crown_temperature);
        m.reading = y.crown_temperature;
        let needed = m.load - (seen - m.crown) * c.filter.approach / c.response;
        let load = c.reset.follow(&mut m.load, needed);
        let crown = c.filter.follow(&mut m.crown, seen);

        let worth = c.preheat_worth.mul_add(y.air_preheat - m.first_preheat, 1.0).max(0.1);
        m.crown = c.response.mul_add(m.pipeline[0] * worth - load, crown);
        let expected = c.response.mul_add(m.pipeline[1] * worth - load, m.crown);

        let countdown = S::select(m.countdown.at_most(0.0), m.countdown + c.period, m.countdown);
        m.countdown = countdown - 1.0;
        let cut_share = (countdown.min(1.0) - (countdown - c.cut).max(0.0)).max(0.0);
        let firing = (cut_share * c.cut_depth).complement();
        let climb = c.response * (c.fuel.high * worth - load).max(c.fuel.half * 0.1);
        let wait = (m.countdown - c.cut).max(0.0);
        let boost = (c.boost - wait * climb * c.boost_slope).max(0.0);

        let heat_per_fuel = (worth * firing).max(1e-3);
        let pid = c.pid.limited(c.fuel.low * heat_per_fuel, c.fuel.high * heat_per_fuel);
        let heat = pid.step(&mut m.pid, y.target_crown_temperature + boost, expected, load);
        let fuel = heat / heat_per_fuel;
        m.pipeline = [m.pipeline[1], fuel * firing];
        c.fuel.action_for(fuel)
    }
}
