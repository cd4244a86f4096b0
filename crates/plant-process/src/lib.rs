//! The process plants of TargetGym. Each module exports its compiled task.

pub mod cement_kiln;
pub mod cstr;
pub mod distillation;
pub mod first_order;
pub mod four_tank;
pub mod glass_furnace;
pub mod ph_neutralization;
mod supply;
