//! The loops of the aircraft.

pub mod autopilot;
pub mod capture;
pub mod climb;
pub mod patrol;
pub mod plane;
pub mod plane3d;
pub mod throttle;
