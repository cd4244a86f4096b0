//! The first estimate of an episode: the reset draws that explain the first observation.
//!
//! Fitting the draws, not the state, keeps all that the reset implies, however nonlinear: where
//! an aircraft is from the way it points, or a furnace's whole profile from one thermocouple.

use tg_core::Task;
use tg_core::kernel::{Look, Targets};
use tg_core::random::Stream;

use super::drawn::NUDGE;
use super::scope::{ROUNDING, Scope};
use super::update::{Linearised, Precision, Prior, SURPRISE, propagated, update};
use crate::mpc::matrix::Matrix;

/// What a reset leads to.
#[derive(Clone, Debug)]
pub(super) struct Outset {
    pub state: Vec<f64>,
    pub extras: Vec<f64>,
    /// As the sensors show it, less their noise.
    observation: Vec<f64>,
}

impl Outset {
    fn estimated(&self, scope: &Scope) -> impl Iterator<Item = f64> {
        let unknowns = scope.unknowns.iter().map(|unknown| self.state[unknown.field]);
        unknowns.chain(self.extras.iter().copied())
    }
}

/// A task's reset as a function of some variables: its draws less their mean, a change to each
/// unknown, and the extras.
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
            let mut variables = vec![0.0; task.reset_draws() + scope.estimated()];
            variables[..task.reset_draws()].fill_with(|| stream.uniform() - 0.5);
            let observation = start.reset(scope, &variables).observation;
            start.samples.push((variables, observation));
        }
        start
    }

    /// Draws beyond (0, 1) carry the reset's ranges on.
    fn reset(&self, scope: &Scope, variables: &[f64]) -> Outset {
        let (task, kernels) = (&self.task, self.task.exact_kernels());
        let (draws, rest) = variables.split_at(task.reset_draws());
        let (changes, mut extras) =
            (&rest[..scope.unknowns.len()], rest[scope.unknowns.len()..].to_vec());
        let coefficients = scope.drawn.coefficients(&extras[scope.parameter_extras()]);
        let uniforms: Vec<f64> = draws.iter().map(|draw| draw + 0.5).collect();
        let setpoints: Vec<f64> = task.effects().setpoints(0).map(f64::from).collect();
        let mut state = vec![0.0; task.layout().state.len()];
        let mut observation = vec![0.0; task.layout().observations.len()];

        (kernels.reset)(&coefficients, &uniforms, &mut state);
        task.effects().initial_state().iter().for_each(|&(field, value)| state[field] = value);
        scope.unknowns.iter().zip(changes).for_each(|(own, change)| state[own.field] += change);
        (kernels.look)(Look {
            coefficients: &coefficients,
            state: &mut state,
            derive: true,
            targets: Targets { which: task.effects().scheduled(), rows: &setpoints },
            observations: &mut observation,
        });
        for (shown, lag) in extras.iter_mut().zip(&scope.lags) {
            *shown = observation[lag.observation];
        }
        for (extra, offset) in scope.offset_extras().zip(&scope.offsets) {
            observation[offset.observation] += extras[extra];
        }
        Outset { state, extras, observation }
    }

    /// The reset with every draw at its median.
    pub fn median(&self, scope: &Scope) -> Outset {
        self.reset(scope, &vec![0.0; self.task.reset_draws() + scope.estimated()])
    }

    /// The likeliest reset given the observation `seen`, and the covariance of what is estimated.
    pub fn fit(&self, scope: &Scope, seen: &[f32], doubt: f64) -> Option<(Outset, Matrix)> {
        const ATTEMPTS: usize = 12;
        let precisions = scope.precisions(seen);
        let distance = |observation: &[f64], unit: fn(&Precision) -> f64| -> f64 {
            let misfit = scope.differences(seen, observation);
            misfit.iter().zip(&precisions).map(|(misfit, p)| (misfit / unit(p)).powi(2)).sum()
        };
        let samples = self.samples.iter();
        let mut samples: Vec<_> =
            samples.map(|(variables, shown)| (distance(shown, |p| p.scale), variables)).collect();
        samples.sort_by(|a, b| a.0.total_cmp(&b.0));

        // A reset that draws again, or far into a tail, can trap a fit. Another start frees it.
        let mut best = (f64::INFINITY, None);
        for (_, nearest) in samples.into_iter().take(ATTEMPTS) {
            let Some(fit) = self.fit_from(scope, seen, &precisions, doubt, nearest) else {
                continue;
            };
            let misfit = distance(&fit.0.observation, |p| p.deviation);
            if misfit < best.0 {
                best = (misfit, Some(fit));
            }
            if misfit < SURPRISE.powi(2) * precisions.len() as f64 {
                break;
            }
        }
        best.1
    }

    fn fit_from(
        &self,
        scope: &Scope,
        seen: &[f32],
        precisions: &[Precision],
        doubt: f64,
        nearest: &[f64],
    ) -> Option<(Outset, Matrix)> {
        const LINEARISATIONS: usize = 40;
        const UNIFORM: f64 = 1.0 / 12.0;
        let mut outset = self.reset(scope, nearest);

        // The variance of each variable, and the width of its range if the model may err in it.
        let mut spreads = vec![(UNIFORM, 0.0); self.task.reset_draws()];
        let rounding = |field: usize| (ROUNDING * outset.state[field]).powi(2);
        spreads.extend(scope.unknowns.iter().map(|own| (rounding(own.field), own.scale)));
        spreads.extend(scope.lags.iter().map(|_| (0.0, 0.0)));
        spreads.extend(scope.offsets.iter().map(|offset| (offset.variance, 0.0)));
        spreads.resize(nearest.len(), (UNIFORM, 0.0));
        let count = spreads.len();
        let prior = Prior {
            covariance: Matrix::from_fn(count, count, |a, b| f64::from(a == b) * spreads[a].0),
            doubtful: spreads.iter().map(|&(_, scale)| scale).collect(),
            doubt,
        };

        let mut estimated_slopes = Matrix::zeros(count, scope.estimated());
        let (posterior, _) =
            update(&prior, precisions, nearest.to_vec(), LINEARISATIONS, |variables| {
                outset = self.reset(scope, variables);
                let mut slopes = Matrix::zeros(count, precisions.len());
                for (variable, &(_, scale)) in spreads.iter().enumerate() {
                    let (mut nudged, nudge) =
                        (variables.to_vec(), NUDGE * if scale > 0.0 { scale } else { 1.0 });
                    nudged[variable] += nudge;
                    let moved = self.reset(scope, &nudged);
                    let observed = scope.differences(&moved.observation, &outset.observation);
                    let estimated =
                        moved.estimated(scope).zip(outset.estimated(scope)).map(|(a, b)| a - b);
                    let rows = slopes[variable].iter_mut().chain(&mut estimated_slopes[variable]);
                    rows.zip(observed.into_iter().chain(estimated))
                        .for_each(|(to, change)| *to = change / nudge);
                }
                Linearised { misfit: scope.differences(seen, &outset.observation), slopes }
            })?;
        Some((outset, propagated(&posterior.covariance, &estimated_slopes)))
    }
}
