//! Model predictive control of any task, on the plant's own step and declared residuals.
//!
//! The three [`Planner`]s minimise the same [`Cost`] and differ in how they search. [`Mpc`] gives
//! one the true state, and [`CausalMpc`] an estimate. A task contributes only [`Settings`].
//! Searches stop on counts and tolerances, so actions are the same bits on any instruction set,
//! with any number of threads or lanes.

mod actuators;
mod box_step;
mod controller;
mod course;
mod gradient;
mod guide;
mod knots;
pub(crate) mod matrix;
pub(crate) mod model;
mod objective;
mod plan;
mod qp;
mod sampling;
mod settings;
mod solver;

pub use controller::{CausalMpc, Mpc};
pub use guide::Guide;
pub use settings::{Band, Cost, Effort, Planner, Settings, Trust};
