//! The first estimate of an episode: the reset draws that explain the first observation.
//!
//! Fitting the draws, not the state, keeps all that the reset implies, however nonlinear: where
//! an aircraft is from the way it points, or a furnace's whole profile from one thermocouple.

use tg_core::Task;
use tg_core::kernel::{Look, Targets};
use tg_core::random::Stream;

use super::scope::{ROUNDING, Scope};
use super::update::{Linearised, Prior, propagated, update};
use crate::mpc::matrix::Matrix;

/// A task's reset, as a function of its draws less their mean and of an offset to each unknown.
#[derive(Clone, Debug)]
pub(super) struct Start {
    task: Task,
    /// Some values of the variables, each with its observation, to begin a fit from.
    samples: Vec<(Vec<f64>, Vec<f64>)>,
}

impl Start {
    pub fn new(task: &Task, scope: &Scope) -> Self {
        const SAMPLES: usize = 256;
        let (mut start, mut stream) =
            (Self { task: task.clone(), samples: Vec::new() }, Stream::new(0));
        for _ in 0..SAMPLES {
            let mut variables: Vec<f64> =
                (0..task.reset_draws()).map(|_| stream.uniform() - 0.5).collect();
            variables.resize(variables.len() + scope.unknowns.len(), 0.0);
            let (_, observation) = start.reset(scope, &variables);
            start.samples.push((variables, observation));
        }
        start
    }

    /// The state and its observation. Draws beyond (0, 1) carry the reset's ranges on.
    pub fn reset(&self, scope: &Scope, variables: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let (task, kernels) = (&self.task, self.task.exact_kernels());
        let (draws, offsets) = variables.split_at(task.reset_draws());
        let uniforms: Vec<f64> = draws.iter().map(|draw| draw + 0.5).collect();
        let mut state = vec![0.0; task.layout().state.len()];
        let mut observations = vec![0.0; task.layout().observations.len()];
        (kernels.reset)(task.coefficients(), &uniforms, &mut state);
        task.effects().initial_state().iter().for_each(|&(field, value)| state[field] = value);
        let setpoints: Vec<f64> = task.effects().setpoints(0).map(f64::from).collect();
        scope
            .unknowns
            .iter()
            .zip(offsets)
            .for_each(|(unknown, offset)| state[unknown.field] += offset);
        (kernels.look)(Look {
            coefficients: task.coefficients(),
            state: &mut state,
            derive: true,
            targets: Targets { which: task.effects().scheduled(), rows: &setpoints },
            observations: &mut observations,
        });
        (state, observations)
    }

    /// The state that the reset gives with every draw at its median.
    pub fn median(&self, scope: &Scope) -> Vec<f64> {
        self.reset(scope, &vec![0.0; self.task.reset_draws() + scope.unknowns.len()]).0
    }

    /// The likeliest state given the observation `seen`, and the covariance of its unknowns.
    pub fn fit(&self, scope: &Scope, seen: &[f32], doubt: f64) -> Option<(Vec<f64>, Matrix)> {
        const LINEARISATIONS: usize = 40;
        /// The step of the differences, as a share of each variable's range.
        const NUDGE: f64 = 1e-6;
        let (draws, precisions) = (self.task.reset_draws(), scope.precisions(seen));
        let distance = |observation: &[f64]| -> f64 {
            let misfit = scope.differences(seen, observation);
            misfit.iter().zip(&precisions).map(|(misfit, p)| (misfit / p.scale).powi(2)).sum()
        };
        let distances =
            self.samples.iter().map(|(variables, observed)| (variables, distance(observed)));
        let (nearest, _) = distances.min_by(|a, b| a.1.total_cmp(&b.1))?;

        let count = nearest.len();
        let unknown = |variable: usize| variable.checked_sub(draws).map(|own| scope.unknowns[own]);
        let (mut state, _) = self.reset(scope, nearest);
        let variance =
            |v| unknown(v).map_or(1.0 / 12.0, |own| (ROUNDING * state[own.field]).powi(2));
        let prior = Prior {
            covariance: Matrix::from_fn(
                count,
                count,
                |a, b| if a == b { variance(a) } else { 0.0 },
            ),
            doubtful: (0..count).map(|v| unknown(v).map_or(0.0, |own| own.scale)).collect(),
            doubt,
        };
        let mut state_slopes = Matrix::zeros(count, scope.unknowns.len());
        let (posterior, _) =
            update(&prior, &precisions, nearest.clone(), LINEARISATIONS, |variables| {
                let observation;
                (state, observation) = self.reset(scope, variables);
                let mut slopes = Matrix::zeros(count, precisions.len());
                for variable in 0..count {
                    let nudge = NUDGE * unknown(variable).map_or(1.0, |own| own.scale);
                    let mut nudged = variables.to_vec();
                    nudged[variable] += nudge;
                    let (moved, observed) = self.reset(scope, &nudged);
                    let changes = scope.differences(&observed, &observation);
                    slopes[variable]
                        .iter_mut()
                        .zip(changes)
                        .for_each(|(to, change)| *to = change / nudge);
                    for (to, own) in state_slopes[variable].iter_mut().zip(&scope.unknowns) {
                        *to = (moved[own.field] - state[own.field]) / nudge;
                    }
                }
                Linearised { misfit: scope.differences(seen, &observation), slopes }
            })?;
        Some((state, propagated(&posterior.covariance, &state_slopes)))
    }
}
