//! Three-element control with the pairing crossed, and with shrink and swell compensated.
//!
//! Firing moves the level within a step, so it holds the level. Feedwater follows the steam flow,
//! restores the inventory, and by its cooling trims the pressure. Two lags on the heat that goes
//! into boiling tell how much of the level is steam that will not last.

use crate::pid::prelude::*;

/// Saturated water and steam at 85 bar, from IAPWS-IF97: each value, then its change per bar.
const TABLE_PRESSURE: f64 = 85.0;
const WATER_ENTHALPY: [f64; 2] = [1340.8e3, 4.72e3];
const STEAM_ENTHALPY: [f64; 2] = [2751.0e3, -1.58e3];
const STEAM_DENSITY: f64 = 45.5;
/// The water that flashes in one cubic metre per bar of fall, kg, per J/(kg·K) of specific heat.
const FLASHING: f64 = 4.28e-4;

parameters! {
    /// Gains. Swell is the level held up by steam beyond what the present draw sustains.
    pub struct Gains {
        /// Firing cut per unit of level.
        firing_by_level: f64 = 1.4 => param("MW/mm").within(0.05, 5.0),
        /// Integral gain from level to firing.
        firing_integral: f64 = 1e-3 => param("MW/(mm·s)").within(1e-5, 0.3),
        /// Firing added per unit of swell in the risers.
        firing_by_risers: f64 = 0.28 => param("MW/mm").within(-0.5, 1.0),
        /// Firing added per unit of swell in the drum.
        firing_by_bubbles: f64 = 0.17 => param("MW/mm").within(-0.5, 1.0),
        /// Firing added per unit of feedwater beyond the steam flow.
        firing_by_feed: f64 = 0.19 => param("MW/(kg/s)").within(0.0, 0.5),
        /// Feedwater added per unit of excess pressure.
        feed_by_pressure: f64 = 200.0 => param("kg/(s·bar)").within(2.0, 3000.0),
        /// Integral gain from pressure to feedwater.
        feed_integral: f64 = 0.1 => param("kg/(s²·bar)").within(1e-3, 50.0),
        /// Feedwater cut per unit of level.
        feed_by_level: f64 = 3.9 => param("kg/(s·mm)").within(0.05, 30.0),
        /// Feedwater added per unit of swell in the risers.
        feed_by_risers: f64 = 3.0 => param("kg/(s·mm)").within(0.05, 30.0),
        /// Feedwater added per unit of swell in the drum.
        feed_by_bubbles: f64 = 2.2 => param("kg/(s·mm)").within(0.05, 30.0),
        /// Feedwater added per unit of draw above the mean, which is expected to fall back.
        feed_by_load: f64 = 1.0 => param("").within(-3.0, 5.0),
        /// The largest pressure error acted on, which sets how fast a setpoint is approached.
        pressure_band: f64 = 0.5 => param("bar").within(0.05, 5.0),
        /// Time constant of the filter on the level, pressure and steam flow.
        filter: f64 = 0.2 => param("s").within(0.05, 20.0),
    }
}

record! {
    /// The loops and the nominal boiler. Levels are in metres and firing in watts.
    pub struct Coefficients<S> {
        level: Pid<S>,
        pressure: Pid<S>,
        /// The risers' entry, then the drum's, as in each pair here.
        firing_by_swell: [S; 2],
        feed_by_swell: [S; 2],
        firing_by_feed: S,
        feed_by_level: S,
        feed_by_load: S,
        pressure_band: S,
        filter: Lag<S>,
        firing: Span<S>,
        feed: Span<S>,
        mean_draw: S,
        feed_enthalpy: S,
        carry_under: S,
        condensing: S,
        lags: [Lag<S>; 2],
        /// The level held up per kg/s of steam passing through.
        swell: [S; 2],
        /// The steam flashed per bar of fall in one step, kg/s.
        flashing: [S; 2],
    }

    /// What it reads.
    pub struct Readings<S> {
        level: S,
        pressure: S,
        steam_flow: S,
        firing: S,
        feedwater: S,
        target_level: S,
        target_pressure: S,
    }

    /// What it remembers.
    pub struct Memory<S> {
        level: PidMemory<S>,
        pressure: PidMemory<S>,
        /// The filtered level, pressure and steam flow.
        filtered: [S; 3],
        /// The steam leaving the risers and the drum's water, kg/s.
        passing: [S; 2],
    }
}

/// The latent heat, and the heat that brings feedwater to the boil, J/kg.
#[inline(always)]
fn heats<S: Real>(c: &Coefficients<S>, pressure: S) -> (S, S) {
    let excess = pressure - TABLE_PRESSURE;
    let water = excess.polynomial(WATER_ENTHALPY);
    (excess.polynomial(STEAM_ENTHALPY) - water, water - c.feed_enthalpy)
}

/// The steam that passes through the risers and the drum's water under a steady `draw`.
#[inline(always)]
fn sustained<S: Real>(c: &Coefficients<S>, draw: S, (latent, preheat): (S, S)) -> [S; 2] {
    let condensed = c.condensing * draw * preheat / latent;
    [draw + condensed, c.carry_under.mul_add(draw + condensed, -condensed)]
}

/// The loops of `boiler_drum`.
#[derive(Debug)]
pub struct Loops;

impl Law for Loops {
    type Gains = Gains;
    type Coefficients<S: Real> = Coefficients<S>;
    type Readings<S: Real> = Readings<S>;
    type Memory<S: Real> = Memory<S>;
    type Action<S: Real> = [S; 2];
    const SEARCH: Search = Search { episodes: 512, candidates: 3000, travel_cost: 0.04 };

    fn coefficients(g: &Gains, task: &Task) -> Result<Coefficients<f64>> {
        let (p, dt) = (task.params(), task.terms().seconds_per_step);
        let (firing_max, feed_max) = (p.number("Q_max")?, p.number("q_feed_max")?);
        let (area, times) = (p.number("A_d")?, [p.number("tau_sr")?, p.number("T_d")?]);
        let mean_draw = p.number("q_steam_nominal")?;
        let riser_water = p.number("V_r")? - times[0] * mean_draw / STEAM_DENSITY;
        let drum_water = p.number("V_wt_nominal")? - p.number("V_dc")? - riser_water;
        let flashing = FLASHING * p.number("c_pw")? / dt;
        // The gains are for the default drum and step; a longer step must not overcorrect.
        let scale = area / 20.0 * (2.0 / dt).min(1.0);
        let (firing_unit, feed_unit) = (1e9 * scale, 1e3 * scale);
        let level = Pid::pi(g.firing_by_level, g.firing_integral, dt).scaled(firing_unit);
        let pressure = Pid::pi(g.feed_by_pressure, g.feed_integral, dt).scaled(-scale);
        Ok(Coefficients {
            level: level.limited(0.0, firing_max),
            pressure: pressure.limited(0.0, feed_max),
            firing_by_swell: [g.firing_by_risers, g.firing_by_bubbles]
                .map(|g| g * area / 20.0 * 1e9),
            feed_by_swell: [g.feed_by_risers, g.feed_by_bubbles].map(|g| g * feed_unit),
            firing_by_feed: g.firing_by_feed * 1e6,
            feed_by_level: g.feed_by_level * feed_unit,
            feed_by_load: g.feed_by_load,
            pressure_band: g.pressure_band,
            filter: Lag::new(g.filter, dt),
            firing: Span::new([0.0, firing_max]),
            feed: Span::new([0.0, feed_max]),
            mean_draw,
            feed_enthalpy: p.number("h_feedwater")?,
            carry_under: p.number("f_carry")?,
            condensing: p.number("f_cd")?,
            lags: times.map(|time| Lag::new(time, dt)),
            swell: times.map(|time| time / (STEAM_DENSITY * area)),
            flashing: [riser_water * flashing, drum_water * flashing],
        })
    }

    #[inline(always)]
    fn start<S: Real>(c: &Coefficients<S>, y: &Readings<S>) -> Memory<S> {
        Memory {
            level: PidMemory::start(y.level, 0.0),
            pressure: PidMemory::start(y.pressure, 0.0),
            filtered: [y.level, y.pressure, y.steam_flow],
            passing: sustained(c, c.mean_draw, heats(c, y.pressure)),
        }
    }

    #[inline(always)]
    fn act<S: Real>(c: &Coefficients<S>, m: &mut Memory<S>, y: &Readings<S>) -> [S; 2] {
        let level = c.filter.follow(&mut m.filtered[0], y.level);
        let pressure = c.filter.follow(&mut m.filtered[1], y.pressure);
        let draw = c.filter.follow(&mut m.filtered[2], y.steam_flow);

        let ((latent, preheat), fall) = (heats(c, pressure), m.pressure.measurement - pressure);
        let deficit = y.feedwater * 0.01 * c.feed.high * preheat;
        let heat = y.firing * 0.01 * c.firing.high - c.condensing.complement() * deficit;
        let boiling = c.flashing[0].mul_add(fall, heat.max(0.0) / latent);
        let risen = (m.passing[0] + c.lags[0].follow(&mut m.passing[0], boiling)) * 0.5;
        let bubbling = c.carry_under.mul_add(risen, -c.condensing * deficit / latent);
        let bubbling = c.flashing[1].mul_add(fall, bubbling);
        m.passing[1] = c.lags[1].follow(&mut m.passing[1], bubbling).max(0.0);

        let mut feed = c.feed_by_load.mul_add(draw - c.mean_draw, draw)
            - c.feed_by_level * (level - y.target_level);
        let mut firing = draw * (latent + preheat);
        let steady = sustained(c, draw, (latent, preheat));
        for part in 0..2 {
            let swell = c.swell[part] * (m.passing[part] - steady[part]);
            feed += c.feed_by_swell[part] * swell;
            firing += c.firing_by_swell[part] * swell;
        }
        let aim = y.target_pressure.clip(pressure - c.pressure_band, pressure + c.pressure_band);
        let feed = c.pressure.step(&mut m.pressure, aim, pressure, feed);
        let firing = c.firing_by_feed.mul_add(feed - draw, firing);
        let firing = c.level.step(&mut m.level, y.target_level, level, firing);
        [c.firing.action_for(firing), c.feed.action_for(feed)]
    }
}
