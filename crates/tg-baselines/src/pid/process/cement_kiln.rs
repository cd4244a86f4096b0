//! Mid-ranging control. Speed is quick and weak, so it holds the free lime. Fuel is slow and strong,
//! so it brings the speed back to mid-range, through a cascade on the burning zone that also keeps
//! that zone clear of its trips. The feed is fed forward to both.

use crate::pid::prelude::*;

/// The burning zone's setpoint keeps this share of the gap between its trips clear of each.
const TRIP_CLEARANCE: f64 = 0.2;
/// Relative rise of fuel per kelvin that the burning zone lacks. It sets how much fuel the cascade
/// can call on, which tuning episodes do not test, so it is fixed.
const ZONE_GAIN: f64 = 0.003;
/// Free lime is read as no less than this, %, so that its logarithm exists.
const LEAST_LIME: f64 = 0.02;

parameters! {
    /// Gains. The lime loop works in logarithms, where its gain is the same at every target.
    pub struct Gains {
        /// Relative change of speed per relative error of the free lime.
        lime_proportional: f64 = 1.2 => param("").within(0.02, 6.0),
        /// Integral gain of the lime loop.
        lime_integral: f64 = 0.015 => param("1/s").within(1e-4, 0.3),
        /// Time constant of the filter on the free lime.
        lime_filter: f64 = 5.0 => param("s").within(1.0, 600.0),
        /// Relative fall of speed per relative rise of the feed.
        feed_to_speed: f64 = 0.5 => param("").within(-2.0, 6.0),
        /// Lag of that feedforward.
        feed_lag: f64 = 200.0 => param("s").within(5.0, 3000.0),
        /// Relative rise of fuel per relative rise of the feed.
        feed_to_fuel: f64 = 0.8 => param("").within(-1.0, 4.0),
        /// The speed that the fuel steers towards, as an action.
        resting_speed: f64 = -0.2 => param("").within(-0.8, 0.8),
        /// Rise of the burning zone's setpoint per relative shortfall of speed.
        speed_proportional: f64 = 40.0 => param("K").within(1.0, 600.0),
        /// Integral gain of that loop.
        speed_integral: f64 = 0.01 => param("K/s").within(1e-5, 1.0),
    }
}

record! {
    /// The loops and the plant's nominal point.
    pub struct Coefficients<S> {
        lime: Pid<S>,
        lime_filter: Lag<S>,
        firing: Cascade<S>,
        feed_lag: Lag<S>,
        feed_to_speed: S,
        /// Action per relative rise of the feed.
        feed_to_fuel: S,
        speed: Span<S>,
        /// Logarithms of speeds in rpm.
        nominal_speed: S,
        resting_speed: S,
        /// As an action.
        nominal_fuel: S,
        /// s/kg.
        per_nominal_feed: S,
    }

    /// What it reads.
    pub struct Readings<S> {
        free_lime: S,
        burning_zone_temperature: S,
        raw_meal_feed: S,
        target_free_lime: S,
    }

    /// What it remembers.
    pub struct Memory<S> {
        lime_loop: PidMemory<S>,
        firing_loops: [PidMemory<S>; 2],
        /// The filtered logarithm of the free lime.
        lime: S,
        /// The lagged relative excess of the feed.
        feed: S,
    }
}

/// The loops of `cement_kiln`.
#[derive(Debug)]
pub struct Loops;

impl Law for Loops {
    type Gains = Gains;
    type Coefficients<S: Real> = Coefficients<S>;
    type Readings<S: Real> = Readings<S>;
    type Memory<S: Real> = Memory<S>;
    type Action<S: Real> = [S; 2];
    const SEARCH: Search = Search { episodes: 64, candidates: 2000, ..Search::DEFAULT };

    fn coefficients(gains: &Gains, task: &Task) -> Result<Coefficients<f64>> {
        let (p, dt) = (task.params(), task.terms().seconds_per_step);
        let fuel = span_of(task, "fuel_min", "fuel_max")?;
        let speed = span_of(task, "rpm_min", "rpm_max")?;
        let safe = span_of(task, "T_bz_min", "T_bz_max")?;
        let (nominal_fuel, clearance) = (p.number("fuel_nominal")?, TRIP_CLEARANCE * safe.width());
        let relative_fuel = nominal_fuel / fuel.half;
        Ok(Coefficients {
            lime: Pid::pi(gains.lime_proportional, gains.lime_integral, dt)
                .limited(speed.low.ln(), speed.high.ln()),
            lime_filter: Lag::new(gains.lime_filter, dt),
            firing: Cascade {
                outer: Pid::pi(gains.speed_proportional, gains.speed_integral, dt)
                    .limited(safe.low + clearance, safe.high - clearance),
                inner: Pid::pi(ZONE_GAIN * relative_fuel, 0.0, dt),
            },
            feed_lag: Lag::new(gains.feed_lag, dt),
            feed_to_speed: gains.feed_to_speed,
            feed_to_fuel: gains.feed_to_fuel * relative_fuel,
            speed,
            nominal_speed: p.number("rpm_nominal")?.ln(),
            resting_speed: speed.at(gains.resting_speed).ln(),
            nominal_fuel: fuel.action_for(nominal_fuel),
            per_nominal_feed: 1.0 / p.number("raw_meal_nominal")?,
        })
    }

    #[inline(always)]
    fn start<S: Real>(c: &Coefficients<S>, y: &Readings<S>) -> Memory<S> {
        let (lime, zone) = (y.free_lime.max(LEAST_LIME).ln(), y.burning_zone_temperature);
        Memory {
            lime_loop: PidMemory::start(lime, c.nominal_speed),
            firing_loops: [PidMemory::start(c.nominal_speed, zone), PidMemory::start(zone, 0.0)],
            lime,
            feed: S::from(0.0),
        }
    }

    #[inline(always)]
    fn act<S: Real>(c: &Coefficients<S>, m: &mut Memory<S>, y: &Readings<S>) -> [S; 2] {
        let feed = y.raw_meal_feed.mul_add(c.per_nominal_feed, -1.0);
        let slowing = c.feed_to_speed * c.feed_lag.follow(&mut m.feed, feed);
        let lime = c.lime_filter.follow(&mut m.lime, y.free_lime.max(LEAST_LIME).ln());
        let target = y.target_free_lime.max(LEAST_LIME).ln();
        let speed = c.lime.step(&mut m.lime_loop, target, lime, -slowing);

        // The lime follows the speed about one for one, so this is the speed that would end the
        // error, and it keeps asking for fuel while the real one is on a limit.
        let needed = speed + (target - lime);
        let fuel = c.firing.step(
            &mut m.firing_loops,
            c.resting_speed,
            [needed, y.burning_zone_temperature],
            [S::from(0.0), c.feed_to_fuel.mul_add(feed, c.nominal_fuel)],
        );
        [fuel, c.speed.action_for(speed.exp())]
    }
}
