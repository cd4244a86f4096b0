//! One step of the profile: RK4 on enthalpy and lining, with the reactants' [`Decay`] in step.

use tg_core::prelude::*;

use super::decay::{COMPLETE, Decay};
use super::physics::{Flows, Kiln, Profile, REACTIONS, SOLID_BOUNDS, ZONES};

record! {
    /// A zone during a step. Changes are counted from the step's start, at the coming stage.
    struct Zone<S> {
        /// At the start: 1/T, the rate constants, and the upstream enthalpy less its own, K.
        coldness: S,
        rates: [S; REACTIONS],
        enthalpy_gap: S,
        reactants: [Decay<S>; REACTIONS],
        /// The changes of enthalpy and lining, K, and the weighted sums of their slopes, K/s.
        changes: [S; 2],
        slopes: [S; 2],
    }
}

impl<S: Real> Kiln<S> {
    /// Advances `x` by `h` seconds.
    #[inline(always)]
    pub fn advance(&self, x: &mut Profile<S>, flows: &Flows<S>, h: S) {
        // The first entry is the inlet, which does not change.
        let mut zones = [Zone::zeros(); ZONES + 1];
        self.begin(x, &mut zones, flows.transport, h);
        self.stage::<0>(x, &mut zones, flows, h * 0.5);
        self.stage::<1>(x, &mut zones, flows, h * 0.5);
        self.stage::<2>(x, &mut zones, flows, h);
        self.stage::<3>(x, &mut zones, flows, h * (1.0 / 6.0));

        let [coldest, hottest] = SOLID_BOUNDS;
        for i in 0..ZONES {
            let zone = &zones[i + 1];
            x.charge[i] = (x.charge[i] + self.warming(zone)).clip(coldest, hottest);
            x.lining[i] = (x.lining[i] + zone.changes[1]).clip(coldest, hottest);
            x.calcined[i] = (x.calcined[i] - zone.reactants[0].change).clip(0.0, 1.0);
            x.lime[i] = (x.lime[i] + zone.reactants[1].change).clip(0.0, 1.0);
        }
    }

    /// Fills in what the stages need of the step's start, and takes the reactants' first stage.
    ///
    /// The loops are kept short, so that the processor works on several zones at once.
    #[inline(always)]
    fn begin(&self, x: &Profile<S>, zones: &mut [Zone<S>; ZONES + 1], transport: S, h: S) {
        let mut upstream = self.feed_temperature - self.cooling([S::from(1.0); REACTIONS]);
        for i in 0..ZONES {
            let enthalpy = x.charge[i] - self.cooling(x.left(i));
            zones[i + 1].coldness = x.charge[i].recip();
            zones[i + 1].enthalpy_gap = upstream - enthalpy;
            upstream = enthalpy;
        }
        self.begin_reaction::<0>(x, zones, transport, h);
        self.begin_reaction::<1>(x, zones, transport, h);
    }

    #[inline(always)]
    fn begin_reaction<const R: usize>(
        &self,
        x: &Profile<S>,
        zones: &mut [Zone<S>; ZONES + 1],
        transport: S,
        h: S,
    ) {
        let fastest = h.recip() * COMPLETE;
        for i in 1..ZONES + 1 {
            zones[i].rates[R] = self.reactions[R].rate(zones[i].coldness).min(fastest);
        }
        let mut upstream = S::from(1.0);
        for i in 0..ZONES {
            let (rate, left) = (zones[i + 1].rates[R], x.left(i)[R]);
            let slope = transport.mul_add(upstream - left, -(rate * left));
            zones[i + 1].reactants[R] = Decay::begin(slope, rate + transport, h);
            upstream = left;
        }
    }

    /// Takes the slopes at one stage, and moves on to the next, which is `reach` from the start.
    ///
    /// It runs with the gas, so each zone still finds its upstream neighbour at this stage.
    #[inline(always)]
    fn stage<const STAGE: usize>(
        &self,
        x: &Profile<S>,
        zones: &mut [Zone<S>; ZONES + 1],
        flows: &Flows<S>,
        reach: S,
    ) {
        let mut gas = self.air_temperature;
        for from_burner in 0..ZONES {
            let i = ZONES - 1 - from_burner;
            let (mut charge, mut lining) = (x.charge[i], x.lining[i]);
            let mut gap = zones[i + 1].enthalpy_gap;
            if STAGE > 0 {
                let arriving = [zones[i].reactants[0].change, zones[i].reactants[1].change];
                gap += zones[i].changes[0] - zones[i + 1].changes[0];
                let zone = &mut zones[i + 1];
                let warming = self.warming(zone);
                (charge, lining) = (charge + warming, lining + zone.changes[1]);
                // A step warms a zone by under 1 %, so two short series update the rate constants.
                let relative = warming * zone.coldness;
                let thaw = (-relative).mul_add(relative, relative) * zone.coldness;
                for r in 0..REACTIONS {
                    let exponent = self.reactions[r].activation * thaw;
                    let quickening = exponent.polynomial([1.0, 1.0 / 2.0, 1.0 / 6.0]) * exponent;
                    let reacting = zone.rates[r] * (x.left(i)[r] + zone.reactants[r].change);
                    let forcing = flows.transport.mul_add(arriving[r], -(quickening * reacting));
                    zone.reactants[r].follow(STAGE, forcing);
                }
            }
            let heat = self.exchange(flows.per_gas, self.fired(i, gas), charge, lining);
            gas = heat.gas_out;
            let slopes = [
                flows.transport.mul_add(gap, heat.to_charge * flows.per_holdup),
                heat.to_lining * self.per_lining_capacity,
            ];
            let zone = &mut zones[i + 1];
            for k in 0..2 {
                zone.slopes[k] = match STAGE {
                    0 => slopes[k],
                    3 => zone.slopes[k] + slopes[k],
                    _ => slopes[k].mul_add(2.0, zone.slopes[k]),
                };
                zone.changes[k] = reach * if STAGE == 3 { zone.slopes[k] } else { slopes[k] };
            }
        }
    }

    /// The change of a zone's charge temperature, K.
    #[inline(always)]
    fn warming(&self, zone: &Zone<S>) -> S {
        zone.changes[0] + self.cooling([zone.reactants[0].change, zone.reactants[1].change])
    }
}
