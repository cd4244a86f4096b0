//! `target_gym_rs._native`: conversions between Python and the `target-gym` crate.
//!
//! The Gymnasium, stable-baselines3, PettingZoo and JAX interfaces are written in Python on top of
//! it. `python/target_gym_rs/_native.pyi` declares what it exports.

mod arrays;
mod controller;
mod dashboards;
mod engine;
mod errors;
mod functional;
mod scoring;
mod stateless;
mod task;

use pyo3::prelude::*;

/// Runs the `tg` command line, the program's name first, and returns its exit status.
#[pyfunction]
fn main(py: Python, args: Vec<std::ffi::OsString>) -> PyResult<u8> {
    errors::released(py, || Ok(tg_cli::main(args)))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        controller::{Controller, tune},
        engine::Engine,
        functional::Functional,
        main,
        scoring::{
            combine, episode_seeds, group, learned_results, learned_studies, record_learned,
            recorded, run_episodes, score_plot, score_table, suite_table,
        },
        task::{Task, task_names},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const TASK_VERSION: u32 = target_gym::Task::VERSION;
}
