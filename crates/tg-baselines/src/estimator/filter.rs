//! One observation's worth of filtering.

use tg_core::{Isa, Result, Role, Task};

use super::belief::{Belief, push};
use super::scope::{ROUNDING, Scope};
use super::start::Start;
use super::update::{Linearised, Posterior, Prior, propagated, update};
use crate::mpc::Trust;
use crate::mpc::matrix::Matrix;
use crate::mpc::model::{Model, Tangent};

/// The filter of a task, which any number of [`Belief`]s can share.
///
/// An update's variables are the unknowns, the action and the noise, which are inputs of the
/// step, and then what the lagging sensors showed.
#[derive(Clone, Debug)]
pub(crate) struct Filter {
    scope: Scope,
    start: Start,
    model: Model,
    /// The positions of the variables that are inputs of the step.
    varied: Vec<usize>,
    step: Tangent,
    noise_variances: Vec<f64>,
    trust: Trust,
}

impl Filter {
    pub fn new(task: &Task, trust: &Trust) -> Result<Self> {
        let (scope, model) = (Scope::new(task, trust)?, Model::new(task, Isa::best()));
        let variance = |role| if role == Role::Uniform { 1.0 / 12.0 } else { 1.0 };
        let noise = task.layout().noise.iter().filter(|_| task.is_noisy());
        let noise_variances: Vec<f64> = noise.map(|draw| variance(draw.role)).collect();
        let others = (model.sizes.state..).take(model.sizes.actions + noise_variances.len());
        let varied: Vec<usize> = scope.unknowns.iter().map(|own| own.field).chain(others).collect();
        Ok(Self {
            start: Start::new(task, &scope),
            step: model.tangent(varied.len()).along(varied.iter().copied()),
            scope,
            model,
            varied,
            noise_variances,
            trust: trust.clone(),
        })
    }

    /// The belief before anything is seen.
    pub fn blank(&self) -> Belief {
        let (sizes, scope) = (self.model.sizes, &self.scope);
        let (kept, estimated) = (scope.delay + 1, scope.unknowns.len() + scope.lags.len());
        Belief {
            seen: 0,
            observations: vec![0.0; kept * sizes.observations],
            actions: vec![0.0; kept * sizes.actions],
            state: self.start.median(scope).iter().map(|&value| value as f32).collect(),
            lagged: vec![0.0; scope.lags.len()],
            covariance: Matrix::zeros(estimated, estimated),
            doubt: self.trust.model_error,
            lean: vec![0.0; scope.observed().len()],
            drift: vec![0.0; sizes.state + sizes.actions],
        }
    }

    /// Takes in the next observation, and returns the present state.
    ///
    /// The filter keeps pace with the slowest sensor, and the model bridges the steps since.
    pub fn observe(&mut self, belief: &mut Belief, observation: &[f32]) -> Vec<f32> {
        let (sizes, delay, time) = (self.model.sizes, self.scope.delay, belief.seen);
        push(&mut belief.observations, &observation[..sizes.observations]);
        belief.seen += 1;
        if time == 0 {
            belief.observations = observation[..sizes.observations].repeat(delay + 1);
        }
        let seen = self.scope.aligned(&belief.observations);
        if time == 0 || (time > delay && self.follow(belief, &seen).is_none()) {
            self.begin(belief, &seen, time.saturating_sub(delay));
        }
        let mut state = belief.state.clone();
        for action in belief.actions.chunks(sizes.actions).skip(delay + 1 - time.min(delay)) {
            self.place(&state, action, &belief.drift);
            self.model.differentiate(&mut self.step);
            state.copy_from_slice(&self.step.outputs[..sizes.state]);
        }
        state
    }

    /// Starts the estimate from `seen` alone: at a reset, or when no step can explain it.
    fn begin(&self, belief: &mut Belief, seen: &[f32], time: usize) {
        let Belief { state, covariance, doubt, lean, drift, .. } = self.blank();
        (belief.state, belief.covariance, belief.doubt) = (state, covariance, doubt);
        (belief.lean, belief.drift) = (lean, drift);
        let (scope, unknowns) = (&self.scope, self.scope.unknowns.len());
        if let Some((state, covariance)) = self.start.fit(scope, seen, doubt) {
            belief.state = state.iter().map(|&value| value as f32).collect();
            (0..unknowns).for_each(|row| {
                belief.covariance[row][..unknowns].copy_from_slice(&covariance[row])
            });
        }
        belief.state[self.model.sizes.state - 1] = time as f32;
        let precisions = scope.precisions(seen);
        for (own, lag) in scope.lags.iter().enumerate() {
            belief.lagged[own] = seen[lag.observation].into();
            belief.covariance[unknowns + own][unknowns + own] =
                precisions[lag.reading].deviation.powi(2);
        }
    }

    fn place(&mut self, state: &[f32], action: &[f32], drift: &[f32]) {
        self.model.drift.copy_from_slice(drift);
        let biased =
            action.iter().zip(self.model.bias()).map(|(a, bias)| (a + bias).clamp(-1.0, 1.0));
        self.model.place(&mut self.step, state, &biased.collect::<Vec<_>>());
    }

    fn prior(&self, belief: &Belief) -> Prior {
        let (unknowns, inputs) = (&self.scope.unknowns, self.varied.len());
        let count = inputs + self.scope.lags.len();
        let (mut covariance, mut doubtful) = (Matrix::zeros(count, count), vec![0.0; count]);
        let estimated = || (0..unknowns.len()).chain(inputs..count).enumerate();
        for (row, variable) in estimated() {
            estimated().for_each(|(column, other)| {
                covariance[variable][other] = belief.covariance[row][column]
            });
        }
        for (own, unknown) in unknowns.iter().enumerate() {
            covariance[own][own] += (ROUNDING * f64::from(belief.state[unknown.field])).powi(2);
            doubtful[own] = if unknown.is_dynamic { unknown.scale } else { 0.0 };
        }
        let first_draw = inputs - self.noise_variances.len();
        doubtful[unknowns.len()..first_draw].fill(1.0);
        for (own, &variance) in (first_draw..).zip(&self.noise_variances) {
            covariance[own][own] = variance;
        }
        Prior { covariance, doubtful, doubt: belief.doubt }
    }

    /// Takes the step whose inputs are `expected` and then changed by `changes`.
    fn linearise(
        &mut self,
        expected: &[f32],
        lagged: &[f64],
        changes: &[f64],
        seen: &[f32],
    ) -> Linearised {
        let Self { scope, model, varied, step, .. } = self;
        for (&input, change) in varied.iter().zip(changes) {
            step.inputs[input] = (f64::from(expected[input]) + change) as f32;
        }
        model.differentiate(step);
        let mut misfit = scope.differences(seen, &step.outputs[model.sizes.state..]);
        let mut slopes = Matrix::zeros(changes.len(), misfit.len());
        for (reading, observation) in scope.observed().enumerate() {
            let own = &step.slopes(model.sizes.state + observation)[..varied.len()];
            own.iter()
                .enumerate()
                .for_each(|(variable, &slope)| slopes[variable][reading] = slope.into());
        }
        for ((variable, lag), shown) in (varied.len()..).zip(&scope.lags).zip(lagged) {
            let moved = f64::from(seen[lag.observation]) - shown - changes[variable];
            let (moved, misfit) = (scope.wrapped(lag.reading, moved), &mut misfit[lag.reading]);
            *misfit = moved + lag.approach * (*misfit - moved);
            (0..varied.len()).for_each(|input| slopes[input][lag.reading] *= lag.approach);
            slopes[variable][lag.reading] = 1.0 - lag.approach;
        }
        Linearised { misfit, slopes }
    }

    /// Moves `belief` on by the step that ended in `seen`.
    fn follow(&mut self, belief: &mut Belief, seen: &[f32]) -> Option<()> {
        const LINEARISATIONS: usize = 8;
        let (prior, precisions) = (self.prior(belief), self.scope.precisions(seen));
        self.place(&belief.state, &belief.actions[..self.model.sizes.actions], &belief.drift);
        let (expected, count) = (self.step.inputs.clone(), prior.doubtful.len());
        let (posterior, last) =
            update(&prior, &precisions, vec![0.0; count], LINEARISATIONS, |changes| {
                self.linearise(&expected, &belief.lagged, changes, seen)
            })?;

        let Scope { unknowns, lags, .. } = &self.scope;
        let slope = |variable: usize, own: usize| match own.checked_sub(unknowns.len()) {
            Some(lag) => last.slopes[variable][lags[lag].reading],
            None if variable >= self.varied.len() => 0.0,
            None => self.step.slopes(unknowns[own].field)[variable].into(),
        };
        let slopes = Matrix::from_fn(count, belief.covariance.rows(), slope);
        belief.covariance = propagated(&posterior.covariance, &slopes);
        belief.state.copy_from_slice(&self.step.outputs[..self.model.sizes.state]);
        for (shown, lag) in belief.lagged.iter_mut().zip(lags) {
            *shown = f64::from(seen[lag.observation]) - last.misfit[lag.reading];
        }
        self.learn(belief, &posterior);
        let state = belief.state.iter().map(|&value| f64::from(value));
        state.chain(belief.covariance.entries()).all(f64::is_finite).then_some(())
    }

    /// Adds some of the model's error to the drift. Doubt fades, unless a reading keeps erring to
    /// one side.
    fn learn(&self, belief: &mut Belief, posterior: &Posterior) {
        /// The weight of the newest surprise in their mean, and a mean that chance seldom gives.
        const NEWEST: f64 = 0.05;
        const LEANING: f64 = 0.8;
        for (&input, error) in self.varied.iter().zip(&posterior.model_error) {
            if let Some(drift) = belief.drift.get_mut(input) {
                *drift += (self.trust.drift_gain * error) as f32;
            }
        }
        for (lean, surprise) in belief.lean.iter_mut().zip(&posterior.surprises) {
            *lean += NEWEST * (surprise - *lean);
        }
        let growth = if belief.lean.iter().any(|lean| lean.abs() > LEANING) { 1.5 } else { 0.8 };
        belief.doubt = (posterior.doubt * growth).clamp(self.trust.model_error, 1.0);
    }
}
