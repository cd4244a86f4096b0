//! The loops of the aircraft.

pub mod autopilot;
pub mod capture;
pub mod climb;
pub mod plane3d;
