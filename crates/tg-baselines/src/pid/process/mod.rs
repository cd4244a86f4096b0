//! The loops of the process plants.

pub mod cement_kiln;
pub mod cstr;
pub mod first_order;
pub mod glass_furnace;
