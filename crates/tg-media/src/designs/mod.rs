//! The [`Design`](crate::Design) of each shipped task, under that task's name.

mod airliner;
mod battery;
mod boiler_drum;
mod cement_kiln;
mod cstr;
mod distillation;
mod first_order;
mod flight;
mod four_tank;
mod glass_furnace;
mod hvac;
mod parts;
mod patrol;
mod ph_neutralization;
mod plane;
mod plane3d;
mod reactor;
mod wind_turbine;

pub use battery::battery;
pub use boiler_drum::boiler_drum;
pub use cement_kiln::cement_kiln;
pub use cstr::cstr;
pub use distillation::distillation;
pub use first_order::first_order;
pub use four_tank::four_tank;
pub use glass_furnace::glass_furnace;
pub use hvac::hvac;
pub use patrol::{multi_agent_patrol, patrol, patrol_bearing_only};
pub use ph_neutralization::ph_neutralization;
pub use plane::{plane, plane as plane_energy, plane as plane_sine};
pub use plane3d::{plane3d_circle, plane3d_figure8, plane3d_heading, plane3d_racetrack};
pub use reactor::reactor;
pub use wind_turbine::wind_turbine;
