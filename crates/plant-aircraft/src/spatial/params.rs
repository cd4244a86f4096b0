//! The parameters that flight in three dimensions adds.

use tg_core::prelude::*;

use crate::airframe::FlightParams;

parameters! {
    /// What every task in three dimensions has.
    pub struct SpatialParams {
        /// What it shares with flight in a plane.
        flight: FlightParams = FlightParams::default(),
        /// Moment of inertia in roll.
        roll_inertia: f64 = 2.5e6 => param("kg·m²").named("I_x").positive(),
        /// Wingspan, which sets the roll damping.
        wingspan: f64 = 35.8 => param("m").positive().source("A320neo"),
        /// Roll damping derivative.
        roll_damping: f64 = -0.4 => param("").named("C_lp").below(0.0).source("typical of transport aircraft"),
        /// Aileron area.
        aileron_surface: f64 = 6.0 => param("m²").at_least(0.0),
        /// Distance of the ailerons from the centreline.
        moment_arm_aileron: f64 = 14.0 => param("m").at_least(0.0),
        /// Change of incidence per unit of aileron deflection.
        aileron_effectiveness: f64 = 0.4 => param("").within(0.0, 1.0).source("thin-aerofoil theory"),
        /// Rate at which the ailerons follow their request.
        aileron_response_rate: f64 = 0.9 => param("1/s").positive().source("tuned"),
        /// Steady wind along y.
        wind_y: f64 = 0.0 => param("m/s"),
        /// Wind along y gained per metre above `shear_ref_alt`.
        wind_shear_y: f64 = 0.0 => param("1/s"),
        /// Initial aileron deflection.
        initial_aileron: f64 = 0.0 => param("°").within(-25.0, 25.0),
    }
}
