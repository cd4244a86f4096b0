//! PI on the reagent demand: the pH error read off the titration curve as missing base flow.
//!
//! The integral is the valve's own position through a lag of one residence time (external reset),
//! so it cannot wind up. That lagged flow and the pH also tell how much buffer is in the tank,
//! which picks the curve, and whose change is fed forward.

use std::f64::consts::LN_10;

use crate::pid::prelude::*;

/// The ion product of water, (mol/L)².
const WATER: f64 = 1e-14;

parameters! {
    /// Gains. At 1, each of the first two would finish its work in one step.
    pub struct Gains {
        /// Proportional gain, as a share of the gain that closes the error in one step.
        proportional: f64 = 0.7 => param("").within(0.02, 1.2),
        /// Share of the inferred change in buffer flow that is fed forward.
        buffer_lead: f64 = 0.5 => param("").within(0.0, 1.2),
        /// Time constant of the filter on the inferred buffer.
        buffer_filter: f64 = 2.0 => param("s").within(0.5, 500.0),
        /// Near pH 8.3 the buffer does not show. Its inference slows where a unit of it stands for
        /// less base than this.
        blind_spot: f64 = 0.05 => param("").within(0.01, 3.0),
        /// How far the electrode is taken to trail the tank.
        electrode_lag: f64 = 2.0 => param("s").within(0.1, 60.0),
    }
}

record! {
    /// What a feed carries, mol/L.
    pub struct Feed<S> {
        charge: S,
        carbonate: S,
    }

    /// The loop and the nominal titration curve.
    pub struct Coefficients<S> {
        acid: Feed<S>,
        buffer: Feed<S>,
        base: Feed<S>,
        /// The two dissociation constants, mol/L.
        constants: [S; 2],
        acid_flow: S,
        nominal_buffer: S,
        buffer_flow: Span<S>,
        valve: Span<S>,
        /// The step over the volume, s/mL.
        turnover: S,
        proportional: S,
        buffer_lead: S,
        buffer_filter: Lag<S>,
        blind_spot_squared: S,
        electrode: Lag<S>,
    }

    /// What it reads.
    pub struct Readings<S> {
        ph: S,
        base_valve: S,
        target_ph: S,
    }

    /// The flows that the tank's contents stand for, mL/s.
    pub struct Memory<S> {
        base: S,
        /// As much of `base` as the electrode has seen yet.
        base_seen: S,
        buffer: S,
    }
}

/// The base flow that holds one pH, as a line in the buffer flow.
struct Demand<S> {
    unbuffered: S,
    per_buffer: S,
}

/// The loop of `ph_neutralization`.
#[derive(Debug)]
pub struct Loops;

impl Law for Loops {
    type Gains = Gains;
    type Coefficients<S: Real> = Coefficients<S>;
    type Readings<S: Real> = Readings<S>;
    type Memory<S: Real> = Memory<S>;
    type Action<S: Real> = S;
    const SEARCH: Search = Search { episodes: 256, candidates: 1500, ..Search::DEFAULT };

    fn coefficients(gains: &Gains, task: &Task) -> Result<Coefficients<f64>> {
        let (p, dt) = (task.params(), task.terms().seconds_per_step);
        let feed = |charge, carbonate| -> Result<Feed<f64>> {
            Ok(Feed { charge: p.number(charge)?, carbonate: p.number(carbonate)? })
        };
        require(p.number("Wa3")? < 0.0, "Wa3", "must be negative for the valve to add a base")?;
        Ok(Coefficients {
            acid: feed("Wa1", "Wb1")?,
            buffer: feed("Wa2", "Wb2")?,
            base: feed("Wa3", "Wb3")?,
            constants: [p.number("pK1")?, p.number("pK2")?].map(|pk| 10f64.powf(-pk)),
            acid_flow: p.number("q1")?,
            nominal_buffer: p.number("q2_nominal")?,
            buffer_flow: span_of(task, "q2_min", "q2_max")?,
            valve: span_of(task, "q3_min", "q3_max")?,
            turnover: dt / p.number("V")?,
            proportional: gains.proportional,
            buffer_lead: gains.buffer_lead,
            buffer_filter: Lag::new(gains.buffer_filter, dt),
            blind_spot_squared: gains.blind_spot.powi(2),
            electrode: Lag::new(gains.electrode_lag, dt),
        })
    }

    #[inline(always)]
    fn start<S: Real>(c: &Coefficients<S>, y: &Readings<S>) -> Memory<S> {
        let base = c.base_flow(y);
        let mut memory = Memory { base, base_seen: base, buffer: c.nominal_buffer };
        memory.buffer = c.inferred_buffer(&memory, &c.demand(y.ph));
        memory
    }

    #[inline(always)]
    fn act<S: Real>(c: &Coefficients<S>, memory: &mut Memory<S>, y: &Readings<S>) -> S {
        let flushed = (c.acid_flow + memory.buffer + memory.base) * c.turnover;
        let residence = Lag { approach: (-flushed).exp().complement() };
        residence.follow(&mut memory.base, c.base_flow(y));
        let unseen = memory.base - c.electrode.follow(&mut memory.base_seen, memory.base);

        let (measured, target) = (c.demand(y.ph), c.demand(y.target_ph));
        let (before, inferred) = (memory.buffer, c.inferred_buffer(memory, &measured));
        let buffer = c.buffer_filter.follow(&mut memory.buffer, inferred);
        let error = target.at(buffer) - measured.at(buffer) - unseen;
        let lead = c.buffer_lead * target.per_buffer * (buffer - before);
        c.valve.action_for(memory.base + c.proportional.mul_add(error, lead) / residence.approach)
    }
}

impl<S: Real> Demand<S> {
    #[inline(always)]
    fn at(&self, buffer: S) -> S {
        self.per_buffer.mul_add(buffer, self.unbuffered)
    }
}

impl<S: Real> Coefficients<S> {
    #[inline(always)]
    fn base_flow(&self, y: &Readings<S>) -> S {
        self.valve.at(y.base_valve.mul_add(0.02, -1.0))
    }

    /// The titration curve at `ph`: the base flow whose charge offsets that of the other feeds.
    #[inline(always)]
    fn demand(&self, ph: S) -> Demand<S> {
        let ([k1, k2], hydrogen) = (self.constants, (ph.clip(0.0, 14.0) * -LN_10).exp());
        let water = S::from(WATER) / hydrogen - hydrogen;
        let ionised = k1 * k2.mul_add(2.0, hydrogen) / (hydrogen + k1).mul_add(hydrogen, k1 * k2);
        // No flow of base reaches the pH of the base itself, so the curve is cut short of that.
        let strength = self.base.surplus(water, ionised).min(self.base.charge * 0.1);
        let per_charge = -strength.recip();
        Demand {
            unbuffered: self.acid_flow * self.acid.surplus(water, ionised) * per_charge,
            per_buffer: self.buffer.surplus(water, ionised) * per_charge,
        }
    }

    /// The buffer flow that puts the lagged base flow on the `measured` point of the curve.
    #[inline(always)]
    fn inferred_buffer(&self, memory: &Memory<S>, measured: &Demand<S>) -> S {
        let slope = measured.per_buffer;
        let weight = slope / slope.mul_add(slope, self.blind_spot_squared);
        let unexplained = memory.base_seen - measured.at(memory.buffer);
        self.buffer_flow.clip(weight.mul_add(unexplained, memory.buffer))
    }
}

impl<S: Real> Feed<S> {
    /// The charge that it leaves unbalanced, where water and a unit of carbonate hold these.
    #[inline(always)]
    fn surplus(&self, water: S, ionised: S) -> S {
        self.carbonate.mul_add(ionised, self.charge + water)
    }
}
