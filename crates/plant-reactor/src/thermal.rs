//! The heat balances of the fuel and of the coolant in the core.

use tg_core::integrate::add_scaled;
use tg_core::prelude::*;

use crate::params::Params;
use crate::physics::{INNER_STEPS, rk4_under_power};

record! {
    pub struct Temperatures<S> {
        /// Fuel temperature.
        fuel: S => unit("K").named("T_fuel").range(680.0, 1060.0),
        /// Coolant temperature.
        coolant: S => unit("K").named("T_coolant").range(562.0, 590.0),
    }

    /// One RK4 step of the balances. They are linear, so it is a fixed sum of these responses.
    pub struct Thermal<S> {
        /// To the inlet temperature.
        from_inlet: Temperatures<S>,
        /// To a kelvin of fuel temperature.
        from_fuel: Temperatures<S>,
        /// To a kelvin of coolant temperature.
        from_coolant: Temperatures<S>,
        /// To rated power at the start, the inner stage and the end of the step.
        from_power: [Temperatures<S>; 3],
    }
}

/// The change per second of the temperatures, at a `power` that is a share of rated.
fn rates(p: &Params, x: &Temperatures<f64>, power: f64, inlet: f64) -> Temperatures<f64> {
    let conducted = p.conductance * (x.fuel - x.coolant);
    let carried_off = p.coolant_flow * (x.coolant - inlet);
    Temperatures {
        fuel: (p.rated_power * power - conducted) / p.fuel_capacity,
        coolant: (conducted - carried_off) / p.coolant_capacity,
    }
}

impl Thermal<f64> {
    /// The responses over steps of `h` seconds.
    pub fn new(p: &Params, h: f64) -> Result<Self> {
        let fuel = p.conductance / p.fuel_capacity;
        let coolant = (p.conductance + p.coolant_flow) / p.coolant_capacity;
        let coupling = fuel * p.conductance / p.coolant_capacity;
        let fastest = 0.5 * (fuel + coolant) + (0.25 * (fuel - coolant).powi(2) + coupling).sqrt();
        require_stable(p.delta_t, INNER_STEPS, fastest, "cooling `C_fuel` and `C_coolant`")?;

        let response = |fuel, coolant, powers, inlet| {
            let mut x = Temperatures { fuel, coolant };
            rk4_under_power(&mut x, h, powers, |x, power| rates(p, x, power, inlet));
            x
        };
        let unit_powers = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        Ok(Self {
            from_inlet: response(0.0, 0.0, [0.0; 3], p.inlet_temperature),
            from_fuel: response(1.0, 0.0, [0.0; 3], 0.0),
            from_coolant: response(0.0, 1.0, [0.0; 3], 0.0),
            from_power: unit_powers.map(|powers| response(0.0, 0.0, powers, 0.0)),
        })
    }
}

impl<S: Real> Thermal<S> {
    /// Takes one step, given the power at its start, its inner stage and its end.
    #[inline(always)]
    pub fn advance(&self, x: &mut Temperatures<S>, powers: [S; 3]) {
        let mut next = self.from_inlet;
        add_scaled(&mut next, &self.from_fuel, x.fuel);
        add_scaled(&mut next, &self.from_coolant, x.coolant);
        for instant in 0..3 {
            add_scaled(&mut next, &self.from_power[instant], powers[instant]);
        }
        *x = next;
    }
}
