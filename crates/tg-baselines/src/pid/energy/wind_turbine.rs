//! Pitch holds the rotor speed. Torque is the power setpoint over the speed expected at the end of
//! the step, with a lead on the generator's lag.

use std::f64::consts::TAU;

use tg_core::integrate::rk4_gain;

use crate::pid::prelude::*;

/// In a lull, torque is shed between these shares of the way from the stall trip to rated speed.
const SHEDDING: [f64; 2] = [0.3, 0.7];
/// In a gust, pitch and torque both brake between these shares of the way to the overspeed trip.
const PROTECTION: [f64; 2] = [0.8, 0.92];

parameters! {
    /// Gains. Speeds are shares of rated speed.
    pub struct Gains {
        /// Speed setpoint, as a share of the way from rated speed to the overspeed trip.
        speed_setpoint: f64 = 0.1 => param("").within(-0.8, 0.6),
        /// Rise of that setpoint per share of the greatest power that is asked for.
        setpoint_by_load: f64 = 0.0 => param("").within(-0.5, 1.0),
        /// Proportional gain from speed to pitch.
        proportional: f64 = 100.0 => param("deg").within(5.0, 1000.0),
        /// Integral gain.
        integral: f64 = 10.0 => param("deg/s").within(0.1, 300.0),
        /// Derivative gain.
        derivative: f64 = 50.0 => param("deg·s").within(0.5, 1000.0),
        /// Time constant of the filter on the derivative.
        derivative_filter: f64 = 0.5 => param("s").within(0.02, 10.0),
        /// Pitch added at the start, which the rotor needs to be in balance.
        initial_pitch: f64 = 10.0 => param("deg").within(0.0, 30.0),
        /// Share of the last change of speed that is expected again.
        momentum: f64 = 0.95 => param("").within(0.0, 1.2),
        /// Time constant of the filter on that change.
        momentum_filter: f64 = 0.05 => param("s").within(0.01, 5.0),
        /// Deceleration expected per degree of pitch added, at zero pitch.
        pitch_braking: f64 = 0.0 => param("1/(deg·s²)").within(-0.02, 0.02),
        /// Its rise per degree of pitch.
        pitch_braking_slope: f64 = 2e-4 => param("1/(deg²·s²)").within(-5e-4, 1.5e-3),
        /// Lead on the generator, as a share of that which cancels its lag.
        torque_lead: f64 = 1.0 => param("").within(0.0, 2.0),
    }
}

record! {
    /// The loops and the nominal drives. Speeds are shares of rated, torques of `torque_max`.
    pub struct Coefficients<S> {
        per_rated_rpm: S,
        /// The torque that gives a megawatt at rated speed.
        torque_per_megawatt: S,
        speed_setpoint: S,
        setpoint_by_load: S,
        speed: Pid<S>,
        initial_pitch: S,
        pitch: Span<S>,
        /// The demand beyond the present pitch at which the drive runs at its fastest all step.
        pitch_reach: S,
        /// The share of that gap which one step closes.
        pitch_approach: S,
        momentum: S,
        trend: Lag<S>,
        pitch_braking: S,
        pitch_braking_slope: S,
        torque_lead: S,
        shedding: Span<S>,
        protection: Span<S>,
    }

    /// What it reads.
    pub struct Readings<S> {
        rotor_speed: S,
        pitch: S,
        torque: S,
        target_power: S,
    }

    /// What it remembers.
    pub struct Memory<S> {
        speed: PidMemory<S>,
        /// The filtered change of speed per step.
        trend: S,
        pitch: S,
    }
}

/// The loops of `wind_turbine`.
#[derive(Debug)]
pub struct Loops;

impl Law for Loops {
    type Gains = Gains;
    type Coefficients<S: Real> = Coefficients<S>;
    type Readings<S: Real> = Readings<S>;
    type Memory<S: Real> = Memory<S>;
    type Action<S: Real> = [S; 2];
    const SEARCH: Search = Search { episodes: 1024, candidates: 1500, ..Search::DEFAULT };

    fn coefficients(g: &Gains, task: &Task) -> Result<Coefficients<f64>> {
        let (p, dt) = (task.params(), task.terms().seconds_per_step);
        let (rated_rpm, pitch) =
            (p.number("omega_rated_rpm")?, span_of(task, "pitch_min", "pitch_max")?);
        let shaft = p.number("eta_gen")? * p.number("N_gear")? * rated_rpm * TAU / 60.0;
        let trips = span_of(task, "underspeed_factor", "overspeed_factor")?;
        let memory = |lag: f64| rk4_gain(-0.5 * dt / lag).powi(2);
        let (pitch_tau, torque_memory) = (p.number("pitch_tau")?, memory(p.number("torque_tau")?));
        let speed = Pid::new(g.proportional, g.integral, g.derivative, g.derivative_filter, dt);
        Ok(Coefficients {
            per_rated_rpm: 1.0 / rated_rpm,
            torque_per_megawatt: 1e6 / (shaft * p.number("torque_max")?),
            speed_setpoint: 1.0 + g.speed_setpoint * (trips.high - 1.0),
            setpoint_by_load: g.setpoint_by_load * (trips.high - 1.0),
            speed: speed.scaled(-1.0).limited(pitch.low, pitch.high),
            initial_pitch: g.initial_pitch,
            pitch,
            pitch_reach: p.number("pitch_rate_max")? * (pitch_tau + dt),
            pitch_approach: 1.0 - memory(pitch_tau),
            momentum: g.momentum,
            trend: Lag::new(g.momentum_filter, dt),
            pitch_braking: g.pitch_braking * dt,
            pitch_braking_slope: g.pitch_braking_slope * dt,
            torque_lead: g.torque_lead * torque_memory / (1.0 - torque_memory),
            shedding: Span::new(SHEDDING.map(|share| trips.low + share * (1.0 - trips.low))),
            protection: Span::new(PROTECTION.map(|share| 1.0 + share * (trips.high - 1.0))),
        })
    }

    #[inline(always)]
    fn start<S: Real>(c: &Coefficients<S>, y: &Readings<S>) -> Memory<S> {
        let speed = PidMemory::start(y.rotor_speed * c.per_rated_rpm, y.pitch + c.initial_pitch);
        Memory { speed, trend: S::from(0.0), pitch: y.pitch }
    }

    #[inline(always)]
    fn act<S: Real>(c: &Coefficients<S>, m: &mut Memory<S>, y: &Readings<S>) -> [S; 2] {
        let (speed, load) =
            (y.rotor_speed * c.per_rated_rpm, y.target_power * c.torque_per_megawatt);
        let trend = c.trend.follow(&mut m.trend, speed - m.speed.measurement);
        let setpoint = c.setpoint_by_load.mul_add(load - 0.8, c.speed_setpoint);
        let demand = c.speed.step(&mut m.speed, setpoint, speed, 0.0);
        let overspeed = c.protection.share(speed).clip(0.0, 1.0);
        let gap =
            overspeed.mul_add(c.pitch_reach, demand - y.pitch).clip(-c.pitch_reach, c.pitch_reach);

        // The mean pitch of this step less that of the last.
        let feathering = c.pitch_approach.mul_add(gap, y.pitch - m.pitch) * 0.5;
        m.pitch = y.pitch;
        let braking = c.pitch_braking_slope.mul_add(y.pitch, c.pitch_braking) * feathering;
        let expected = c.momentum.mul_add(trend, speed - braking).max(c.shedding.low);
        let torque = load / expected * c.shedding.share(speed).clip(0.0, 1.0);
        let torque = overspeed.mul_add(torque.complement(), torque);
        let torque = c.torque_lead.mul_add(torque - y.torque * 0.01, torque);
        [c.pitch.action_for(y.pitch + gap), torque.mul_add(2.0, -1.0)]
    }
}
