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
/// step, and then the extras.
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

/// A step as it is expected to go, before its observation is in.
struct Expected {
    inputs: Vec<f32>,
    extras: Vec<f64>,
    /// The slopes of its outputs by each drawn parameter.
    by_parameter: Vec<Vec<f64>>,
}

impl Expected {
    fn extras(&self, changes: &[f64]) -> Vec<f64> {
        self.extras.iter().zip(changes).map(|(extra, change)| extra + change).collect()
    }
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
        let (kept, estimated, median) =
            (scope.delay + 1, scope.estimated(), self.start.median(scope));
        Belief {
            seen: 0,
            observations: vec![0.0; kept * sizes.observations],
            actions: vec![0.0; kept * sizes.actions],
            state: median.state.iter().map(|&value| value as f32).collect(),
            extras: median.extras,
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
        self.model.set_coefficients(&self.coefficients(belief));
        for action in belief.actions.chunks(sizes.actions).skip(delay + 1 - time.min(delay)) {
            self.place(&state, action, &belief.drift);
            self.model.differentiate(&mut self.step);
            state.copy_from_slice(&self.step.outputs[..sizes.state]);
        }
        state
    }

    /// The plant's coefficients, with the drawn parameters at their estimates.
    pub fn coefficients(&self, belief: &Belief) -> Vec<f64> {
        self.scope.drawn.coefficients(&belief.extras[self.scope.parameter_extras()])
    }

    /// Starts the estimate from `seen` alone: at a reset, or when no step can explain it.
    fn begin(&self, belief: &mut Belief, seen: &[f32], time: usize) {
        let Belief { observations, actions, seen: count, .. } =
            std::mem::replace(belief, self.blank());
        (belief.observations, belief.actions, belief.seen) = (observations, actions, count);
        if let Some((outset, covariance)) = self.start.fit(&self.scope, seen, belief.doubt) {
            belief.state = outset.state.iter().map(|&value| value as f32).collect();
            (belief.extras, belief.covariance) = (outset.extras, covariance);
        }
        belief.state[self.model.sizes.state - 1] = time as f32;
    }

    fn place(&mut self, state: &[f32], action: &[f32], drift: &[f32]) {
        self.model.drift.copy_from_slice(drift);
        let biased =
            action.iter().zip(self.model.bias()).map(|(a, bias)| (a + bias).clamp(-1.0, 1.0));
        self.model.place(&mut self.step, state, &biased.collect::<Vec<_>>());
    }

    fn prior(&self, belief: &Belief) -> Prior {
        let (unknowns, inputs) = (&self.scope.unknowns, self.varied.len());
        let count = inputs + belief.extras.len();
        let (mut covariance, mut doubtful) = (Matrix::zeros(count, count), vec![0.0; count]);
        let estimated = || (0..unknowns.len()).chain(inputs..count).enumerate();
        for (row, variable) in estimated() {
            estimated().for_each(|(column, other)| {
                covariance[variable][other] = belief.covariance[row][column]
            });
        }
        for (own, unknown) in unknowns.iter().enumerate() {
            covariance[own][own] += (ROUNDING * f64::from(belief.state[unknown.field])).powi(2);
            doubtful[own] = if unknown.is_doubtful { unknown.scale } else { 0.0 };
        }
        for (extra, offset) in self.scope.offset_extras().zip(&self.scope.offsets) {
            covariance[inputs + extra][inputs + extra] += offset.wander;
        }
        let first_draw = inputs - self.noise_variances.len();
        doubtful[unknowns.len()..first_draw].fill(1.0);
        for (own, &variance) in (first_draw..).zip(&self.noise_variances) {
            covariance[own][own] = variance;
        }
        Prior { covariance, doubtful, doubt: belief.doubt }
    }

    /// The slope of one of the step's outputs by a variable.
    fn slope(&self, step: &Expected, variable: usize, output: usize) -> f64 {
        match variable.checked_sub(self.varied.len() + self.scope.parameter_extras().start) {
            Some(parameter) => step.by_parameter[parameter][output],
            None if variable < self.varied.len() => self.step.slopes(output)[variable].into(),
            None => 0.0,
        }
    }

    /// Takes the `expected` step with the variables changed by `changes`.
    fn linearise(&mut self, expected: &Expected, changes: &[f64], seen: &[f32]) -> Linearised {
        let (first_extra, first_observation) = (self.varied.len(), self.model.sizes.state);
        let extras = expected.extras(&changes[first_extra..]);
        for (&input, change) in self.varied.iter().zip(changes) {
            self.step.inputs[input] = (f64::from(expected.inputs[input]) + change) as f32;
        }
        let scope = &self.scope;
        self.model.set_coefficients(&scope.drawn.coefficients(&extras[scope.parameter_extras()]));
        self.model.differentiate(&mut self.step);

        let mut misfit = scope.differences(seen, &self.step.outputs[first_observation..]);
        let outputs: Vec<usize> = scope.observed().map(|own| first_observation + own).collect();
        let slope = |variable, reading: usize| self.slope(expected, variable, outputs[reading]);
        let mut slopes = Matrix::from_fn(changes.len(), outputs.len(), slope);
        for (extra, lag) in scope.lags.iter().enumerate() {
            let moved =
                scope.wrapped(lag.reading, f64::from(seen[lag.observation]) - extras[extra]);
            misfit[lag.reading] = moved + lag.approach * (misfit[lag.reading] - moved);
            (0..changes.len()).for_each(|variable| slopes[variable][lag.reading] *= lag.approach);
            slopes[first_extra + extra][lag.reading] = 1.0 - lag.approach;
        }
        for (extra, offset) in scope.offset_extras().zip(&scope.offsets) {
            misfit[offset.reading] -= extras[extra];
            slopes[first_extra + extra][offset.reading] = 1.0;
        }
        Linearised { misfit, slopes }
    }

    /// Moves `belief` on by the step that ended in `seen`.
    fn follow(&mut self, belief: &mut Belief, seen: &[f32]) -> Option<()> {
        const LINEARISATIONS: usize = 8;
        let (prior, precisions) = (self.prior(belief), self.scope.precisions(seen));
        self.place(&belief.state, &belief.actions[..self.model.sizes.actions], &belief.drift);
        let (inputs, extras) = (self.step.inputs.clone(), belief.extras.clone());
        let by_parameter = self.scope.drawn.slopes(&extras[self.scope.parameter_extras()], &inputs);
        let (expected, count) = (Expected { inputs, extras, by_parameter }, prior.doubtful.len());
        let linearise = |changes: &[f64]| self.linearise(&expected, changes, seen);
        let (posterior, mut last) =
            update(&prior, &precisions, vec![0.0; count], LINEARISATIONS, linearise)?;

        let (scope, first_extra) = (&self.scope, self.varied.len());
        belief.state.copy_from_slice(&self.step.outputs[..self.model.sizes.state]);
        belief.extras = expected.extras(&posterior.mean[first_extra..]);
        // What a lagging sensor shows is its predicted reading less its offset.
        for (extra, offset) in scope.offset_extras().zip(&scope.offsets) {
            last.misfit[offset.reading] += belief.extras[extra];
            last.slopes[first_extra + extra][offset.reading] = 0.0;
        }
        for (shown, lag) in belief.extras.iter_mut().zip(&scope.lags) {
            *shown = f64::from(seen[lag.observation]) - last.misfit[lag.reading];
        }
        let slope = |variable: usize, own: usize| match own.checked_sub(scope.unknowns.len()) {
            None => self.slope(&expected, variable, scope.unknowns[own].field),
            Some(lag) if lag < scope.lags.len() => last.slopes[variable][scope.lags[lag].reading],
            Some(extra) => f64::from(variable == first_extra + extra),
        };
        let slopes = Matrix::from_fn(count, scope.estimated(), slope);
        belief.covariance = propagated(&posterior.covariance, &slopes);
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
