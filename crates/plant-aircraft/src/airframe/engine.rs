//! The engines, and the lag that they and the control surfaces follow their requests with.

use tg_core::prelude::*;

use super::EngineParams;

/// The least engine setting that the throttle can ask for.
const IDLE: f64 = 1e-8;
/// The density at which the static thrust is rated, kg/m³.
const RATED_DENSITY: f64 = 1.225;
/// The Mach number above which the intake loses thrust.
const INTAKE_MACH: f64 = 0.85;

record! {
    /// A first-order lag, taken in one explicit Euler step.
    pub struct Actuator<S> {
        /// The share of the gap to the request that one step closes.
        approach: S,
    }

    /// Both engines, as one.
    pub struct Engine<S> {
        /// How the setting follows the throttle.
        spool: Actuator<S>,
        /// Static thrust per unit of air density, N·m³/kg.
        thrust_per_density: S,
        /// Fuel burnt in a step per unit of thrust, kg/N.
        burn: S,
        /// Fuel in full tanks, kg.
        capacity: S,
    }
}

impl Actuator<f64> {
    /// The lag of the parameter `name`, which is its `rate`. One that would overshoot is refused.
    pub fn new(name: &str, rate: f64, delta_t: f64) -> Result<Self> {
        let limit = 1.0 / rate;
        let problem = format_args!(
            "= {delta_t} overshoots: `{name}` = {rate} needs a step of at most {limit:.4}"
        );
        require(delta_t <= limit, "delta_t", problem)?;
        Ok(Self { approach: rate * delta_t })
    }
}

impl<S: Real> Actuator<S> {
    /// The position one step later.
    #[inline(always)]
    pub fn follow(&self, position: S, request: S) -> S {
        self.approach.mul_add(request - position, position)
    }
}

impl Engine<f64> {
    /// The engines with these parameters, stepped every `delta_t` seconds.
    pub fn new(p: &EngineParams, delta_t: f64) -> Result<Self> {
        Ok(Self {
            spool: Actuator::new("power_response_rate", p.power_response_rate, delta_t)?,
            thrust_per_density: p.thrust_output_at_sea_level / RATED_DENSITY,
            burn: p.specific_fuel_consumption * 1e-3 * delta_t,
            capacity: p.initial_fuel_quantity,
        })
    }
}

impl<S: Real> Engine<S> {
    /// The setting one step later, under a `throttle` in ±1.
    #[inline(always)]
    pub fn follow(&self, power: S, throttle: S) -> S {
        let request = throttle.mul_add(0.5, 0.5);
        // A closed throttle keeps its slope, or a planner could never reopen it.
        self.spool.follow(power, request + (request.max(IDLE) - request).frozen())
    }

    /// The thrust at a setting of `power`, N.
    #[inline(always)]
    pub fn thrust(&self, power: S, density: S, mach_squared: S) -> S {
        let thrust = power * self.thrust_per_density * density / mach_squared.mul_add(0.5, 1.0);
        let choked = mach_squared.above(INTAKE_MACH * INTAKE_MACH);
        if !choked.any() {
            return thrust;
        }
        let recovery = ((mach_squared.sqrt() - INTAKE_MACH).square() * -10.0).exp();
        S::select(choked, thrust * recovery, thrust)
    }

    /// The fuel left after a step at `thrust`, kg.
    #[inline(always)]
    pub fn burn(&self, fuel: S, thrust: S) -> S {
        (fuel - self.burn * thrust).clip(0.0, self.capacity)
    }
}
