//! Mixing of the two reaction invariants, which no reaction changes.

use tg_core::prelude::*;

use super::params::Params;

const SUBSTEPS: usize = 2;

record! {
    pub struct Invariants<S> {
        /// Charge invariant: H⁺ less OH⁻, HCO₃⁻ and twice CO₃²⁻.
        charge: S => unit("mol/L").named("Wa").range(-1.4e-3, 1e-4),
        /// Total carbonate.
        carbonate: S => unit("mol/L").named("Wb").range(2e-5, 1.5e-3),
    }

    pub struct Tank<S> {
        /// mL/s.
        acid_flow: S,
        /// The acid's invariants times its flow.
        acid_load: Invariants<S>,
        buffer: Invariants<S>,
        base: Invariants<S>,
        /// The length of a substep over the volume, s/mL.
        turnover: S,
    }
}

impl Tank<f64> {
    pub fn new(p: &Params) -> Result<Self> {
        let least_flow = p.acid_flow + p.buffer_min + p.base_min;
        require(least_flow > 0.0, "q1", "must be positive when `q2_min` and `q3_min` are zero")?;
        let fastest = (p.acid_flow + p.buffer_max + p.base_max) / p.volume;
        require_stable(p.delta_t, SUBSTEPS, fastest, "flushing `V` at the greatest flows")?;
        Ok(Self {
            acid_flow: p.acid_flow,
            acid_load: Invariants {
                charge: p.acid_flow * p.acid_charge,
                carbonate: p.acid_flow * p.acid_carbonate,
            },
            buffer: Invariants { charge: p.buffer_charge, carbonate: p.buffer_carbonate },
            base: Invariants { charge: p.base_charge, carbonate: p.base_carbonate },
            turnover: p.delta_t / (SUBSTEPS as f64 * p.volume),
        })
    }
}

impl<S: Real> Tank<S> {
    /// The contents that these flows, in mL/s, settle at.
    #[inline(always)]
    pub fn settled(&self, buffer: S, base: S) -> Invariants<S> {
        let (flow, load) = self.feed(buffer, base);
        Invariants { charge: load.charge / flow, carbonate: load.carbonate / flow }
    }

    /// One step of V·dW/dt = Σ qⱼ·(Wⱼ − W). It is linear, so its two RK4 substeps multiply out.
    #[inline(always)]
    pub fn mix(&self, x: &mut Invariants<S>, buffer: S, base: S) {
        let (flow, load) = self.feed(buffer, base);
        let flushed = flow * self.turnover;
        // One substep moves `share` times as far as an Euler step would.
        let share = flushed.polynomial([1.0, -1.0 / 2.0, 1.0 / 6.0, -1.0 / 24.0]);
        let reach = share * self.turnover * (-flushed).mul_add(share, 2.0);
        x.combine(
            &load,
            #[inline(always)]
            |held, load| (-flow).mul_add(held, load).mul_add(reach, held),
        );
    }

    /// The total flow, and the flow of each invariant.
    #[inline(always)]
    fn feed(&self, buffer: S, base: S) -> (S, Invariants<S>) {
        let mut load = self.acid_load;
        tg_core::integrate::add_scaled(&mut load, &self.base, base);
        tg_core::integrate::add_scaled(&mut load, &self.buffer, buffer);
        (self.acid_flow + base + buffer, load)
    }
}
