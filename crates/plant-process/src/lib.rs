//! The process plants of TargetGym. Each module exports its compiled task.

pub mod cement_kiln;
pub mod cstr;
pub mod first_order;
pub mod glass_furnace;
