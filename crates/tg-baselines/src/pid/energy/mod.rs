//! The loops of the energy plants.

pub mod battery;
pub mod boiler_drum;
pub mod hvac;
pub mod wind_turbine;
