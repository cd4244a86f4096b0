//! The contract that every registered task keeps. A new task inherits all of it.
//!
//! `TG_TASK=cstr` limits a run to one task. What a task must add is in [`contexts`].

mod contexts;
mod derivatives;
mod determinism;
mod dynamics;
mod episodes;
#[cfg(all(feature = "media", feature = "eval"))]
mod media;
#[cfg(feature = "mpc")]
mod mpc;
#[cfg(feature = "pid")]
mod pid;
mod scenarios;
#[cfg(feature = "eval")]
mod scoring;

use std::panic::{AssertUnwindSafe, catch_unwind};

use target_gym::random::Stream;
use target_gym::{Exact, Field, Role, Task};

/// The registered tasks.
fn registered() -> Vec<Task> {
    target_gym::task_names().map(|name| target_gym::task(name).unwrap()).collect()
}

/// Runs `check` on each of `tasks`, and fails with the names of all that fail.
fn check_all(tasks: Vec<Task>, check: impl Fn(&Task)) {
    let only = std::env::var("TG_TASK").ok();
    let chosen = tasks.iter().filter(|task| only.as_ref().is_none_or(|only| only == task.name()));
    let failed: Vec<_> = chosen
        .filter(|task| {
            println!("checking {}", task.name());
            catch_unwind(AssertUnwindSafe(|| check(task))).is_err()
        })
        .collect();
    assert!(failed.is_empty(), "failed: {failed:?}");
}

/// Runs `check` on every task, registered or not, under its scored parameters.
fn every_task(check: impl Fn(&Task)) {
    check_all([registered(), contexts::unregistered()].concat(), check);
}

/// Runs `check` on every task under its scored parameters and in each of its contexts.
fn every_context(check: impl Fn(&Task)) {
    every_task(|task| contexts::of(task).iter().for_each(&check));
}

/// Actions within ±`reach`, each held for a random time.
struct Erratic {
    stream: Stream,
    reach: f64,
    action: Vec<f64>,
}

impl Erratic {
    fn new(task: &Task, seed: u64, reach: f64) -> Self {
        Self { stream: Stream::new(seed), reach, action: vec![0.0; task.layout().actions.len()] }
    }

    fn next(&mut self) -> Vec<f64> {
        for value in &mut self.action {
            if self.stream.uniform() < 0.15 {
                *value = self.stream.between(-1.3, 1.3).clamp(-1.0, 1.0) * self.reach;
            }
        }
        self.action.clone()
    }

    fn noise(&mut self, task: &Task) -> Vec<f64> {
        let draw = |field: &Field| match field.role {
            Role::Uniform => self.stream.uniform(),
            _ => self.stream.normal(),
        };
        task.layout().noise.iter().map(draw).collect()
    }
}

/// Some states of normal running, each with an action and noise to take from there.
fn probes(task: &Task) -> Vec<(Exact, Vec<f64>, Vec<f64>)> {
    let probe = |seed: u64| {
        let (mut plant, mut erratic) = (Exact::new(task, seed), Erratic::new(task, seed, 0.25));
        for _ in 0..1 + 4 * seed {
            let mut next = plant.clone();
            if next.step_with_noise(&erratic.next(), &erratic.noise(task)).unwrap().ending.is_some()
            {
                break;
            }
            plant = next;
        }
        let action = erratic.next().iter().map(|value| value + 0.013).collect();
        (plant, action, erratic.noise(task))
    };
    (0..4).map(probe).collect()
}

/// The positions of the state fields that the step feeds back.
fn dynamic(task: &Task) -> Vec<usize> {
    let fields = task.layout().state.iter().enumerate();
    fields.filter(|(_, field)| field.role == Role::Dynamic).map(|(index, _)| index).collect()
}

/// The size of a change that matters in `field`, whose present value is `value`.
fn scale(field: &Field, value: f64) -> f64 {
    field.range.map_or(value.abs().max(1e-3), |[low, high]| (high - low).max(1e-3 * high.abs()))
}

fn single(values: &[f64]) -> Vec<f32> {
    values.iter().map(|&value| value as f32).collect()
}

fn double(values: &[f32]) -> Vec<f64> {
    values.iter().map(|&value| value.into()).collect()
}

fn bits(values: &[f32]) -> Vec<u32> {
    values.iter().map(|value| value.to_bits()).collect()
}
