//! The five-resistance, one-capacitance network of EN ISO 13790, and the radiator.
//!
//! The network is linear. [`Network`] states its equations, and [`Zone`] holds their response to
//! each input alone, worked out once, so that a step is a few weighted sums.

use tg_core::prelude::*;

use super::params::Params;

/// Heat capacity of air, Wh/(m³·K).
const AIR_CAPACITY: f64 = 0.34;
/// The coefficient in the standard's split of the radiant gains, W/(m²·K).
const SPLIT_FILM: f64 = 9.1;
const SUBSTEPS: usize = 2;

record! {
    pub struct Stores<S> {
        /// Temperature of the building's mass.
        mass: S => unit("°C").named("T_mass").range(16.0, 27.0),
        /// Heat that the radiator delivers.
        heat: S => unit("W").named("Q_emitter").range(0.0, 7200.0),
    }

    /// What acts on the zone besides the heater.
    pub struct Forcing<S> {
        /// Outdoor temperature, °C.
        outdoor: S,
        /// Internal gains, W.
        internal: S,
        /// Solar gains, W.
        solar: S,
    }

    /// The weights of a linear function of the stores and the forcing.
    pub struct Weights<S> {
        stores: Stores<S>,
        forcing: Forcing<S>,
    }

    pub struct Zone<S> {
        /// The air temperature.
        air: Weights<S>,
        /// The surface temperature.
        surface: Weights<S>,
        /// The warming of the mass in one step with no heat demanded.
        warming: Weights<S>,
        /// Its further warming per watt demanded.
        warming_by_demand: S,
        /// The share of the gap between heat and demand that outlasts a step.
        radiator_memory: S,
    }
}

/// Conductances in W/K, under the standard's names.
pub struct Network {
    /// Air to surface.
    h_is: f64,
    /// Surface to mass.
    h_ms: f64,
    /// Mass to outdoors.
    h_em: f64,
    /// Surface to outdoors, through the windows.
    h_w: f64,
    /// Air to outdoors, by ventilation.
    h_ve: f64,
    /// The shares of the radiant gains that reach the mass and the surface.
    to_mass: f64,
    to_surface: f64,
    /// J/K.
    capacity: f64,
}

impl Network {
    pub fn new(p: &Params) -> Result<Self> {
        Span::between("f_class", p.mass_ratio, "lambda_at", p.surface_ratio)?;
        let (surface_area, mass_area) =
            (p.surface_ratio * p.floor_area, p.mass_ratio * p.floor_area);
        let (h_ms, h_w) = (p.mass_film * mass_area, p.window_area * p.window_u);
        let h_op = p.wall_area * p.wall_u + p.roof_area * p.roof_u;
        let problem = format_args!("gives {h_ms} W/K, which must exceed the envelope's {h_op} W/K");
        require(h_op < h_ms, "h_ms", problem)?;
        let to_mass = mass_area / surface_area;
        Ok(Self {
            h_is: p.air_film * surface_area,
            h_ms,
            h_em: h_op * h_ms / (h_ms - h_op),
            h_w,
            h_ve: AIR_CAPACITY * p.air_changes_per_hour * p.floor_area * p.room_height,
            to_mass,
            to_surface: 1.0 - to_mass - h_w / (SPLIT_FILM * surface_area),
            capacity: p.cm_per_area * p.floor_area,
        })
    }

    /// The temperatures of the air and of the surface, which hold no heat.
    fn nodes(&self, x: &Stores<f64>, f: &Forcing<f64>) -> (f64, f64) {
        let Self { h_is, h_ms, h_w, h_ve, .. } = *self;
        // The air's balance makes its temperature `coupling · surface + offset`.
        let coupling = h_is / (h_is + h_ve);
        let offset = (h_ve * f.outdoor + 0.5 * f.internal + x.heat) * (1.0 / (h_is + h_ve));
        let inflow = h_ms * x.mass + h_w * f.outdoor + self.to_surface * radiant(f) + h_is * offset;
        let surface = inflow * (1.0 / (h_ms + h_w + h_is * (1.0 - coupling)));
        (coupling * surface + offset, surface)
    }

    /// The change per second of the mass's temperature.
    fn mass_rate(&self, x: &Stores<f64>, f: &Forcing<f64>) -> f64 {
        let conducted =
            self.h_ms * (self.nodes(x, f).1 - x.mass) + self.h_em * (f.outdoor - x.mass);
        (conducted + self.to_mass * radiant(f)) / self.capacity
    }
}

/// The gains that arrive as radiation: the sun, and half of the internal ones.
fn radiant(f: &Forcing<f64>) -> f64 {
    0.5 * f.internal + f.solar
}

impl Weights<f64> {
    /// The weights of a `linear` function: its value for one unit of each input.
    fn of(linear: impl Fn(&Self) -> f64) -> Self {
        let mut weights = Self::zeros();
        weights.for_each_mut(|input, weight: &mut f64| {
            let mut probe = Self::zeros();
            probe.for_each_mut(|other, value: &mut f64| *value = f64::from(other == input));
            *weight = linear(&probe);
        });
        weights
    }
}

impl<S: Real> Weights<S> {
    /// The function's value.
    #[inline(always)]
    pub fn at(&self, x: &Stores<S>, f: &Forcing<S>) -> S {
        let stored = self.stores.mass.mul_add(x.mass, self.stores.heat * x.heat);
        let gains = self.forcing.internal.mul_add(f.internal, stored);
        self.forcing.outdoor.mul_add(f.outdoor, self.forcing.solar.mul_add(f.solar, gains))
    }
}

impl Zone<f64> {
    pub fn new(p: &Params) -> Result<Self> {
        let (network, dt) = (Network::new(p)?, p.delta_t);
        let mass_rate = Weights::of(|at| network.mass_rate(&at.stores, &at.forcing));
        let (cooling, emitter_rate) = (-mass_rate.stores.mass, 1.0 / p.emitter_tau);
        require_stable(dt, SUBSTEPS, emitter_rate, "the radiator (`emitter_tau`)")?;
        require_stable(dt, SUBSTEPS, cooling.max(f64::MIN_POSITIVE), "the mass (`cm_per_area`)")?;
        let stepped = |at: &Weights<f64>, demand: f64| {
            let mut x = at.stores;
            rk4(&mut x, dt / SUBSTEPS as f64, SUBSTEPS, |x: &Stores<f64>| Stores {
                mass: mass_rate.at(x, &at.forcing),
                heat: (demand - x.heat) * emitter_rate,
            });
            x
        };
        let demanded = stepped(&Weights::zeros(), 1.0);
        Ok(Self {
            air: Weights::of(|at| network.nodes(&at.stores, &at.forcing).0),
            surface: Weights::of(|at| network.nodes(&at.stores, &at.forcing).1),
            warming: Weights::of(|at| stepped(at, 0.0).mass - at.stores.mass),
            warming_by_demand: demanded.mass,
            radiator_memory: 1.0 - demanded.heat,
        })
    }
}

impl<S: Real> Zone<S> {
    /// One step under a constant `forcing` and heat `demand`, W.
    #[inline(always)]
    pub fn advance(&self, x: &mut Stores<S>, forcing: &Forcing<S>, demand: S) {
        x.mass += self.warming_by_demand.mul_add(demand, self.warming.at(x, forcing));
        x.heat = self.radiator_memory.mul_add(x.heat - demand, demand);
    }
}
