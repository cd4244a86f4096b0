//! The energy plants of TargetGym: a boiler, a building, a wind turbine and a battery.
//! Each module exports its compiled task.

pub mod battery;
pub mod boiler_drum;
pub mod hvac;
pub mod wind_turbine;
