//! The process plants of TargetGym. Each module exports its compiled task.

pub mod cstr;
pub mod first_order;
