//! The loops of the process plants.

pub mod cstr;
pub mod first_order;
