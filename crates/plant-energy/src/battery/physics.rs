//! The equivalent circuit of the pack, its heat balance and its fade.

use tg_core::prelude::*;

use super::params::Params;

/// J/(mol·K).
const GAS_CONSTANT: f64 = 8.314;
const KELVIN: f64 = 273.15;
/// The converter stops at this share of the most power that the circuit can deliver.
const POWER_LIMIT_SHARE: f64 = 0.999;
/// The most that one step may move the state of charge, since it follows the voltage as a cubic.
const LARGEST_SOC_STEP: f64 = 0.1;

record! {
    pub struct Cells<S> {
        /// State of charge.
        soc: S => unit("").range(0.15, 0.9),
        /// Voltage across the RC branch.
        branch_voltage: S => unit("V").named("v_rc").range(-15.0, 15.0),
        /// Temperature of the cells.
        temperature: S => unit("°C").named("T_cell").range(25.0, 31.0),
        /// Share of the capacity that has faded. It is counted, and does not shrink the pack.
        faded: S => unit("").named("q_loss").range(0.0, 1e-5),
    }

    /// What is integrated through a step.
    struct Circuit<S> {
        /// The state of charge less that at the start.
        soc_gain: S,
        branch_voltage: S,
        temperature: S,
    }

    /// The pack's open-circuit voltage against its state of charge s, V:
    /// constant + rise·s − knee·exp(−knee_rate·s) + shoulder·tanh(shoulder_rate·(s − shoulder_at)).
    pub struct VoltageCurve<S> {
        constant: S,
        rise: S,
        knee: S,
        knee_rate: S,
        shoulder: S,
        shoulder_rate: S,
        shoulder_at: S,
    }

    pub struct Pack<S> {
        curve: VoltageCurve<S>,
        /// R₀, Ω.
        resistance: S,
        /// The power limit per squared source voltage, 1/Ω.
        power_limit: S,
        /// 1/(A·s).
        per_capacity: S,
        /// 1/C₁, 1/F.
        per_capacitance: S,
        /// 1/(R₁·C₁), 1/s.
        relaxation: S,
        /// R₀ over the heat capacity, K/(A²·s).
        series_heating: S,
        /// 1/R₁ over the heat capacity, K/(V²·s).
        branch_heating: S,
        /// UA over the heat capacity, 1/s.
        cooling: S,
        /// °C.
        ambient: S,
        /// Fade in one step at the reference temperature.
        calendar_fade: S,
        /// Fade per unit of state of charge passed, at the reference temperature.
        cycle_fade: S,
        /// °C.
        fade_reference: S,
        /// E/R over the reference temperature.
        barrier: S,
        delta_t: S,
    }
}

impl Pack<f64> {
    pub fn new(p: &Params) -> Result<Self> {
        let lowest_voltage = p.cells * (p.ocv_a - p.ocv_c - p.ocv_e);
        require(lowest_voltage > 0.0, "ocv_a", "must be above `ocv_c` + `ocv_e`")?;
        let longest = LARGEST_SOC_STEP * p.capacity * lowest_voltage / p.power_max;
        let problem = format_args!(
            "= {} lets `power_max` move over a tenth of `capacity_As`: it must be below {longest:.4}",
            p.delta_t
        );
        require(p.delta_t < longest, "delta_t", problem)?;
        let pack = Self {
            curve: VoltageCurve {
                constant: p.cells * p.ocv_a,
                rise: p.cells * p.ocv_b,
                knee: p.cells * p.ocv_c,
                knee_rate: p.ocv_d,
                shoulder: p.cells * p.ocv_e,
                shoulder_rate: p.ocv_f,
                shoulder_at: p.ocv_g,
            },
            resistance: p.series_resistance,
            power_limit: POWER_LIMIT_SHARE / (4.0 * p.series_resistance),
            per_capacity: 1.0 / p.capacity,
            per_capacitance: 1.0 / p.branch_capacitance,
            relaxation: 1.0 / (p.branch_resistance * p.branch_capacitance),
            series_heating: p.series_resistance / p.heat_capacity,
            branch_heating: 1.0 / (p.branch_resistance * p.heat_capacity),
            cooling: p.cooling / p.heat_capacity,
            ambient: p.ambient,
            calendar_fade: p.calendar_fade * p.delta_t,
            cycle_fade: p.cycle_fade * 1e-3 * p.capacity,
            fade_reference: p.fade_reference - KELVIN,
            barrier: p.activation / (GAS_CONSTANT * p.fade_reference),
            delta_t: p.delta_t,
        };
        require_stable(p.delta_t, 1, pack.relaxation, "the RC branch (`R1`, `C1`)")?;
        require_stable(p.delta_t, 1, pack.cooling, "the cooling (`UA_thermal`, `C_thermal`)")?;
        Ok(pack)
    }
}

impl<S: Real> VoltageCurve<S> {
    /// The voltage at `soc`, then the next three terms of its Taylor series there.
    #[inline(always)]
    pub fn near(&self, soc: S) -> [S; 4] {
        let (d, f) = (self.knee_rate, self.shoulder_rate);
        let knee = self.knee * (-d * soc).exp();
        let growth = ((f + f) * (soc - self.shoulder_at)).exp();
        let tanh = (S::from(2.0) / (growth + 1.0)).complement();
        let (knee_slope, shoulder_slope) = (knee * d, self.shoulder * f * tanh.mul_add(-tanh, 1.0));
        let (knee_bend, shoulder_bend) = (knee_slope * d, shoulder_slope * f);
        [
            self.shoulder.mul_add(tanh, self.rise.mul_add(soc, self.constant) - knee),
            self.rise + knee_slope + shoulder_slope,
            knee_bend.mul_add(-0.5, -shoulder_bend * tanh),
            knee_bend.mul_add(d * (1.0 / 6.0), shoulder_bend * f * tanh.mul_add(tanh, -1.0 / 3.0)),
        ]
    }
}

impl<S: Real> Pack<S> {
    /// Holds a `demand` in watts for one step. Returns the current and the power at its end.
    #[inline(always)]
    pub fn advance(&self, cells: &mut Cells<S>, demand: S) -> (S, S) {
        // With the default pack, a second substep changes less than single precision resolves.
        let substeps = if S::DOUBLE { 2 } else { 1 };
        let Cells { soc, branch_voltage, temperature, .. } = *cells;
        let (curve, mut x) =
            (self.curve.near(soc), Circuit { soc_gain: S::from(0.0), branch_voltage, temperature });
        rk4(
            &mut x,
            self.delta_t * (1.0 / substeps as f64),
            substeps,
            #[inline(always)]
            |x| self.rates(x, self.draw(source_voltage(&curve, x), demand).0),
        );
        // The current keeps its sign through a step, so the charge passed is the charge gained.
        let fade = self.cycle_fade.mul_add(x.soc_gain.abs(), self.calendar_fade);
        *cells = Cells {
            soc: (soc + x.soc_gain).clip(0.0, 1.0),
            branch_voltage: x.branch_voltage,
            temperature: x.temperature,
            faded: fade.mul_add(self.ageing((temperature + x.temperature) * 0.5), cells.faded),
        };
        self.draw(source_voltage(&curve, &x), demand)
    }

    /// The current that delivers `demand` from a `source` voltage through R₀, and the power that
    /// it delivers: the smaller root of P = (U − R₀·I)·I. Both are positive on discharge.
    #[inline(always)]
    pub fn draw(&self, source: S, demand: S) -> (S, S) {
        let limit = self.power_limit * source * source;
        let power = demand.clip(-limit, limit);
        let root = power.mul_add(self.resistance * -4.0, source.square()).sqrt();
        ((power + power) / (source + root), power)
    }

    /// How much faster the cells fade at `temperature` than at the reference: Arrhenius' law.
    #[inline(always)]
    pub fn ageing(&self, temperature: S) -> S {
        (self.barrier * (temperature - self.fade_reference) / (temperature + KELVIN)).exp()
    }

    #[inline(always)]
    fn rates(&self, x: &Circuit<S>, current: S) -> Circuit<S> {
        let cooling = self.cooling * (self.ambient - x.temperature);
        let branch_heat = self.branch_heating.mul_add(x.branch_voltage.square(), cooling);
        Circuit {
            soc_gain: current * -self.per_capacity,
            branch_voltage: current
                .mul_add(self.per_capacitance, -self.relaxation * x.branch_voltage),
            temperature: self.series_heating.mul_add(current.square(), branch_heat),
        }
    }
}

/// The open-circuit voltage less that across the RC branch.
#[inline(always)]
fn source_voltage<S: Real>(curve: &[S; 4], x: &Circuit<S>) -> S {
    let linear = curve[1].mul_add(x.soc_gain, curve[0] - x.branch_voltage);
    curve[3].mul_add(x.soc_gain, curve[2]).mul_add(x.soc_gain.square(), linear)
}
